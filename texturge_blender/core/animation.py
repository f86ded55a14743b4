"""An animation scheduled for one glyph run: its layers evaluated and blended."""

import math

import numpy as np

from .blend import blend, clamp, mix
from .channels import COLOR_CHANNELS, EPSILON, Array, States, value
from .curves import Sampler
from .model import Animation, Layer
from .run import GlyphRun
from .schedule import fold, is_backward, leg_of, schedule


class ScheduledLayer:
    def __init__(self, layer: Layer, run: GlyphRun, cps: float | None) -> None:
        self.layer = layer
        self.length = layer.length
        self.samplers = {curve.channel: Sampler(curve) for curve in layer.curves if not curve.mute}
        self.schedule = schedule(layer, run, cps)
        begins = self.schedule.begin[self.schedule.selected]
        self.first, self.last = (float(begins.min()), float(begins.max())) if len(begins) else (0.0, 0.0)
        self.end = (self.last if layer.loops else layer.start) + max(layer.loops, 1) * self.length / layer.speed
        # Glyphs that move together are evaluated once.
        self._begin = self.schedule.begin if self.first < self.last else np.array([self.first])
        everyone = self.schedule.selected.all()
        self._weight = layer.weight if everyone else (layer.weight * self.schedule.selected).astype(np.float32)

        # A jump in colour smears nothing, so only the other channels count.
        seen = [sampler for channel, sampler in self.samplers.items() if channel not in COLOR_CHANNELS]
        self._jumps = np.unique(np.concatenate([np.empty(0), *(sampler.jumps for sampler in seen)]))
        restarts = layer.loops != 1 and layer.direction != "ping-pong"
        self._jumps_per_leg = len(self._jumps) + (restarts and any(s.values[0] != s.values[-1] for s in seen))
        self.has_jumps = self._jumps_per_leg > 0

    def _clock(self, times: Array) -> Array:
        if self.layer.loops and (times.min() > self.end or times.max() < self.first - EPSILON):
            return (times[:1] - self.first) * self.layer.speed  # every glyph holds the same pose
        clock = times - self._begin
        return clock if self.layer.speed == 1 else clock * self.layer.speed

    def apply(self, states: States, times: Array) -> None:
        layer = self.layer
        position = fold(self._clock(times), self.length, layer.direction, layer.loops)
        located: dict[bytes, tuple[Array, Array]] = {}
        for channel, sampler in self.samplers.items():
            below = value(states, channel)
            result = blend(layer.blend, channel, below, sampler(position, located))
            whole = isinstance(self._weight, float) and self._weight == 1
            states[channel] = result if whole else mix(below, result, self._weight)

    def jumps_passed(self, times: Array) -> Array:
        layer, clock = self.layer, self._clock(times)
        leg = leg_of(clock, self.length, layer.loops)
        position = fold(clock, self.length, layer.direction, layer.loops)
        passed = np.searchsorted(self._jumps - EPSILON, position, side="right")
        passed = np.where(is_backward(leg, layer.direction), len(self._jumps) - passed, passed)
        return (leg.astype(np.int64) * self._jumps_per_leg + passed) * self.schedule.selected


class ScheduledAnimation:
    """`times` are seconds on the animation's own clock, as a column."""

    def __init__(self, animation: Animation, run: GlyphRun, cps: float | None = None) -> None:
        scheduled = (ScheduledLayer(layer, run, cps) for layer in animation.playing)
        self.layers = [layer for layer in scheduled if layer.schedule.selected.any()]
        self.length = max([0.0, *(layer.end for layer in self.layers)])
        self.endless = any(not layer.loops for layer in animation.playing)
        self.channels = {channel for layer in self.layers for channel in layer.samplers}
        self.has_jumps = animation.hide_before_start or any(layer.has_jumps for layer in self.layers)
        # Outside this span nothing changes.
        first = min([0.0, *(layer.first for layer in self.layers)])
        self.moving = (-math.inf, math.inf) if self.endless else (first, self.length)

        self._reveal = None
        if animation.hide_before_start:
            self.channels.add("opacity")
            reveal = np.full(len(run), np.inf)
            for plan in (layer.schedule for layer in self.layers if layer.layer.loops):
                np.minimum(reveal, plan.begin, out=reveal, where=plan.selected)
            self._reveal = np.where(np.isinf(reveal), -np.inf, reveal) - EPSILON

    def evaluate(self, times: Array) -> States:
        states: States = {}
        for layer in self.layers:
            layer.apply(states, times)
        if self._reveal is not None:
            states["opacity"] = value(states, "opacity") * (times >= self._reveal).astype(np.float32)
        return clamp(states)

    def jumps_passed(self, times: Array) -> Array:
        """A count per glyph that goes up whenever its pose jumps."""
        count = np.zeros((1, 1), np.int64) if self._reveal is None else (times >= self._reveal).astype(np.int64)
        return sum((layer.jumps_passed(times) for layer in self.layers if layer.has_jumps), count)
