"""The table that the player reads: rows for evenly spaced frames.

A dense table holds every slot at every sample: row = sample * slots + slot. A paged table holds a slot's rows only
while it changes. Its directory has one entry (base, low, high) per page and slot, and
row = clamp(base + sample, low, high).
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from ...core.drawing.rows import WIDTHS, Rows
from ...core.model import limits
from ...core.model.channels import Array
from ...core.model.errors import TexturgeError

# A frame this close to a sample is that sample. Blender's scene time is a 32-bit float.
SNAP = 0.002
_EXACT_ROWS = 2**24  # the player finds rows with 32-bit floats


@dataclass(frozen=True)
class Grid:
    """The frames that a table has samples for."""

    first: float
    step: float
    count: int
    # Whether nothing changes before the first sample, and after the last.
    still_before: bool = False
    still_after: bool = False

    @classmethod
    def over(cls, first: float, last: float, step: float, moving: tuple[float, float]) -> "Grid":
        """Multiples of `step` from frame `first` to `last`, leaving out those outside the frames `moving`."""
        start, stop = moving[0] - step, moving[1] + step
        low = math.floor(min(max(first, start), stop) / step + SNAP)
        high = math.ceil(max(min(last, stop), start) / step - SNAP)
        return cls(low * step, step, max(high - low + 1, 1), first <= start, last >= stop)

    @property
    def frames(self) -> Array:
        return self.first + self.step * np.arange(self.count)

    @property
    def slack(self) -> float:
        """How far from a sample a frame may lie, in samples. It grows with the rounding of late frames."""
        return max(SNAP, 3e-7 * (abs(self.first) / self.step + self.count))

    @property
    def span(self) -> tuple[float, float]:
        """The frames that can be shown, between samples too."""
        last = self.first + self.step * (self.count - 1)
        margin = SNAP * self.step
        return -math.inf if self.still_before else self.first - margin, math.inf if self.still_after else last + margin

    def spans(self, frame: float) -> bool:
        low, high = self.span
        return low <= frame <= high

    def has(self, frame: float) -> bool:
        """Whether `frame` is shown exactly, not by interpolation."""
        sample = (frame - self.first) / self.step
        if sample < -SNAP:
            return self.still_before
        if sample > self.count - 1 + SNAP:
            return self.still_after
        return abs(sample - round(sample)) <= SNAP

    def includes(self, other: "Grid") -> bool:
        ends = (other.first, other.first + other.step * (other.count - 1))
        still = self.still_before >= other.still_before and self.still_after >= other.still_after
        return self.step == other.step and still and all(map(self.has, ends))


@dataclass(frozen=True)
class Table:
    grid: Grid
    slots: int
    columns: dict[str, Array]  # each of (rows, width)
    page: int = 0  # samples per page; 0 for a dense table
    is_compact: bool = False


def row_bytes(columns: Iterable[str]) -> int:
    return 4 * sum(WIDTHS[name] for name in columns)


def dense(grid: Grid, rows: Rows) -> Table:
    slots = rows["shape"].shape[1]
    return Table(grid, slots, {name: column.reshape(-1, WIDTHS[name]) for name, column in rows.items()})


def paged(table: Table) -> Table:
    """A dense table as one page."""
    count, slots = table.grid.count, table.slots
    if table.page:
        return table
    columns = {n: c.reshape(count, slots, c.shape[1]).swapaxes(0, 1).reshape(c.shape) for n, c in table.columns.items()}
    columns["directory"] = np.zeros((count * slots, 3), np.float32)
    columns["directory"][:slots] = np.arange(slots)[:, None] * count + (0, 0, count - 1)
    return Table(table.grid, slots, columns, count)


def compact(grid: Grid, slots: int, rows_at: Callable[[Array], Rows]) -> Table:
    """The smaller form of the table; dense, which plays faster, when paging would save little."""
    if grid.count * slots > limits.TABLE_POSES:
        raise _too_large(f"{grid.count * slots:,} poses, over the limit of {limits.TABLE_POSES:,}")
    page = min(max(2_000_000 // max(slots, 1), 16), 128)
    frames, directory, kept, total = grid.frames, [], [], 0
    for first in range(0, grid.count, page):
        rows = rows_at(frames[first : first + page])
        low, high = _changing_samples(rows)
        counts = high - low + 1
        starts = np.cumsum(counts) - counts
        slot = np.repeat(np.arange(slots), counts)
        picks = (np.arange(len(slot)) - (starts - low)[slot]) * slots + slot
        kept.append({name: column.take(picks, axis=0) for name, column in dense(grid, rows).columns.items()})
        directory.append(total + np.stack([starts - low - first, starts, starts + counts - 1], axis=1))
        total += len(slot)
        width = row_bytes(rows)
        if total > _EXACT_ROWS or total * (width + 12) > limits.TABLE_BYTES:
            raise _too_large(f"over {min(limits.TABLE_BYTES, _EXACT_ROWS * (width + 12)) >> 20} MB")

    columns = {name: np.concatenate([part.pop(name) for part in kept]) for name in list(kept[0])}
    entries = np.stack(directory)
    if grid.count * slots <= _EXACT_ROWS and grid.count * slots * width <= 1.2 * total * (width + 12):
        sample = np.arange(grid.count)
        base, low, high = (entries[sample // page, :, part] for part in range(3))
        picks = np.clip(base + sample[:, None], low, high).ravel()
        return Table(grid, slots, {name: column.take(picks, axis=0) for name, column in columns.items()}, 0, True)
    columns["directory"] = np.zeros((total, 3), np.float32)
    columns["directory"][: len(directory) * slots] = entries.reshape(-1, 3)
    return Table(grid, slots, columns, page, True)


def _too_large(size: str) -> TexturgeError:
    return TexturgeError(f"Its frames take {size}. Shorten the text or the scene, or end its endless animation.")


def _changing_samples(rows: Rows) -> tuple[Array, Array]:
    """Per slot, the first and last sample between which it visibly changes."""
    drawn = rows["shape"][:, :, 0] > 0
    # One spare line, so that a page of one sample needs no case of its own.
    changed = np.zeros(drawn.shape, bool)
    for column in rows.values():
        differs = column[1:] != column[:-1]
        for part in range(differs.shape[2]):
            changed[:-1] |= differs[:, :, part]
    changed[:-1] &= drawn[1:] | drawn[:-1]
    low = changed.argmax(axis=0)
    return low, np.where(changed.any(axis=0), len(changed) - changed[::-1].argmax(axis=0), low)
