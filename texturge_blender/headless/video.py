"""Encode pictures as a video, with Blender's sequencer and the FFmpeg inside it."""

from pathlib import Path
from typing import Any

import bpy

from ..core.errors import RenderError
from . import formats
from .output import Output
from .studio import size_of


def encode(source: Any, pictures: list[Path], output: Output) -> None:
    """`pictures` has a file for each frame, all in one folder. `source` gives the size and the frame rate."""
    scene: Any = bpy.data.scenes.new("Texturge Video")
    render = scene.render
    render.resolution_x, render.resolution_y = size_of(source)
    render.fps, render.fps_base, render.dither_intensity = source.render.fps, source.render.fps_base, 0
    scene.view_settings.view_transform = "Standard"  # the pictures have been through the source's own
    scene.frame_start, scene.frame_end = 1, len(pictures)
    strip = scene.sequence_editor_create().strips.new_image("Frames", str(pictures[0]), 1, 1)
    for picture in pictures[1:]:
        strip.elements.append(picture.name)
    strip.blend_type = "REPLACE"
    formats.for_video(scene, output)
    try:
        render.filepath = str(output.path.absolute()).replace("{", "{{").replace("}", "}}")
        bpy.ops.render.render(animation=True, scene=scene.name)
    except RuntimeError as error:
        raise RenderError(f"Blender could not encode the video: {str(error).strip()}") from None
    finally:
        bpy.data.scenes.remove(scene)
