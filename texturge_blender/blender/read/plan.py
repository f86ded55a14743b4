"""From a blueprint, settings and words to what must be typeset, and from that to a score."""

from typing import Any

import numpy as np

from ...core.animation import counting, sections
from ...core.animation.bound_blueprint import BoundBlueprint
from ...core.animation.timeline import TimeWindow
from ...core.drawing.features import Features
from ...core.model import fingerprint
from ...core.model.blueprint import Blueprint
from ...core.model.settings import Cue, Settings
from ...core.text.markup import Passage
from ...core.title.compiled import CompiledTitle
from ...typeset import fonts, source
from ...typeset.source import Content
from ...typeset.typesetter import Order, Typeset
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
        self._bound, self._cues, self._curve = BoundBlueprint(blueprint, settings), cues, curve
        bound = self._bound
        typed = [bound.read(cue.text) for cue in cues]
        typed = typed or [bound.read(content.body) if settings.flow.tags else Passage.plain(content.body)]
        self._passages, self._numbers = zip(*(counting.prepared(passage, bound) for passage in typed), strict=True)
        counts = any(self._numbers)
        self.features = Features(bound.animations(typed), settings, bool(cues), counts)
        formatted, real = Content.in_style("", 0) if cues else content, source.real_styles(curve)
        contents = [formatted.shown_as(passage, real) for passage in self._passages]
        self.order = Order(style, contents, self.features.needs, settings.typography, counts, fallbacks)
        self._is_as_typed = contents == [content] and not self.order.asks_shaping
        # How fast everything rises, in the text's units per second.
        self.roll = settings.flow.roll_speed * curve.size if settings.flow.mode == "roll" and not cues else 0.0

    @property
    def stamp(self) -> str:
        """Covers all that decides the rows, but for the layout and the timing."""
        settings, passages = self._bound.settings, list(self._passages)
        marks = [(one.marks, settings.tweaks and fingerprint.of(one.source)) for one in passages]
        times = [(cue.start, cue.end) for cue in self._cues]
        return fingerprint.of(self._bound.anonymous(passages), settings, times, marks, self._numbers)

    def compiled(self, typeset: Typeset, timing: Timing, with_rest: bool = False) -> CompiledTitle:
        bound, window = self._bound, TimeWindow(timing.hold, timing.end)
        shared = [
            sections.Section(*each, window) for each in zip(typeset.runs, self._passages, self._numbers, strict=True)
        ]
        if self._cues:
            shared = sections.cued(shared, self._cues, timing.rate, upward=not self._curve.align_y.startswith("TOP"))
        elif bound.settings.flow.mode == "pages":
            shared = sections.pages(shared[0], bound, self._curve.text_boxes[0].height)
        elif self.roll:
            shared = sections.roll(shared[0], bound)
        return CompiledTitle(bound, shared, self.features, typeset.alternates, with_rest)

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
        found, axis = [hint for passage in self._passages for hint in passage.hints][:5], self.features.needs.axis
        if typeset.missing:
            found.append(fonts.lacking(typeset.missing))
        if self.order.asks_shaping and fonts.why_not_shaped():
            found.append(fonts.why_not_shaped())
        elif axis and not fonts.has_axis(self._curve.font, axis):
            found.append(f'The font has no "{axis}" axis to animate. Choose a variable font.')
        return found
