"""Blender's own layout, read back from the splines it makes.

Blender does not say where it puts a character. So each distinct character is also set alone at the origin, and two
matching points give its place, turn and size in the text. This takes linear time, where filling the text does not.
"""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ..core.channels import Array
from ..core.run import GLYPH, GlyphRun, cluster_starts
from .outline import Contour, Layout, Part
from .scratch import Scratch
from .source import FONTS, FORMAT, Content

_UNDERLINE_INDEX = 1000  # what Blender adds to an underline's character index
_UNDERLINE_DROP = 0.05  # em between the underline position and the underline's top
_STYLE = ("use_bold", "use_italic", "use_small_caps")
ALIGN = {"CENTER": 0.5, "RIGHT": 1.0}

Styled = tuple[str, bool, bool, bool]


@dataclass
class _Placement:
    """Per character. `origin` is NaN for one that draws nothing."""

    origin: Array
    heading: Array
    has_letter: Array
    underlines: dict[int, Contour]
    scale: float


def lay_out(text: Any, content: Content, depsgraph: Any) -> Layout:
    """`text` is the evaluated object, and `content` its characters."""
    curve = text.data
    styled: list[Styled] = list(zip(content.body, *(content.formats[name].tolist() for name in _STYLE), strict=True))
    capital: Styled = ("H", False, False, False)
    with Scratch() as scratch:
        alphabet = _set_alone(curve, list(dict.fromkeys([capital, *styled])), scratch, depsgraph)
        placed = flat = _place(text, styled, alphabet, depsgraph)
        if curve.follow_curve:  # lines are told apart by height, which a curve hides
            straight = scratch.holding(curve.copy())
            straight.data.follow_curve = None
            flat = _place(straight, styled, alphabet, depsgraph)

    starts = cluster_starts(content.body)
    glyphs = np.zeros(len(starts), GLYPH)
    glyphs["start"] = starts
    glyphs["line"] = _lines(content.body, flat.origin.imag, curve.size)[starts]
    shapes = _gather(glyphs, content, styled, alphabet, placed, curve.size)
    tops = [contour.corners.imag.max() for contour in alphabet.get(capital, ())]
    cap_height = float(max(tops, default=0.7 * curve.size)) * placed.scale
    return Layout(GlyphRun(content.body, glyphs, curve.size, cap_height, ALIGN.get(curve.align_x, 0.0)), shapes)


