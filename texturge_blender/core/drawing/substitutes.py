"""Which shape each glyph shows: its own, a random one, a counter's digit, or one further along a font's axis."""

import string
from typing import Any, NamedTuple

import numpy as np

from ..animation import seeded
from ..animation.counting import Number
from ..animation.timeline import Timeline
from ..model import signals
from ..model.channels import EPSILON, Array, States, value
from .features import Alternates, Features

_SCRAMBLE_STREAM = 7
_RANDOM = 1021  # how many random numbers a scramble cycles through


class Substitute(NamedTuple):
    """One shape per glyph. A rolling counter has two faces."""

    shape: Any
    x: Any = 0.0  # offset in the glyph's own space
    y: Any = 0.0
    opacity: Any = 1.0
    masked: Any = False


def nearest(levels: tuple[float, ...], values: Any) -> Array:
    return np.searchsorted(np.convolve(levels, (0.5, 0.5))[1:-1], values)


def _choices(cluster: str, alphabet: list[str]) -> list[str]:
    """What may stand in for a character. Digits stay digits, letters keep their case, and the rest stays."""
    if cluster[0].isdigit():
        return [one for one in alphabet if one.isdigit()] or list(string.digits)
    if not cluster[0].isalpha():
        return []
    cased = str.upper if cluster[0].isupper() else str.lower
    letters = [cased(one) for one in alphabet if len(cased(one)) == len(one)]
    # Wide letters would collide in a narrow letter's place.
    return letters or [cased(one) for one in string.ascii_lowercase if one not in "mw"]


