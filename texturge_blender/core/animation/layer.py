"""A layer scheduled for its glyphs, ready to be blended onto the layers before it."""

import math
from typing import Any

import numpy as np

from ..model import signals
from ..model.blueprint import Layer
from ..model.channels import COLOR_CHANNELS, EPSILON, TRACK_OF, Array, States, channels_of, value
from .blend import blend, mix
from .curves import sampler_for
from .schedule import Cast, fold, is_backward, leg_of, schedule
from .selectors import Selection
from .variation import Factor

_TURNED = ("translation", "shadow_offset")


def channels_moved(layer: Layer) -> set[str]:
    channels = {curve.channel for curve in layer.curves if not curve.mute}
    pairs = ({f"{track}.x", f"{track}.y"} for track in _TURNED if layer.angle)
    return channels.union(*(pair for pair in pairs if pair & channels))


class ScheduledLayer:
    """`times` are on the animation's clock and `now` on the title's, each as a column."""

    def __init__(self, layer: Layer, cast: Cast) -> None:
        self.layer, self.schedule = layer, schedule(layer, cast)
        self.length = max(layer.length - layer.trim_start - layer.trim_end, 0.0)
        self._speed = layer.speed * (self.length / layer.duration if layer.duration and self.length else 1)
        self._selection = (
            Selection(layer.select, cast.runs, self.schedule.cell, cast.effector) if layer.select else None
        )
        self._select()

        begins = self.schedule.begin[self.selected]
        self.first, self.last = (float(begins.min()), float(begins.max())) if len(begins) else (0.0, 0.0)
        self.lasts = max(layer.loops, 1) * self.length / self._speed
        self.end = (self.last if layer.loops else layer.start) + self.lasts
        # Glyphs that move together are evaluated once, and so are curves that are alike.
        self._begin = self.schedule.begin if self.first < self.last else np.array([self.first])
        curves = [curve for curve in layer.curves if not curve.mute]
        self._samplers = {curve.channel: sampler_for(curve) for curve in curves}
        self._factors = [Factor(one, at, layer.seed, self.schedule, self.length) for at, one in enumerate(layer.vary)]
        self._gains = {curve.channel: self._gains_of(curve.channel, curve.gains) for curve in curves}
        self._find_jumps()

    def _select(self) -> None:
        self.selected = self.schedule.selected
        self._share: Any = 1.0 if self.selected.all() else self.selected.astype(np.float32)
        if self._selection and not self._selection.is_keyed:
            self._share = (self._share * self._selection.weights(np.zeros(1))).astype(np.float32)
            if self._selection.is_fixed:
                self.selected = self._share > 0
            self._selection = None

    def _gains_of(self, channel: str, amounts: tuple[Any, ...]) -> list[Any]:
        """What multiplies the channel's movement: numbers, arrays, signals and moving factors."""
        varied = (
            f for f, one in zip(self._factors, self.layer.vary, strict=True) if channel in channels_of(one.channel)
        )
        gains = [*(amount for amount in amounts if amount != 1), *(f if f.moves else f.values for f in varied)]
        fixed = [gain for gain in gains if not isinstance(gain, Factor | signals.Signal)]
        return [math.prod(fixed)] * bool(fixed) + [g for g in gains if isinstance(g, Factor | signals.Signal)]

    def _find_jumps(self) -> None:
        # A jump in colour smears nothing, so only the other channels count.
        seen = [sampler for channel, sampler in self._samplers.items() if channel not in COLOR_CHANNELS]
        self._jumps = np.unique(np.concatenate([np.empty(0), *(sampler.jumps for sampler in seen)]))
        self._jumps_per_leg = len(self._jumps)
        if self.layer.loops != 1 and self.layer.direction != "ping-pong":
            ends = self.layer.trim_start + np.array([0, self.length])
            self._jumps_per_leg += any(np.ptp(sampler(ends)) > 1e-5 for sampler in seen)
        self._stepped = [factor for factor in self._factors if factor.moves and factor.is_stepped]
        self.has_jumps = bool(self._jumps_per_leg or self._stepped)

    def _clock(self, times: Array) -> Array:
        if self.layer.loops and (times.min() > self.end or times.max() < self.first - EPSILON):
            return (times[:1, :1] - self.first) * self._speed  # every glyph holds the same pose
        clock = times - self._begin
        return clock if self._speed == 1 else clock * self._speed

    def _position(self, clock: Array) -> Array:
        """Seconds into the trimmed curves."""
        layer = self.layer
        position = fold(clock, self.length, layer.direction, layer.loops)
        runs_on = not self.length and not layer.loops  # noise on a single key
        if layer.trim_start or layer.trim_end or (self._factors and not runs_on):
            return np.clip(position, 0, self.length)
        return position

    def apply(self, states: States, times: Array, now: Array) -> None:
        weight = signals.at(self.layer.weight, now) * self._share
        if self._selection:
            weight = weight * self._selection.weights(now)
        whole = isinstance(weight, float) and weight == 1
        for channel, own in self._values(self._position(self._clock(times)), now).items():
            below = value(states, channel)
            result = blend(self.layer.blend, channel, below, own)
            states[channel] = result if whole else mix(below, result, weight)

    def _values(self, position: Array, now: Array) -> States:
        layer = self.layer
        located: dict[Any, Any] = {}
        at = position + layer.trim_start if layer.trim_start else position
        sampled = {sampler: sampler(at, located) for sampler in dict.fromkeys(self._samplers.values())}
        factors = {factor: factor(position) for factor in self._factors if factor.moves}
        values = {}
        for channel, sampler in self._samplers.items():
            values[channel] = sampled[sampler]
            if gains := self._gains[channel]:
                neutral = TRACK_OF[channel].neutral(layer.blend)
                moved = values[channel] - neutral if neutral else values[channel]
                for gain in gains:
                    moved = moved * (factors[gain] if isinstance(gain, Factor) else signals.at(gain, now))
                values[channel] = moved + neutral if neutral else moved
        if layer.angle:
            angle = np.radians(signals.at(layer.angle, now))
            cos, sin = (np.round(part(angle), 9).astype(np.float32) for part in (np.cos, np.sin))
            for track in (track for track in _TURNED if {f"{track}.x", f"{track}.y"} & values.keys()):
                x, y = (values.get(f"{track}.{axis}", 0.0) for axis in "xy")
                values[f"{track}.x"], values[f"{track}.y"] = x * cos - y * sin, x * sin + y * cos
        return values

    def jumps_passed(self, times: Array) -> Array:
        layer, clock = self.layer, self._clock(times)
        leg, position = leg_of(clock, self.length, layer.loops), self._position(clock)
        passed = np.searchsorted(self._jumps - EPSILON, position + layer.trim_start, side="right")
        passed = np.where(is_backward(leg, layer.direction), len(self._jumps) - passed, passed)
        for factor in self._stepped:
            passed = passed + 61 * factor.changes_passed(position).astype(np.int64)
        return (leg.astype(np.int64) * self._jumps_per_leg + passed) * self.selected
