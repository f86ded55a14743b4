"""A glyph run: laid-out text as the rules see it, whichever layout made it."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..model.arrays import Floats, GlyphFlags, GlyphIntegers, GlyphRecords, Integers

GLYPH = np.dtype(
    [
        ("start", "<i4"),  # index of the cluster's first character
        ("line", "<i4"),
        ("place", "<i4"),  # rises from left to right, where reading order may not
        ("flags", "<i4"),
        ("style", "<i4"),  # bold + 2 * italic + 4 * material
        ("shape", "<i4"),  # from 1; 0 draws nothing
        ("origin", "<f4", 2),  # on the baseline, in the text object's space
        ("angle", "<f4"),  # of the baseline, in radians
        ("ink", "<f4", 2),  # left and right edge, along the baseline from the origin
    ]
)
TIED = 1  # drawn by the glyph before it, as in a ligature
RIGHT_TO_LEFT = 2


def cluster_starts(text: str) -> Integers:
    """Where each grapheme cluster begins."""
    if text.isascii() and "\r" not in text:
        return np.arange(len(text))
    import wcwidth  # slow to import, and plain ASCII never needs it

    lengths = [len(cluster) for cluster in wcwidth.iter_graphemes(text)]
    return np.cumsum([0, *lengths[:-1]])


@dataclass(frozen=True, eq=False)
class GlyphRun:
    """A text with one GLYPH record for each grapheme cluster, and the metrics of its font."""

    text: str  # up to the run's end; a slice of a run keeps the characters before it, so that indices hold
    glyphs: GlyphRecords
    em: float = 1.0
    cap_height: float = 0.7
    line_height: float = 1.0
    align: float = 0.0  # the point that a line keeps when its spacing changes: 0 start, 1 end
    depth: float = 0.0  # how far extrusion and bevel reach in front of and behind the baseline
    descent: float = 0.0  # how far any ink reaches below and above the baseline
    ascent: float = 0.7
    _units: dict[tuple[str, bool], GlyphIntegers] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.glyphs)

    def part(self, first: int, stop: int) -> "GlyphRun":
        end = self.glyphs["start"][stop] if stop < len(self) else len(self.text)
        return replace(self, text=self.text[:end], glyphs=self.glyphs[first:stop])

    def glyphs_of(self, start: int, end: int) -> slice:
        """The glyphs that begin within a range of characters."""
        return slice(*np.searchsorted(self.starts, (start, end)).tolist())

    @cached_property
    def starts(self) -> GlyphIntegers:
        return np.ascontiguousarray(self.glyphs["start"], np.intp)

    @cached_property
    def clusters(self) -> list[str]:
        starts = self.starts.tolist()
        return [self.text[start:end] for start, end in zip(starts, [*starts[1:], len(self.text)], strict=False)]

    @cached_property
    def is_space(self) -> GlyphFlags:
        return np.array([cluster.isspace() for cluster in self.clusters], bool)

    @cached_property
    def drawn(self) -> Integers:
        """The indices of the glyphs that have a shape."""
        return np.flatnonzero(self.glyphs["shape"])

    @cached_property
    def inked(self) -> Integers:
        """The indices of the glyphs that show a character."""
        return np.flatnonzero((self.glyphs["shape"] > 0) & ~self.is_space)

    @property
    def edges(self) -> Floats:
        """The left and right of each glyph's ink in straight text, of shape (glyphs, 2)."""
        return self.glyphs["origin"][:, :1] + self.glyphs["ink"]

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """Left, bottom, right and top of straight text: its ink across, from last baseline to first cap height."""
        if not len(self.inked):
            return 0.0, 0.0, 0.0, 0.0
        x = self.edges[self.inked]
        y = self.glyphs["origin"][self.inked, 1]
        return float(x.min()), float(y.min()), float(x.max()), float(y.max()) + self.cap_height

    def counted(self, unit: str, count_spaces: bool = False) -> GlyphFlags:
        """Which glyphs take a beat."""
        own = self.glyphs["flags"] & TIED == 0
        return own if count_spaces and unit == "character" else own & ~self.is_space

    def units(self, unit: str, count_spaces: bool = False) -> GlyphIntegers:
        """Each glyph's unit number. White space that is not counted belongs to the unit before it."""
        if (unit, count_spaces) not in self._units:
            counted = self.counted(unit, count_spaces)
            opens = counted.copy()
            if unit == "word":
                opens[1:] &= self.is_space[:-1]
            elif unit == "line":
                opens[counted] = np.diff(self.glyphs["line"][counted], prepend=-1) != 0
            elif unit == "text":
                opens[:] = False
            self._units[unit, count_spaces] = np.maximum(np.cumsum(opens) - 1, 0)
        return self._units[unit, count_spaces]
