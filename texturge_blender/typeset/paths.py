"""Set operations on outlines, by Skia. Where it cannot load, outlines are left as they are."""

import contextlib
import itertools
import math
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Literal

import numpy as np

from ..core import libraries
from ..core.drawing.outlines import FREE, VECTOR, Contour
from ..core.model.arrays import Flags, Points

if TYPE_CHECKING:
    from skia import Path

Operation = Literal["UNION", "DIFFERENCE", "INTERSECTION"]
_Loop = list[list[complex]]  # a closed contour: the control points of each segment, with both of its ends

# Skia's tolerances suit coordinates in the hundreds.
UNITS = 2000
# The bits of a style.
BOLD = 1
ITALIC = 2
_FAUX_BOLD = 0.028  # growth, in cap heights
FAUX_SLANT = 0.2  # shear
_MITER_LIMIT = 4
# These four are in Skia's units.
_NUDGES = (0.0, 0.07, -0.13, 0.29)
_ARC_ERROR = 0.25
_PROBE_DISTANCE = 0.02
_LEAST_OVERLAP = 1
_NUDGE_SLOPE = 0.7
_MOST_HALVINGS = 5  # of an arc
_MOVE, _LINE, _QUAD, _CONIC, _CUBIC, _CLOSE = range(6)  # Skia's verbs
_NEW_POINTS = {_LINE: 1, _QUAD: 2, _CUBIC: 3}
_SCATTERED = np.arange(1, 161)[:, None] * (0.7548777, 0.5698403) % 1  # evenly, over a square


def available() -> bool:
    return not libraries.why_not("skia")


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


def path_of(contours: Iterable[Contour], em: float) -> "Path":
    import skia

    path = skia.Path()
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


def path_through(polygons: Iterable[Points], even_odd: bool = False) -> "Path":
    """The points are in Skia's units."""
    import skia

    path = skia.Path()
    path.setFillType(skia.PathFillType.kEvenOdd if even_odd else skia.PathFillType.kWinding)
    for polygon in polygons:
        first, *others = polygon.tolist()
        path.moveTo(first.real, first.imag)
        for point in others:
            path.lineTo(point.real, point.imag)
        path.close()
    return path


def _loops(path: "Path") -> list[_Loop]:
    points = [complex(point.fX, point.fY) for point in path.getPoints(path.countPoints())]
    loops: list[_Loop] = []
    at = 0
    for verb in map(int, path.getVerbs(path.countVerbs())):
        if verb == _MOVE:
            loops.append([])
            at += 1
        elif verb != _CLOSE:
            count = _NEW_POINTS[verb]
            loops[-1].append(points[at - 1 : at + count])
            at += count
    for loop in filter(None, loops):
        if loop[-1][-1] != loop[0][0]:
            loop.append([loop[-1][-1], loop[0][0]])
    return [loop for loop in loops if len(loop) > 1]


def _without_conics(path: "Path") -> "Path":
    """Skia draws round joins as conics, which a Contour cannot hold."""
    import skia

    if not path.getSegmentMasks() & int(skia.Path.kConic_SegmentMask):
        return path
    result, steps = skia.Path(), skia.Path.RawIter(path)
    for _ in range(path.countVerbs()):
        kind, points = steps.next()
        verb = int(kind)
        if verb == _MOVE:
            result.moveTo(points[0])
        elif verb == _CLOSE:
            result.close()
        elif verb == _CONIC:
            weight = steps.conicWeight()
            start, control, end = (complex(point.fX, point.fY) for point in points)
            error = abs((start - 2 * control + end) * (weight - 1) / (4 * (1 + weight)))
            # Each halving leaves a quarter of the error.
            halvings = min(math.ceil(math.log(max(error / _ARC_ERROR, 1), 4)), _MOST_HALVINGS)
            quads = skia.Path.ConvertConicToQuads(*points, weight, halvings)
            for middle, last in zip(quads[1::2], quads[2::2], strict=True):
                result.quadTo(middle, last)
        else:
            (result.lineTo if verb == _LINE else result.quadTo if verb == _QUAD else result.cubicTo)(*points[1:])
    return result


def _area(loop: _Loop) -> float:
    """Roughly what it encloses: the area of its control points' polygon."""
    return abs(sum((a.conjugate() * b).imag for segment in loop for a, b in itertools.pairwise(segment))) / 2


