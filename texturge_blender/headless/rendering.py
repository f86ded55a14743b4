"""Render a scene to its output. Nothing appears under the output's name until it is whole."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import bpy

from ..core.errors import RenderError
from ..core.files import written_whole
from ..scene import titles
from . import console, formats, shortcuts, video
from .output import Output


def render(scene: Any, output: Output, show_progress: bool = True) -> list[Path]:
    """Returns the files that it made."""
    frames = range(scene.frame_start, scene.frame_end + 1, scene.frame_step)
    if output.is_still:
        frames = range(held := _held_frame(scene), held + 1)
    alike = shortcuts.first_alike(scene, frames)
    progress = console.Progress("Frame", len(set(alike)))
    advance = progress.show if show_progress else progress.advance

    if output.is_video:
        with tempfile.TemporaryDirectory(prefix="texturge-") as folder:
            pictures = Output(Path(folder, "#######.png"))
            formats.for_pictures(scene, pictures, temporary=True)
            list(_draw(scene, frames, alike, pictures.frame, advance))
            with written_whole(output.path) as partial:
                video.encode(scene, [pictures.frame(frame) for frame in alike], Output(partial))
        return [output.path]

    formats.for_pictures(scene, output)
    for frame, first in _draw(scene, frames, alike, output.frame, advance):
        with written_whole(output.frame(frame)) as partial:
            shutil.copyfile(output.frame(first), partial)
    return [output.frame(frame) for frame in frames]


def _draw(
    scene: Any, frames: range, alike: list[int], path_of: Callable[[int], Path], advance: Callable[[], object]
) -> Iterator[tuple[int, int]]:
    """Render each frame that is new, and yield each of the others with the frame that it repeats."""
    bordered = shortcuts.can_use_border(scene)
    scene.render.use_persistent_data = True
    try:
        for frame, first in zip(frames, alike, strict=True):
            if frame != first:
                yield frame, first
                continue
            scene.frame_set(frame)
            if bordered:
                shortcuts.set_border(scene)
            _write_picture(scene, path_of(frame))
            advance()
    finally:
        if bordered:
            scene.render.use_border = False


def _write_picture(scene: Any, path: Path) -> None:
    with written_whole(path) as partial:
        try:
            bpy.ops.render.render()
            # By this call, since a render's own file name treats # and braces as markup.
            bpy.data.images["Render Result"].save_render(str(partial.absolute()), scene=scene)
        except RuntimeError as error:
            raise RenderError(f"Blender could not make {path}: {str(error).strip()}") from None
        for title in titles.known.values():
            if title.error and scene in title.text.users_scene:
                raise RenderError(f'"{title.text.name}": {title.error}')


def _held_frame(scene: Any) -> int:
    """A frame on which every title has arrived and none has begun to leave, if there is one."""
    shown = [titles.fresh(item) for item in scene.objects if titles.is_animated(item)]
    holds = [[title.timing.frame(edge) for edge in title.program.spans["default"]] for title in shown]
    if not holds:
        return int(scene.frame_current)
    return round((max(hold[0] for hold in holds) + min(hold[1] for hold in holds)) / 2)


def save_blend(scene: Any, output: Output) -> list[Path]:
    """Save a file that stock Blender renders to the same output."""
    if output.is_still:
        scene.frame_start = scene.frame_end = scene.frame_current = _held_frame(scene)
    formats.for_stock_render(scene, output)
    with written_whole(output.blend) as partial:
        try:
            bpy.ops.file.pack_all()
            bpy.ops.wm.save_as_mainfile(
                filepath=str(partial.absolute()), copy=True, compress=True, relative_remap=False
            )
        except RuntimeError as error:
            raise RenderError(f"Blender could not save {output.blend}: {str(error).strip()}") from None
    return [output.blend]
