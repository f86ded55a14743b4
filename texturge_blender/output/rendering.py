"""Render a scene to its output. Nothing appears under the output's name until it is whole."""

import contextlib
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import bpy
from bpy.types import Scene

from ..api import queries, scenes
from ..blender.data.text_settings import is_animated
from ..blender.runtime.runtime import runtime
from ..core.formats.files import written_whole
from ..core.model.errors import RenderError, TexturgeError
from ..typeset import fonts
from . import formats, shortcuts, video
from .progress import Progress
from .target import Output
from .video import Footage


@dataclass(frozen=True)
class Work:
    """Which frames this process renders, and who helps."""

    shard: tuple[int, int] = (1, 1)
    job: tuple[int, int] = (1, 1)
    pictures: Path | None = None  # for one job of several: where its pictures go
    # Given a folder and how many pictures there are, has other processes render them, or declines.
    helpers: Callable[[Path, int], bool] = lambda _folder, _count: False
    footage: Footage | None = None
    shows_progress: bool = True


def check(scene: Scene) -> list[str]:
    """Refuse a scene that would render wrongly, and return what else its titles have to say."""
    shown = [runtime.update(text) for text in scenes.shown_texts(scene)]
    for title in shown:
        if title.compiled and title.compiled.layout.missing:
            raise TexturgeError(fonts.lacking(title.compiled.layout.missing))
        if title.sound_error:
            raise TexturgeError(title.sound_error)
    for text in (item for item in scene.objects if item.type == "FONT" and not is_animated(item)):
        if not text.hide_render and (missing := fonts.missing(text.data.body, [text.data.font], False)):
            raise TexturgeError(fonts.lacking(missing))
    return [remark for title in shown for remark in title.remarks]


def frames_of(scene: Scene, output: Output, shard: tuple[int, int] = (1, 1)) -> range:
    if output.is_still:
        return range(held := _held_frame(scene), held + 1)
    frames = range(scene.frame_start, scene.frame_end + 1, scene.frame_step)
    return frames[len(frames) * (shard[0] - 1) // shard[1] : len(frames) * shard[0] // shard[1]]


def render(scene: Scene, output: Output, work: Work) -> list[Path]:
    """Returns the files that it made."""
    frames = frames_of(scene, output, work.shard)
    alike = shortcuts.first_alike(scene, frames)
    with contextlib.ExitStack() as stack:
        pictures = output
        if output.is_video:
            folder = work.pictures or stack.enter_context(tempfile.TemporaryDirectory(prefix="texturge-"))
            pictures = Output(Path(folder, "#######.png"))
        formats.for_pictures(scene, pictures, temporary=output.is_video)
        distinct = sorted(set(alike))
        if not work.helpers(pictures.path.parent, len(distinct)):
            _draw(scene, distinct[work.job[0] - 1 :: work.job[1]], pictures, work.shows_progress)
        if work.pictures:
            return []
        if output.is_video:
            with written_whole(output.path) as partial:
                video.encode(scene, [pictures.frame(frame) for frame in alike], output, partial, work.footage)
            return [output.path]
    for frame, first in zip(frames, alike, strict=True):
        if frame != first:
            with written_whole(output.frame(frame)) as partial:
                shutil.copyfile(output.frame(first), partial)
    return [output.frame(frame) for frame in frames]


def _draw(scene: Scene, frames: list[int], output: Output, shows_progress: bool) -> None:
    progress, bordered = Progress("Frame", len(frames)), shortcuts.can_use_border(scene)
    scene.render.use_persistent_data = True
    for frame in frames:
        scene.frame_set(frame)
        if bordered:
            shortcuts.set_border(scene)
        _write_picture(scene, output.frame(frame))
        if shows_progress:
            progress.show()


def _write_picture(scene: Scene, path: Path) -> None:
    with written_whole(path) as partial:
        try:
            bpy.ops.render.render()
            # By this call, since a render's own file name treats # and braces as markup.
            bpy.data.images["Render Result"].save_render(str(partial.absolute()), scene=scene)
        except RuntimeError as error:
            raise RenderError(f"Blender could not make {path}: {str(error).strip()}") from None
        for title in runtime.titles.values():
            if title.error and scene in title.text.users_scene:
                raise RenderError(f'"{title.text.name}": {title.error}')


def _held_frame(scene: Scene) -> int:
    """A frame on which every title has arrived and none has begun to leave, if there is one."""
    holds = [queries.hold_range(text) for text in scenes.shown_texts(scene)]
    if not holds:
        return int(scene.frame_current)
    return round((max(hold[0] for hold in holds) + min(hold[1] for hold in holds)) / 2)


def save_blend(scene: Scene, output: Output, footage: Footage | None = None) -> list[Path]:
    """Save a file that stock Blender renders to the same output."""
    if footage:
        raise TexturgeError("--save-blend cannot hold the video of --over. Leave out one of the two.")
    if output.is_still:
        scene.frame_start = scene.frame_end = scene.frame_current = _held_frame(scene)
    formats.for_stock_render(scene, output, video.has_sound(scene))
    with written_whole(output.blend) as partial:
        try:
            bpy.ops.file.pack_all()
            if bpy.data.libraries:
                bpy.ops.file.pack_libraries()
            bpy.ops.wm.save_as_mainfile(
                filepath=str(partial.absolute()), copy=True, compress=True, relative_remap=False
            )
        except RuntimeError as error:
            raise RenderError(f"Blender could not save {output.blend}: {str(error).strip()}") from None
        for name, reason in runtime.unsaved.items():
            raise RenderError(f'"{name}" would not play on a farm. {reason}')
    return [output.blend]
