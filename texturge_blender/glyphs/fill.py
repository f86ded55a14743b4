"""Fill, extrude and bevel each distinct shape once, with Blender's own curve code and the text's settings.

The parts are spread over a grid, so that none makes a hole in another and a vertex's place tells whose it is.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ..core.channels import Array
from ..core.run import GlyphRun
from .outline import Layout, Part
from .scratch import Scratch

SHAPE_ATTRIBUTE = "texturge_shape"


def fill(layout: Layout, curve: Any, depsgraph: Any, target: Any, first_shape: int = 1) -> GlyphRun:
    """Add the shapes to the BMesh `target`, numbered from `first_shape`, and return the run with its ink measured."""
    parts = [part for shape in layout.shapes for part in shape]
    shape_of_part = np.repeat(np.arange(len(layout.shapes)), [len(shape) for shape in layout.shapes])
    if not parts:
        return layout.run
    columns = math.isqrt(len(parts)) + 1
    cell = 2.5 * (max(np.abs(contour.points).max() for part in parts for contour in part.contours) + _reach(curve))
    centres = np.column_stack(np.divmod(np.arange(len(parts)), columns)) * cell

    with Scratch() as scratch:
        spread = _spread(parts, centres, curve, scratch, depsgraph)
        mesh = (scratch.evaluated(spread) if curve.bevel_object or curve.taper_object else spread).to_mesh()
        points = np.empty((len(mesh.vertices), 3), np.float32)
        mesh.vertices.foreach_get("co", points.ravel())
        part_of = np.clip(np.rint(points[:, :2] / cell).astype(np.intp) @ (columns, 1), 0, len(parts) - 1)
        points[:, :2] -= centres[part_of]
        mesh.vertices.foreach_set("co", points.ravel())

        # A shape that came out empty gets no number.
        filled, rank = np.unique(shape_of_part[part_of], return_inverse=True)
        mesh.attributes.new(SHAPE_ATTRIBUTE, "INT", "POINT").data.foreach_set(
            "value", (rank + first_shape).astype("i4")
        )
        materials = np.array([part.material for part in parts], np.int32)
        mesh.polygons.foreach_set("material_index", materials[part_of[_first_vertices(mesh)]])
        target.from_mesh(mesh)

    numbers, ink = np.zeros(len(layout.shapes) + 1, np.int32), np.zeros((len(layout.shapes) + 1, 2), np.float32)
    numbers[filled + 1] = np.arange(len(filled)) + first_shape
    if len(points):
        order = np.argsort(rank, kind="stable")
        firsts = np.searchsorted(rank[order], np.arange(len(filled)))
        ink[filled + 1] = np.column_stack([end.reduceat(points[order, 0], firsts) for end in (np.minimum, np.maximum)])
    glyphs = layout.run.glyphs.copy()
    glyphs["ink"], glyphs["shape"] = ink[glyphs["shape"]], numbers[glyphs["shape"]]
    return replace(layout.run, glyphs=glyphs, depth=float(np.abs(points[:, 2]).max(initial=0)))


def _reach(curve: Any) -> float:
    """More than an offset or bevel can add to an outline. Mitres at sharp corners reach far."""
    width = abs(curve.offset) + abs(curve.bevel_depth)
    if curve.bevel_mode == "OBJECT" and curve.bevel_object:
        width += np.abs(np.array(curve.bevel_object.bound_box) * curve.bevel_object.scale).max()
    if curve.taper_object:
        width *= 1 + np.abs(curve.taper_object.bound_box).max()
    return float(30 * width + 1e-6)


def _spread(parts: list[Part], centres: Array, curve: Any, scratch: Scratch, depsgraph: Any) -> Any:
    """A curve object with the settings of the text `curve`, and each part at its centre."""
    blank = scratch.holding(curve.copy())
    blank.data.body = ""
    spread = scratch.holding(blank.to_curve(depsgraph).copy())
    blank.to_curve_clear()
    for name in ("bevel_object", "taper_object"):  # to_curve drops them
        setattr(spread.data, name, getattr(curve, name) and getattr(curve, name).original)
    for part, centre in zip(parts, centres, strict=True):
        for contour in part.contours:
            contour.moved(1, complex(*centre)).add_to(spread.data)
    splines = spread.data.splines
    # Blender fills each material apart, which is faster than all at once.
    groups = np.repeat(np.arange(len(parts), dtype=np.int32) % 32_000, [len(part.contours) for part in parts])
    splines.foreach_set("material_index", groups)
    spread.data.resolution_u = curve.render_resolution_u or curve.resolution_u
    return spread


def _first_vertices(mesh: Any) -> Array:
    starts, corners = np.empty(len(mesh.polygons), np.int32), np.empty(len(mesh.loops), np.int32)
    mesh.polygons.foreach_get("loop_start", starts)
    mesh.loops.foreach_get("vertex_index", corners)
    return corners[starts]
