"""Complete every title's table before the file is written, so that it plays in a Blender without Texturge."""

import contextlib
import math
import sys
from collections.abc import Iterable, Iterator
from typing import Any

import bpy
import numpy as np

from ...core.drawing import rows
from ...core.model import limits
from ...core.model.channels import Array
from ...core.model.errors import TexturgeError
from .. import rna
from ..read.timing import Timing, range_of, rate_of, step_of, stretch_of
from ..rig import objects, table
from ..rig.table import Grid, compact
from ..tools import sound
from . import titles
from .title import Title

_RECORDED = "recorded"
# By text name: why its frames are not in the file that was last saved.
unsaved: dict[str, str] = {}


def complete_all() -> None:
    unsaved.clear()
    titles.search()
    due: list[tuple[Title, Any]] = []
    for title in list(titles.known.values()):
        titles.guarded(title, _check_linked if title.text.library else lambda one: due.extend(_read_again(one)))
    # Blender rebuilds its relations at the first update after a table is completed, so that waits for the last.
    with titles.undisturbed():
        for title, scene in due:
            titles.guarded(title, _complete, scene)
        for scene in {scene for _, scene in due}:
            titles.depsgraph_of(scene)
    objects.remove_unused()
    for scene in bpy.data.scenes:
        sound.keep_in_step(scene, titles.searched())
    if unsaved:
        _tell_user()


def _read_again(known: Title) -> Iterator[tuple[Title, Any]]:
    """The title and its scene, unless its recorded frames still hold."""
    scene = titles.scene_of(known.text)
    titles.depsgraph_of(scene)
    if not (known.player.holds(_RECORDED) and known.recorded == titles.edits):
        yield titles.fresh(known.text), scene


def _complete(title: Title, scene: Any) -> None:
    try:
        if title.restless:
            _record(title, scene)
        else:
            title.feed.complete(_grid(title, scene, title.feed.moving))
    except TexturgeError as error:
        unsaved[title.text.name] = str(error)
        title.player.refuse()
        title.feed.grid = None


def _check_linked(title: Title) -> None:
    """Its frames are in its own file, which this save cannot change."""
    first, last = title.player.saved_seconds
    for scene in title.text.users_scene or (bpy.context.scene,):
        timing = Timing(title.text.texturge.start_frame, rate_of(scene))
        if timing.seconds(scene.frame_start) < first - 1e-3 or timing.seconds(scene.frame_end) > last + 1e-3:
            unsaved[title.text.name] = "Its own file holds fewer frames than this scene. Lengthen the scene there."


def _grid(title: Title, scene: Any, moving: tuple[float, float]) -> Grid:
    """The frames of each scene that shows it, and the animation's own unless those alone would pass the limit."""
    timing, frames = title.timing, [scene.frame_current_final]
    scenes = title.text.users_scene or bpy.data.scenes  # one that is in no scene may be instanced in any
    for other in scenes:
        frames += [timing.frame((frame - timing.start) / rate_of(other)) for frame in range_of(other)]
    step = min(step_of(scene, True), step_of(scene, False) * min(step_of(s, True) / step_of(s, False) for s in scenes))
    own = [timing.start - 1, timing.frame(title.compiled.duration) + 1, *(end for end in moving if math.isfinite(end))]
    if (max(own) - min(own)) / step * title.compiled.slots * table.row_bytes(
        title.compiled.columns
    ) <= 4 * limits.TABLE_BYTES:
        frames += own
    return Grid.over(min(frames) - step, max(frames) + step, step, moving)


def _record(title: Title, scene: Any) -> None:
    """Step through the frames, for a title that depends on what only Blender can evaluate."""
    grid = _grid(title, scene, (-math.inf, math.inf))
    needed = (title.compiled.slots, set(title.compiled.columns))

    def rows_at(frames: Array) -> rows.Rows:
        nonlocal needed
        result = rows.allocate(tuple(given[1]), len(frames), given[0], blank=True)
        for index, frame in enumerate(stepping(title, scene, frames)):
            needed = (max(needed[0], title.compiled.slots), needed[1] | set(title.compiled.columns))
            for name, column in title.feed.rows_at(np.array([frame])).items() if needed == given else ():
                result[name][index, : column.shape[1]] = column[0]
        return result

    with able_to_step(title, scene), title.shapes.collecting():
        title.forget_layout()
        for _ in range(2):  # again if some frame needs more slots or columns than the first
            given = needed
            recorded = compact(grid, given[0], rows_at)
            if needed == given:
                break
    title.player.unpark()
    title.player.show(recorded, _RECORDED)
    title.player.limit_to(grid.span)
    title.player.note_saved(title.timing.seconds(np.array(grid.span)).tolist())
    title.feed.grid, title.recorded = None, titles.edits


def stepping(title: Title, scene: Any, frames: Iterable[float]) -> Iterator[float]:
    """Each of `frames`, with the scene and the title brought to it."""
    depsgraph = titles.depsgraph_of(scene)
    for frame in frames:
        whole, part = divmod(frame / stretch_of(scene), 1)
        scene.frame_set(int(whole), subframe=part)
        title.refresh(scene, depsgraph)
        yield frame


@contextlib.contextmanager
def able_to_step(title: Title, scene: Any) -> Iterator[None]:
    """Returns to the present frame afterwards."""
    frame, subframe = scene.frame_current, scene.frame_subframe
    # Blender evaluates a hidden text only while something that shows depends on it.
    is_hidden = not title.text.visible_get(view_layer=titles.depsgraph_of(scene).view_layer)
    watcher = bpy.data.objects.new(".Texturge Watcher", None) if is_hidden and not scene.library else None
    try:
        if watcher:
            rna.follow(watcher, "location", 0, title.text, "dimensions")
            scene.collection.objects.link(watcher)
        yield
    finally:
        bpy.data.batch_remove([watcher] if watcher else [])
        scene.frame_set(frame, subframe=subframe)


def _tell_user() -> None:
    lines = [f'"{name}" will not play without Texturge. {reason}' for name, reason in unsaved.items()]
    print(*(f"Texturge: {line}" for line in lines), sep="\n", file=sys.stderr)

    def draw(menu: Any, _context: Any) -> None:
        for line in lines:
            menu.layout.label(text=line)

    if not bpy.app.background:
        bpy.context.window_manager.popup_menu(draw, title="Texturge", icon="ERROR")
