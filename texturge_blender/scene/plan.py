"""From a blueprint, settings and words to what must be typeset, and from that to a score."""

from typing import Any

import numpy as np

from ..core import counting, fingerprint, parts
from ..core.kit import Kit
from ..core.markup import Passage
from ..core.model import Blueprint
from ..core.program import Slot
from ..core.score import Score
from ..core.script import Script
from ..core.settings import Cue, Settings
from ..glyphs import fonts, source
from ..glyphs.source import Content
from ..glyphs.typesetter import Order, Typeset
from .timing import Timing


class Plan:
    def __init__(
        self,
        blueprint: Blueprint,
        settings: Settings,
        cues: tuple[Cue, ...],
        content: Content,
        style: str,
        curve: Any,
        fallbacks: list[Any],
    ) -> None:
        self._script, self._cues, self._curve = Script(blueprint, settings), cues, curve
        script = self._script
        typed = [script.read(cue.text) for cue in cues]
        typed = typed or [script.read(content.body) if settings.flow.tags else Passage.plain(content.body)]
        self._passages, self._numbers = zip(*(counting.prepared(passage, script) for passage in typed), strict=True)
        counts = any(self._numbers)
        self.kit = Kit(script.animations(typed), settings, bool(cues), counts)
        formatted, real = Content.in_style("", 0) if cues else content, source.real_styles(curve)
        contents = [formatted.shown_as(passage, real) for passage in self._passages]
        self.order = Order(style, contents, self.kit.wants, settings.typography, counts, fallbacks)
        self._is_as_typed = contents == [content] and not self.order.asks_shaping
        # How fast everything rises, in the text's units per second.
        self.roll = settings.flow.roll_speed * curve.size if settings.flow.mode == "roll" and not cues else 0.0

    @property
    def stamp(self) -> str:
        """Covers all that decides the rows, but for the layout and the timing."""
        settings, passages = self._script.settings, list(self._passages)
        marks = [(one.marks, settings.tweaks and fingerprint.of(one.source)) for one in passages]
        times = [(cue.start, cue.end) for cue in self._cues]
        return fingerprint.of(self._script.anonymous(passages), settings, times, marks, self._numbers)

    def score(self, typeset: Typeset, timing: Timing, with_rest: bool = False) -> Score:
        script, slot = self._script, Slot(timing.hold, timing.end)
        shared = [parts.Part(*each, slot) for each in zip(typeset.runs, self._passages, self._numbers, strict=True)]
        if self._cues:
            shared = parts.cued(shared, self._cues, timing.rate, upward=not self._curve.align_y.startswith("TOP"))
        elif script.settings.flow.mode == "pages":
            shared = parts.pages(shared[0], script, self._curve.text_boxes[0].height)
        elif self.roll:
            shared = parts.roll(shared[0], script)
        return Score(script, shared, self.kit, typeset.stock, with_rest)

    def texture_space(self, typeset: Typeset) -> tuple[tuple[float, ...], ...] | None:
        """The centre and half size of the letters. None if they are just what Blender lays out."""
        inked = [run for run in typeset.runs if len(run.inked)]
        if self._is_as_typed or not inked or self._curve.follow_curve:
            return None
        run, bounds = inked[0], np.array([one.bounds for one in inked])
        low = np.array([*bounds[:, :2].min(axis=0), -run.depth]) - (0, run.descent, 0)
        high = np.array([*bounds[:, 2:].max(axis=0), run.depth]) + (0, run.ascent - run.cap_height, 0)
        return tuple(((low + high) / 2).tolist()), tuple(((high - low) / 2).tolist())

    def remarks(self, typeset: Typeset) -> list[str]:
        """What the user should know, though the text plays."""
        found, axis = [hint for passage in self._passages for hint in passage.hints][:5], self.kit.wants.axis
        if typeset.missing:
            found.append(fonts.lacking(typeset.missing))
        if self.order.asks_shaping and fonts.why_not_shaped():
            found.append(fonts.why_not_shaped())
        elif axis and not fonts.has_axis(self._curve.font, axis):
            found.append(f'The font has no "{axis}" axis to animate. Choose a variable font.')
        return found
