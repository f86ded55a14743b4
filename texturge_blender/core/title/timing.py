"""How a title's seconds lie on a scene's frames."""

import math
from typing import NamedTuple, TypeVar

from ..model import limits
from ..model.arrays import Floats
from ..model.channels import EPSILON
from ..model.errors import TexturgeError

_Times = TypeVar("_Times", float, Floats)


class Timing(NamedTuple):
    """When a title starts, and how long it holds."""

    start: float
    rate: float  # frames per second
    hold: float | None = None  # seconds
    end: float | None = None  # seconds; pins the outro's end, in place of `hold`

    def seconds(self, frames: _Times) -> _Times:
        return (frames - self.start) / self.rate

    def frame(self, seconds: _Times) -> _Times:
        return self.start + seconds * self.rate


def frame_range(timing: Timing, duration: float) -> tuple[int, int]:
    """From an animation's start through the first frame after its end."""
    last = math.floor(timing.frame(duration + EPSILON)) + 1
    if last > limits.FRAME:
        raise TexturgeError(f"It would end on frame {last:,}, past Blender's last ({limits.FRAME:,}). Shorten it.")
    return int(timing.start), last