class Substitutes:
    def __init__(
        self, timeline: Timeline, numbers: tuple[Number, ...], features: Features, alternates: Alternates
    ) -> None:
        self._timeline, self._features, self._alternates, self._run = timeline, features, alternates, timeline.run
        self._own = np.ascontiguousarray(self._run.glyphs["shape"])
        places = [(number, self._run.glyphs_of(number.start, number.start + len(number.units))) for number in numbers]
        self._numbers = [(number, at) for number, at in places if at.stop - at.start == len(number.units)]
        self.swaps = bool(self._numbers) or "scramble" in features.channels
        if "scramble" in features.channels:
            self._prepare_scramble()

    def _spares(self, style: int, clusters: list[str]) -> list[int]:
        return [self._alternates.spares[f"{style} {cluster}"] for cluster in clusters]

    def _prepare_scramble(self) -> None:
        kinds = list(zip(self._run.glyphs["style"].tolist(), self._run.clusters, self._own.tolist(), strict=True))
        pools: dict[tuple[int, str, int], tuple[int, int]] = {}
        shapes: list[int] = []
        middle = self._alternates.tables["middle"]
        for style, cluster, shape in dict.fromkeys(kinds):
            pool = self._spares(style, _choices(cluster, self._features.alphabet)) if shape else []
            # Those of a like width keep the word's rhythm.
            pool = sorted(pool, key=lambda spare: abs(middle[spare] - middle[shape]))[: max(len(pool) // 2, 10)] or [
                shape
            ]
            pools[style, cluster, shape] = (len(shapes), len(pool))
            shapes += pool
        self._pool = np.array(shapes, np.int32)
        self._first, self._size = np.array([pools[kind] for kind in kinds], np.intp).reshape(-1, 2).T
        self._random = seeded.uniform(_SCRAMBLE_STREAM, np.arange(_RANDOM)).astype(np.float32)
        self._seed = (seeded.uniform(_SCRAMBLE_STREAM + 1, self._run.starts) * _RANDOM).astype(np.intp)

    def __call__(self, states: States, seconds: Array) -> list[Substitute]:
        """It adds the width that a font axis gains to the letter spacing in `states`."""
        faces = self._count(states, seconds) if self._numbers else [Substitute(self._own)]
        if self._features.rolls and len(faces) == 1:
            faces.append(Substitute(self._own * 0))
        if "scramble" in states:
            faces[0] = faces[0]._replace(shape=self._scramble(states["scramble"], seconds, faces[0].shape))
        if self.swaps:  # a stand-in is centred where the glyph's own ink is
            middle = self._alternates.tables["middle"]
            faces = [face._replace(x=face.x + (middle[self._own] - middle[face.shape])) for face in faces]
        if "font_axis" in states and "varied" in self._alternates.tables:
            levels, tables = self._features.needs.amounts, self._alternates.tables
            place = np.interp(states["font_axis"], levels, np.arange(len(levels)))
            step = np.rint(place).astype(np.intp)
            faces = [face._replace(shape=tables["varied"][face.shape, step]) for face in faces]
            below = np.minimum(place.astype(np.intp), max(len(levels) - 2, 0))
            less, more = (tables["advances"][self._own, np.minimum(below + up, len(levels) - 1)] for up in (0, 1))
            gained = (less + (more - less) * (place - below)).astype(np.float32)
            states["letter_spacing"] = value(states, "letter_spacing") + gained / self._run.em
        return faces

    def _scramble(self, rate: Any, seconds: Array, shape: Any) -> Array:
        starts, ends = zip(*self._timeline.busy, strict=True)
        clock = np.clip(seconds, min(starts), max(ends))[:, None]  # it stands still when all else does
        tick = ((clock + EPSILON) * np.ceil(rate) + 1e6).astype(np.intp)
        picks = self._random.take((tick + self._seed) % _RANDOM) * self._size
        return np.where((rate > 0) & (shape > 0), self._pool.take(self._first + picks.astype(np.intp)), shape)

    def _count(self, states: States, seconds: Array) -> list[Substitute]:
        size, counter = (len(seconds), len(self._run)), self._features.settings.counter
        shapes = np.stack([np.broadcast_to(self._own, size), np.zeros(size, np.int32)])
        x, rolled = np.zeros((2, *size), np.float32)
        now = seconds + self._timeline.origin
        for number, cells in self._numbers:
            share = np.broadcast_to(value(states, "count"), size)[:, cells.stop - 1]
            if number.driven:
                share = share * signals.at(counter.progress, now)
            whole, part = number.values(share, signals.at(counter.value, now) if number.driven else 0.0)
            if counter.rolling:
                part = np.where(whole + part < 0, -part, part)
                rolled[:, cells] = self._roll(number, np.abs(whole) - (part < 0), part % 1, cells, shapes)
            else:
                shapes[0, :, cells] = self._digits(number, np.abs(whole), cells)
            shapes[0, :, cells.start] *= (whole < 0) | bool(number.units[0])
            self._close_gap(number, cells, shapes.max(axis=0)[:, cells] > 0, x)
        if not counter.rolling:
            return [Substitute(shapes[0], x)]
        height = np.float32(1.2 * (self._run.ascent + self._run.descent))
        rolled = rolled * rolled * (3 - 2 * rolled)
        return [
            Substitute(shapes[0], x, rolled * height, 1 - rolled * rolled, rolled > 0),
            Substitute(shapes[1] * (rolled > 0), x, (rolled - 1) * height, rolled * (2 - rolled), True),
        ]

    def _digits(self, number: Number, size: Array, cells: slice) -> Array:
        units, radices = np.array(number.units), np.array(number.radices)
        digits = np.array([self._spares(style, list(string.digits)) for style in self._run.glyphs["style"][cells]])
        shown = digits[np.arange(len(units)), size[:, None] // np.maximum(units, 1) % np.maximum(radices, 1)]
        return np.where(radices > 0, shown, self._own[cells]) * ((size[:, None] >= units) | (units <= number.padded))

    def _roll(self, number: Number, size: Array, part: Array, cells: slice, shapes: Array) -> Array:
        """Set the digits that are leaving and arriving, and return how far each cell has rolled."""
        shapes[0, :, cells], shapes[1, :, cells] = (self._digits(number, size + up, cells) for up in (0, 1))
        return part[:, None] * (shapes[0, :, cells] != shapes[1, :, cells])

    def _close_gap(self, number: Number, cells: slice, shown: Array, x: Array) -> None:
        """A sign and a prefix such as $ stay beside the first digit that shows."""
        left, signs = self._run.glyphs["origin"][cells, 0], int(not number.units[0])
        gap = left[signs + shown[:, signs:].argmax(axis=1)] - left[signs]
        x[:, cells.start : cells.start + signs] = gap[:, None]
        spaces = np.flatnonzero(self._run.is_space[: cells.start])
        first = spaces[-1] + 1 if len(spaces) else 0
        if not any(first < other.stop <= cells.start for _, other in self._numbers):
            x[:, first : cells.start] = (gap + (left[signs] - left[0]) * ~shown[:, 0])[:, None]
