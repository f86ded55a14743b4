"""Subscribe to Blender's events."""

from collections.abc import Callable

import bpy

from . import handlers

_EVENTS: dict[str, Callable[..., None]] = {
    "frame_change_pre": handlers.before_frame,
    "frame_change_post": handlers.after_frame,
    "depsgraph_update_post": handlers.after_edit,
    "render_init": handlers.before_render,
    "save_pre": handlers.before_save,
    "blend_import_post": handlers.doubt,
    **dict.fromkeys(("load_pre", "load_post"), handlers.forget),
    **dict.fromkeys(("undo_pre", "redo_pre"), handlers.before_undo),
    **dict.fromkeys(("undo_post", "redo_post"), handlers.after_undo),
}


def register() -> None:
    for event, handler in _EVENTS.items():
        getattr(bpy.app.handlers, event).append(bpy.app.handlers.persistent(handler))


def unregister() -> None:
    for event, handler in _EVENTS.items():
        if handler in getattr(bpy.app.handlers, event):
            getattr(bpy.app.handlers, event).remove(handler)
    handlers.forget()
