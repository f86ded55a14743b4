"""Scene settings for titles."""

import math
from collections.abc import Iterable
from typing import Any

import bpy

from .. import api
from ..blender.color_spaces import PLAIN_VIEWS, use_view
from ..blender.read.timing import frame_range, rate_of
from ..core.model import limits
from ..core.model.errors import TexturgeError
from ..core.model.fields import SECONDS
from ..core.style import Style
from .layouts import title


def _frames_of(text: Any) -> tuple[int, int]:
    shown = api.title_of(text)
    return frame_range(shown.timing, shown.compiled.duration)


def fit_range(scene: Any, texts: Iterable[Any]) -> None:
    """Have the scene play from the first text's start through the first frame after the last one's end."""
    firsts, lasts = zip(*map(_frames_of, texts), strict=True)
    scene.frame_start, scene.frame_end = max(min(firsts), 0), max(*lasts, 0)


def set_length(scene: Any, texts: Iterable[Any], seconds: float) -> None:
    """Have the scene last that long, and each text hold until its outro ends with it."""
    last = scene.frame_start + max(round(SECONDS.check(seconds, "the length") * rate_of(scene)), 1) - 1
    if last > limits.FRAME:
        raise TexturgeError(f"A length of {seconds:g} seconds goes past Blender's last frame. Shorten it.")
    before = {text: (text.texturge.hold_mode, text.texturge.end_frame) for text in texts}
    for text in before:
        text.texturge.hold_mode, text.texturge.end_frame = "FRAME", last - 1
    needed = max((_frames_of(text)[1] for text in before), default=last)
    if needed > last:
        for text, ending in before.items():
            text.texturge.hold_mode, text.texturge.end_frame = ending
        least = math.ceil((needed - scene.frame_start + 1) / rate_of(scene) * 100) / 100
        raise TexturgeError(f"It needs {least:g} seconds, and the length is {seconds:g}. Allow more, or quicken it.")
    scene.frame_end = last


def over_footage(scene: Any, words: str, frame: int) -> Any:
    """Put a title in a see-through scene of its own, and that scene above the strips of `scene`. Returns the strip."""
    own = bpy.data.scenes.new("Title")
    for name in ("resolution_x", "resolution_y", "resolution_percentage", "fps", "fps_base"):
        setattr(own.render, name, getattr(scene.render, name))
    flatten(own)
    fit_range(own, title(own, words, Style(settings={"look": {"shadow": True, "shadow_blur": 0.04}})))
    strips = scene.sequence_editor_create().strips
    strip = strips.new_scene("Title", own, min(max((one.channel for one in strips), default=0) + 1, 128), frame)
    strip.blend_type = "ALPHA_OVER"
    return strip


def flatten(scene: Any) -> None:
    """Render settings for unlit titles in exact colours, with nothing behind them."""
    render, cycles = scene.render, scene.cycles
    render.engine, render.film_transparent, render.dither_intensity = "CYCLES", True, 0
    use_view(scene, PLAIN_VIEWS)  # if the configuration has none, Exact Colors undoes the view that it has
    # Flat colour needs no light and has no noise: samples only smooth the edges.
    cycles.samples = scene.eevee.taa_render_samples = 16
    cycles.use_denoising = cycles.use_adaptive_sampling = scene.eevee.use_shadows = False
    # Every pixel gets the same pattern of samples, so that a straight edge is straight.
    cycles.sampling_pattern, cycles.scrambling_distance = "TABULATED_SOBOL", 0
    cycles.max_bounces, cycles.min_transparent_bounces = 0, 64
