"""The animated texts of the open file."""

import contextlib
import traceback
from collections.abc import Callable, Iterator
from typing import Any

import bpy

from ...core.model.errors import TexturgeError
from ..data import blueprints
from ..data.properties import edited
from ..rig import mirror, objects
from . import surroundings
from .title import Stale, Title

# By the text's session_uid. Emptied whenever Blender may have moved its data: on load, undo and redo.
known: dict[int, Title] = {}
objects_seen = -1
edits = 0  # counts up with every edit of the file
changes = 0  # counts up whenever a title may have come, gone, gone stale or been worked on
# While true, the handlers stand back.
busy = False
is_trusting = False
_raised_elsewhere: set[int] = set()


@contextlib.contextmanager
def undisturbed() -> Iterator[None]:
    global busy, changes
    before, busy, changes = busy, True, changes + 1
    try:
        yield
    finally:
        busy, changes = before, changes + 1


@contextlib.contextmanager
def trusting() -> Iterator[None]:
    """For a caller that renders frame after frame, and changes nothing in between."""
    global is_trusting
    is_trusting = True
    try:
        yield
    finally:
        is_trusting = False


@contextlib.contextmanager
def quietly(text: Any) -> Iterator[None]:
    """For a caller that will raise the text's error itself."""
    _raised_elsewhere.add(text.session_uid)
    try:
        yield
    finally:
        _raised_elsewhere.clear()


def is_animated(candidate: Any) -> bool:
    # Merely reading the settings would store them on a plain text.
    has_settings = candidate is not None and candidate.type == "FONT" and candidate.is_property_set("texturge")
    return has_settings and candidate.texturge.blueprint is not None


def forget() -> None:
    known.clear()
    surroundings.forget()
    doubt()


def doubt() -> None:
    """Have the file searched again before the next use."""
    global objects_seen, changes
    objects_seen, changes = -1, changes + 1


def doubt_if_objects_came_or_went() -> None:
    if len(bpy.data.objects) != objects_seen:
        doubt()


def in_doubt() -> bool:
    return objects_seen < 0


def mark(stale: Stale) -> None:
    global edits
    edits += 1
    for title in known.values():
        mark_one(title, stale)


def mark_one(title: Title, stale: Stale) -> None:
    global changes
    title.stale, changes = title.stale | stale, changes + 1


def mark_edited_settings() -> None:
    while edited:
        if title := known.get(edited.pop()):
            mark_one(title, Stale.SETTINGS)


def search() -> None:
    """Find the animated texts, give each a rig of its own, and clear away what belongs to none."""
    global objects_seen
    doubt()  # until it is done
    texts = []
    for candidate in [item for item in bpy.data.objects if item.type == "FONT" or item.modifiers]:
        if is_animated(candidate):
            texts.append(candidate)
        elif candidate.is_editable and objects.own_modifier(candidate) and not objects.is_generated(candidate):
            objects.release(candidate)  # its blueprint was deleted, or it was converted to a mesh
    taken: set[Any] = set()
    before = known.copy()
    known.clear()
    # Of two texts that point at one player, its parent keeps it.
    texts.sort(key=_is_second_owner)
    blueprints.part_duplicates(texts)
    for text in texts:
        objects.build(text, taken)
        player = text.texturge.player
        if player is None or objects.shapes_of(player) is None:
            continue  # linked from a file that was saved without a rig
        mirror.collections(text, player)
        title = before.get(text.session_uid)
        known[text.session_uid] = title if title and title.has_rig(player) else Title(text)
    objects.sweep(taken)
    objects_seen = len(bpy.data.objects)


def searched() -> list[Title]:
    if in_doubt():
        search()
    return list(known.values())


def _is_second_owner(text: Any) -> tuple[bool, bool, int]:
    player = text.texturge.player
    return not text.library, player is None or player.parent != text, text.session_uid


def guarded(title: Title, work: Callable[..., object], *arguments: Any) -> None:
    """An error in one text is shown on that text and stops no other."""
    try:
        work(title, *arguments)
    except ReferenceError:
        doubt()
    except TexturgeError as error:
        title.fail(str(error), aloud=title.text.session_uid not in _raised_elsewhere)
    except Exception as error:
        message = f"Texturge failed here; please report it. {error!r}"
        if message != title.error:
            traceback.print_exc()
        title.fail(message)


def scene_of(text: Any) -> Any:
    """The scene whose frame rate and markers count for a text."""
    scenes = text.users_scene
    return bpy.context.scene if bpy.context.scene in scenes or not scenes else scenes[0]


def depsgraph_of(scene: Any) -> Any:
    """The scene's evaluated state, up to date."""
    view_layer = bpy.context.view_layer if scene == bpy.context.scene else scene.view_layers[0]
    view_layer.update()
    return view_layer.depsgraph


def fresh(text: Any) -> Title:
    """The title of an animated text, with everything read again."""
    scene = scene_of(text)
    if text.data.is_editmode:
        text.update_from_editmode()
    depsgraph = depsgraph_of(scene)
    if in_doubt() or text.session_uid not in known:
        search()
    if text.session_uid not in known:
        raise TexturgeError(
            f'"{text.name}" is linked from a file that was saved without its letters. Save that file again.'
        )
    title = known[text.session_uid]
    mark_edited_settings()
    title.stale = Stale.ALL
    with undisturbed():
        title.refresh(scene, depsgraph)
    return title


def shown_in(scene: Any) -> list[Title]:
    """The titles that a render of the scene shows, with everything read again."""
    return [fresh(item) for item in list(scene.objects) if is_animated(item) and not item.hide_render]
