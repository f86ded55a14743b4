"""The scene that a command renders: a new one for flat titles, or a template, with the output options applied."""

import math
from argparse import Namespace
from fractions import Fraction
from pathlib import Path

import bpy
from bpy.types import Scene

from .. import ready, register
from ..api import scenes
from ..core.model.errors import TexturgeError
from ..output.target import Output
from . import jobs

_BLACK = (0.0, 0.0, 0.0, 1.0)
_LENS = 70.0  # mm
_CLIP_START = 0.05
_CAMERA_HEIGHT = 1.0


def new_scene(options: Namespace, output: Output) -> Scene:
    """An empty file's scene, with a camera."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    register()
    scene = bpy.context.scene
    ready.flatten(scene)
    camera = bpy.data.cameras.new("Camera")
    camera.lens = _LENS
    camera.clip_start = _CLIP_START
    scene.camera = bpy.data.objects.new("Camera", camera)
    scene.camera.location.z = _CAMERA_HEIGHT
    scene.collection.objects.link(scene.camera)
    apply_options(scene, options, output)
    return scene


def open_template(path: Path) -> Scene:
    """Open a .blend without running its scripts, and return its scene."""
    register()
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), load_ui=False, use_scripts=False)
    except RuntimeError as error:
        raise TexturgeError(f"Cannot open the template {path}. Give a .blend file. {str(error).strip()}") from None
    if bpy.context.scene.camera is None:
        raise TexturgeError(f"The template {path} has no camera. Add one, and save it again.")
    return bpy.context.scene


def apply_options(scene: Scene, options: Namespace, output: Output) -> None:
    """Change only what was asked for, so that a template keeps its own settings."""
    render = scene.render
    if options.size:
        render.resolution_x, render.resolution_y = options.size
        render.resolution_percentage = 100
    if options.fps:
        _set_rate(scene, options.fps)
    if options.engine:
        scenes.set_engine(scene, options.engine)
    if options.samples:
        scene.cycles.samples = scene.eevee.taa_render_samples = options.samples
    if options.job.is_part:
        render.threads_mode = "FIXED"
        render.threads = math.ceil(jobs.cores() / options.job.total)
    output.check_size(*scenes.size(scene))
    background = options.background
    if render.film_transparent and not output.has_alpha and not getattr(options, "over", None):
        *rgb, alpha = background or _BLACK
        background = (*(part * alpha for part in rgb), 1.0)
    if background:
        scenes.set_background(scene, background)


def apply_length(scene: Scene, options: Namespace) -> None:
    if options.length is not None:
        ready.set_length(scene, scenes.shown_texts(scene), options.length)


def _set_rate(scene: Scene, rate: Fraction) -> None:
    scene.render.fps = math.ceil(rate)
    scene.render.fps_base = float(math.ceil(rate) / rate)
