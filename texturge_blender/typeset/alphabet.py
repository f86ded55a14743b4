"""Characters as Blender draws them in a text's fonts, each set alone at the origin."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from bpy.types import Depsgraph, TextCurve

from ..core.drawing.outlines import Catalogue, Contour
from ..core.text.content import FORMAT, Content
from .scratch import Scratch
from .source import FONTS, write_content
from .splines import contour_of

STYLE = ("use_bold", "use_italic", "use_small_caps")
# A character, and each of STYLE.
Styled = tuple[str, bool, bool, bool]
_CAPITAL: Styled = ("H", False, False, False)
_USUAL_CAP_HEIGHT = 0.7  # em, for a font with no H


class Letter(NamedTuple):
    """A character's outline about its own origin, and how far it moves the next one along."""

    contours: list[Contour]
    advance: float


class Alphabet:
    """The letters of a text's fonts, each measured once and kept in the catalogue's memory."""

    def __init__(self, curve: TextCurve, depsgraph: Depsgraph, catalogue: Catalogue) -> None:
        self._curve = curve
        self._depsgraph = depsgraph
        self._memory = catalogue.memory
        self.letters: dict[Styled, Letter] = catalogue.memory.setdefault("letters", {})

    def _set(self, content: Content, **settings: float | str) -> list[tuple[int, Contour]]:
        with Scratch(self._depsgraph) as scratch:
            alone = scratch.new("FONT")
            for name in (*FONTS, "size", "shear", "small_caps_scale"):
                setattr(alone.data, name, getattr(self._curve, name))
            for name, value in settings.items():
                setattr(alone.data, name, value)
            write_content(alone.data, content)
            return [(spline.character_index, contour_of(spline)) for spline in alone.to_curve(self._depsgraph).splines]

    def learn(self, styled: Iterable[Styled]) -> None:
        """Each character gets a line, with no line spacing, where a capital after it shows how wide it is."""
        new = [one for one in dict.fromkeys(styled) if one not in self.letters]
        if not new and self.letters:
            return
        new = list(dict.fromkeys([_CAPITAL, *new]))
        formats = np.zeros(3 * len(new), FORMAT)
        for column, name in enumerate(STYLE, 1):
            formats[name][::3] = [character[column] for character in new]
        found: list[list[Contour]] = [[] for _ in formats]
        for index, contour in self._set(Content("".join(one[0] + "H\n" for one in new), formats), space_line=0):
            found[index].append(contour)
        for character, contours, capital in zip(new, found[::3], found[1::3], strict=True):
            advance = (capital[0].corners[0] - found[0][0].corners[0]).real if capital else 0.0
            self.letters[character] = Letter(contours, float(advance))

    @property
    def cap_height(self) -> float:
        self.learn(())
        tops = [contour.corners.imag.max() for contour in self.letters[_CAPITAL].contours]
        return float(max(tops, default=_USUAL_CAP_HEIGHT * self._curve.size))

    @property
    def rise(self) -> float:
        """How far the text's vertical alignment moves a single line."""
        if "rise" not in self._memory:
            self.learn(())
            moved = self._set(Content.in_style("H", 0), align_y=self._curve.align_y)
            first = self.letters[_CAPITAL].contours
            self._memory["rise"] = float((moved[0][1].corners[0] - first[0].corners[0]).imag) if moved else 0.0
        return self._memory["rise"]
