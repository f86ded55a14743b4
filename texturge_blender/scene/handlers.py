"""Blender's events, and what each means for the animated texts."""

import threading
from collections.abc import Callable
from typing import Any

import bpy
from bpy.app.handlers import persistent

from . import main_thread, mirror, saving, titles
from .title import Stale, Title

# Blender tells which kinds of data-block were edited, which costs far less to ask than which ones.
_STALE_BY_KIND = {
    "OBJECT": Stale.OBJECT,
    "CURVE": Stale.TEXT,
    "FONT": Stale.TEXT,
    "MATERIAL": Stale.LOOK,
    "NODETREE": Stale.LOOK,
    "ACTION": Stale.BLUEPRINT,
}
_IDLE_SECONDS = 0.6


def _note_edits(depsgraph: Any) -> None:
    if depsgraph.id_type_updated("COLLECTION"):
        titles.doubt()
    for kind, stale in _STALE_BY_KIND.items() if titles.known else ():
        if depsgraph.id_type_updated(kind):
            titles.mark(stale)
            if stale == Stale.OBJECT:
                titles.doubt_if_objects_came_or_went()


def _is_ready(title: Title, scene: Any, frame: float, for_render: bool) -> bool:
    try:
        return title.is_fresh(scene) and title.feed.has(frame, scene, for_render)
    except Exception:  # reported by the update that follows
        return False


def _update(title: Title, scene: Any, depsgraph: Any, playing: bool) -> None:
    text, frame, for_render = title.text, scene.frame_current_final, depsgraph.mode == "RENDER"
    if not titles.is_animated(text):
        return titles.doubt()
    if not text.evaluated_get(depsgraph).is_evaluated or (text.data.is_editmode and not for_render):
        return None
    title.refresh(scene, depsgraph)
    if not title.feed.has(frame, scene, for_render):
        if playing and not title.restless:
            title.feed.show_from(frame, scene, for_render)
        else:
            title.feed.show_only(frame)
    return None


def show(scene: Any, depsgraph: Any, playing: bool) -> None:
    """See that every title has fresh rows for the scene's frame."""
    frame, for_render = scene.frame_current_final, depsgraph.mode == "RENDER"

    def waiting() -> list[Title]:
        return [title for title in list(titles.known.values()) if not _is_ready(title, scene, frame, for_render)]

    @titles.undisturbed()
    def update() -> None:
        for _ in range(2):  # an update may find that its text or rig is gone
            if titles.in_doubt():
                titles.search()
            for title in waiting():
                titles.guarded(title, _update, scene, depsgraph, playing)
            if not titles.in_doubt():
                break

    # The viewport must not take the table away from a render.
    if (titles.in_doubt() or waiting()) and (for_render or not bpy.app.is_job_running("RENDER")):
        main_thread.run(update)


@persistent
def _before_frame(_scene: Any, _depsgraph: Any) -> None:
    """Edits that a script made can be told from animation only before the frame is evaluated."""
    if threading.current_thread() is threading.main_thread():
        depsgraph = bpy.context.view_layer.depsgraph
        if depsgraph is None:
            _before_render()
        else:
            _note_edits(depsgraph)


@persistent
def _after_frame(scene: Any, depsgraph: Any) -> None:
    if titles.busy or not (titles.known or titles.in_doubt()):
        return
    if depsgraph.id_type_updated("CURVE"):  # another handler may have retyped a text
        changed = {update.id.original for update in depsgraph.updates}
        for title in list(titles.known.values()):
            titles.guarded(title, _note_retyping, changed)
    show(scene, depsgraph, playing=True)


def _note_retyping(title: Title, changed: set[Any]) -> None:
    if title.text.data in changed:
        title.stale |= Stale.TEXT


@persistent
def _after_edit(scene: Any, depsgraph: Any) -> None:
    if titles.busy:
        return
    _note_edits(depsgraph)
    active = depsgraph.view_layer.objects.active
    if titles.is_animated(active) and active.session_uid not in titles.known:
        titles.doubt()
    show(scene, depsgraph, playing=False)
    for title in list(titles.known.values()):
        titles.guarded(title, _mirror_view, depsgraph.view_layer)
    if titles.known and not bpy.app.background:
        _cancel_idle()
        bpy.app.timers.register(_when_idle, first_interval=_IDLE_SECONDS)


def _mirror_view(title: Title, view_layer: Any) -> None:
    mirror.view_state(title.text, title.player.object, view_layer)


def _when_idle() -> None:
    """Complete the tables while nothing is being edited, so that playing and rendering find them ready."""
    scene = bpy.context.scene
    for title in [] if bpy.app.is_job_running("RENDER") else list(titles.known.values()):
        if _is_ready(title, scene, scene.frame_current_final, False):
            title.feed.complete_if_small(scene)


def _cancel_idle() -> None:
    if bpy.app.timers.is_registered(_when_idle):
        bpy.app.timers.unregister(_when_idle)


@persistent
def _before_render(*_: Any) -> None:
    """Some edits by scripts are never reported, so a render trusts nothing."""
    if threading.current_thread() is threading.main_thread():
        titles.doubt()
        titles.mark(Stale.ALL)


@persistent
def _before_save(*_: Any) -> None:
    saving.complete_all()


@persistent
def _forget(*_: Any) -> None:
    titles.forget()


@persistent
def _doubt(*_: Any) -> None:
    titles.doubt()


_HANDLERS: dict[str, Callable[..., None]] = {
    "frame_change_pre": _before_frame,
    "frame_change_post": _after_frame,
    "depsgraph_update_post": _after_edit,
    "render_init": _before_render,
    "save_pre": _before_save,
    "blend_import_post": _doubt,
    **dict.fromkeys(("load_pre", "load_post", "undo_pre", "undo_post", "redo_pre", "redo_post"), _forget),
}


def register() -> None:
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).append(handler)


def unregister() -> None:
    _cancel_idle()
    for event, handler in _HANDLERS.items():
        if handler in getattr(bpy.app.handlers, event):
            getattr(bpy.app.handlers, event).remove(handler)
    titles.forget()
