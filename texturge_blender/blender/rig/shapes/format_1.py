"""Read the shapes that format 1 stored. It kept filled letters and glyph runs, but no outlines.

This serves a title whose font is gone or that is linked. Any other is laid out again.
"""

import json
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from bpy.types import Mesh

from ....core.drawing.features import Features
from ....core.drawing.outlines import Contour, Outline, Part, moved_right
from ....core.model import fingerprint
from ....core.title.layout import Layout, LayoutRequest
from ..encoding import ShapeNumbers
from .fill import SHAPE_ATTRIBUTE
from .stored_layout import alternates_from, runs_from

KEY = "texturge_typeset"
_FACING_FRONT = 0.999


@dataclass
class Wants:
    """Format 1's fingerprints hold this class's name and fields."""

    spares: tuple[str, ...]
    widths: tuple[float, ...]
    pen: float
    cards: bool
    quad: bool
    axis: str
    amounts: tuple[float, ...]
    single: bool = False


def load(mesh: Mesh, request: LayoutRequest, features: Features) -> tuple[Layout, ShapeNumbers] | None:
    """The stored layout and shapes, if they were made for this request and these features."""
    stored, needs = mesh.get(KEY), request.needs
    drawn = (features.stroke_widths, features.pen_width, features.has_blur, features.has_bars)
    wants = Wants(needs.spares, *drawn, needs.axis, needs.amounts)
    if stored is None or stored["order"] != fingerprint.of(request.style, wants, [c.stamp for c in request.contents]):
        return None
    described = json.loads(stored["rest"])
    square, spares, tables = described["stock"]
    runs = runs_from(np.array(stored["glyphs"], "<i4"), described["runs"], request)
    alternates = alternates_from(spares, tables["middle"], tables.get("varied"), tables.get("advances"))
    used = np.concatenate(
        [list(spares.values()), np.ravel(tables.get("varied", [])), *(r.glyphs["shape"] for r in runs)]
    )
    outlines = _outlines(mesh, sorted(set(used.astype(int).tolist()) - {0}), request.text.solid.offset)
    layout = Layout(request.stamp, request.font_digests, runs, outlines, alternates, described["missing"])

    count = len(tables["middle"])
    rings, strokes, cards = (np.array(tables[name], np.int32) if name in tables else None for name in _SHEETS)
    strokes, cards = (None if table is None else table.ravel() for table in (strokes, cards))
    return layout, ShapeNumbers(count - 1, np.arange(count, dtype=np.int32), rings, strokes, cards, square)


_SHEETS = ("rings", "strokes", "cards")


def _outlines(mesh: Mesh, numbers: list[int], offset: float) -> dict[int, Outline]:
    """The edges of each letter's front face, with the text's Offset taken off again."""
    if not numbers:
        return {}
    owners = [item.value for item in mesh.attributes[SHAPE_ATTRIBUTE].data]
    points = np.array([vertex.co for vertex in mesh.vertices])
    front = points[:, 2].max() - 1e-6
    sides: dict[int, dict[int, set[tuple[int, int]]]] = defaultdict(lambda: defaultdict(set))  # by shape and material
    for face in mesh.polygons:
        corners = list(face.vertices)
        if abs(face.normal.z) > _FACING_FRONT and points[corners[0], 2] >= front:
            if face.normal.z < 0:
                corners.reverse()
            sides[owners[corners[0]]][face.material_index].update(zip(corners, corners[1:] + corners[:1], strict=True))

    flat = points[:, 0] + 1j * points[:, 1]
    outlines = {}
    for number in numbers:
        parts = []
        for material, own in sides[number].items():
            contours = (Contour(moved_right(flat[loop], -offset)[None]) for loop in _loops(own))
            parts.append(Part(tuple(contours), material))
        outlines[number] = Outline(tuple(parts))
    return outlines


def _loops(sides: set[tuple[int, int]]) -> list[list[int]]:
    """The closed chains of the sides that only one face has."""
    following = {start: end for start, end in sorted(sides) if (end, start) not in sides}
    loops = []
    while following:
        loop = [next(iter(following))]
        while loop[-1] in following:
            loop.append(following.pop(loop[-1]))
        if len(loop) > 3:
            loops.append(loop[:-1])
    return loops
