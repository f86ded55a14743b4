"""The scene that a command renders: a new one for flat titles, or a template, with the output options applied."""

import math
from argparse import Namespace
from fractions import Fraction
from pathlib import Path
from typing import Any

import bpy

from .. import ready, register
from ..blender import compat
from ..blender.read.timing import size_of
from ..blender.runtime import titles
from ..core.model.errors import TexturgeError
from ..output.target import Output
from . import jobs

_BLACK = (0.0, 0.0, 0.0, 1.0)
_LENS = 70.0


def new_scene(options: Namespace, output: Output) -> Any:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    register()
    scene = bpy.context.scene
    ready.flatten(scene)
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.camera.data.lens, scene.camera.data.clip_start, scene.camera.location.z = _LENS, 0.05, 1
    scene.collection.objects.link(scene.camera)
    apply_options(scene, options, output)
    return scene


def open_template(path: Path) -> Any:
    """Its scripts are not run."""
    register()
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), load_ui=False, use_scripts=False)
    except RuntimeError as error:
        raise TexturgeError(f"Cannot open the template {path}. Give a .blend file. {str(error).strip()}") from None
    if bpy.context.scene.camera is None:
        raise TexturgeError(f"The template {path} has no camera. Add one, and save it again.")
    return bpy.context.scene


def apply_options(scene: Any, options: Namespace, output: Output) -> None:
    """Change only what was asked for, so that a template keeps its own settings."""
    render = scene.render
    if options.size:
        (render.resolution_x, render.resolution_y), render.resolution_percentage = options.size, 100
    if options.fps:
        set_rate(scene, options.fps)
    if options.engine:
        render.engine = compat.EEVEE if options.engine == "eevee" else "CYCLES"
    if options.samples:
        scene.cycles.samples = scene.eevee.taa_render_samples = options.samples
    if options.job[1] > 1:
        render.threads_mode, render.threads = "FIXED", math.ceil(jobs.cores() / options.job[1])
    output.check_size(*size_of(scene))
    background = options.background
    if render.film_transparent and not output.has_alpha and not getattr(options, "over", None):
        *rgb, alpha = background or _BLACK
        background = (*(part * alpha for part in rgb), 1.0)
    if background:
        render.film_transparent = True
        compat.composite_over(scene, background)


def apply_length(scene: Any, options: Namespace) -> None:
    if options.length is not None:
        ready.set_length(scene, [title.text for title in titles.shown_in(scene)], options.length)


def set_rate(scene: Any, rate: Fraction) -> None:
    scene.render.fps = math.ceil(rate)
    scene.render.fps_base = float(math.ceil(rate) / rate)
