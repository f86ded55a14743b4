"""A glyph run: laid-out text as the rules see it, whichever layout made it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .channels import Array

GLYPH = np.dtype(
    [
        ("start", "<i4"),  # index of the cluster's first character
        ("line", "<i4"),
        ("shape", "<i4"),  # from 1; 0 draws nothing
        ("origin", "<f4", 2),  # on the baseline, in the text object's space
        ("angle", "<f4"),  # of the baseline, in radians
        ("ink", "<f4", 2),  # left and right edge, along the baseline from the origin
    ]
)


def cluster_starts(text: str) -> Array:
    """Where each grapheme cluster begins."""
    if text.isascii() and "\r" not in text:
        return np.arange(len(text))
    import wcwidth  # slow to import, and plain ASCII never needs it

    lengths = [len(cluster) for cluster in wcwidth.iter_graphemes(text)]
    return np.cumsum([0, *lengths[:-1]])


@dataclass(frozen=True, eq=False)
class GlyphRun:
    text: str
    glyphs: Array
    em: float = 1.0
    cap_height: float = 0.7
    align: float = 0.0  # the point that a line keeps when its spacing changes: 0 start, 1 end
    depth: float = 0.0  # how far extrusion and bevel reach in front of and behind the baseline

    def __len__(self) -> int:
        return len(self.glyphs)

    @cached_property
    def clusters(self) -> list[str]:
        starts = self.glyphs["start"].tolist()
        return [self.text[start:end] for start, end in zip(starts, [*starts[1:], len(self.text)], strict=False)]

    @cached_property
    def is_space(self) -> Array:
        return np.array([cluster.isspace() for cluster in self.clusters], bool)

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """Left, bottom, right and top of straight text: its ink across, from last baseline to first cap height."""
        inked = self.glyphs[self.glyphs["shape"] > 0]
        if not len(inked):
            return 0.0, 0.0, 0.0, 0.0
        x, y = inked["origin"][:, :1] + inked["ink"], inked["origin"][:, 1]
        return float(x.min()), float(y.min()), float(x.max()), float(y.max()) + self.cap_height

    def counted(self, unit: str, count_spaces: bool = False) -> Array:
        """Which glyphs take a beat."""
        return np.ones(len(self), bool) if count_spaces and unit == "character" else ~self.is_space

    def units(self, unit: str, count_spaces: bool = False) -> Array:
        """Each glyph's unit number. White space that is not counted belongs to the unit before it."""
        counted = self.counted(unit, count_spaces)
        opens = counted.copy()
        if unit == "word":
            opens[1:] &= ~counted[:-1]
        elif unit == "line":
            opens[counted] = np.diff(self.glyphs["line"][counted], prepend=-1) != 0
        elif unit == "text":
            opens[:] = False
        return np.maximum(np.cumsum(opens) - 1, 0)
