"""Find the titles that an edit made stale."""

import functools
import operator
from typing import Any

from . import titles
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


def note(depsgraph: Any, is_evaluated: bool) -> None:
    """Only once it is evaluated does Blender list the data-blocks that the edits reached."""
    if depsgraph.id_type_updated("COLLECTION"):
        titles.doubt()
    kinds = [kind for kind in _STALE_BY_KIND if depsgraph.id_type_updated(kind)] if titles.known else ()
    if not kinds:
        return
    stale = functools.reduce(operator.or_, (_STALE_BY_KIND[kind] for kind in kinds))
    if "OBJECT" in kinds:
        titles.doubt_if_objects_came_or_went()
    if not is_evaluated or "FONT" in kinds:
        titles.mark(stale)
        return
    changed = _changed(depsgraph)
    for title in list(titles.known.values()):
        titles.guarded(title, _mark_if_reached, stale, changed, depsgraph)


def note_retyping(depsgraph: Any) -> None:
    """By another handler, while the frame changed."""
    if depsgraph.id_type_updated("CURVE"):
        changed = _changed(depsgraph)
        for title in list(titles.known.values()):
            titles.guarded(title, _mark_if_retyped, changed)


def _changed(depsgraph: Any) -> set[Any]:
    return {update.id.original for update in depsgraph.updates}


def _mark_if_reached(title: Title, stale: Stale, changed: set[Any], depsgraph: Any) -> None:
    """What is hidden, or outside the graph, is never listed."""
    if not title.text.visible_get(view_layer=depsgraph.view_layer):
        titles.mark_one(title, stale)
        return
    for block in title.sources():
        own = _STALE_BY_KIND[block.id_type]
        if block in changed or (own in stale and not block.evaluated_get(depsgraph).is_evaluated):
            titles.mark_one(title, own)


def _mark_if_retyped(title: Title, changed: set[Any]) -> None:
    if title.text.data in changed:
        titles.mark_one(title, Stale.TEXT)
