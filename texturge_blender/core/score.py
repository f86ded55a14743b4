"""A whole title, ready to play: its parts, each in slots of its own while it shows."""

import functools
import math
from typing import NamedTuple

import numpy as np

from . import rows
from .channels import EPSILON, POSE_CHANNELS, REST, Array, value
from .errors import TexturgeError
from .kit import Kit, Stock
from .parts import Part
from .pose import Poser, slot_counts
from .program import Program
from .script import Script

_KEPT_PARTS = 128  # that are kept compiled
_MOST_SLOTS = 1_000_000


class Event(NamedTuple):
    seconds: float
    kind: str  # glyph, stage, event or end
    name: str  # the glyph's characters, the stage's name or the event's


class Score:
    def __init__(self, script: Script, parts: list[Part], kit: Kit, stock: Stock, with_rest: bool) -> None:
        """`with_rest` adds each glyph's resting place, which materials need for texture coordinates."""
        self.parts, self.kit = parts, kit

        @functools.lru_cache(_KEPT_PARTS)
        def poser(index: int) -> Poser:
            part = parts[index]
            return Poser(Program(script, part.run, part.passage, part.slot), part.numbers, kit, stock)

        self._poser = poser
        self._from, self._until = np.array([part.shown for part in parts]).T - EPSILON
        self._is_whole = len(parts) == 1 and parts[0].shown == (-math.inf, math.inf)
        self._share_slots()

        first, last = poser(0).program, poser(int(self._until.argmax())).program
        self.duration = last.origin + last.duration
        self.stages = {name: (first.origin + a, first.origin + b) for name, (a, b) in first.stages.items()}
        # Outside these stretches of time nothing changes.
        busy = [part.shown for part in parts if math.isfinite(sum(part.shown))]
        for index in {0, len(parts) - 1}:
            program, (start, end) = poser(index).program, parts[index].shown
            busy += [(max(program.origin + a, start), min(program.origin + b, end)) for a, b in program.busy]
            busy += [(edge, edge) for edge in (start, end) if math.isfinite(edge)]
        self.busy = [(float(a), float(b)) for a, b in (*busy, *script.keyed) if a <= b] or [(0.0, 0.0)]
        self.moving = (min(a for a, _ in self.busy), max(b for _, b in self.busy))

        wanted = {
            "rotation": "rotation" in kit.tracks or any(part.run.glyphs["angle"].any() for part in parts),
            "shear": "shear" in kit.tracks,
            "veil": "tint" in kit.effects or kit.fades,
            "rest": with_rest,
            "piece": not self._is_whole or poser(0).has_jumps,
            **{name: name in kit.effects for name in ("tint", "clip", "trim", "corner")},
        }
        self.columns = tuple(name for name in rows.WIDTHS if wanted.get(name, True))

    def _share_slots(self) -> None:
        """Give each part the first stretch of slots that is free while it shows."""
        self.places: list[slice] = []
        taken: list[tuple[int, int, float]] = []
        for part in self.parts:
            taken = sorted(entry for entry in taken if entry[2] > part.shown[0])
            size, start = sum(slot_counts(part.run, part.passage, self.kit)), 0
            for other_start, other_stop, _ in taken:
                if start + size > other_start:
                    start = max(start, other_stop)
            if start + size > _MOST_SLOTS or len(taken) > 1000:
                raise TexturgeError("Too much shows at once. Shorten the text, or let fewer cues or lines overlap.")
            taken.append((start, start + size, part.shown[1]))
            self.places.append(slice(start, start + size))
        self.slots = max(own.stop for own in self.places)

    def _showing(self, seconds: Array) -> list[int]:
        return np.flatnonzero((self._from <= seconds[-1]) & (self._until > seconds[0])).tolist()

    def rows(self, seconds: Array, with_pieces: bool = True) -> rows.Rows:
        """The rows at each of the ascending `seconds`. Pieces matter only between samples."""
        columns = tuple(name for name in self.columns if with_pieces or name != "piece")
        result = rows.allocate(columns, len(seconds), self.slots, blank=not self._is_whole)
        for index in self._showing(seconds):
            times = slice(*np.searchsorted(seconds, (self._from[index], self._until[index])))
            if times.stop > times.start:
                own = {name: column[times, self.places[index]] for name, column in result.items()}
                self._poser(index).write(own, seconds[times] - self.parts[index].slot.origin)
                if "piece" in own:  # the player multiplies it by the number of slots
                    own["piece"][:] = (own["piece"] + 977 * index + 1) % (2**31 // max(self.slots, 1) - 1)
        return result

    def states_at(self, seconds: float) -> dict[str, Array]:
        """The 25 channels of the pose, and those of the effects in use, with one value per glyph."""
        names = [name for name in REST if name in POSE_CHANNELS or name in self.kit.channels]
        showing = self._showing(np.array([seconds]))
        found: dict[str, list[Array]] = {name: [] for name in names}
        for index, part in enumerate(self.parts):
            own = np.array([seconds - part.slot.origin])
            states = self._poser(index).program.evaluate(own) if index in showing else {"opacity": 0.0}
            for name, values in found.items():
                values.append(np.broadcast_to(value(states, name), (1, len(part.run)))[0])
        return {name: np.concatenate(values).astype(float) for name, values in found.items()}

    def events(self) -> list[Event]:
        found = []
        for index, part in enumerate(self.parts):
            program, run = self._poser(index).program, part.run
            start = program.origin + (part.slot.speech[0] if part.slot.speech else 0)
            reveals = np.maximum(program.origin + program.reveals, start).tolist()
            stages = ((name, a) for name, (a, b) in program.stages.items() if b > a)
            found += [Event(max(program.origin + a, start), "stage", name) for name, a in stages]
            for mark in part.passage.of_kind("event") if len(run) else ():
                is_last = mark.start == len(run.text) == len(part.passage.text)
                if run.starts[0] <= mark.start < len(run.text) or is_last:
                    at = min(run.glyphs_of(mark.start, mark.end).start, len(run) - 1)
                    found.append(Event(reveals[at], "event", mark.value))
            found += [Event(at, "glyph", cluster) for at, cluster in zip(reveals, run.clusters, strict=True)]
        return [*sorted(found, key=lambda event: event.seconds), Event(self.duration, "end", "end")]