def _has_ink_on_its_left(loop: _Loop, path: "Path") -> bool:
    controls = max(loop, key=lambda segment: abs(segment[-1] - segment[0]))
    while len(controls) > 2:  # De Casteljau's steps end in the tangent at the middle
        controls = [(a + b) / 2 for a, b in itertools.pairwise(controls)]
    run = controls[1] - controls[0]
    probe = controls[0] + run / 2 + 1j * _PROBE_DISTANCE * run / (abs(run) or 1)
    return bool(path.contains(probe.real, probe.imag))


def contours_of(path: "Path", em: float, like: Iterable[Contour] = ()) -> list[Contour]:
    """The contours of a path without overlaps: the largest first, and counter-clockwise around ink.

    Skia's operations leave a contour's direction and first point to chance. A contour that passes through the first
    point of one of `like` starts there, since that is where a pen begins to write it.
    """
    starts = {complex(np.complex64(contour.corners[0] * (UNITS / em))) for contour in like}
    pen = Pen(em / UNITS)
    draw: dict[int, Callable[..., None]] = {2: pen.lineTo, 3: pen.qCurveTo, 4: pen.curveTo}  # by the count of points
    for loop in sorted(_loops(path), key=_area, reverse=True):
        if not _has_ink_on_its_left(loop, path):
            loop = [segment[::-1] for segment in reversed(loop)]
        first = next((index for index, segment in enumerate(loop) if segment[0] in starts), 0)
        pen.moveTo((loop[first][0].real, loop[first][0].imag))
        for segment in loop[first:] + loop[:first]:
            draw[len(segment)](*[(point.real, point.imag) for point in segment[1:]])
        pen.closePath()
    return pen.contours


def inside(path: "Path", points: Points) -> Flags:
    return np.fromiter(map(path.contains, points.real.tolist(), points.imag.tolist()), bool, len(points))


def combined(first: "Path | None", second: "Path | None", operation: Operation) -> "Path | None":
    """None if Skia gives up.

    Where edges coincide, Skia now and then loses a whole letter without a word. So the result is checked at scattered
    points, and tried again with `second` moved by far less than can be seen.
    """
    import skia

    if first is None or second is None:
        return None
    box = first.computeTightBounds()
    points = _SCATTERED @ (box.width(), 1j * box.height()) + complex(box.left(), box.top())
    a, b = inside(first, points), inside(second, points)
    kind, expected = {
        "UNION": (skia.kUnion_PathOp, a | b),
        "DIFFERENCE": (skia.kDifference_PathOp, a & ~b),
        "INTERSECTION": (skia.kIntersect_PathOp, a & b),
    }[operation]
    for nudge in _NUDGES:
        moved = skia.Path()
        second.offset(nudge, _NUDGE_SLOPE * nudge, moved)
        with contextlib.suppress(RuntimeError):
            result = skia.Op(first, moved, kind)
            if (inside(result, points) != expected).sum() <= 1:
                return result
    return None


def grown(path: "Path", by: float, is_sharp: bool = False) -> "Path | None":
    """Widened on every side by `by` em."""
    import skia

    if not by:
        return path
    pen = skia.Paint(
        Style=skia.Paint.kStroke_Style,
        StrokeWidth=2 * abs(by) * UNITS,
        StrokeCap=skia.Paint.kRound_Cap,
        StrokeJoin=skia.Paint.kMiter_Join if is_sharp else skia.Paint.kRound_Join,
        StrokeMiter=_MITER_LIMIT,
    )
    edge = skia.Path()
    pen.getFillPath(path, edge)
    return combined(path, _without_conics(edge), "UNION" if by > 0 else "DIFFERENCE")


def merged(contours: list[Contour], em: float, without: list[Contour] | None = None) -> list[Contour]:
    """One outline with no overlaps, which Blender 4.5 would fill as holes."""
    if not contours or not available():
        return contours
    result = combined(path_of(contours, em), path_of(without or (), em), "DIFFERENCE")
    if result is None:
        return merged(contours, em) if without else contours
    return contours_of(result, em, like=contours)


def overlap(first: list[Contour], second: list[Contour], em: float) -> bool:
    shared = combined(path_of(first, em), path_of(second, em), "INTERSECTION") if available() else None
    return shared is not None and sum(map(_area, _loops(shared))) > _LEAST_OVERLAP


def faux(contours: list[Contour], style: int, cap_height: float) -> list[Contour]:
    """BOLD, ITALIC or both, made from a regular letter."""
    if style & BOLD and contours and available():
        bold = grown(path_of(contours, cap_height), _FAUX_BOLD, is_sharp=True)
        contours = contours if bold is None else contours_of(bold, cap_height)
    if style & ITALIC:
        return [one.slanted(FAUX_SLANT).moved(1, -FAUX_SLANT * cap_height / 3) for one in contours]
    return contours
