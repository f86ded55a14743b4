"""Encode pictures as a video, with Blender's sequencer and the FFmpeg inside it."""

import struct
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Scene

from ..blender.color_spaces import use_view
from ..blender.read.scene import size_of
from ..core.model.errors import RenderError, TexturgeError
from . import formats, quicktime
from .target import Output

_RAW_VIEWS = ("Raw", "raw", "None")
_BLEED = 4  # pixels
_MANY_REPEATS = 240  # from here, a ProRes movie stores each distinct frame once


class Footage(NamedTuple):
    path: Path
    size: tuple[int, int]
    rate: Fraction
    frames: int

    @classmethod
    def of(cls, path: Path) -> "Footage":
        try:
            clip = bpy.data.movieclips.load(str(path.absolute()))
        except RuntimeError:
            clip = None
        if clip is None or not clip.size[0] or not clip.fps:
            raise TexturgeError(f"Cannot read the video {path}. Check the path, and that it plays.")
        found = cls(path.absolute(), tuple(clip.size), Fraction(clip.fps).limit_denominator(1001), clip.frame_duration)
        bpy.data.movieclips.remove(clip)
        return found

    def add_to(self, scene: Scene) -> bool:
        """Its picture in channel 1, and its sound. Tells whether it has any."""
        strips = scene.sequence_editor_create().strips
        strips.new_movie("Footage", str(self.path), 1, 1, fit_method="FIT")
        try:
            strips.new_sound("Footage Sound", str(self.path), 3, 1)
        except RuntimeError:
            return False
        return True


def has_sound(scene: Scene) -> bool:
    return bool(
        scene.sequence_editor and any(one.type == "SOUND" and not one.mute for one in scene.sequence_editor.strips_all)
    )


def _bleed(picture: Path) -> None:
    """Give the empty pixels beside the letters their colour: WebM shares colour between neighbours."""
    bpy.utils.expose_bundled_modules()
    import OpenImageIO as oiio

    straight = oiio.ImageSpec()
    straight.attribute("oiio:UnassociatedAlpha", 1)
    pixels = oiio.ImageBuf(str(picture), 0, 0, straight).get_pixels("uint8")
    rows, columns = (np.flatnonzero(pixels[..., 3].any(axis=axis)) for axis in (1, 0))
    if not len(rows) or pixels[..., 3].all():
        return
    inked = pixels[
        max(rows[0] - _BLEED, 0) : rows[-1] + _BLEED + 1, max(columns[0] - _BLEED, 0) : columns[-1] + _BLEED + 1
    ]
    known = inked[..., 3] > 0
    for _ in range(_BLEED):
        for colors, has in ((inked, known), (inked.swapaxes(0, 1), known.T)):
            for near, far in ((slice(1, None), slice(-1)), (slice(-1), slice(1, None))):
                new = has[far] & ~has[near]
                colors[near][new, :3], has[near][new] = colors[far][new, :3], True
    image = oiio.ImageBuf(pixels)
    image.specmod().attribute("oiio:UnassociatedAlpha", 1)
    image.specmod().attribute("png:compressionLevel", 1)
    if not image.write(str(picture)):
        raise RuntimeError(image.geterror())


def _keep_colors(scene: bpy.types.Scene) -> None:
    """Have the strips' pixels written as they are: the pictures have been through their own scene's view."""
    if use_view(scene, ("Standard",)):
        return
    # Another configuration may have no view that gives back what it takes a picture for, so nothing is converted.
    if not use_view(scene, _RAW_VIEWS):
        raise RenderError('The OpenColorIO configuration has no "Standard" or "Raw" view. Add one, or unset OCIO.')
    for strip in scene.sequence_editor.strips:
        if strip.type in ("IMAGE", "MOVIE"):
            strip.colorspace_settings.is_data = True
            scene.sequencer_colorspace_settings.name = strip.colorspace_settings.name


def encode(source: Scene, pictures: list[Path], output: Output, target: Path, footage: Footage | None) -> None:
    """`pictures` has a file for each frame, all in one folder. `source` gives size, frame rate and sound."""
    scene = bpy.data.scenes.new("Texturge Video")
    render, strips = scene.render, scene.sequence_editor_create().strips
    render.resolution_x, render.resolution_y = size_of(source)
    render.fps, render.fps_base, render.dither_intensity = source.render.fps, source.render.fps_base, 0
    distinct = {picture: index for index, picture in enumerate(dict.fromkeys(pictures))}
    repeats = (
        output.kind == ".mov" and len(pictures) - len(distinct) >= _MANY_REPEATS and not (footage or has_sound(source))
    )
    shown = list(distinct) if repeats else pictures
    try:
        for picture in distinct if output.kind == ".webm" and not footage else ():
            _bleed(picture)
        with_sound = bool(footage and footage.add_to(scene)) | has_sound(source)
        if has_sound(source):
            mixed = str(pictures[0].with_name("sound.wav"))
            bpy.ops.sound.mixdown(filepath=mixed, container="WAV", codec="PCM", format="S16", relative_path=False)
            strips.new_sound("Sound", mixed, 4, 1)
        strip = strips.new_image("Frames", str(shown[0]), 2, 1)
        for picture in shown[1:]:
            strip.elements.append(picture.name)
        strip.blend_type = "ALPHA_OVER" if footage else "REPLACE"
        _keep_colors(scene)
        scene.frame_start, scene.frame_end = 1, len(shown)
        formats.for_video(scene, output, with_sound)
        render.filepath, render.use_file_extension = formats.literal(str(target.absolute())), False
        bpy.ops.render.render(animation=True, scene=scene.name)
    except RuntimeError as error:
        raise RenderError(f"Blender could not write {output.path}. Is the disk full? ({str(error).strip()})") from None
    finally:
        bpy.data.scenes.remove(scene)
    if output.kind == ".mov":
        try:
            quicktime.name_colors(target)
        except (struct.error, KeyError):
            raise RenderError(f"Blender could not write all of {output.path}. Is the disk full?") from None
    if repeats:
        quicktime.repeat_frames(target, [distinct[picture] for picture in pictures])
