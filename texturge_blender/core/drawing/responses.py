"""What a view shows for each colour of a scene, modelled from samples, and the colour that it shows as a given one.

"Shown" colours are a display's own code values from 0 to 1, as a PNG holds them.
"""

import functools
import itertools
from collections.abc import Hashable
from typing import Protocol

import numpy as np

from ..model.arrays import Colors, Floats, Integers

# The sRGB curve.
_TOE_END, _TOE_SLOPE, _OFFSET, _POWER = 0.0031308, 12.92, 0.055, 2.4
LEVELS = 255

# In stops from 1. White is as bright as the view needs: 4.1 stops for AgX and Filmic, and more for ACES 2.
_DARKEST, _USUAL_WHITE = -14.0, 4.1
_STOPS = (
    *np.arange(_DARKEST, -9, 1),
    *np.arange(-9, -6, 1 / 2),
    *np.arange(-6, -3, 1 / 4),
    *np.arange(-3, 1, 1 / 8),  # where views bend most
    *np.arange(1, 4, 1 / 5),
    *(_USUAL_WHITE, 4.5, 5, 5.5, 6, 7),
)
KNOTS = np.append(0, np.exp2(_STOPS)).astype(np.float32)

# Pale colours, which no matrix clips, from dark to bright.
PROBES = np.concatenate([(0.8 + 0.2 * np.eye(3)) * level for level in (0.004, 0.02, 0.1, 0.25, 0.45)])
# Pure and bright ones, which tell a view that bends only those.
PROBES = np.concatenate([PROBES, 0.5 * np.eye(3), [(0.9, 0.9, 0.9), (4.0, 0.2, 0.1)]])
_MATRIX_TOLERANCE = 0.25 / LEVELS

_CLIPPED = 1e-6  # this near 0 or 1, a sample may stand for anything beyond
_EXTENSIONS = 2  # knots
_CELLS = 12  # along each channel of the display's colours
_MOST_STEPS = 40
_FIRST_DAMPING, _LEAST_DAMPING, _LESS_DAMPING, _MORE_DAMPING = 1e-4, 1e-10, 0.3, 10.0
_FIXED_DAMPING, _STRIDE = 1e-6, 0.7
_CLOSE_ENOUGH, _UNSEEN = 0.05 / LEVELS, 0.5 / LEVELS
_CLEARLY_NEARER = 0.8  # of the distance
_SETTLED = 2e-3  # stops


def encoded(linear: Floats) -> Floats:
    """By the sRGB curve, which goes on below 0 and above 1."""
    curved = (1 + _OFFSET) * np.maximum(linear, _TOE_END) ** (1 / _POWER) - _OFFSET
    return np.where(linear > _TOE_END, curved, linear * _TOE_SLOPE)


def decoded(shown: Floats) -> Floats:
    curved = ((np.maximum(shown, 0) + _OFFSET) / (1 + _OFFSET)) ** _POWER
    return np.where(shown > _TOE_END * _TOE_SLOPE, curved, shown / _TOE_SLOPE)


def _encoded_slope(linear: Floats) -> Floats:
    curved = (1 + _OFFSET) / _POWER * np.maximum(linear, _TOE_END) ** (1 / _POWER - 1)
    return np.where(linear > _TOE_END, curved, _TOE_SLOPE)


class Response(Hashable, Protocol):
    """A view at no exposure and a gamma of 1. Colours are of shape (count, 3)."""

    def show(self, colors: Colors) -> Floats: ...

    def solve(self, shown: Floats) -> Colors:
        """The colours, none negative, that it shows as nearly like `shown` as it can."""
        ...


class MatrixResponse:
    """A view that only mixes the primaries and applies the sRGB curve, as Standard does with any white balance."""

    def __init__(self, matrix: Floats) -> None:
        self._matrix, self._inverse = matrix, np.linalg.inv(matrix)

    @classmethod
    def fitted(cls, shown: Floats) -> "MatrixResponse | None":
        """The one that shows PROBES as `shown`, if there is one."""
        unclipped = ((shown > 0) & (shown < 1)).all(axis=1)
        matrix = np.linalg.lstsq(PROBES[unclipped], decoded(shown[unclipped]), rcond=None)[0]
        if np.linalg.matrix_rank(matrix) < len(matrix):
            return None
        response = cls(matrix)
        return response if np.abs(response.show(PROBES) - shown).max() <= _MATRIX_TOLERANCE else None

    def show(self, colors: Colors) -> Floats:
        return encoded(np.clip(colors @ self._matrix, 0, 1))

    def solve(self, shown: Floats) -> Colors:
        return np.maximum(decoded(shown) @ self._inverse, 0)


