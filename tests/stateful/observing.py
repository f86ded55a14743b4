"""What Blender shows, read from its evaluated scene and its renders alone."""

import tempfile
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy as np
from PIL import Image

from . import making, shaders

NOBODY = "no text"  # owns what is drawn by an object that no text is the parent of
_TOLERANCE = 1e-3
_SPECK = 1e-9  # an area that is not seen
_ATTRIBUTES = {"FLOAT": ("value", 1), "FLOAT_VECTOR": ("vector", 3), "FLOAT_COLOR": ("color", 4)}


class Piece(NamedTuple):
    """The faces of one instance that have one material."""

    points: np.ndarray  # in the world
    area: float
    shader: tuple


def _array(items, field, width, kind=np.float32):
    values = np.empty((len(items), width), kind)
    items.foreach_get(field, values.ravel())
    return values


def _attributes(data):
    usable = (one for one in data.attributes if one.data_type in _ATTRIBUTES and one.domain == "POINT")
    return {one.name: _array(one.data, *_ATTRIBUTES[one.data_type]) for one in usable}


def _parts(mesh, materials):
    """For each material in use: its shader, its points, its triangles and its points' attributes."""
    if mesh is None or not mesh.polygons:
        return []
    attributes, parts = _attributes(mesh), []
    corners = _array(mesh.loop_triangles, "vertices", 3, np.int32)
    slots = _array(mesh.loop_triangles, "material_index", 1, np.int32).ravel()
    for slot in np.unique(slots).tolist():
        material = mesh.materials[min(slot, len(mesh.materials) - 1)] if mesh.materials else None
        key = material and material.original.session_uid
        if key not in materials:
            materials[key] = shaders.read(material)
        used, triangles = np.unique(corners[slots == slot], return_inverse=True)
        own = {name: values[used] for name, values in attributes.items()}
        parts.append((materials[key], own["position"], triangles.reshape(-1, 3), own))
    return parts


def _read(geometry, materials):
    """A geometry's own parts, and for each of its instances a matrix, attributes and the same again."""
    cloud, instances = geometry.instances_pointcloud(), []
    if cloud is not None and len(cloud.points):
        references, known, attributes = geometry.instance_references(), {}, _attributes(cloud)
        matrices = _array(cloud.attributes["instance_transform"].data, "value", 16).reshape(-1, 4, 4)
        indices = _array(cloud.attributes[".reference_index"].data, "value", 1, np.int32).ravel().tolist()
        for row, index in enumerate(indices):
            if index not in known:
                known[index] = _read(references[index], materials) if references[index] else ([], [])
            instances.append((matrices[row].T, {name: one[row] for name, one in attributes.items()}, known[index]))
    return _parts(geometry.mesh, materials), instances


def _pieces(content, matrix, inherited):
    parts, instances = content
    for shader, points, triangles, own in parts:
        placed = points @ matrix[:3, :3].T + matrix[:3, 3]
        a, b, c = placed[triangles.T]
        area = np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2

        def attribute(kind, name, own=own):
            if kind != "GEOMETRY":
                return inherited[name].tolist() if name in inherited else shaders.ZERO
            return own[name].mean(axis=0).tolist() if name in own else shaders.ZERO

        if area > _SPECK:
            yield Piece(placed, area, shaders.resolved(shader, attribute))
    for local, attributes, inner in instances:
        yield from _pieces(inner, matrix @ local, inherited | attributes)


def _owner(one):
    while one is not None and not (one.type == "FONT" and making.is_mine(one)):
        one = one.parent
    return one.name if one else NOBODY


def shown(materials=None):
    """The pieces of each text. `materials` keeps the shaders that were read, for frames between which none changes."""
    depsgraph, found = bpy.context.evaluated_depsgraph_get(), {}
    materials = {} if materials is None else materials
    for one in bpy.context.view_layer.objects:
        if one.visible_get() and (one.type == "FONT" or (one.type == "MESH" and not making.is_mine(one))):
            evaluated = one.evaluated_get(depsgraph)
            content = _read(evaluated.evaluated_geometry(), materials)
            found.setdefault(_owner(one), []).extend(_pieces(content, np.array(evaluated.matrix_world), {}))
    return found


def _gap(first, second):
    """The farthest that a point of either set lies from the other set."""
    if first.shape == second.shape and (in_order := np.abs(first - second).max()) < _TOLERANCE / 100:
        return in_order
    first, second = first - first[0], second - first[0]
    squares = (first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - 2 * first @ second.T
    return np.sqrt(max(squares.min(axis=0).max(), squares.min(axis=1).max(), 0))


def _mismatch(piece, other, tolerance):
    if (gap := _gap(piece.points, other.points)) > tolerance:
        return f"geometry: a piece is {gap:.4f} away"
    if abs(piece.area - other.area) > 0.01 * other.area + tolerance**2:
        return f"geometry: a piece has an area of {piece.area:.5f} against {other.area:.5f}"
    found = shaders.difference(piece.shader, other.shader)
    return found and f"shading: {found}"


def difference(pieces, expected):
    """How two lists of pieces differ, in any order."""
    if len(pieces) != len(expected):
        return f"count: {len(pieces)} pieces against {len(expected)}"
    if not pieces:
        return None
    # A pinned title is small, because it is close to the camera.
    size = np.ptp(np.concatenate([one.points for one in expected]), axis=0).max()
    tolerance = _TOLERANCE * np.clip(size, 0.05, 1)
    left = [(one.points.mean(axis=0), one) for one in expected]
    for piece in pieces:
        centre, reasons = piece.points.mean(axis=0), []
        left.sort(key=lambda entry, centre=centre: np.abs(entry[0] - centre).sum())
        for index, (_, other) in enumerate(left):
            reasons.append(_mismatch(piece, other, tolerance))
            if reasons[-1] is None:
                del left[index]
                break
        else:
            return reasons[0]
    return None


def render(animation=False):
    """The picture of each frame that was rendered."""
    scene = bpy.context.scene
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = f"{folder}/" if animation else f"{folder}/{scene.frame_current}.png"
        bpy.ops.render.render(animation=animation, write_still=True)
        return {int(path.stem): _pixels(path) for path in Path(folder).iterdir()}


def _pixels(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGBA").convert("RGBa")).astype(int)


def pixel_difference(picture, expected):
    # With one sample, rounding can put a ray on the other side of an edge.
    count = (np.abs(picture - expected).max(axis=2) > 4).sum()
    return f"pixels: {count} differ" if count > 2 else None
