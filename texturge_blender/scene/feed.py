"""Keep the player supplied with rows, and choose how many frames to evaluate at once.

An edit costs one sample. Playing evaluates a window ahead. Playing a stretch again, rendering and saving complete the
table, after which no frame needs Python.
"""

import math
from typing import Any

import numpy as np

from ..core import fingerprint, table
from ..core.channels import Array
from ..core.pose import Poser, Rows
from ..core.table import SNAP, Grid
from .player import Player
from .timing import Timing, blurs, range_of, step_of

_WINDOW_POSES = 100_000
# A table above this is completed only for saving, which bounds the wait and the memory.
_UNASKED_POSES = 3_000_000


class Feed:
    def __init__(self, player: Player, poser: Poser, timing: Timing, stamp: str) -> None:
        self._player, self.poser, self._timing, self._stamp = player, poser, timing, stamp
        self.grid = player.adopt(stamp)
        first, last = poser.program.moving
        self.moving = (timing.frame(first), timing.frame(last))
        self._played = (math.inf, -math.inf)

    def has(self, frame: float, scene: Any, for_render: bool) -> bool:
        if self.grid is None:
            return False
        if for_render and blurs(scene):  # the shutter's times fall between the samples
            return self.grid.step <= step_of(scene, True) and self.grid.spans(frame)
        return self.grid.has(frame)

    def rows_at(self, frames: Array) -> Rows:
        return self.poser.rows(self._timing.seconds(frames))

    def looks(self, frames: Array) -> list[str]:
        """A fingerprint of what is drawn on each of the ascending `frames`."""
        found = []
        for part in np.array_split(frames, len(frames) * self.poser.slots // _WINDOW_POSES + 1):
            rows = self.rows_at(part)
            rows.pop("piece", None)
            for sample, shapes in enumerate(rows["shape"][:, :, 0]):
                found.append(fingerprint.of(*(column[sample, shapes > 0] + 0 for column in rows.values())))
        return found

    def show_only(self, frame: float) -> None:
        self._write(Grid(frame, 1.0, 1))

    def show_from(self, frame: float, scene: Any, for_render: bool) -> None:
        step = step_of(scene, for_render)
        if abs(frame / step - round(frame / step)) > SNAP and not (for_render and blurs(scene)):
            return self.show_only(frame)
        first, last = range_of(scene)
        again = self._played[0] <= frame <= self._played[1]
        if (again or for_render) and first <= frame <= last and self.complete_if_small(scene):
            return None
        reach = max(_WINDOW_POSES // max(self.poser.slots, 1) - 1, 0) * step
        if self.grid and self.grid.first - 2 * step <= frame < self.grid.first:  # playing backward
            window = (max(frame - reach, min(first, frame)), frame)
        else:
            window = (frame, min(frame + reach, last if frame <= last else frame + 100))
        self._played = (min(self._played[0], window[0]), max(self._played[1], window[1]))
        return self._write(Grid.over(*window, step, self.moving))

    def _write(self, grid: Grid) -> None:
        self._player.show(table.dense(grid, self.rows_at(grid.frames)), self._stamp)
        self.grid = grid

    def complete_if_small(self, scene: Any) -> bool:
        grid = Grid.over(*range_of(scene), step_of(scene, True), self.moving)
        if grid.count * self.poser.slots > _UNASKED_POSES:
            return False
        if not (self.grid and self.grid.includes(grid)):
            self._write(grid)
        return True

    def complete(self, grid: Grid) -> None:
        """Store `grid` in its smallest form, and mark the frames outside it as missing."""
        if not (self.grid and self.grid.includes(grid) and self._player.is_compact):
            self._player.show(table.compact(grid, self.poser.slots, self.rows_at), self._stamp)
            self.grid = grid
        self._player.limit_to((self.grid or grid).span)
