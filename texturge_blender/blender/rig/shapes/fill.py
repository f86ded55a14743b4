"""Fill, extrude and bevel each distinct shape once, with Blender's own curve code and the text's settings.

The parts are spread over a grid, so that none makes a hole in another and a vertex's place tells whose it is.
"""

import math

import numpy as np
from bmesh.types import BMesh
from bpy.types import Depsgraph, Mesh, Object, TextCurve

from ....core.drawing.outlines import Outline, Part, polygons_of
from ....core.model.arrays import Floats, Integers
from ....typeset import paths
from ....typeset.scratch import Scratch
from ....typeset.source import FILL_SETTINGS, NEWER_SETTINGS, resolution_of, setting
from ....typeset.splines import add_spline
from .sheets import Sheet

SHAPE_ATTRIBUTE, NOTES_ATTRIBUTE = "texturge_shape", "texturge_notes"
_BATCH = 48  # Blender's fill takes time with the square of the number of parts


def fill(shapes: list[Outline | Sheet], first: int, curve: TextCurve, depsgraph: Depsgraph, target: BMesh) -> None:
    """Add the shapes to `target`, numbered from `first`."""
    if not shapes:
        return
    parts: list[tuple[int, Part]] = []
    sheets: dict[int, Sheet] = {}
    for number, shape in enumerate(shapes, first):
        if isinstance(shape, Outline):
            parts += [(number, part) for part in shape.parts if part.contours]
        elif len(shape.points):
            sheets[number] = shape
    empty = set(range(first, first + len(shapes))) - sheets.keys()
    with Scratch(depsgraph) as scratch:
        for start in range(0, len(parts), _BATCH):
            mesh, owners = _filled(parts[start : start + _BATCH], curve, scratch, depsgraph)
            _add(mesh, owners, target)
            empty -= set(np.unique(owners).tolist())
        # The player finds a shape by its place in a row, so one that came out empty keeps its place with one point.
        sheets |= dict.fromkeys(sorted(empty), Sheet(np.zeros(1, complex), []))
        if sheets:
            _add(*_joined(list(sheets.items()), scratch), target)


def _add(mesh: Mesh, owners: Integers, target: BMesh) -> None:
    mesh.attributes.new(SHAPE_ATTRIBUTE, "INT", "POINT").data.foreach_set("value", owners.astype(np.int32))
    target.from_mesh(mesh)


def _filled(
    numbered: list[tuple[int, Part]], curve: TextCurve, scratch: Scratch, depsgraph: Depsgraph
) -> tuple[Mesh, Integers]:
    """The mesh, and the shape that each of its points belongs to."""
    parts = [part for _, part in numbered]
    columns = math.isqrt(len(parts)) + 1
    cell = 2.5 * (max(np.abs(contour.points).max() for part in parts for contour in part.contours) + _reach(curve))
    centres = np.column_stack(np.divmod(np.arange(len(parts)), columns)) * cell
    spread = _spread(parts, centres, curve, scratch, depsgraph)
    if spread.data.bevel_object or spread.data.taper_object:
        spread = scratch.evaluated(spread, depsgraph)
    mesh = spread.to_mesh()
    points = np.empty((len(mesh.vertices), 3), np.float32)
    mesh.vertices.foreach_get("co", points.ravel())
    part_of = np.clip(np.rint(points[:, :2] / cell).astype(np.intp) @ (columns, 1), 0, len(parts) - 1)
    points[:, :2] -= centres[part_of]
    mesh.vertices.foreach_set("co", points.ravel())
    if mesh.uv_layers and not points[:, 2].any():  # Blender's UVs of a flat face are no map, only its vertices' numbers
        mesh.uv_layers.remove(mesh.uv_layers[0])
    materials = np.array([part.material for part in parts], np.int32)
    mesh.polygons.foreach_set("material_index", materials[part_of[_first_vertices(mesh)]])
    return mesh, np.array([number for number, _ in numbered])[part_of]