def table_colors() -> Colors:
    """The colours to sample for a TableResponse, by red, green and blue knot."""
    return np.stack(np.meshgrid(KNOTS, KNOTS, KNOTS, indexing="ij"), axis=-1)


class TableResponse:
    """Any view, from what it shows for `table_colors()`. It is interpolated in linear light."""

    def __init__(self, shown: Floats) -> None:
        self._values = _unclipped(decoded(shown)).reshape(-1, 3)
        diagonal = np.arange(len(KNOTS))
        grays = shown[diagonal, diagonal, diagonal].min(axis=1)
        is_white = (grays >= grays[-1] - 1 / LEVELS) & (np.float32(2**_USUAL_WHITE) <= KNOTS)
        self._brightest = float(np.log2(KNOTS[is_white][0]))

    def show(self, colors: Colors) -> Floats:
        return encoded(np.clip(self._interpolated(colors)[0], 0, 1))

    def _interpolated(self, colors: Colors) -> tuple[Floats, Floats]:
        """Linear values, and their slopes by (colour, shown channel, scene channel)."""
        size = len(KNOTS)
        colors = np.clip(colors, 0, KNOTS[-1])
        cells = np.minimum(np.searchsorted(KNOTS, colors, side="right") - 1, size - 2)
        widths = np.diff(KNOTS)[cells]
        shares = (colors - KNOTS[cells]) / widths
        # In the tetrahedron whose edges go along the largest share first, which keeps grays gray.
        order, strides = np.argsort(-shares, axis=1, kind="stable"), np.array([size * size, size, 1])
        path = np.cumsum(np.column_stack([cells @ strides, strides[order]]), axis=1)
        corners = self._values.take(path, axis=0)
        rises = np.empty((len(colors), 3, 3))
        rises[np.arange(len(colors))[:, None], order] = corners[:, 1:] - corners[:, :-1]
        values = corners[:, 0] + (shares[:, None, :] @ rises)[:, 0]
        return values, rises.transpose(0, 2, 1) / widths[:, None, :]

    def solve(self, shown: Floats) -> Colors:
        """Each colour's result is independent of the others.

        Many colours are about equally near to one that cannot be shown. The first search decides among them, so
        changing its steps changes how saved titles look. The second counts only where it does clearly better.
        """
        stops, distance = self._search_from_itself(shown)
        missed = np.flatnonzero(distance > _UNSEEN)
        if len(missed):
            other, other_distance = self._search_from(self._seeds[_cell_of(shown[missed])], shown[missed])
            is_better = other_distance < _CLEARLY_NEARER * distance[missed]
            stops[missed[is_better]] = other[is_better]
        return np.exp2(stops)

    def _search_from_itself(self, goal: Floats) -> tuple[Floats, Floats]:
        """The best stops on a path of Gauss-Newton steps, and how far from `goal` they are shown."""
        stops = np.log2(np.maximum(decoded(goal), 2**_DARKEST), dtype=float)
        best, least = stops.copy(), np.full(len(goal), np.inf)
        sought = np.arange(len(goal))
        for _ in range(_MOST_STEPS):
            errors, slopes = self._errors(stops, goal[sought])
            distance = np.linalg.norm(errors, axis=1)
            is_better = distance < least[sought]
            best[sought[is_better]], least[sought[is_better]] = stops[is_better], distance[is_better]
            step = _step(errors, slopes, np.array([_FIXED_DAMPING]))
            step *= _STRIDE / np.maximum(np.abs(step).max(axis=1, keepdims=True), 1)
            moved = np.clip(stops + step, _DARKEST, self._brightest)
            goes_on = (distance > _CLOSE_ENOUGH) & (np.abs(moved - stops).max(axis=1) > _SETTLED)
            sought, stops = sought[goes_on], moved[goes_on]
            if not len(sought):
                break
        return best, least

    @functools.cached_property
    def _seeds(self) -> Floats:
        """For each cell of the display's colours, the stops of a knot that is shown in or near it, unclipped."""
        colors = table_colors().reshape(-1, 3)
        is_inside = ((self._values > _CLIPPED) & (self._values < 1 - _CLIPPED)).all(axis=1)
        usable = np.flatnonzero(is_inside & (colors.max(axis=1) <= 2**self._brightest))
        if not len(usable):
            return np.zeros((_CELLS**3, 3))
        shown = encoded(self._values[usable])
        first = np.unique(_cell_of(shown), return_index=True)[1]
        centres = (np.indices((_CELLS,) * 3).reshape(3, -1).T + 0.5) / _CELLS
        nearest = ((shown[first] ** 2).sum(axis=1) - 2 * centres @ shown[first].T).argmin(axis=1)
        return np.log2(np.maximum(colors[usable[first[nearest]]], 2**_DARKEST)).astype(float)

    def _search_from(self, start: Floats, goal: Floats) -> tuple[Floats, Floats]:
        """The best stops near `start` by Levenberg-Marquardt steps, and how far from `goal` they are shown."""
        stops = np.clip(start, _DARKEST, self._brightest).astype(float)
        errors, slopes = self._errors(stops, goal)
        distance, damping = np.linalg.norm(errors, axis=1), np.full(len(goal), _FIRST_DAMPING)
        sought = np.arange(len(goal))
        for _ in range(_MOST_STEPS):
            tried = self._stepped(stops[sought], errors[sought], slopes[sought], damping[sought])
            new_errors, new_slopes = self._errors(tried, goal[sought])
            gain = distance[sought] - np.linalg.norm(new_errors, axis=1)
            has_moved = np.abs(tried - stops[sought]).max(axis=1) > _SETTLED
            is_better = gain > 0
            better = sought[is_better]
            stops[better], errors[better], slopes[better] = (
                tried[is_better],
                new_errors[is_better],
                new_slopes[is_better],
            )
            distance[better] -= gain[is_better]
            damping[sought] *= np.where(is_better, _LESS_DAMPING, _MORE_DAMPING)
            sought = sought[has_moved & (distance[sought] > _CLOSE_ENOUGH)]
            if not len(sought):
                break
        return stops, distance

    def _errors(self, stops: Floats, goal: Floats) -> tuple[Floats, Floats]:
        """How far each shown channel is below its goal, and its slopes by the stops."""
        colors = np.exp2(stops)
        linear, slopes = self._interpolated(colors)
        is_clipped_to_goal = ((linear <= 0) & (goal <= 0)) | ((linear >= 1) & (goal >= 1 - _CLIPPED))
        errors = np.where(is_clipped_to_goal, 0, goal - encoded(linear))
        by_linear = np.where(is_clipped_to_goal, 0, _encoded_slope(linear))
        return errors, slopes * by_linear[:, :, None] * (colors * np.log(2))[:, None, :]

    def _stepped(self, stops: Floats, errors: Floats, slopes: Floats, damping: Floats) -> Floats:
        """Each channel moves by at most one stop. One that presses against a limit is left out of the step."""
        downhill = (slopes * errors[:, :, None]).sum(axis=1)
        is_free = np.where(downhill > 0, stops < self._brightest, stops > _DARKEST)
        step = _step(errors, slopes * is_free[:, None, :], np.maximum(damping, _LEAST_DAMPING))
        return np.clip(stops + np.clip(step, -1, 1), _DARKEST, self._brightest)


