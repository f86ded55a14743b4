"""Render a scene's titles to a movie or to pictures."""

import os
import sys
from pathlib import Path

import bpy
from bpy.types import Scene

from ..core.model.errors import TexturgeError
from ..core.model.fields import wrong
from ..output.options import Options, path_of
from ..output.render import Render
from ..output.target import Output


def begin_render(scene: Scene, output: str | os.PathLike[str], **options: object) -> Render:
    """For a caller that shows progress: enter the result, and run its `steps`."""
    if not isinstance(scene, bpy.types.Scene):
        raise wrong("scene", "a scene, such as bpy.context.scene", scene)
    if not hasattr(bpy.types.Object, "texturge"):
        raise TexturgeError("Texturge is not registered. Call register() first.")
    return Render(scene, Output(path_of(output, "output")), Options.checked(options))


def render(scene: Scene, output: str | os.PathLike[str], **options: object) -> list[Path]:
    """Render the scene's range to a movie, numbered frames or a still, and return the files. The scene is unchanged."""
    with begin_render(scene, output, **options) as job:
        for remark in job.remarks:
            print(f"Texturge: {remark}", file=sys.stderr)
        for _ in job.steps():
            pass
        return job.paths
