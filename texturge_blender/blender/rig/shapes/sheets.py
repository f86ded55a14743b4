"""The flat shapes that looks are drawn with: outline rings, strokes that can be cut short, and blurred cards."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from mathutils.geometry import delaunay_2d_cdt

from ....core.model.arrays import Floats, Image, Integers, Points
from ....typeset import paths
from ..columns import BLURS

_ARC_STEPS = 4
_MERGE_DISTANCE = 1e-3  # in Skia's units, below which the triangulation joins two points
_SMOOTH_TURN = 0.3  # radians; a stroke's corner that turns less gets a single point
_FAN_STEP = 0.4  # radians between the points of a sharper one
_CARD_MARGIN = 2.6  # around the ink, in standard deviations of the widest blur
_LARGEST_CARD = 1000  # pixels
# Pixels per em. Texts with very many shapes get coarser pictures, which bounds the memory.
_FINE_DENSITY = 96
_COARSE_DENSITY = 40
_FINE_CARDS = 200
_SQUARE = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])


@dataclass(frozen=True, eq=False)
class Sheet:
    """A flat mesh that needs no filling."""

    points: Points
    faces: Sequence[Sequence[int]] | Integers
    material: int = 0
    # Per point, for shaders: its pixel in the cards' picture, and how far along its stroke it lies.
    notes: Floats | None = None


QUAD = Sheet(_SQUARE, [(0, 1, 2, 3)])


def ring(polygons: list[Points], inner: float, outer: float, em: float, material: int) -> Sheet:
    """The band from `inner` to `outer` em outside the ink. It never overlaps itself, so it fades evenly."""
    band = None
    if paths.available() and polygons:
        ink = paths.path_through(polygon * (paths.UNITS / em) for polygon in polygons)
        near = paths.grown(ink, inner, is_sharp=True)  # as Blender offsets a text
        far = paths.grown(near, outer - inner) if near is not None and not near.isEmpty() else None
        if far is not None:
            band = paths.combined(far, near, "DIFFERENCE")
    if band is None:
        return stroke(polygons, inner * em, outer * em, material)
    edges = [contour.polygon(_ARC_STEPS) * (paths.UNITS / em) for contour in paths.contours_of(band, em)]
    starts = np.cumsum([0, *map(len, edges)]).tolist()
    sides = [
        (start + at, start + (at + 1) % len(edge))
        for edge, start in zip(edges, starts, strict=False)
        for at in range(len(edge))
    ]
    # Triangulate all that the edges enclose, and keep the triangles that lie in the band.
    corners, _, triangles, *_ = delaunay_2d_cdt(
        [(p.real, p.imag) for edge in edges for p in edge.tolist()], sides, [], 0, _MERGE_DISTANCE, False
    )
    points = np.array([complex(*corner) for corner in corners])
    faces = np.array(triangles, int).reshape(-1, 3)
    kept = paths.inside(paths.path_through(edges, even_odd=True), points[faces].mean(axis=1))
    return Sheet(points * (em / paths.UNITS), faces[kept], material)


def stroke(polygons: list[Points], inner: float, outer: float, material: int, hidden: float = 0.0) -> Sheet:
    """A band outside each outline. A bevel covers `hidden` of its width.

    Each point notes how far inward it lies, from -1 at the outer edge to 0 at the ink's, and how far along.
    """
    points = [np.empty(0, complex)]
    along = [np.empty(0)]
    faces = [np.empty((0, 4), int)]
    for polygon in polygons:
        leaving = np.roll(polygon, -1) - polygon
        arriving = np.roll(leaving, 1)
        length = np.abs(leaving)
        turn = np.angle(leaving / arriving)
        # A corner is a fan of points, from the normal of the edge that arrives to that of the one that leaves.
        counts = np.where(np.abs(turn) < _SMOOTH_TURN, 1, np.ceil(np.abs(turn) / _FAN_STEP) + 1).astype(int)
        corner = np.repeat(np.arange(len(polygon)), counts)
        step = np.arange(len(corner)) - (np.cumsum(counts) - counts)[corner]
        share = np.where(counts[corner] > 1, step / np.maximum(counts[corner] - 1, 1), 0.5)
        outward = np.exp(1j * (np.angle(arriving)[corner] + turn[corner] * share - np.pi / 2))
        pairs = polygon[corner][:, None] + outward[:, None] * (inner, outer)
        first = sum(map(len, points))
        points.append(np.append(pairs, pairs[0]))
        along.append(np.repeat(np.append((np.cumsum(length) - length)[corner] / length.sum(), 1), 2))
        faces.append(first + 2 * np.arange(len(corner))[:, None] + (0, 1, 3, 2))
    notes = np.concatenate(along)[:, None] * np.array([0.0, 0.0, 1.0])
    notes[::2, 1] = hidden / (outer - inner - hidden)
    notes[1::2, 1] = -1
    return Sheet(np.concatenate(points), np.concatenate(faces), material, notes)


def _blurred(polygons: list[Points], width: int, height: int, sigmas: list[float]) -> Integers:
    """The ink's cover from 0 to 255, with a channel for each blur. All lengths are in pixels."""
    import skia

    pictures = np.zeros((len(sigmas), height, width), np.uint8)
    info = skia.ImageInfo.MakeA8(width, height)
    ink = paths.path_through(polygons)
    # Skia blurs a lone rectangle, such as an l, by a short cut that moves its edges. A line without area prevents that.
    ink.moveTo(polygons[0][0].real, polygons[0][0].imag).rLineTo(1, 1).close()
    for picture, sigma in zip(pictures, sigmas, strict=True):
        paint = skia.Paint(AntiAlias=True, MaskFilter=skia.MaskFilter.MakeBlur(skia.kNormal_BlurStyle, sigma))
        surface = skia.Surface.MakeRasterDirect(info, picture)
        surface.getCanvas().drawPath(ink, paint)
    return pictures.transpose(1, 2, 0)


