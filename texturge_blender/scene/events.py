"""Subscribe to Blender's events. The code that handles them is loaded only once a file has a blueprint."""

import importlib
import sys
from collections.abc import Callable
from typing import Any

import bpy

from .properties import is_blueprint

_HANDLERS = f"{__package__}.handlers"
_EVENTS = {
    "frame_change_pre": "before_frame",
    "frame_change_post": "after_frame",
    "depsgraph_update_post": "after_edit",
    "render_init": "before_render",
    "save_pre": "before_save",
    "blend_import_post": "doubt",
    **dict.fromkeys(("load_pre", "load_post"), "forget"),
    **dict.fromkeys(("undo_pre", "redo_pre"), "before_undo"),
    **dict.fromkeys(("undo_post", "redo_post"), "after_undo"),
}
_actions_seen = -1


def handlers(look_again: bool = False) -> Any:
    """The module, or None while there is nothing for it to do."""
    global _actions_seen
    if _HANDLERS not in sys.modules and (look_again or _actions_seen != len(bpy.data.actions)):
        _actions_seen = len(bpy.data.actions)
        if any(map(is_blueprint, bpy.data.actions)):
            importlib.import_module(_HANDLERS)
    return sys.modules.get(_HANDLERS)


def _relay(name: str) -> Callable[..., None]:
    def relay(first: Any = None, second: Any = None) -> None:
        if module := sys.modules.get(_HANDLERS) or handlers(look_again=name in ("forget", "doubt", "after_undo")):
            getattr(module, name)(first, second)

    relay.__name__ = relay.__qualname__ = f"texturge_{name}"
    return bpy.app.handlers.persistent(relay)


_RELAYS = {event: _relay(name) for event, name in _EVENTS.items()}


def register() -> None:
    global _actions_seen
    _actions_seen = -1
    for event, relay in _RELAYS.items():
        getattr(bpy.app.handlers, event).append(relay)


def unregister() -> None:
    for event, relay in _RELAYS.items():
        if relay in getattr(bpy.app.handlers, event):
            getattr(bpy.app.handlers, event).remove(relay)
    if module := sys.modules.get(_HANDLERS):
        module.forget()