def _set_alone(curve: Any, distinct: list[Styled], scratch: Scratch, depsgraph: Any) -> dict[Styled, list[Contour]]:
    """The contours of each character about its own origin: one to a line, with no line spacing."""
    alone = scratch.holding(bpy.data.curves.new(".Texturge Scratch", "FONT"))
    for name in (*FONTS, "size", "shear", "small_caps_scale"):
        setattr(alone.data, name, getattr(curve, name))
    alone.data.space_line = 0
    formats = np.zeros(2 * len(distinct), FORMAT)
    for column, name in enumerate(_STYLE, 1):
        formats[name][::2] = [character[column] for character in distinct]
    Content("".join(character[0] + "\n" for character in distinct), formats).write_to(alone.data)

    alphabet: dict[Styled, list[Contour]] = {}
    for spline in alone.to_curve(depsgraph).splines:
        alphabet.setdefault(distinct[spline.character_index // 2], []).append(Contour.of(spline))
    alone.to_curve_clear()
    return alphabet


def _place(text: Any, styled: list[Styled], alphabet: dict[Styled, list[Contour]], depsgraph: Any) -> _Placement:
    curve = text.data
    # The first point of a character's first contour, and the point farthest from it.
    marks = {}
    for character, contours in alphabet.items():
        corners = contours[0].corners
        far = int(np.abs(corners - corners[0]).argmax())
        marks[character] = (far, corners[0], corners[far])

    found, underlines = {}, {}
    for spline in text.to_curve(depsgraph).splines:
        index, points = spline.character_index, spline.bezier_points
        if not points:
            underlines[index - _UNDERLINE_INDEX] = Contour.of(spline)
        elif index not in found:
            far, *alone = marks[styled[index]]
            first, second = points[0].co, points[far].co
            found[index] = (*alone, complex(first[0], first[1]), complex(second[0], second[1]))
    text.to_curve_clear()

    alone_first, alone_far, first, far_point = np.array(list(found.values()), complex).reshape(-1, 4).T
    span = alone_far - alone_first
    factor = np.divide(far_point - first, span, out=np.ones_like(span), where=span != 0)
    scale = float(np.median(np.abs(factor))) if curve.overflow == "SCALE" and found else 1.0
    letters = np.array(list(found), np.intp)
    origin, heading = np.full(len(styled), complex(np.nan, np.nan)), np.ones(len(styled), complex)
    if curve.follow_curve:
        heading[letters] = np.exp(1j * np.angle(factor))
    origin[letters] = first - alone_first * heading[letters] * scale
    has_letter = ~np.isnan(origin)

    drop = (curve.underline_position - _UNDERLINE_DROP) * curve.size * scale
    for index in (index for index in underlines if not has_letter[index]):
        top_right, top_left = underlines[index].corners[2:]
        heading[index] = np.exp(1j * np.angle(top_right - top_left)) if curve.follow_curve else 1
        origin[index] = top_left - 1j * drop * heading[index]
    return _Placement(origin, heading, has_letter, underlines, scale)


def _lines(body: str, baseline: Array, em: float) -> Array:
    """A rising number per character that is the same within a line."""
    opens = np.zeros(len(body) + 1, np.int32)
    opens[1:] = np.frombuffer(body.encode("utf-32-le"), "<u4") == ord("\n")
    drawn = np.flatnonzero(~np.isnan(baseline))
    typed = np.cumsum(opens)[drawn]
    opens[drawn[1:]] |= (np.abs(np.diff(baseline[drawn])) > 0.01 * em) & (np.diff(typed) == 0)
    return np.cumsum(opens[:-1])


def _gather(
    glyphs: Array,
    content: Content,
    styled: list[Styled],
    alphabet: dict[Styled, list[Contour]],
    placed: _Placement,
    em: float,
) -> list[tuple[Part, ...]]:
    """Give each glyph its origin and shape, and return the distinct shapes."""
    drawn = np.flatnonzero(~np.isnan(placed.origin))
    owners = np.searchsorted(glyphs["start"], drawn, side="right") - 1
    members: dict[int, list[int]] = {}
    for owner, index in zip(owners.tolist(), drawn.tolist(), strict=True):
        members.setdefault(owner, []).append(index)

    materials, has_letter = content.formats["material_index"].tolist(), placed.has_letter.tolist()
    origins, headings = placed.origin.tolist(), placed.heading.tolist()
    numbers: dict[tuple[object, ...], int] = {}
    shapes: list[tuple[Part, ...]] = []
    used = []
    for indices in members.values():
        origin, back = origins[indices[0]], 1 / headings[indices[0]]
        key: list[object] = []
        pieces = []
        for index in indices:
            if has_letter[index]:
                turn, offset = headings[index] * back, (origins[index] - origin) * back
                pieces.append((alphabet[styled[index]], index, turn * placed.scale, offset))
                key += [styled[index], materials[index], index == indices[0] or _rounded([turn, offset / em])]
            if underline := placed.underlines.get(index):
                pieces.append(([underline], index, back, -origin * back))
                key += [materials[index], _rounded((underline.corners - origin) * back / em)]
        number = numbers.setdefault(tuple(key), len(numbers) + 1)
        if number > len(shapes):
            shapes.append(tuple(Part(tuple(lines), materials[at]).moved(*move) for lines, at, *move in pieces))
        used.append(number)

    inked, leads = list(members), [indices[0] for indices in members.values()]
    glyphs["shape"][inked] = used
    glyphs["origin"][inked] = np.column_stack([placed.origin[leads].real, placed.origin[leads].imag])
    glyphs["angle"][inked] = np.angle(placed.heading[leads])
    return shapes


def _rounded(points: Any) -> bytes:
    """Equal for points within a quarter of a thousandth, so that rounding errors do not multiply the shapes."""
    return np.rint(np.asarray(points, complex).view(float) * 4000).astype(np.int64).tobytes()
