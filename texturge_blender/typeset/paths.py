"""Set operations on outlines, by Skia. Where its library is missing, outlines are left as they are."""

import contextlib
import functools
import importlib.util
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import numpy as np

from ..core.drawing.outlines import FREE, VECTOR, Contour
from ..core.model.arrays import Flags

if TYPE_CHECKING:
    from pathops import Path

# Skia's tolerances suit coordinates in the hundreds.
UNITS = 2000
# The bits of a style.
BOLD = 1
ITALIC = 2
_FAUX_BOLD = 0.028  # growth, in cap heights
FAUX_SLANT = 0.2  # shear
_MITER_LIMIT = 4
_NUDGES = (0.0, 0.07, -0.13, 0.29)  # in Skia's units
_SCATTERED = np.arange(1, 161)[:, None] * (0.7548777, 0.5698403) % 1  # evenly, over a square


@functools.cache
def available() -> bool:
    return importlib.util.find_spec("pathops") is not None


class Pen:
    """Collects what HarfBuzz or Skia draws, by the fontTools pen protocol."""

    def __init__(self, scale: float) -> None:
        self.contours: list[Contour] = []
        self._scale = scale
        self._segments: list[tuple[complex, complex, complex, int]] = []
        self._start = self._at = 0j

    def moveTo(self, point: tuple[float, float]) -> None:
        self._segments = []
        self._start = self._at = complex(*point)

    def _add(self, leaving: complex, arriving: complex, end: complex, kind: int) -> None:
        if end != self._at or kind == FREE:
            self._segments.append((leaving, arriving, end, kind))
        self._at = end

    def lineTo(self, point: tuple[float, float]) -> None:
        end = complex(*point)
        self._add((2 * self._at + end) / 3, (self._at + 2 * end) / 3, end, VECTOR)

    def qCurveTo(self, control: tuple[float, float], point: tuple[float, float]) -> None:
        middle, end = complex(*control), complex(*point)
        self._add((self._at + 2 * middle) / 3, (2 * middle + end) / 3, end, FREE)

    def curveTo(self, *points: tuple[float, float]) -> None:
        leaving, arriving, end = (complex(*point) for point in points)
        self._add(leaving, arriving, end, FREE)

    def closePath(self) -> None:
        self.lineTo((self._start.real, self._start.imag))
        if len(self._segments) > 1:
            leaving, arriving, ends, kinds = np.array(self._segments).T
            points = np.stack([np.roll(arriving, 1), np.roll(ends, 1), leaving]) * self._scale
            self.contours.append(Contour(points, np.stack([np.roll(kinds, 1), kinds]).real.astype(np.int32)))
        self._segments = []


def path_of(contours: Iterable[Contour], em: float, even_odd: bool = False) -> "Path":
    import pathops

    path = pathops.Path(fillType=pathops.FillType.EVEN_ODD if even_odd else pathops.FillType.WINDING)
    for contour in contours:
        controls, straight = contour.segments()
        rows = (controls * (UNITS / em)).view(float).tolist()
        path.moveTo(*rows[0][:2])
        for row, is_line in zip(rows, straight.tolist(), strict=True):
            if is_line:
                path.lineTo(*row[6:])
            else:
                path.cubicTo(*row[2:])
        path.close()
    return path


def contours_of(path: "Path", em: float) -> list[Contour]:
    pen = Pen(em / UNITS)
    path.convertConicsToQuads()
    draw: dict[str, Callable[..., None]] = {
        "MOVE": pen.moveTo,
        "LINE": pen.lineTo,
        "QUAD": pen.qCurveTo,
        "CUBIC": pen.curveTo,
    }
    for verb, points in path:
        draw.get(verb.name, pen.closePath)(*points)
    return pen.contours


def _inside(path: "Path", points: list[tuple[float, ...]]) -> Flags:
    return np.fromiter(map(path.contains, points), bool, len(points))


def combined(first: "Path | None", second: "Path | None", operation: str) -> "Path | None":
    """`operation` is UNION, DIFFERENCE or INTERSECTION. None if Skia gives up.

    Where edges coincide, Skia now and then loses a whole letter without a word. So the result is checked at scattered
    points, and tried again with `second` moved by far less than can be seen.
    """
    import pathops

    if first is None or second is None:
        return None
    left, bottom, right, top = first.bounds
    points = list(map(tuple, (_SCATTERED * (right - left, top - bottom) + (left, bottom)).tolist()))
    a, b = _inside(first, points), _inside(second, points)
    expected = {"UNION": a | b, "DIFFERENCE": a & ~b, "INTERSECTION": a & b}[operation]
    for nudge in _NUDGES:
        with contextlib.suppress(pathops.PathOpsError):
            result = pathops.op(
                first, second.transform(translateX=nudge, translateY=0.7 * nudge), getattr(pathops.PathOp, operation)
            )
            if (_inside(result, points) != expected).sum() <= 1:
                return result
    return None


def grown(path: "Path", by: float, is_sharp: bool = False) -> "Path | None":
    """Widened on every side by `by` em."""
    import pathops

    if not by:
        return path
    edge = pathops.Path(path)
    edge.stroke(
        2 * abs(by) * UNITS,
        pathops.LineCap.ROUND_CAP,
        pathops.LineJoin.MITER_JOIN if is_sharp else pathops.LineJoin.ROUND_JOIN,
        _MITER_LIMIT,
    )
    edge.convertConicsToQuads()
    edge.fillType = pathops.FillType.WINDING
    return combined(path, edge, "UNION" if by > 0 else "DIFFERENCE")


def merged(contours: list[Contour], em: float, without: list[Contour] | None = None) -> list[Contour]:
    """One outline with no overlaps, which Blender 4.5 would fill as holes."""
    if not contours or not available():
        return contours
    result = combined(path_of(contours, em), path_of(without or (), em), "DIFFERENCE")
    if result is None:
        return merged(contours, em) if without else contours
    return contours_of(result, em)


def overlap(first: list[Contour], second: list[Contour], em: float) -> bool:
    shared = combined(path_of(first, em), path_of(second, em), "INTERSECTION") if available() else None
    return shared is not None and abs(shared.area) > 1


def faux(contours: list[Contour], style: int, cap_height: float) -> list[Contour]:
    """BOLD, ITALIC or both, made from a regular letter."""
    if style & BOLD and contours and available():
        bold = grown(path_of(contours, cap_height), _FAUX_BOLD, is_sharp=True)
        contours = contours if bold is None else contours_of(bold, cap_height)
    if style & ITALIC:
        return [one.slanted(FAUX_SLANT).moved(1, -FAUX_SLANT * cap_height / 3) for one in contours]
    return contours
