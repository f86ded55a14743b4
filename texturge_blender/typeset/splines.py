"""Contours from and to Blender's splines."""

import numpy as np
from bpy.types import Curve, Spline

from ..core.drawing.outlines import Contour
from ..core.model.arrays import Floats, Points

_POINTS = ("handle_left", "co", "handle_right")
_HANDLES = ("handle_left_type", "handle_right_type")


def _flat(vectors: Floats) -> Points:
    return vectors[..., 0] + 1j * vectors[..., 1].astype(float)


def contour_of(spline: Spline) -> Contour:
    if spline.type == "POLY":
        corners = np.empty((1, len(spline.points), 4), np.float32)
        spline.points.foreach_get("co", corners.ravel())
        return Contour(_flat(corners))
    source = spline.bezier_points
    vectors, types = np.empty((3, len(source), 3), np.float32), np.empty((2, len(source)), np.int32)
    for name, row in zip((*_POINTS, *_HANDLES), (*vectors, *types), strict=True):
        source.foreach_get(name, row.ravel())
    return Contour(_flat(vectors), types)


def add_spline(curve: Curve, contour: Contour) -> None:
    spline = curve.splines.new("POLY" if contour.handle_types is None else "BEZIER")
    spline.use_cyclic_u = True  # first, because it moves the handles
    vectors = np.zeros((*contour.points.shape, 4), np.float32)
    vectors[..., 0], vectors[..., 1], vectors[..., 3] = contour.points.real, contour.points.imag, 1
    if contour.handle_types is None:
        spline.points.add(contour.points.shape[1] - 1)
        spline.points.foreach_set("co", vectors.ravel())
        return
    spline.bezier_points.add(contour.points.shape[1] - 1)
    for name, row in zip((*_HANDLES, *_POINTS), (*contour.handle_types, *vectors[..., :3]), strict=True):
        spline.bezier_points.foreach_set(name, row.ravel())
