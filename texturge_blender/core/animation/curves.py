"""Evaluate a curve at many times at once, as Blender's F-curves would."""

import functools

import numpy as np

from ..model.arrays import Floats, Integers, Values
from ..model.blueprint import Curve, Key, Point
from ..model.channels import EPSILON
from . import easing

_SHAPED_BY_KEYS = ("bezier", "back", "elastic")
_FEW_KEYS = 12  # below this, comparing with every key beats a binary search
_EVEN_TOLERANCE = 1e-5  # within this, a Bézier segment's time is linear in its parameter
_BISECTIONS = 20


# What samplers share when they are read at the same times, by the times of their keys: the segment and the progress,
# and with an easing's name the eased progress.
Located = dict[bytes | tuple[bytes, str], Values]


class Sampler:
    """One curve, prepared. Segment i starts at key i; the last one is flat and never ends."""

    def __init__(self, curve: Curve) -> None:
        keys = curve.traced or curve.keys
        self.times = np.array([key.time for key in keys])
        self.values = np.array([key.value for key in keys], np.float32)
        spans = np.diff(self.times, append=self.times[-1] + 1)
        self._per_second = (1 / spans).astype(np.float32)
        self._change = np.diff(self.values, append=self.values[-1])
        steps = np.array([key.interpolation == "constant" for key in keys])
        self.jumps = self.times[1:][(steps & (self._change != 0))[:-1]]
        self._change[steps] = 0

        moving = [None if step else key.interpolation for key, step in zip(keys[:-1], steps, strict=False)]
        self._kinds = sorted({kind for kind in moving if kind})
        self._kind_of = np.array([self._kinds.index(kind) if kind else -1 for kind in (*moving, None)])
        self._back = np.array([key.back for key in keys], np.float32)
        if "bezier" in self._kinds:
            self._cubics = _cubics(keys)
            self._even = bool(np.abs(self._cubics[1:3]).max() < _EVEN_TOLERANCE)
        if any(kind.startswith("elastic") for kind in self._kinds):
            swings = []
            for key, change, span in zip(keys, self._change, spans, strict=True):
                amplitude = abs(change) if key.amplitude is None else key.amplitude
                period = easing.ELASTIC_PERIOD if key.period is None else key.period / span
                swings.append((amplitude, period))
            self._swings = np.array(swings, np.float32).T
            self._swings[:, self._kind_of < 0] = 0

    def __call__(self, x: Floats, located: Located | None = None) -> Values:
        """Values at times `x`. Curves that are read at the same `x` share search and easing through `located`."""
        if len(self.times) == 1:
            return self.values[0]
        located = {} if located is None else located
        signature = self.times.tobytes()
        if signature not in located:
            located[signature] = self._locate(x)
        segment, progress = located[signature]
        result = self.values.take(segment, mode="clip")
        if len(self._kinds) == 1 and not self._kinds[0].startswith(_SHAPED_BY_KEYS):
            eased = (signature, self._kinds[0])
            if eased not in located:
                located[eased] = easing.ease(self._kinds[0], progress)
            change = self._change.take(segment, mode="clip")
            change *= located[eased]
            result += change
        elif len(self._kinds) == 1:
            result += self._offset(self._kinds[0], progress, segment)
        elif self._kinds:
            kind_of = self._kind_of.take(segment, mode="clip")
            for number, kind in enumerate(self._kinds):
                at = np.flatnonzero(kind_of == number)
                result.reshape(-1)[at] += self._offset(kind, progress.take(at), segment.take(at))
        return result

    def _locate(self, x: Floats) -> tuple[Integers, Floats]:
        reached = self.times[1:] - EPSILON
        if len(reached) < _FEW_KEYS:
            count = (x >= reached[0]).view(np.int8)
            for time in reached[1:]:
                count += (x >= time).view(np.int8)
            segment = count.astype(np.intp)
        else:
            segment = np.searchsorted(reached, x, side="right")
        progress = (x - self.times.take(segment, mode="clip")).astype(np.float32)
        progress *= self._per_second.take(segment, mode="clip")
        return segment, np.clip(progress, 0, 1, out=progress)

    def _offset(self, kind: str, progress: Floats, segment: Integers) -> Floats:
        if kind == "bezier":
            along = progress if self._even else _solve(self._cubics[:3].take(segment, axis=1), progress)
            return _horner(self._cubics[3:].take(segment, axis=1, mode="clip"), along)
        change = self._change.take(segment, mode="clip")
        if kind.startswith("elastic"):
            return easing.elastic(kind.split("-", 1)[1], progress, change, *self._swings.take(segment, axis=1))
        back = self._back.take(segment, mode="clip") if kind.startswith("back") else easing.BACK
        return change * easing.ease(kind, progress, back)


def sampler_for(curve: Curve) -> Sampler:
    """Curves that are alike get the same one, and so are evaluated once."""
    keys = curve.traced or curve.keys
    if len(keys) > _FEW_KEYS:
        return Sampler(curve)
    # Keys are compared without the handles that Blender placed, so those join the cache's key.
    has_bezier = any(key.interpolation == "bezier" for key in keys)
    return _sampler(keys, tuple(key.placed for key in keys) if has_bezier else ())


@functools.lru_cache(1024)
def _sampler(keys: tuple[Key, ...], _handles: object) -> Sampler:
    return Sampler(Curve("", keys))


def _handle(key: Key, side: int, span: float) -> Point:
    """A handle cut back so that it does not reach past the segment. One that was never placed is flat."""
    given = (key.left, key.right)[side]
    if not given:
        given = key.placed[side] if key.placed else (span / 3 * (2 * side - 1), 0.0)
    cut = min(1.0, span / abs(given[0])) if given[0] else 1.0
    return given[0] * cut, given[1] * cut


def _cubics(keys: tuple[Key, ...]) -> Floats:
    """Per segment, the linear, square and cubic coefficients of progress and then of value."""
    rows = np.zeros((len(keys), 6), np.float32)
    rows[:, 0] = 1
    for row, key, following in zip(rows, keys, keys[1:], strict=False):
        if key.interpolation == "bezier":
            span = following.time - key.time
            change = following.value - key.value
            leaving, arriving = _handle(key, 1, span), _handle(following, 0, span)
            controls = ((leaving[0] / span, 1 + arriving[0] / span, 1), (leaving[1], change + arriving[1], change))
            row[:] = [term for a, b, c in controls for term in (3 * a, 3 * b - 6 * a, c + 3 * a - 3 * b)]
    return np.ascontiguousarray(rows.T)


def _horner(terms: Floats, t: Floats) -> Floats:
    return ((terms[2] * t + terms[1]) * t + terms[0]) * t


def _solve(terms: Floats, progress: Floats) -> Floats:
    """Where a rising cubic reaches `progress`, by bisection."""
    along = np.zeros_like(progress)
    for bit in range(1, _BISECTIONS + 1):
        trial = along + 0.5**bit
        along = np.where(_horner(terms, trial) < progress, trial, along)
    return along