class Atlas:
    """The cards' pictures, packed in rows. Each of the four channels is the ink blurred by one of BLURS. Needs Skia."""

    WIDTH = 2048

    def __init__(self) -> None:
        self._tiles: list[tuple[int, int, Integers]] = []
        self._x = self._y = self.height = 0

    def __len__(self) -> int:
        return len(self._tiles)

    def card(self, polygons: list[Points], em: float, material: int) -> Sheet:
        if not polygons:
            return Sheet(np.empty(0, complex), [], material)
        points = np.concatenate(polygons)
        margin = _CARD_MARGIN * BLURS[-1] * em * (1 + 1j)
        low = complex(points.real.min(), points.imag.min()) - margin
        size = complex(points.real.max(), points.imag.max()) + margin - low
        per_em = _FINE_DENSITY if len(self) < _FINE_CARDS else _COARSE_DENSITY
        density = min(per_em / em, _LARGEST_CARD / max(size.real, size.imag))
        width, height = int(size.real * density) + 1, int(size.imag * density) + 1
        placed = [(polygon - low) * density for polygon in polygons]
        pictures = _blurred(placed, width, height, [blur * em * density for blur in BLURS])
        if self._x + width > self.WIDTH:
            self._x, self._y = 0, self.height
        x, y = self._x, self._y
        self._tiles.append((x, y, pictures))
        self._x = x + width + 1
        self.height = max(self.height, y + height + 1)
        corners = (_SQUARE.real + 1) / 2 * width + 1j * (_SQUARE.imag + 1) / 2 * height
        notes = np.column_stack([corners.real + x, corners.imag + y, np.zeros(4)])
        return Sheet(low + corners / density, QUAD.faces, material, notes)

    def pixels(self) -> Image:
        picture = np.zeros((self.height, self.WIDTH, 4), np.float32)
        for x, y, tile in self._tiles:
            picture[y : y + tile.shape[0], x : x + tile.shape[1]] = tile / 255
        return picture