def _step(errors: Floats, slopes: Floats, damping: Floats) -> Floats:
    """The damped least-squares step for each colour."""
    transposed = slopes.transpose(0, 2, 1)
    normal = transposed @ slopes + damping[:, None, None] * np.eye(3)
    return np.linalg.solve(normal, transposed @ errors[..., None])[..., 0]


def _cell_of(shown: Floats) -> Integers:
    cells = np.clip((shown * _CELLS).astype(int), 0, _CELLS - 1)
    return cells @ np.array([_CELLS * _CELLS, _CELLS, 1])


def _unclipped(linear: Floats) -> Floats:
    """The table, continued in straight lines past where the view clips, so that cells across that edge hold true."""
    table = linear.astype(np.float32)
    is_known = (table > _CLIPPED) & (table < 1 - _CLIPPED)
    for _, axis, order in itertools.product(range(_EXTENSIONS), range(3), (1, -1)):
        values, known = np.moveaxis(table, axis, 0)[::order], np.moveaxis(is_known, axis, 0)[::order]
        gaps = np.diff(KNOTS[::order])
        knot, *rest = np.nonzero(known[:-2] & known[1:-1] & ~known[2:])
        far, near, new = ((knot + offset, *rest) for offset in range(3))
        continued = values[near] + (values[near] - values[far]) * gaps[knot + 1] / gaps[knot]
        is_beyond = np.where(values[new] <= _CLIPPED, continued < 0, continued > 1)
        values[new], known[new] = np.where(is_beyond, continued, values[new]), is_beyond
    return table