def _joined(numbered: list[tuple[int, Sheet]], scratch: Scratch) -> tuple[Mesh, Integers]:
    sheets, mesh = [sheet for _, sheet in numbered], scratch.mesh()
    sizes = [len(sheet.points) for sheet in sheets]
    points = np.concatenate([sheet.points for sheet in sheets])
    starts = np.cumsum(sizes) - sizes
    faces = [face for sheet, start in zip(sheets, starts, strict=True) for face in np.add(sheet.faces, start).tolist()]
    mesh.from_pydata(np.column_stack([points.real, points.imag, np.zeros(len(points))]), [], faces)
    mesh.polygons.foreach_set("material_index", [sheet.material for sheet in sheets for _ in sheet.faces])
    if any(sheet.notes is not None for sheet in sheets):
        notes = np.concatenate([np.zeros((len(one.points), 3)) if one.notes is None else one.notes for one in sheets])
        attribute = mesh.attributes.new(NOTES_ATTRIBUTE, "FLOAT_VECTOR", "POINT")
        attribute.data.foreach_set("vector", notes.astype(np.float32).ravel())
    return mesh, np.repeat([number for number, _ in numbered], sizes)


def _reach(curve: TextCurve) -> float:
    """More than an offset or bevel can add to an outline. Mitres at sharp corners reach far."""
    width = abs(curve.offset) + abs(curve.bevel_depth)
    if curve.bevel_mode == "OBJECT" and curve.bevel_object:
        width += np.abs(np.array(curve.bevel_object.bound_box) * curve.bevel_object.scale).max()
    if curve.taper_object:
        width *= 1 + np.abs(curve.taper_object.bound_box).max()
    return float(30 * width + 1e-6)


def _spread(parts: list[Part], centres: Floats, curve: TextCurve, scratch: Scratch, depsgraph: Depsgraph) -> Object:
    """A curve object with the settings of the text `curve`, and each part at its centre."""
    if curve.bevel_mode == "ROUND" and not curve.taper_object:
        spread = scratch.new("CURVE")
        spread.data.dimensions = "2D"
        for name in (name for name in (*FILL_SETTINGS, *NEWER_SETTINGS) if hasattr(curve, name)):
            setattr(spread.data, name, getattr(curve, name))
    else:  # a profile can only be copied with its curve
        blank = scratch.holding(curve.copy())
        blank.data.body = ""
        spread = scratch.holding(blank.to_curve(depsgraph).copy())
        blank.to_curve_clear()
        for name in ("bevel_object", "taper_object"):  # to_curve drops them
            if guide := getattr(curve, name):
                setattr(spread.data, name, guide.original)
    is_flat = not (curve.extrude or curve.bevel_depth or curve.bevel_object or curve.taper_object)
    if curve.offset and is_flat and paths.available():
        parts = [_offset(part, curve) for part in parts]
        spread.data.offset = 0
    for part, centre in zip(parts, centres, strict=True):
        for contour in part.contours:
            add_spline(spread.data, contour.moved(1, complex(*centre)))
    splines = spread.data.splines
    # Blender fills each material apart, which is faster than all at once.
    groups = np.repeat(np.arange(len(parts), dtype=np.int32), [len(part.contours) for part in parts])
    splines.foreach_set("material_index", groups)
    spread.data.resolution_u, spread.data.fill_mode = resolution_of(curve), setting(curve, "fill_mode")
    return spread


def _offset(part: Part, curve: TextCurve) -> Part:
    """Blender's own Offset makes an outline cross itself at inner corners, and Blender 4.5 then fills little of it."""
    polygons = polygons_of((part,), resolution_of(curve))
    path = paths.path_through(polygon * (paths.UNITS / curve.size) for polygon in polygons)
    moved = paths.grown(path, curve.offset / curve.size, is_sharp=True)
    return Part(tuple(paths.contours_of(path if moved is None else moved, curve.size)), part.material)


def _first_vertices(mesh: Mesh) -> Integers:
    starts, corners = np.empty(len(mesh.polygons), np.int32), np.empty(len(mesh.loops), np.int32)
    mesh.polygons.foreach_get("loop_start", starts)
    mesh.loops.foreach_get("vertex_index", corners)
    return corners[starts]
