"""A stage: an animation with a pace, a direction and a number of legs."""

import math

import numpy as np

from ..model.blueprint import Animation, Stage
from ..model.channels import Array, States
from .animation import ScheduledAnimation
from .schedule import Cast, fold, leg_of


class ScheduledStage:
    """`times` are seconds from the stage's start and `now` from the title's, each as a column."""

    def __init__(self, stage: Stage, animation: Animation, cast: Cast, longest: float = math.inf) -> None:
        self.stage = stage
        self.animation = ScheduledAnimation(animation, cast)
        natural = self.animation.length * max(stage.loops, 1)
        self.length = min(natural if stage.duration is None else stage.duration, longest)
        self.endless = self.animation.endless or not stage.loops
        self._speed = natural / max(self.length, 1e-9) if natural else 1.0
        self._restart_jumps = np.zeros(1, bool)
        if stage.loops != 1 and stage.direction != "ping-pong":
            ends = np.array([[0.0], [self.animation.length]])
            for values in self.animation.evaluate(ends, ends * 0).values():
                first, last = np.broadcast_to(values, (2, len(cast.runs[0])))
                self._restart_jumps = self._restart_jumps | (np.abs(first - last) > 1e-4)
        self.has_jumps = self.animation.has_jumps or bool(self._restart_jumps.any())
        lead = math.inf if self.endless else -self.animation.moving[0] / self._speed
        self.moving = (-lead, self.length + lead)

    @property
    def turns(self) -> Array:
        """When each glyph first begins to move, and when it has finished."""
        turns = self.animation.turns
        if self.stage.direction == "reverse":
            turns = self.animation.length - turns[::-1]
        turns = np.clip(np.nan_to_num(turns) / self._speed, 0, self.length)
        if self.stage.loops != 1:
            turns[1] = self.length
        return turns

    def _clock(self, times: Array) -> Array:
        return fold(times * self._speed, self.animation.length, self.stage.direction, self.stage.loops)

    def evaluate(self, times: Array, now: Array) -> States:
        return self.animation.evaluate(self._clock(times), now)

    def jumps_passed(self, times: Array) -> Array:
        leg = leg_of(times * self._speed, self.animation.length, self.stage.loops).astype(np.int64)
        return self.animation.jumps_passed(self._clock(times)) + 7919 * leg * self._restart_jumps
