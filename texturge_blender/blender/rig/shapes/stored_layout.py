"""Keep a title's layout in the file, beside its shapes, so that it can be compiled again when its font is gone."""

import json
from collections.abc import Iterator

import numpy as np
from bpy.types import Mesh

from ....core.drawing.features import Alternates
from ....core.drawing.outlines import Contour, Outline, Part
from ....core.model.arrays import Integers, Points
from ....core.text.glyph_run import GLYPH, GlyphRun
from ....core.title.layout import Layout, LayoutRequest

_KEY = "texturge_layout"
_MEASURES = ("em", "cap_height", "line_height", "align", "depth", "descent", "ascent")


def save(mesh: Mesh, layout: Layout) -> None:
    if mesh.get(_KEY, {}).get("stamp") == layout.stamp:
        return
    alternates = layout.alternates
    described = {
        "fonts": layout.font_digests,
        "runs": [[len(run), *(getattr(run, name) for name in _MEASURES)] for run in layout.runs],
        "outlines": [[number, *map(_described, outline.parts)] for number, outline in layout.outlines.items()],
        "spares": alternates.spares,
        "middles": alternates.middles.tolist(),
        "varied": None if alternates.varied is None else alternates.varied.tolist(),
        "advances": None if alternates.advances is None else alternates.advances.tolist(),
        "missing": layout.missing,
    }
    contours = [contour for outline in layout.outlines.values() for part in outline.parts for contour in part.contours]
    arrays = {
        "glyphs": np.frombuffer(b"".join(run.glyphs.tobytes() for run in layout.runs), "<i4"),
        "points": np.concatenate([np.empty(0, complex), *(contour.points.ravel() for contour in contours)]).view(float),
        "handles": np.concatenate(
            [np.empty(0, np.int32), *(one.handle_types.ravel() for one in contours if one.handle_types is not None)]
        ),
    }
    mesh[_KEY] = {"stamp": layout.stamp, "request": layout.request_stamp, "described": json.dumps(described)}
    for name, array in arrays.items():
        mesh[_KEY][name] = array if len(array) else []


def _described(part: Part) -> list[object]:
    return [part.material, *(contour.points.shape for contour in part.contours)]


def load(mesh: Mesh, request: LayoutRequest) -> Layout | None:
    """The stored layout, if it is the one that `request` asks for."""
    stored = mesh.get(_KEY)
    if stored is None or stored["request"] != request.stamp:
        return None
    described = json.loads(stored["described"])
    shapes = [shape for _, *parts in described["outlines"] for _, *own in parts for shape in own]
    contours = _contours(shapes, np.array(stored["points"], float).view(complex), np.array(stored["handles"], np.int32))
    outlines = {
        number: Outline(tuple(Part(tuple(next(contours) for _ in own), material) for material, *own in parts))
        for number, *parts in described["outlines"]
    }
    layout = Layout(
        request.stamp,
        tuple(described["fonts"]),
        runs_from(np.array(stored["glyphs"], "<i4"), described["runs"], request),
        outlines,
        alternates_from(described["spares"], described["middles"], described["varied"], described["advances"]),
        described["missing"],
    )
    return layout if layout.answers(request) else None


def _contours(shapes: list[list[int]], points: Points, handles: Integers) -> Iterator[Contour]:
    for rows, count in shapes:
        own, points = points[: rows * count].reshape(rows, count), points[rows * count :]
        if rows == 1:
            yield Contour(own)
        else:
            yield Contour(own, handles[: 2 * count].reshape(2, count))
            handles = handles[2 * count :]


def runs_from(packed: Integers, measures: list[list[float]], request: LayoutRequest) -> list[GlyphRun]:
    glyphs, runs, first = np.frombuffer(packed, GLYPH), [], 0
    for content, (count, *own) in zip(request.contents, measures, strict=True):
        runs.append(GlyphRun(content.body, glyphs[first : first + int(count)], *own))
        first += int(count)
    return runs


def alternates_from(
    spares: dict[str, int], middles: list[float], varied: list[list[int]] | None, advances: list[list[float]] | None
) -> Alternates:
    if varied is None:
        return Alternates(spares, np.array(middles, np.float32))
    return Alternates(spares, np.array(middles, np.float32), np.array(varied, np.int32), np.array(advances, np.float32))
