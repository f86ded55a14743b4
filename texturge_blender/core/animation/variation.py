"""Factors that make a layer's movement differ from unit to unit, and over time."""

import numpy as np

from ..model.arrays import Floats
from ..model.blueprint import Variation
from ..model.channels import EPSILON
from . import seeded
from .schedule import Schedule

_FIRST_STREAM = 100
# Noise repeats after this many changes and this many units, which bounds its table.
_CHANGES = 256
_UNITS = 1021


def _smooth(share: Floats) -> Floats:
    return share * share * (3 - 2 * share)


class Factor:
    """A variation for each glyph: fixed `values` or, if it `moves`, a function of the position in the leg."""

    def __init__(self, variation: Variation, index: int, seed: int, schedule: Schedule, length: float) -> None:
        """`length` is that of the layer's leg: noise fits it, so that an endless layer loops without a seam."""
        self.is_stepped = variation.by == "jitter"
        self.moves = variation.by in ("noise", "jitter") and variation.rate > 0
        self._changes = max(round(variation.rate * length), 1) if length else _CHANGES
        if self._changes > _CHANGES:
            self._changes = round(self._changes / _CHANGES) * _CHANGES
        self._rate = self._changes / length if length else variation.rate
        unit = schedule.unit
        left, width = schedule.cell
        along = np.where(width < 1, left / np.maximum(1 - width, 1e-9), 0.5)
        if variation.by == "alternate":
            shares = 1.0 - unit % 2
        elif variation.by == "ramp":
            shares = along
        elif variation.by == "arc":
            shares = 4 * along * (1 - along)
        else:
            changes = np.arange(min(self._changes, _CHANGES) if self.moves else 1)[:, None]
            units = np.arange(min(unit.max(initial=0) + 1, _UNITS)) if self.moves else unit
            cell, fraction = np.divmod(units * (1 - variation.correlation), 1)
            before, after = (seeded.uniform(seed, _FIRST_STREAM + index, changes, cell + step) for step in (0, 1))
            shares = before + (after - before) * _smooth(fraction)
        self.values = (variation.low + (variation.high - variation.low) * shares).astype(np.float32)
        if self.moves:
            self._column = unit % _UNITS
            following = (np.arange(len(self.values)) + 1) % len(self.values)
            self._rise = self.values[following] - self.values

    def changes_passed(self, position: Floats) -> Floats:
        return np.floor((position + EPSILON) * self._rate)

    def __call__(self, position: Floats) -> Floats:
        passed = self.changes_passed(position)
        at = passed.astype(np.intp) % self._changes % _CHANGES * self.values.shape[1] + self._column
        result = self.values.take(at)
        if not self.is_stepped:
            result += self._rise.take(at) * _smooth((position * self._rate - passed).astype(np.float32))
        return result
