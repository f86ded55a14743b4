"""Rectangles of a frame."""

from typing import NamedTuple

from ..picture import Picture


class Box(NamedTuple):
    """Pixels from the top left. The right and the bottom are just outside it."""

    left: int = 0
    top: int = 0
    right: int = 0
    bottom: int = 0

    @classmethod
    def of(cls, picture: Picture) -> "Box":
        rows, columns = picture.region
        return cls(columns.start, rows.start, columns.stop, rows.stop)

    @property
    def size(self) -> tuple[int, int]:
        return self.right - self.left, self.bottom - self.top

    @property
    def is_empty(self) -> bool:
        return min(self.size) <= 0

    @property
    def region(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def union(self, other: "Box") -> "Box":
        if self.is_empty or other.is_empty:
            return other if self.is_empty else self
        lefts, tops, rights, bottoms = zip(self, other, strict=True)
        return Box(min(lefts), min(tops), max(rights), max(bottoms))

    def grown(self, margin: int, frame: tuple[int, int], grid: tuple[int, int] = (2, 2)) -> "Box":
        """By the margin and then to the grid, but no further than the frame."""
        across, down = grid
        return Box(
            max(self.left - margin, 0) // across * across,
            max(self.top - margin, 0) // down * down,
            min(-(-(self.right + margin) // across) * across, frame[0]),
            min(-(-(self.bottom + margin) // down) * down, frame[1]),
        )
