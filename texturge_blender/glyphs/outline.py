"""Outlines: what a layout hands over to be filled. Points are complex numbers, x + iy."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..core.channels import Array
from ..core.run import GlyphRun

_POINTS = ("handle_left", "co", "handle_right")
_HANDLES = ("handle_left_type", "handle_right_type")


def _flat(vectors: Array) -> Array:
    return vectors[..., 0] + 1j * vectors[..., 1].astype(float)


@dataclass(frozen=True, eq=False)
class Contour:
    """A closed spline: rows of left handles, points and right handles, or for a polygon one row of points."""

    points: Array
    handle_types: Array | None = None

    @classmethod
    def of(cls, spline: Any) -> "Contour":
        if spline.type == "POLY":
            corners = np.empty((1, len(spline.points), 4), np.float32)
            spline.points.foreach_get("co", corners.ravel())
            return cls(_flat(corners))
        source = spline.bezier_points
        vectors, types = np.empty((3, len(source), 3), np.float32), np.empty((2, len(source)), np.int32)
        for name, row in zip((*_POINTS, *_HANDLES), (*vectors, *types), strict=True):
            source.foreach_get(name, row.ravel())
        return cls(_flat(vectors), types)

    @property
    def corners(self) -> Array:
        return self.points[len(self.points) // 2]

    def moved(self, factor: complex, offset: complex) -> "Contour":
        return replace(self, points=self.points * factor + offset)

    def add_to(self, curve: Any) -> None:
        spline = curve.splines.new("POLY" if self.handle_types is None else "BEZIER")
        spline.use_cyclic_u = True  # first, because it moves the handles
        target = spline.points if self.handle_types is None else spline.bezier_points
        target.add(self.points.shape[1] - 1)
        vectors = np.zeros((*self.points.shape, 4), np.float32)
        vectors[..., 0], vectors[..., 1], vectors[..., 3] = self.points.real, self.points.imag, 1
        if self.handle_types is None:
            target.foreach_set("co", vectors.ravel())
            return
        for name, row in zip((*_HANDLES, *_POINTS), (*self.handle_types, *vectors[..., :3]), strict=True):
            target.foreach_set(name, row.ravel())


@dataclass(frozen=True, eq=False)
class Part:
    """Contours that are filled together: a letter, an accent or an underline."""

    contours: tuple[Contour, ...]
    material: int

    def moved(self, factor: complex, offset: complex) -> "Part":
        return Part(tuple(contour.moved(factor, offset) for contour in self.contours), self.material)


@dataclass(frozen=True, eq=False)
class Layout:
    """A run whose glyph with shape n is drawn by `shapes[n - 1]`, about its origin. Its ink is not measured yet."""

    run: GlyphRun
    shapes: list[tuple[Part, ...]] = field(default_factory=list)
