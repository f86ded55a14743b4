"""How a text's seconds lie on a scene's frames."""

import math
from typing import Any, NamedTuple

from ...core.model import limits
from ...core.model.channels import EPSILON
from ...core.model.errors import TexturgeError
from ..data.precision import shortest

# Samples per frame when motion blur needs the path between frames.
_BLUR_SAMPLES = 4


class Timing(NamedTuple):
    start: float
    rate: float
    hold: float | None = None
    end: float | None = None  # seconds

    @classmethod
    def of(cls, settings: Any, scene: Any) -> "Timing":
        start, rate, mode = settings.start_frame, rate_of(scene), settings.hold_mode
        if mode == "SECONDS":
            return cls(start, rate, shortest(settings.hold))
        if mode == "FRAME":
            return cls(start, rate, None, (settings.end_frame - start) / rate)
        if mode == "MARKER" and settings.end_marker:
            return cls(start, rate, None, (marker_frame(scene, settings.end_marker) - start) / rate)
        return cls(start, rate)

    def seconds(self, frames: Any) -> Any:
        return (frames - self.start) / self.rate

    def frame(self, seconds: Any) -> Any:
        return self.start + seconds * self.rate


def marker_frame(scene: Any, name: str) -> int:
    marker = scene.timeline_markers.get(name)
    if marker is None:
        raise TexturgeError(f'The timeline has no marker "{name}". Choose another for the end.')
    return int(marker.frame)


def frame_range(timing: Timing, duration: float) -> tuple[int, int]:
    """From an animation's start through the first frame after its end."""
    last = math.floor(timing.frame(duration + EPSILON)) + 1
    if last > limits.FRAME:
        raise TexturgeError(f"It would end on frame {last:,}, past Blender's last ({limits.FRAME:,}). Shorten it.")
    return int(timing.start), last


def rate_of(scene: Any) -> float:
    render = scene.render
    return float(render.fps / shortest(render.fps_base))


def stretch_of(scene: Any) -> float:
    """Animation frames per timeline frame; not 1 under Time Stretching."""
    return float(scene.render.frame_map_old / scene.render.frame_map_new)


def blurs(scene: Any) -> bool:
    return bool(scene.render.use_motion_blur)


def step_of(scene: Any, for_render: bool) -> float:
    """The frames from one sample to the next."""
    return stretch_of(scene) / (_BLUR_SAMPLES if for_render and blurs(scene) else 1)


class Clock(NamedTuple):
    """How a scene is being played: what every title's rows must suit."""

    frame: float
    renders: bool
    blurs: bool  # the shutter's times fall between the samples
    playing: bool = False  # the frame changed; else something was edited
    parks: bool = False

    @classmethod
    def of(cls, scene: Any, renders: bool, playing: bool = False, parks: bool = False) -> "Clock":
        return cls(scene.frame_current_final, renders, renders and blurs(scene), playing, parks)


def range_of(scene: Any) -> tuple[float, float]:
    """The frames that playing or rendering the scene can ask for."""
    first, last = scene.frame_start, scene.frame_end
    if scene.use_preview_range:
        first, last = min(first, scene.frame_preview_start), max(last, scene.frame_preview_end)
    margin = 1 + int(scene.render.motion_blur_shutter) * blurs(scene)
    return (first - margin) * stretch_of(scene), (last + margin) * stretch_of(scene)


def size_of(scene: Any) -> tuple[int, int]:
    """In pixels."""
    render = scene.render
    return (
        render.resolution_x * render.resolution_percentage // 100,
        render.resolution_y * render.resolution_percentage // 100,
    )
