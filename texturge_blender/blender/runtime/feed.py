"""Keep the player supplied with rows, and choose how many frames to evaluate at once.

An edit or a jump costs one sample. Playing evaluates a window ahead. Playing a stretch again, rendering and saving
complete the table, after which no frame needs Python.
"""

import bisect
import math
import weakref
from typing import Any

import numpy as np

from ...core.drawing.rows import Rows
from ...core.drawing.view import ColorManagement
from ...core.model import fingerprint
from ...core.model.channels import Array
from ...core.title.compiled import CompiledTitle
from ..read.timing import Clock, Timing, blurs, range_of, step_of
from ..rig import table
from ..rig.player import NEVER, Player
from ..rig.table import SNAP, Grid

_WINDOW_POSES = 150_000
# Tables are completed unasked only while they stay within this together. The rest of 256 MB is for windows and fonts.
_UNASKED_BYTES = 160 * 2**20
_SKIPPED_FRAMES = 8  # a player that drops up to this many frames is still playing
_feeds: "weakref.WeakSet[Feed]" = weakref.WeakSet()


class Feed:
    def __init__(
        self, player: Player, compiled: CompiledTitle, timing: Timing, stamp: str, colors: ColorManagement
    ) -> None:
        self._player, self._compiled, self._timing, self._stamp = player, compiled, timing, stamp
        self.colors = colors
        self.grid = player.adopt(stamp)
        self.moving = (timing.frame(compiled.moving[0]), timing.frame(compiled.moving[1]))
        self._played = (math.inf, -math.inf)
        self._held = 0
        _feeds.add(self)
        self._judged = (0, -1, False)
        # The frames at which it starts and stops changing, in turn.
        self._turns: list[float] = []
        for start, end in sorted((timing.frame(a) - 1, timing.frame(b) + 1) for a, b in compiled.busy):
            if self._turns and start <= self._turns[-1]:
                self._turns[-1] = max(self._turns[-1], end)
            else:
                self._turns += [start, end]

    def _rest_at(self, frame: float) -> tuple[float, float]:
        """The stretch of frames around `frame` in which nothing changes."""
        index = bisect.bisect(self._turns, frame)
        if index % 2:
            return NEVER
        start = self._turns[index - 1] if index else -math.inf
        return start, self._turns[index] if index < len(self._turns) else math.inf

    def is_ready(self, scene: Any, clock: Clock) -> bool:
        player = self._player
        if player.resting[0] <= clock.frame < player.resting[1]:
            return not clock.renders
        if player.parked_on is None:
            return self._has(scene, clock) and not (clock.playing and self._parks(scene, clock))
        is_moving = self._rest_at(clock.frame) == NEVER
        return clock.parks and is_moving and player.parked_on == clock.frame and self._has(scene, clock)

    def _parks(self, scene: Any, clock: Clock) -> bool:
        """Moving costs a parked title a little more, so it must rest for a third of the scene."""
        player = self._player
        if not (clock.parks and player.can_park):
            return False
        return player.parked_on is not None or (clock.playing and self._rests_much(scene.frame_start, scene.frame_end))

    def _rests_much(self, first: int, last: int) -> bool:
        if self._judged[:2] != (first, last):
            moving = np.diff(np.clip(self._turns, first, last))[::2].sum()
            self._judged = (first, last, 3 * moving <= 2 * (last - first))
        return self._judged[2]

    def _has(self, scene: Any, clock: Clock) -> bool:
        if self.grid and clock.blurs:
            return self.grid.step <= step_of(scene, True) and self.grid.spans(clock.frame)
        return self.grid is not None and self.grid.has(clock.frame)

    def supply(self, scene: Any, clock: Clock) -> None:
        parks = self._parks(scene, clock)
        resting = self._rest_at(clock.frame) if parks else NEVER
        if not self._has(scene, clock):
            if resting != NEVER:
                window: Grid | None = Grid.over(clock.frame, clock.frame, 1.0, self.moving)
            else:
                window = self._window(scene, clock) if clock.playing else None
            self._write(window or Grid(clock.frame, 1.0, 1), scene)
        if parks:
            self._player.park(clock.frame, resting)
        else:
            self._player.unpark()

    def _window(self, scene: Any, clock: Clock) -> Grid | None:
        frame, step = clock.frame, step_of(scene, clock.renders)
        if abs(frame / step - round(frame / step)) > SNAP and not clock.blurs:
            return None
        first, last = range_of(scene)
        again = self._played[0] <= frame <= self._played[1]
        if (again or clock.renders) and first <= frame <= last and (whole := self._whole_if_small(scene)):
            return whole
        low, high = self.grid.span if self.grid else (frame, frame)
        if not (
            clock.renders or low - _SKIPPED_FRAMES <= frame <= high + _SKIPPED_FRAMES or frame == scene.frame_start
        ):
            return None
        reach = min(max(_WINDOW_POSES // max(self._compiled.slots, 1) - 1, 0), 500) * step
        if low - _SKIPPED_FRAMES <= frame < low:  # playing backward
            window = (max(frame - reach, min(first, frame)), frame)
        else:
            # From one sample back, so that a title which starts here keeps its rest before.
            window = (frame - step, min(frame + reach, last if frame <= last else frame + 100))
        self._played = (min(self._played[0], window[0]), max(self._played[1], window[1]))
        return Grid.over(*window, step, self.moving)

    def rows_at(self, frames: Array, with_pieces: bool = True) -> Rows:
        rows = self._compiled.rows(self._timing.seconds(frames), with_pieces)
        if "tint" in rows:
            rows["tint"] = self.colors.to_scene(rows["tint"])
        return rows

    def looks(self, frames: Array) -> list[str]:
        """A fingerprint of what is drawn on each of the ascending `frames`."""
        moves = np.searchsorted(self._turns, frames, side="right") % 2 > 0
        moves[1:] |= moves[:-1].copy() | (np.diff(np.searchsorted(self._turns, frames)) > 0)
        moves[0] = True
        found = []
        for part in np.array_split(frames[moves], moves.sum() * self._compiled.slots // _WINDOW_POSES + 1):
            rows = self.rows_at(part, with_pieces=False) if len(part) else {}
            for sample in range(len(part)):
                drawn = rows["shape"][sample, :, 0] > 0
                found.append(fingerprint.of(*(column[sample, drawn] + 0 for column in rows.values())))
        rolled = frames * self._player.staging.roll
        return [f"{found[index]} {risen}" for index, risen in zip(np.cumsum(moves) - 1, rolled.tolist(), strict=True)]

    def _write(self, grid: Grid, scene: Any) -> None:
        self._player.show(table.dense(grid, self.rows_at(grid.frames, blurs(scene))), self._stamp)
        self.grid, self._held = grid, self._bytes(grid)

    def _bytes(self, grid: Grid) -> int:
        return grid.count * self._compiled.slots * table.row_bytes(self._compiled.columns)

    def _whole_if_small(self, scene: Any) -> Grid | None:
        grid = Grid.over(*range_of(scene), step_of(scene, True), self.moving)
        is_small = self._bytes(grid) + sum(one._held for one in _feeds if one is not self) <= _UNASKED_BYTES
        return grid if is_small and len(self._compiled.sections) <= 100 else None

    def complete_if_small(self, scene: Any) -> None:
        grid = self._whole_if_small(scene)
        if grid and self._player.resting == NEVER and not (self.grid and self.grid.includes(grid)):
            self._write(grid, scene)

    def complete(self, grid: Grid) -> None:
        """Store `grid` in its smallest form, and mark the frames outside it as missing."""
        if not (self.grid and self.grid.includes(grid) and self._player.is_compact):
            self.grid = None
            self._player.show(table.compact(grid, self._compiled.slots, self.rows_at), self._stamp)
            self.grid = grid
        self._player.unpark()
        self._player.limit_to(span := (self.grid or grid).span)
        self._player.note_saved(self._timing.seconds(np.array(span)).tolist())
