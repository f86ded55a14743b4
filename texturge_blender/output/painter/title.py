"""Draw one title's things on a Skia canvas."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import skia

from ...core.drawing.rows import KINDS, LEAST_BLUR, MOST_BLUR
from ...core.drawing.things import BAR, IDS_PER_GROUP
from ...core.model.arrays import Colors, Flags, Floats, Records
from ...core.title.compiled import CompiledTitle
from ...typeset.paths import UNITS
from . import projection
from .paths import Letter, letter_of

LINEAR = skia.ColorSpace.MakeSRGBLinear()
_WHITE = (1.0, 1.0, 1.0, 1.0)
_SQUARE = skia.Rect(-1, -1, 1, 1)
_NO_PERSPECTIVE = 1e-5  # of a change in size across a thing
_OUTLINE, _OUTLINE_SHADOW = KINDS.index("outline"), KINDS.index("outline shadow")


class Projected(NamedTuple):
    """A title's things on one frame, from back to front. The arrays' first axis counts moments of the shutter."""

    things: Records
    corners: Floats  # in each thing's own space
    matrices: Floats  # from there to the screen
    boxes: Floats  # in pixels
    depth: float  # of the whole title
    gain: float  # what its colours are multiplied by


class TitlePainter:
    """Keeps the paths of one compiled title."""

    def __init__(self, compiled: CompiledTitle, convert: Callable[[Colors], Colors] | None) -> None:
        """`convert` turns its linear Rec.709 colours into those to paint with."""
        self.compiled = compiled
        self._convert = convert
        self._letters: dict[int, Letter] = {}
        self._bounds = np.zeros((max(compiled.outlines, default=0) + 1, 4))
        self._materials = np.array([paint.color if paint else _WHITE for paint in compiled.paints])
        if convert:
            self._materials[:, :3] = convert(self._materials[:, :3])

    def _prepare(self, things: Records) -> None:
        compiled = self.compiled
        for number in set(things["outline"].tolist()) - self._letters.keys() - {BAR}:
            letter = letter_of(compiled.outlines[number], compiled.inputs.text.solid, compiled.em)
            self._letters[number] = letter
            self._bounds[number] = np.multiply(tuple(letter.whole.getBounds()), compiled.em / UNITS)

    def project(
        self, things: Records, matrices: Floats, to_screen: Floats, gain: float, size: tuple[int, int]
    ) -> Projected:
        """`matrices` are the things' and `to_screen` the title's, at each moment of the shutter."""
        self._prepare(things)
        em, middle = self.compiled.em, len(to_screen) // 2
        corners = projection.local_corners(things, self._bounds, em)
        centres = np.einsum("nij,nj->ni", things["matrix"], corners.mean(axis=1))
        order = projection.back_to_front(things, centres, to_screen[middle], em)
        on_screen = to_screen[:, None] @ matrices[:, order]
        boxes = projection.pixel_boxes(corners[order] @ on_screen.swapaxes(-1, -2), size)
        depth = projection.depth_of(to_screen[middle], centres.mean(axis=0) * (1, 1, 0, 1))
        return Projected(things[order], corners[order], on_screen, boxes, depth, gain)

    def draw(self, canvas: skia.Canvas, projected: Projected, matrices: Floats) -> None:
        """`matrices` lead each thing to the canvas."""
        things, corners = projected.things, projected.corners
        is_bar = things["outline"] == BAR
        homographies = _homographies(matrices, corners, np.where(is_bar, 1, self.compiled.em / UNITS))
        is_over_letter, is_with_letter, is_left_out = self._pairs(things)
        is_clipped = _is_clipped(things, corners, matrices)
        is_shown = (projected.boxes[..., 0] < np.inf).any(axis=0) & ~is_left_out
        colors = self._colors(things)
        colors[..., :3] *= projected.gain
        paint = skia.Paint(AntiAlias=True)
        for index in np.flatnonzero(is_shown).tolist():
            thing = things[index]
            canvas.save()
            canvas.setMatrix(skia.Matrix(homographies[index]))
            if is_clipped[index]:
                self._clip(canvas, thing, corners[index], matrices[index])
            if is_bar[index]:
                paint.setColor4f(skia.Color4f(*colors[index, 0]), LINEAR)
                canvas.drawRoundRect(_SQUARE, *thing["corner"].tolist(), paint)
            elif thing["is_stroke"]:
                self._draw_band(canvas, paint, thing, colors[index], is_over_letter[index], is_with_letter[index])
            else:
                self._draw_letter(canvas, paint, thing, colors[index])
            canvas.restore()

    def _colors(self, things: Records) -> Floats:
        """Of shape (things, materials, 4)."""
        tints = self._convert(things["tint"]) if self._convert else things["tint"]
        colors = np.where(things["is_unlit"][:, None, None], _WHITE, self._materials)
        factors = things["tint_factor"][:, None, None]
        colors[..., :3] += (tints[:, None] - colors[..., :3]) * factors
        colors[..., 3] *= things["opacity"][:, None]
        return colors

    def _pairs(self, things: Records) -> tuple[Flags, Flags, Flags]:
        """Where a band met its letter edge to edge, the background would show in the seam.

        So a band may run on under a letter that hides it, and the two shadows are drawn as one. This tells which bands
        may run on, which are drawn with their letter, and which letters are drawn by their band.
        """
        is_left_out = np.zeros(len(things), bool)
        if not things["is_stroke"].any():
            return is_left_out, is_left_out, is_left_out
        by_id = np.argsort(things["id"])
        wanted = things["id"] - IDS_PER_GROUP  # the rows of the letters come just before those of their bands
        partners = by_id[np.minimum(np.searchsorted(things["id"], wanted, sorter=by_id), len(things) - 1)]
        letters = things[partners]
        is_sharp = (letters["id"] == wanted) & (letters["blur"] < LEAST_BLUR)
        is_opaque = (letters["opacity"] >= 1) & (self._materials[:, 3] >= 1).all()
        is_over_letter = is_sharp & (things["kind"] == _OUTLINE) & is_opaque
        is_alike = (letters["opacity"] == things["opacity"]) & (things["stroke_end"] >= 1)
        is_with_letter = is_sharp & (things["kind"] == _OUTLINE_SHADOW) & is_alike
        is_left_out[partners[is_with_letter]] = True
        return is_over_letter, is_with_letter, is_left_out

    def _clip(self, canvas: skia.Canvas, thing: np.void, corners: Floats, matrix: Floats) -> None:
        """To its mask, and to what lies between the camera's clipping planes."""
        a, b, c = thing["clip"].tolist()
        z, w = matrix[2, [0, 1, 3]], matrix[3, [0, 1, 3]]
        lines = [(a, b, c + 1), (-a, -b, 1 - c), tuple((w + z).tolist()), tuple((w - z).tolist())]
        around = corners[:, :2] * 2 - corners[:, :2].mean(axis=0)  # so that no other side of it cuts the edge
        scale = 1 if thing["outline"] == BAR else UNITS / self.compiled.em
        kept = projection.cut([(x, y) for x, y in around.tolist()], lines)
        canvas.clipPath(skia.Path().addPoly([skia.Point(x * scale, y * scale) for x, y in kept], True), True)

    def _draw_letter(self, canvas: skia.Canvas, paint: skia.Paint, thing: np.void, colors: Floats) -> None:
        blur = min(float(thing["blur"]), MOST_BLUR)
        if blur >= LEAST_BLUR:
            paint = skia.Paint(
                AntiAlias=True, MaskFilter=skia.MaskFilter.MakeBlur(skia.kNormal_BlurStyle, blur * UNITS)
            )
        for path, material in self._letters[thing["outline"]].parts:
            paint.setColor4f(skia.Color4f(*colors[material]), LINEAR)
            canvas.drawPath(path, paint)

    def _draw_band(
        self, canvas: skia.Canvas, paint: skia.Paint, thing: np.void, colors: Floats, runs_on: bool, with_letter: bool
    ) -> None:
        letter, width, end = self._letters[thing["outline"]], float(thing["stroke_width"]) * UNITS, thing["stroke_end"]
        if not letter.parts:
            return
        band = letter.band(width) if end >= 1 else letter.partial_band(width, float(end))
        red, green, blue, alpha = colors[letter.parts[0][1]]
        if with_letter:
            paint.setColor4f(skia.Color4f(0, 0, 0, alpha), LINEAR)
            canvas.saveLayer(band.getBounds(), paint)
            paint.setColor4f(skia.Color4f(red, green, blue, 1), LINEAR)
            canvas.drawPath(band, paint)
            canvas.drawPath(letter.whole, paint)
            canvas.restore()
            return
        if not runs_on:
            canvas.clipPath(letter.whole, skia.ClipOp.kDifference, True)
        paint.setColor4f(skia.Color4f(red, green, blue, alpha), LINEAR)
        canvas.drawPath(band, paint)


def _homographies(matrices: Floats, corners: Floats, scales: Floats) -> Floats:
    """From each thing's own plane to the canvas. Without perspective, Skia is quicker and blurs exactly."""
    flat = matrices[:, [0, 1, 3]][:, :, [0, 1, 3]]
    depths = np.einsum("nj,ncj->nc", matrices[:, 3], corners)
    middles = np.abs(depths).mean(axis=1) + np.finfo(float).tiny
    flat /= middles[:, None, None]
    flat[(np.ptp(depths, axis=1) < _NO_PERSPECTIVE * middles) & (depths[:, 0] > 0), 2] = (0, 0, 1)
    flat[:, :, :2] *= scales[:, None, None]
    return flat.astype(np.float32)


def _is_clipped(things: Records, corners: Floats, matrices: Floats) -> Flags:
    heights = np.einsum("nj,ncj->nc", things["clip"], corners[..., [0, 1, 3]])
    z, w = (np.einsum("nj,ncj->nc", matrices[:, row], corners) for row in (2, 3))
    return ((np.abs(heights) > 1) | (np.abs(z) > w)).any(axis=1)
