"""A scene that shows one flat title in exact colours: its camera, its render settings and its text."""

import math
from argparse import Namespace
from fractions import Fraction
from pathlib import Path
from typing import Any

import bpy

from .. import api, register
from ..core.errors import TexturgeError
from ..core.fields import TEXT
from ..scene import compat, shading
from ..scene.timing import frame_range
from .options import Color
from .output import Output

_WHITE, _BLACK = (1.0, 1.0, 1.0, 1.0), (0.0, 0.0, 0.0, 1.0)
# The share of the frame that a title may fill, and the most that one em may take of its shorter side.
_FILL, _LARGEST_EM = 0.8, 0.25
_LENS = 70.0


def new_scene(options: Namespace, output: Output) -> Any:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    register()
    scene: Any = bpy.context.scene
    render, cycles = scene.render, scene.cycles
    render.engine, render.film_transparent, render.dither_intensity = "CYCLES", True, 0
    scene.view_settings.view_transform = "Standard"
    # Flat colour needs no light and has no noise: samples only smooth the edges.
    cycles.samples = scene.eevee.taa_render_samples = 16
    cycles.use_denoising = cycles.use_adaptive_sampling = scene.eevee.use_shadows = False
    cycles.max_bounces, cycles.min_transparent_bounces = 0, 64
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.camera.data.lens, scene.camera.data.sensor_fit = _LENS, "HORIZONTAL"
    scene.collection.objects.link(scene.camera)
    apply_options(scene, options, output)
    return scene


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
    output.check_size(*size_of(scene))
    background = options.background
    if render.film_transparent and not output.has_alpha:
        *rgb, alpha = background or _BLACK
        background = (*(part * alpha for part in rgb), 1.0)
    if background:
        render.film_transparent = True
        compat.composite_over(scene, background)


def set_rate(scene: Any, rate: Fraction) -> None:
    scene.render.fps = math.ceil(rate)
    scene.render.fps_base = float(math.ceil(rate) / rate)


def size_of(scene: Any) -> tuple[int, int]:
    render = scene.render
    return (
        render.resolution_x * render.resolution_percentage // 100,
        render.resolution_y * render.resolution_percentage // 100,
    )


def add_text(scene: Any, options: Namespace) -> Any:
    curve: Any = bpy.data.curves.new("Title", "FONT")
    curve.body, curve.align_x, curve.align_y = "", "CENTER", "CENTER"
    if options.font:
        curve.font = load_font(options.font)
    text = bpy.data.objects.new("Title", curve)
    scene.collection.objects.link(text)
    paint(text, options.color or _WHITE)
    return text


def paint(text: Any, color: Color) -> None:
    old = list(text.data.materials)
    text.data.materials.clear()
    text.data.materials.append(shading.flat("Title", color))
    bpy.data.batch_remove([material for material in old if material and not material.users])


def load_font(name: str) -> Any:
    path = Path(name).expanduser().absolute()
    if not path.is_file():
        raise TexturgeError(f"There is no font file {name}. Check the path.")
    try:
        font = bpy.data.fonts.load(str(path), check_existing=True)
    except RuntimeError:
        raise TexturgeError(f"{name} is damaged or is not a font. Give a TTF, OTF or WOFF2 file.") from None
    return font


def set_words(scene: Any, text: Any, words: str) -> None:
    """A line too long to read in the frame is wrapped."""
    words = TEXT.check(words, "the text").replace("\r\n", "\n").replace("\r", "\n")
    width, height = size_of(scene)
    longest_word = max(map(len, words.split()), default=0)
    box = max(28 * min(width / height / 1.75, 1), math.sqrt(0.6 * len(words) * width / height), min(longest_word, 60))
    text.data.body = words
    text.data.text_boxes[0].width, text.data.text_boxes[0].x = box, -box / 2


def frame_title(scene: Any, text: Any) -> None:
    """Aim the camera at the resting text, and end the scene with the animation."""
    title = api.title_of(text)
    left, bottom, right, top = title.run.bounds
    width, height = size_of(scene)
    view = max((right - left) / _FILL, (top - bottom) / _FILL * width / height)
    view = max(view, title.run.em / _LARGEST_EM * width / min(width, height))
    aim(scene, (left + right) / 2, (bottom + top) / 2, view)
    scene.frame_start, scene.frame_end = frame_range(title.timing, title.program.duration)


def aim(scene: Any, x: float, y: float, view_width: float) -> None:
    lens = scene.camera.data
    distance = view_width * lens.lens / lens.sensor_width
    scene.camera.location = (x, y, distance)
    lens.clip_start, lens.clip_end = distance / 20, distance * 20
