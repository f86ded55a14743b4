"""Facts about an animated text as it is now. Each may compile it, and raises the text's error if it has one."""

from bpy.types import Object

from ..blender.read import text_settings, timing
from ..blender.tools import bake
from ..core.model import parameters
from .titles import title_of


def frame_range(text: Object) -> tuple[int, int]:
    """From its start through the first frame after its end."""
    title = title_of(text)
    return timing.frame_range(title.timing, title.compiled.duration)


def end_frame(text: Object) -> float:
    """Where its outro ends, which may be between two frames."""
    title = title_of(text)
    return float(title.timing.frame(title.compiled.duration))


def hold_range(text: Object) -> tuple[float, float]:
    """The frames on which its intro ends and its outro begins."""
    title = title_of(text)
    start, end = title.compiled.stages["default"]
    return title.timing.frame(start), title.timing.frame(end)


def overridden_parameters(text: Object) -> parameters.Values:
    """The parameters that it has values of its own for."""
    return text_settings.overridden(text, title_of(text).blueprint)


def bake_losses(text: Object) -> list[str]:
    """A sentence for each thing that baked objects would not show."""
    return bake.losses(title_of(text))
