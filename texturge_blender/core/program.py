"""A blueprint scheduled for one glyph run: the stages on one timeline. The pose is a pure function of time."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .animation import ScheduledAnimation
from .blend import cross_fade
from .channels import EPSILON, REST, Array, States, value
from .easing import ease
from .model import Animation, Blueprint, Stage
from .run import GlyphRun
from .schedule import fold, leg_of

DEFAULT_HOLD = 2.0


class ScheduledStage:
    """`times` are seconds from the stage's start, as a column."""

    def __init__(self, stage: Stage, animation: Animation, run: GlyphRun) -> None:
        self.stage = stage
        self.animation = ScheduledAnimation(animation, run, stage.cps)
        self._natural = self.animation.length * max(stage.loops, 1)
        self.length = self._natural if stage.duration is None else stage.duration
        self.endless = self.animation.endless or not stage.loops
        self._speed = self._natural / max(self.length, 1e-9) if self._natural else 1.0
        self._restart_jumps = np.zeros(1, bool)
        if stage.loops != 1 and stage.direction != "ping-pong":
            ends = self.animation.evaluate(np.array([[0.0], [self.animation.length]]))
            for values in ends.values():
                first, last = np.broadcast_to(values, (2, len(run)))
                self._restart_jumps = self._restart_jumps | (np.abs(first - last) > 1e-4)
        self.has_jumps = self.animation.has_jumps or bool(self._restart_jumps.any())
        lead = math.inf if self.endless else -self.animation.moving[0] / self._speed
        self.moving = (-lead, self.length + lead)

    def _clock(self, times: Array) -> Array:
        return fold(times * self._speed, self.animation.length, self.stage.direction, self.stage.loops)

    def evaluate(self, times: Array) -> States:
        return self.animation.evaluate(self._clock(times))

    def jumps_passed(self, times: Array) -> Array:
        leg = leg_of(times * self._speed, self.animation.length, self.stage.loops).astype(np.int64)
        return self.animation.jumps_passed(self._clock(times)) + 7919 * leg * self._restart_jumps


@dataclass
class _Entry:
    """A stage on the timeline. It is heard from `start` until the next one has faded in."""

    stage: ScheduledStage
    start: float
    fade: float
    since: float = -math.inf
    until: float = math.inf


class Program:
    def __init__(self, blueprint: Blueprint, run: GlyphRun, hold: float | None = None, end: float | None = None):
        """`end` pins the outro's end, in seconds, in place of `hold`."""
        self.run = run
        self.anchor = blueprint.anchor
        self._easing = blueprint.transitions.easing
        stages = {name: ScheduledStage(*playing, run) for name, playing in blueprint.playing.items()}
        intro, default, outro = stages.get("intro"), stages.get("default"), stages.get("outro")
        intro_end, outro_length = (stage.length if stage else 0.0 for stage in (intro, outro))
        if end is not None:
            hold = max(end - intro_end - outro_length, 0.0)
        elif hold is None:
            hold = default.length if default and not default.endless else DEFAULT_HOLD
        self.duration = intro_end + hold + outro_length
        self.spans = {
            "intro": (0.0, intro_end),
            "default": (intro_end, intro_end + hold),
            "outro": (intro_end + hold, self.duration),
        }

        self._entries = [_Entry(intro or ScheduledStage(Stage(""), Animation(), run), 0.0, 0.0)]
        if default:
            self._follow_with(_Entry(default, intro_end, blueprint.transitions.intro_to_default if intro else 0.0))
        if outro:
            self._follow_with(_Entry(outro, intro_end + hold, blueprint.transitions.default_to_outro))

        entries = self._entries
        self.channels = {channel for entry in entries for channel in entry.stage.animation.channels}
        self.has_jumps = any(entry.stage.has_jumps for entry in entries) or any(not e.fade for e in entries[1:])
        # Outside this span nothing changes.
        last = entries[-1]
        self.moving = (entries[0].stage.moving[0], last.start + max(last.fade, last.stage.moving[1]))

    def _follow_with(self, entry: _Entry) -> None:
        if entry.start + entry.fade <= EPSILON:
            self._entries = [entry]  # what plays at 0 also covers the time before it
            return
        entry.since = entry.start - EPSILON
        for earlier in self._entries:
            earlier.until = min(earlier.until, entry.start + entry.fade - EPSILON)
        self._entries.append(entry)

    def evaluate(self, seconds: Array) -> States:
        """The channels that are not at rest, as arrays that broadcast to (times, glyphs). `seconds` must ascend."""
        edges = [edge for entry in self._entries for edge in (entry.since, entry.until)]
        cuts = sorted({0, len(seconds), *np.searchsorted(seconds, edges).tolist()})
        parts = [(a, b, self._evaluate_stretch(seconds[a:b, None])) for a, b in pairwise(cuts)]
        if len(parts) == 1:
            return parts[0][2]
        joined = {channel: np.empty((len(seconds), len(self.run)), np.float32) for channel in self.channels}
        for a, b, states in parts:
            for channel, values in joined.items():
                values[a:b] = value(states, channel)
        return joined

    def _evaluate_stretch(self, times: Array) -> States:
        """Times over which the same stages are heard."""
        first, *fading_in = (entry for entry in self._entries if entry.since <= times[0, 0] < entry.until)
        states = first.stage.evaluate(times - first.start)
        for entry in fading_in:
            progress = np.clip((times - entry.start) / entry.fade, 0, 1).astype(np.float32)
            states = cross_fade(states, entry.stage.evaluate(times - entry.start), ease(self._easing, progress))
        return states

    def states_at(self, seconds: float) -> dict[str, Array]:
        """All 25 channels, with one value per glyph."""
        states = self.evaluate(np.array([seconds]))
        return {name: np.broadcast_to(value(states, name), (1, len(self.run)))[0].astype(float) for name in REST}

    def pieces(self, seconds: Array) -> Array:
        """A number per time and glyph that changes where the glyph's pose jumps, and only there."""
        times = seconds[:, None]
        total = np.zeros((1, 1), np.int64)
        # Unequal factors, so that jumps in two stages cannot cancel.
        for factor, entry in zip((1, 101, 10_007), self._entries, strict=False):
            if entry.stage.has_jumps:
                total = total + factor * entry.stage.jumps_passed(
                    np.clip(times, entry.since, entry.until) - entry.start
                )
            if not entry.fade:
                total = total + 31 * factor * (times >= entry.since)
        return total
