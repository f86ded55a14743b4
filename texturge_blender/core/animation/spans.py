"""What is laid over the stages: the animations of tagged spans, and the light on the word being spoken."""

import math
from dataclasses import dataclass

import numpy as np

from ..model.arrays import Floats, Integers, TimeColumn
from ..model.blueprint import Animation
from ..model.channels import EPSILON, States, value
from ..model.settings import Speech
from ..text import characters
from ..text.glyph_run import GlyphRun
from ..text.markup import Passage
from .animation import ScheduledAnimation
from .blend import laid_over, painted
from .schedule import AnimatedGlyphs

_GLIDE = 0.1  # seconds that a plate takes from one spoken word to the next


@dataclass(frozen=True)
class Span:
    """Glyphs that play an animation of their own from `start`, over that of the stage and of shallower spans."""

    glyphs: slice
    animation: Animation
    depth: int
    start: float


class _Batch:
    """Spans of one animation that do not overlap. They are evaluated in one go."""

    def __init__(self, spans: list[Span], run: GlyphRun, effector: tuple[float, ...] | None) -> None:
        runs = tuple(run.part(span.glyphs.start, span.glyphs.stop) for span in spans)
        self.animation = ScheduledAnimation(spans[0].animation, AnimatedGlyphs(runs, effector=effector))
        self.glyphs = np.concatenate([np.arange(span.glyphs.start, span.glyphs.stop) for span in spans])
        self.starts = np.zeros(len(self.glyphs))
        edges = np.cumsum([0, *map(len, runs)]).tolist()
        self.places = {id(span): slice(*edges[number : number + 2]) for number, span in enumerate(spans)}

    def length_of(self, span: Span) -> float:
        legs = (layer.end for layer in self.animation.layers if not layer.layer.loops)
        return max([np.nan_to_num(self.animation.turns[1, self.places[id(span)]]).max(), *legs])


class Spans:
    """All the spans of a glyph run, scheduled."""

    def __init__(self, spans: list[Span], run: GlyphRun, in_turn: bool, effector: tuple[float, ...] | None) -> None:
        self._count = len(run)
        alike: dict[tuple[int, int], list[Span]] = {}
        for span in sorted(spans, key=lambda span: span.depth):
            alike.setdefault((span.depth, id(span.animation)), []).append(span)
        batches = {key: _Batch(members, run, effector) for key, members in alike.items()}
        free = -math.inf
        for span in spans:
            batch = batches[span.depth, id(span.animation)]
            start = span.start
            if in_turn and (length := batch.length_of(span)):
                start = max(start, free)
                free = start + length
            batch.starts[batch.places[id(span)]] = start
        self._batches = list(batches.values())
        self.channels = {channel for batch in self._batches for channel in batch.animation.channels}
        self.cycles = [cycle for batch in self._batches for cycle in batch.animation.cycles]
        self.settled = max(float(batch.starts.max()) + batch.animation.length for batch in self._batches)
        self.has_jumps = any(batch.animation.has_jumps for batch in self._batches)
        self.busy = [
            (batch.starts.min() + batch.animation.moving[0], batch.starts.max() + batch.animation.moving[1])
            for batch in self._batches
        ]

    def apply(self, states: States, times: TimeColumn, now: TimeColumn) -> None:
        whole: set[str] = set()
        for batch in self._batches:
            below = {
                channel: values[..., batch.glyphs] if np.shape(values)[-1:] == (self._count,) else values
                for channel, values in states.items()
                if any(own.partition(".")[0] == channel.partition(".")[0] for own in batch.animation.channels)
            }
            for channel, result in laid_over(below, batch.animation.evaluate(times - batch.starts, now)).items():
                if channel not in whole:
                    before = value(states, channel)
                    states[channel] = np.empty((len(times), self._count), np.float32)
                    states[channel][:] = before
                    whole.add(channel)
                states[channel][:, batch.glyphs] = result

    def jumps_passed(self, times: TimeColumn) -> Integers:
        total = np.zeros((len(times), self._count), np.int64)
        for batch in self._batches:
            if batch.animation.has_jumps:
                total[:, batch.glyphs] += batch.animation.jumps_passed(times - batch.starts)
        return total


class SpokenWords:
    """When each word of a cue is spoken: as its <at> tags say, and between them by the number of letters."""

    def __init__(self, run: GlyphRun, passage: Passage, speech: Speech, lead: float, length: float) -> None:
        """The cue begins `lead` seconds into its timeline, and lasts `length`."""
        self._speech = speech
        known = {run.glyphs_of(mark.start, mark.start).start: min(mark.value, length) for mark in passage.of_kind("at")}
        opens = np.diff(run.units("word"), prepend=-1) != 0
        if not known:
            opens |= characters.members("cjk", run) & characters.members("letters", run)
        opens[[glyph for glyph in known if glyph < len(run) and not run.is_space[glyph]]] = True
        places, times = zip(*sorted({0: 0.0, len(run): length, **known}.items()), strict=True)
        self.firsts = np.flatnonzero(opens)
        self.begins = lead + np.interp(self.firsts, places, np.maximum.accumulate(times))
        if len(self.begins) and self.begins[0] <= lead:  # a word that opens the cue is lit on its first frame
            self.begins[0] -= lead
        word = np.cumsum(opens) - 1
        self._begin, self._end = self.begins[word], np.append(self.begins[1:], np.inf)[word]

    def apply(self, states: States, times: TimeColumn) -> None:
        if self._speech.mode != "off":
            lit = times >= self._begin - EPSILON
            if self._speech.mode != "fill":
                lit &= times < self._end - EPSILON
            states.update(laid_over(states, painted("color", self._speech.color, lit.astype(np.float32))))

    def weights(self, times: TimeColumn) -> Floats:
        """1 for the word being spoken, passing smoothly to the next."""
        first = self._begin == self._begin[:1]
        begun, ended = (np.clip((times - edge) / _GLIDE + 0.5, 0, 1) for edge in (self._begin, self._end))
        return np.where(first, 1, begun) - ended
