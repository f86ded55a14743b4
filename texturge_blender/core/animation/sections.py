"""Share a title's time among its parts: the whole text, its pages, the lines of a roll, or its cues."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from ..model.settings import Cue
from ..text.glyph_run import GlyphRun
from ..text.markup import Passage
from .bound_blueprint import BoundBlueprint
from .counting import Number
from .timeline import Timeline, TimeWindow

_STAGE_SHARE = 0.35  # the most of a cue that its intro, or its outro, may take


@dataclass(frozen=True, eq=False)
class Section:
    run: GlyphRun
    passage: Passage
    numbers: tuple[Number, ...]
    window: TimeWindow
    shown: tuple[float, float] = (-math.inf, math.inf)  # seconds

    def showing(self, run: GlyphRun, **changes: Any) -> "Section":
        """For some of its glyphs."""
        return replace(self, run=run, passage=self.passage.within(run.starts[0], len(run.text)), **changes)


def _moved(run: GlyphRun, x: float | np.ndarray, y: float) -> GlyphRun:
    glyphs = run.glyphs.copy()
    glyphs["origin"][:, 0] += x
    glyphs["origin"][:, 1] += y
    return replace(run, glyphs=glyphs)


def _line_starts(run: GlyphRun) -> list[int]:
    return np.flatnonzero(np.diff(run.units("line"), prepend=-1)).tolist()


def pages(whole: Section, bound: BoundBlueprint, box_height: float) -> list[Section]:
    """Each page plays all the stages in the first page's place. The last one stays."""
    run, window = whole.run, whole.window
    lines = max(int(box_height / run.line_height + 0.01), 1) if box_height else bound.settings.flow.page_lines
    cuts = [0]
    firsts = run.inked[np.flatnonzero(np.diff(run.glyphs["line"][run.inked], prepend=-1))]
    top = 0.0
    tops: list[float] = []
    for first, y in zip(firsts.tolist(), run.glyphs["origin"][firsts, 1].tolist(), strict=True):
        if not tops or top - y > (lines - 0.5) * run.line_height:
            cuts += [first] * bool(tops)
            tops.append(top := y)
    parts: list[Section] = []
    origin = 0.0
    for (first, stop), top in zip(pairwise([*cuts, len(run)]), tops, strict=False):
        page = _moved(run.part(first, stop), 0.0, tops[0] - top)
        # A pinned end is shared out by the pages' lengths.
        own = window._replace(origin=origin, end=window.end and window.end * len(page) / len(run))
        end = origin + Timeline(bound, page, whole.showing(page).passage, own).duration
        shown = (origin if first else -math.inf, end if stop < len(run) else math.inf)
        parts.append(whole.showing(page, window=own, shown=shown))
        origin = end
    return parts or [whole]


def _in_columns(line: GlyphRun, gutter: float) -> GlyphRun:
    """What is before a tab ends left of the middle, and what is after it begins right of the middle."""
    if "\t" not in line.clusters:
        return line
    after = np.arange(len(line)) > line.clusters.index("\t")
    left, right = line.edges[line.inked[~after[line.inked]], 1], line.edges[line.inked[after[line.inked]], 0]
    return _moved(line, np.where(after, gutter / 2 - right.min(initial=1e9), -gutter / 2 - left.max(initial=-1e9)), 0)


def roll(whole: Section, bound: BoundBlueprint) -> list[Section]:
    """The text starts just below its origin and rises. Each line plays from when it passes the origin."""
    run, flow = whole.run, bound.settings.flow
    if not len(run.inked):
        return [whole]
    speed, top = flow.roll_speed * run.em, run.bounds[3] - run.cap_height + run.ascent
    lasts = ((flow.roll_height + 0.3) * run.em + run.ascent + run.descent) / speed
    parts = []
    for first, stop in pairwise([*_line_starts(run), len(run)]):
        line = _moved(_in_columns(run.part(first, stop), flow.gutter * run.em), 0.0, -top)
        enters = -(line.bounds[1] + run.ascent) / speed
        margin = run.em / speed  # for shadows and plates
        window = TimeWindow(end=lasts, origin=enters)
        parts.append(whole.showing(line, window=window, shown=(enters - margin, enters + lasts + margin)))
    return parts


def frames_of(cue: Cue, rate: float) -> tuple[int, int]:
    """The first frame that shows a cue and the first after it, counted from 0. The shortest cue gets one frame."""
    first, stop = (math.ceil(seconds * rate - 1e-4) for seconds in (cue.start, cue.end))
    return first, max(stop, first + 1)


def cued(wholes: list[Section], cues: tuple[Cue, ...], rate: float, upward: bool) -> list[Section]:
    """A cue that appears while others show takes the first free place above or below them."""
    parts = []
    showing: list[tuple[float, float, int]] = []  # the near and far edge of each cue, and its stop
    for whole, cue in sorted(zip(wholes, cues, strict=True), key=lambda pair: pair[1].start):
        run, (first, stop) = whole.run, frames_of(cue, rate)
        showing = sorted(entry for entry in showing if entry[2] > first)
        _, bottom, _, top = run.bounds
        height, near = top - bottom - run.cap_height + 1.2 * run.line_height, 0.0
        for other_near, other_far, _ in showing:
            if near + height > other_near + 1e-4:
                near = max(near, other_far)
        showing.append((near, near + height, stop))
        # Its stages run from the frame before to the frame after, so that no frame of its own is empty.
        origin, length = (first - 1) / rate, (stop - first + 1) / rate
        speech = (cue.start - origin, max(cue.end - cue.start, 0.0))
        window = TimeWindow(
            None, length, origin, max(_STAGE_SHARE * length, 1 / rate) if stop - first > 6 else 1 / rate, speech
        )
        moved = _moved(run, 0.0, near if upward else -near) if near else run
        parts.append(replace(whole, run=moved, window=window, shown=((first - 0.5) / rate, (stop - 0.5) / rate)))
    return parts
