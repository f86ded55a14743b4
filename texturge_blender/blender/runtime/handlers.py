"""What each of Blender's events means for the animated texts."""

import threading
from typing import Any

import bpy

from ..read.timing import Clock
from ..rig import mirror
from ..tools import sound
from . import edits, main_thread, parking, saving, surroundings, titles, undo
from .title import Stale, Title

_IDLE_SECONDS = 0.6
_cleared: undo.Cleared = {}


def _waiting(scene: Any, depsgraph: Any, clock: Clock) -> list[Title]:
    """The titles that are seen or heard, and lack fresh rows."""
    titles.mark_edited_settings()
    answers, found = surroundings.now(scene), []
    for title in list(titles.known.values()) if clock.renders else parking.awake(clock.frame, answers):
        try:
            if title.is_fresh(answers) and title.feed.is_ready(scene, clock):
                continue
            if title.text.evaluated_get(depsgraph).is_evaluated or (not clock.renders and sound.is_heard(title, scene)):
                found.append(title)
        except Exception:  # reported by the update that follows
            found.append(title)
    return found


def _update(title: Title, scene: Any, depsgraph: Any, clock: Clock) -> None:
    text = title.text
    if not titles.is_animated(text):
        return titles.doubt()
    if text.data.is_editmode and not clock.renders:
        return None
    if not title.is_fresh(surroundings.now(scene)):
        title.refresh(scene, depsgraph, viewing=not clock.renders, editing=not clock.playing)
    return title.feed.supply(scene, clock._replace(playing=False, parks=False) if title.restless else clock)


def show(scene: Any, depsgraph: Any, playing: bool) -> None:
    """See that every title has fresh rows for the scene's frame."""
    renders = depsgraph.mode == "RENDER"
    clock = Clock.of(scene, renders, playing, parks=not renders and parking.suits(scene))
    waiting = _waiting(scene, depsgraph, clock)
    # The viewport must not take the table away from a render.
    if (waiting or titles.in_doubt()) and (clock.renders or not bpy.app.is_job_running("RENDER")):
        main_thread.run(lambda: _update_all(scene, depsgraph, clock))


@titles.undisturbed()
def _update_all(scene: Any, depsgraph: Any, clock: Clock) -> None:
    for _ in range(2):  # an update may find that its text or rig is gone
        if titles.in_doubt():
            titles.search()
        for title in _waiting(scene, depsgraph, clock):
            titles.guarded(title, _update, scene, depsgraph, clock)
        if not titles.in_doubt():
            if not clock.renders:
                sound.keep_in_step(scene, list(titles.known.values()))
            break


def before_frame(scene: Any, _depsgraph: Any) -> None:
    """Edits that a script made can be told from animation only before the frame is evaluated."""
    if threading.current_thread() is threading.main_thread():
        depsgraph = bpy.context.view_layer.depsgraph
        if depsgraph is None:
            before_render()
        elif parking.moved_to != scene.frame_current_final:  # each view layer calls, and a move is no edit
            edits.note(depsgraph, is_evaluated=False)
            parking.move_on(scene)
            # A script may have closed a text's eye. The window's playback reports the scene on every frame.
            if depsgraph.id_type_updated("SCENE") and not getattr(bpy.context.screen, "is_animation_playing", False):
                _mirror_views(depsgraph.view_layer)


def after_frame(scene: Any, depsgraph: Any) -> None:
    parking.note_evaluated(depsgraph)
    if titles.busy or not (titles.known or titles.in_doubt()):
        return
    edits.note_retyping(depsgraph)
    show(scene, depsgraph, playing=True)


def after_edit(scene: Any, depsgraph: Any) -> None:
    if titles.busy:
        return
    edits.note(depsgraph, is_evaluated=True)
    titles.edits += 1
    active = depsgraph.view_layer.objects.active
    if titles.is_animated(active) and active.session_uid not in titles.known:
        titles.doubt()
    show(scene, depsgraph, playing=False)
    _mirror_views(depsgraph.view_layer)
    mirror.note_active(depsgraph.view_layer)
    if titles.known and not bpy.app.background:
        _cancel_idle()
        bpy.app.timers.register(_when_idle, first_interval=_IDLE_SECONDS)


def _mirror_views(view_layer: Any) -> None:
    for title in list(titles.known.values()):
        titles.guarded(title, lambda one: mirror.view_state(one.text, one.player.object, view_layer))


def _when_idle() -> None:
    """Complete the tables while nothing is being edited, so that playing and rendering find them ready."""
    scene = bpy.context.scene
    answers = surroundings.now(scene)
    for title in [] if bpy.app.is_job_running("RENDER") else list(titles.known.values()):
        titles.guarded(title, _complete_if_fresh, scene, answers)


def _complete_if_fresh(title: Title, scene: Any, answers: surroundings.Answers) -> None:
    if title.is_fresh(answers) and title.feed.is_ready(scene, Clock.of(scene, False, parks=True)):
        title.feed.complete_if_small(scene)


def _cancel_idle() -> None:
    if bpy.app.timers.is_registered(_when_idle):
        bpy.app.timers.unregister(_when_idle)


def before_render(scene: Any = None, _depsgraph: Any = None) -> None:
    """Some edits by scripts are never reported, so a render trusts nothing."""
    if threading.current_thread() is threading.main_thread() and not titles.is_trusting:
        titles.doubt()
        titles.mark(Stale.ALL)
        if scene is not None and any(title.text.texturge.sounds for title in titles.searched()):
            show(scene, titles.depsgraph_of(scene), playing=False)  # the sound is mixed before the first frame


def before_save(_first: object = None, _second: object = None) -> None:
    saving.complete_all()


def forget(_first: object = None, _second: object = None) -> None:
    _cancel_idle()
    titles.forget()


def before_undo(_first: object = None, _second: object = None) -> None:
    players = {title.player_uid for title in titles.known.values()}
    forget()
    titles.busy = True
    _cleared.update(undo.clear_pointers([item for item in bpy.data.objects if item.session_uid in players]))


def after_undo(_first: object = None, _second: object = None) -> None:
    try:
        undo.restore_pointers(_cleared)
    finally:
        _cleared.clear()
        titles.busy = False
    forget()
    titles.search()


def doubt(_first: object = None, _second: object = None) -> None:
    titles.doubt()
