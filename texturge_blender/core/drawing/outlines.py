"""Outlines: what a layout hands over to be filled. Points are complex numbers, x + iy."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..model.channels import Array

FREE, VECTOR = 0, 2  # handle types; between two vector handles Blender draws one straight line


@dataclass(frozen=True, eq=False)
class Contour:
    """A closed spline: rows of left handles, points and right handles, or for a polygon one row of points."""

    points: Array
    handle_types: Array | None = None

    @property
    def corners(self) -> Array:
        return self.points[len(self.points) // 2]

    def moved(self, factor: complex, offset: complex) -> "Contour":
        return replace(self, points=self.points * factor + offset)

    def slanted(self, shear: float) -> "Contour":
        return replace(self, points=self.points + shear * self.points.imag)

    def segments(self) -> tuple[Array, Array]:
        """The four control points of each segment, and which segments are straight."""
        if self.handle_types is None:
            return np.stack([self.corners] * 2 + [np.roll(self.corners, -1)] * 2, 1), np.ones(len(self.corners), bool)
        left, corners, right = self.points
        straight = (self.handle_types[1] == VECTOR) & (np.roll(self.handle_types[0], -1) == VECTOR)
        return np.stack([corners, right, np.roll(left, -1), np.roll(corners, -1)], 1), straight

    def polygon(self, steps: int) -> Array:
        """The points that Blender makes of it at a resolution of `steps`."""
        controls, straight = self.segments()
        t = np.arange(steps) / steps
        points = controls @ np.stack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3])
        return points[~straight[:, None] | (t == 0)]


@dataclass(frozen=True, eq=False)
class Part:
    """Contours that are filled together: a letter, an accent or an underline."""

    contours: tuple[Contour, ...]
    material: int

    def moved(self, factor: complex, offset: complex) -> "Part":
        return Part(tuple(contour.moved(factor, offset) for contour in self.contours), self.material)


@dataclass(frozen=True, eq=False)
class Sheet:
    """A flat mesh that needs no filling."""

    points: Array
    faces: Any
    material: int = 0
    # Per point, for shaders: its pixel in the cards' picture, and how far along its stroke it lies.
    notes: Array | None = None


Shape = tuple[Part, ...] | Sheet


class Catalogue:
    """A title's distinct shapes, each about its own origin. Shape n is `shapes[n - 1]`."""

    def __init__(self) -> None:
        self.shapes: list[Shape] = []
        self._numbers: dict[Hashable, int] = {}
        self.restyle("")

    def restyle(self, style: str) -> None:
        """From here on, the text's settings are those that `style` names."""
        self.style = style
        self.memory: dict[Hashable, Any] = {}  # what a layout keeps from one edit to the next

    def number(self, key: Hashable, make: Callable[[], Shape]) -> int:
        number = self._numbers.get((self.style, key))
        if number is None:
            self.shapes.append(make())
            number = self._numbers[self.style, key] = len(self.shapes)
        return number

    def parts(self, number: int) -> tuple[Part, ...]:
        shape = self.shapes[number - 1]
        return () if isinstance(shape, Sheet) else shape
