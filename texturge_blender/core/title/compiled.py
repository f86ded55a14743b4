"""A whole title, ready to play: its sections, each in slots of its own while it shows."""

import functools
import math
from typing import NamedTuple

import numpy as np

from ..animation.bound_blueprint import BoundBlueprint
from ..animation.sections import Section
from ..animation.timeline import Timeline
from ..drawing import rows
from ..drawing.features import Alternates, Features
from ..drawing.pose import Poser, slot_counts
from ..model.channels import EPSILON, POSE_CHANNELS, REST, Array, value
from ..model.errors import TexturgeError

_KEPT_PARTS = 128  # that are kept compiled
_MOST_SLOTS = 1_000_000


class Event(NamedTuple):
    seconds: float
    kind: str  # glyph, stage, event or end
    name: str  # the glyph's characters, the stage's name or the event's


class CompiledTitle:
    def __init__(
        self,
        bound: BoundBlueprint,
        sections: list[Section],
        features: Features,
        alternates: Alternates,
        with_rest: bool,
    ) -> None:
        """`with_rest` adds each glyph's resting place, which materials need for texture coordinates."""
        self.sections, self.features = sections, features

        @functools.lru_cache(_KEPT_PARTS)
        def poser(index: int) -> Poser:
            section = sections[index]
            return Poser(
                Timeline(bound, section.run, section.passage, section.window), section.numbers, features, alternates
            )

        self._poser = poser
        self._from, self._until = np.array([section.shown for section in sections]).T - EPSILON
        self._is_whole = len(sections) == 1 and sections[0].shown == (-math.inf, math.inf)
        self._share_slots()

        first, last = poser(0).timeline, poser(int(self._until.argmax())).timeline
        self.duration = last.origin + last.duration
        self.stages = {name: (first.origin + a, first.origin + b) for name, (a, b) in first.stages.items()}
        # Outside these stretches of time nothing changes.
        busy = [section.shown for section in sections if math.isfinite(sum(section.shown))]
        for index in {0, len(sections) - 1}:
            timeline, (start, end) = poser(index).timeline, sections[index].shown
            busy += [(max(timeline.origin + a, start), min(timeline.origin + b, end)) for a, b in timeline.busy]
            busy += [(edge, edge) for edge in (start, end) if math.isfinite(edge)]
        self.busy = [(float(a), float(b)) for a, b in (*busy, *bound.keyed) if a <= b] or [(0.0, 0.0)]
        self.moving = (min(a for a, _ in self.busy), max(b for _, b in self.busy))

        wanted = {
            "rotation": "rotation" in features.tracks or any(section.run.glyphs["angle"].any() for section in sections),
            "shear": "shear" in features.tracks,
            "veil": "tint" in features.effects or features.fades,
            "rest": with_rest,
            "piece": not self._is_whole or poser(0).has_jumps,
            **{name: name in features.effects for name in ("tint", "clip", "trim", "corner")},
        }
        self.columns = tuple(name for name in rows.WIDTHS if wanted.get(name, True))

    def _share_slots(self) -> None:
        """Give each section the first stretch of slots that is free while it shows."""
        self.places: list[slice] = []
        taken: list[tuple[int, int, float]] = []
        for section in self.sections:
            taken = sorted(entry for entry in taken if entry[2] > section.shown[0])
            size, start = sum(slot_counts(section.run, section.passage, self.features)), 0
            for other_start, other_stop, _ in taken:
                if start + size > other_start:
                    start = max(start, other_stop)
            if start + size > _MOST_SLOTS or len(taken) > 1000:
                raise TexturgeError("Too much shows at once. Shorten the text, or let fewer cues or lines overlap.")
            taken.append((start, start + size, section.shown[1]))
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
                self._poser(index).write(own, seconds[times] - self.sections[index].window.origin)
                if "piece" in own:  # the player multiplies it by the number of slots
                    own["piece"][:] = (own["piece"] + 977 * index + 1) % (2**31 // max(self.slots, 1) - 1)
        return result

    def states_at(self, seconds: float) -> dict[str, Array]:
        """The 25 channels of the pose, and those of the effects in use, with one value per glyph."""
        names = [name for name in REST if name in POSE_CHANNELS or name in self.features.channels]
        showing = self._showing(np.array([seconds]))
        found: dict[str, list[Array]] = {name: [] for name in names}
        for index, section in enumerate(self.sections):
            own = np.array([seconds - section.window.origin])
            states = self._poser(index).timeline.evaluate(own) if index in showing else {"opacity": 0.0}
            for name, values in found.items():
                values.append(np.broadcast_to(value(states, name), (1, len(section.run)))[0])
        return {name: np.concatenate(values).astype(float) for name, values in found.items()}

    def events(self) -> list[Event]:
        found = []
        for index, section in enumerate(self.sections):
            timeline, run = self._poser(index).timeline, section.run
            start = timeline.origin + (section.window.speech[0] if section.window.speech else 0)
            reveals = np.maximum(timeline.origin + timeline.reveals, start).tolist()
            stages = ((name, a) for name, (a, b) in timeline.stages.items() if b > a)
            found += [Event(max(timeline.origin + a, start), "stage", name) for name, a in stages]
            for mark in section.passage.of_kind("event") if len(run) else ():
                is_last = mark.start == len(run.text) == len(section.passage.text)
                if run.starts[0] <= mark.start < len(run.text) or is_last:
                    at = min(run.glyphs_of(mark.start, mark.end).start, len(run) - 1)
                    found.append(Event(reveals[at], "event", mark.value))
            found += [Event(at, "glyph", cluster) for at, cluster in zip(reveals, run.clusters, strict=True)]
        return [*sorted(found, key=lambda event: event.seconds), Event(self.duration, "end", "end")]
