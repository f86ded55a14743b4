"""Layout by HarfBuzz. It gives the same kind of glyph run as Blender's layout, with one glyph per grapheme cluster."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..core.drawing.outlines import Catalogue, Contour, Part
from ..core.model.settings import Typography
from ..core.text import writing
from ..core.text.glyph_run import GLYPH, RIGHT_TO_LEFT, TIED, GlyphRun, cluster_starts
from . import lines, paths, shaper
from .alphabet import Alphabet
from .blender_layout import ALIGN, UNDERLINE_DROP
from .shaper import Ink, Piece
from .source import Content


class _Recipe(NamedTuple):
    ink: Ink
    material: int
    scale: float
    underline: float = 0.0  # its width
    # The piece to the left and its offset, if the two overlap. That part is cut away, so that a fade shows no seam.
    neighbour: tuple[Ink, float] | None = None


class ShapedLayout:
    def __init__(
        self,
        text: Any,
        depsgraph: Any,
        catalogue: Catalogue,
        typography: Typography,
        fallbacks: list[Any],
        features: dict[str, int],
    ) -> None:
        """`text` is the evaluated object."""
        self._text, self._curve, self._catalogue = text, text.data, catalogue
        self._alphabet = Alphabet(text.data, depsgraph, catalogue)
        self._shaper = shaper.Shaper(text.data, self._alphabet, typography, fallbacks, features, catalogue.memory)
        self._recipes: dict[int, _Recipe] = catalogue.memory.setdefault("recipes", {})
        self._touching: dict[tuple[Ink, Ink, float], bool] = catalogue.memory.setdefault("touching", {})
        self._extents: dict[Ink, tuple[float, float] | None] = catalogue.memory.setdefault("extents", {})
        self._is_flat = not (self._curve.extrude or self._curve.bevel_depth or self._curve.follow_curve)

    def lay_out(self, contents: list[Content]) -> list[GlyphRun]:
        return [self._run(content) for content in contents]

    def _run(self, content: Content) -> GlyphRun:
        curve, starts = self._curve, cluster_starts(content.body)
        glyphs = np.zeros(len(starts), GLYPH)
        glyphs["start"], glyphs["style"], glyphs["flags"] = starts, content.styles[starts], TIED
        clusters = GlyphRun(content.body, glyphs).clusters
        ends = [index + 1 for index, cluster in enumerate(clusters) if cluster.endswith("\n")]
        edges = list(pairwise(dict.fromkeys([0, *ends, len(clusters)])))
        shaped = [self._shaper.pieces(content, starts, clusters, *edge) for edge in edges]
        formats = content.formats[starts]
        paragraphs = [self._measured(pieces, clusters, formats, starts, content.body) for _, pieces in shaped]
        broken, scale = lines.broken(paragraphs, curve)

        origins, widths = np.zeros(len(starts), complex), np.zeros(len(starts))
        materials, underlined = formats["material_index"].tolist(), formats["use_underline"].tolist()
        heights = lines.baselines(broken, curve, scale, self._alphabet.rise)
        for number, (line, y) in enumerate(zip(broken, heights, strict=True)):
            base, pieces = shaped[line.paragraph][0], shaped[line.paragraph][1][line.first : line.stop]
            left, spaced = lines.spread(line, paragraphs[line.paragraph], curve, scale)
            inked = line.inked - line.first
            order = writing.visual_order([piece.level for piece in pieces[:inked]] + [base] * (len(pieces) - inked))
            # White space at a line's end hangs outside it.
            lefts = left - base % 2 * spaced[inked:].sum() + np.cumsum(spaced[order]) - spaced[order]
            own = [pieces[index].cluster for index in order]
            origins[own], widths[own] = lefts + 1j * y, spaced[order]
            glyphs["line"][own], glyphs["place"][own] = number, sorted(own)
            shapes = []
            before: tuple[Ink, float] | None = None
            for index, x in zip(order, lefts.tolist(), strict=True):
                piece = pieces[index]
                under = round(float(spaced[index]), 4) if underlined[piece.cluster] and index < inked else 0.0
                neighbour = (
                    self._overlapped(piece.ink, before[0], round((before[1] - x) / scale, 4)) if before else None
                )
                shapes.append(self._number(_Recipe(piece.ink, materials[piece.cluster], scale, under, neighbour)))
                before = (piece.ink, x) if self._is_flat else None
            glyphs["shape"][own] = shapes

        leads = [piece.cluster for _, pieces in shaped for piece in pieces]
        glyphs["flags"][leads] = [RIGHT_TO_LEFT * (piece.level % 2) for _, pieces in shaped for piece in pieces]
        if curve.follow_curve and len(starts):
            origins[leads], glyphs["angle"][leads] = lines.bent(origins[leads], widths[leads], self._text)
        lead = np.maximum.accumulate(np.where(glyphs["flags"] & TIED, 0, np.arange(len(starts))))
        glyphs["origin"] = np.column_stack([origins.real, origins.imag])[lead]
        glyphs["line"] = np.maximum.accumulate(glyphs["line"])
        glyphs["place"] = np.where(widths[lead] != 0, glyphs["place"][lead], lead)
        measures = (self._alphabet.cap_height * scale, curve.size * curve.space_line * scale)
        return GlyphRun(content.body, glyphs, curve.size, *measures, ALIGN.get(curve.align_x, 0.0))

    def _measured(
        self, pieces: list[Piece], clusters: list[str], formats: Any, starts: Any, body: str
    ) -> lines.Paragraph:
        curve, own = self._curve, np.array([piece.cluster for piece in pieces])
        shown = np.array([clusters[index][-1] for index in own.tolist()], object)
        widths = np.array([piece.advance for piece in pieces]) * (1 + formats["kerning"][own] / 40)
        widths = widths * np.where(shown == " ", curve.space_word, 1) + (curve.space_character - 1) / 2 * curve.size
        widths = np.where(shown == "\t", 2 * curve.size, np.where(shown == "\n", 0, widths))
        may_open = np.zeros(len(pieces), bool)
        if any(box.width for box in curve.text_boxes):
            first = starts[own[0]]
            breaks = writing.line_breaks(body[first : starts[own[-1]] + len(clusters[own[-1]])])
            may_open = np.array([start in breaks for start in (starts[own] - first).tolist()])
        return lines.Paragraph(widths, np.array([one.isspace() for one in shown]), may_open)

    def _extent(self, ink: Ink) -> tuple[float, float] | None:
        """Its left and right; None if it draws nothing."""
        if ink not in self._extents:
            across = [contour.points.real for contour in self._shaper.contours(ink)]
            self._extents[ink] = (min(map(np.min, across)), max(map(np.max, across))) if across else None
        return self._extents[ink]

    def _overlapped(self, ink: Ink, other: Ink, offset: float) -> tuple[Ink, float] | None:
        key = (ink, other, offset)
        if key not in self._touching:
            own, others = self._extent(ink), self._extent(other)
            is_near = bool(own and others and others[1] + offset > own[0])
            self._touching[key] = is_near and paths.overlap(
                self._shaper.contours(ink), self._beside(other, offset), self._curve.size
            )
        return (other, offset) if self._touching[key] else None

    def _beside(self, ink: Ink, offset: float) -> list[Contour]:
        return [contour.moved(1, offset) for contour in self._shaper.contours(ink)]

    def _number(self, recipe: _Recipe) -> int:
        if not (recipe.underline or self._extent(recipe.ink)):
            return 0
        number = self._catalogue.number(recipe, lambda: self._shape(recipe))
        self._recipes[number] = recipe
        return number

    def _shape(self, recipe: _Recipe) -> tuple[Part, ...]:
        curve, contours = self._curve, self._shaper.contours(recipe.ink)
        cut = self._beside(*recipe.neighbour) if recipe.neighbour else None
        parts = [Part(tuple(paths.merged(contours, curve.size, cut)), recipe.material)]
        if recipe.underline:
            top = (curve.underline_position - UNDERLINE_DROP) * curve.size * 1j
            low, width = top - curve.underline_height * curve.size * 1j, recipe.underline / recipe.scale
            parts.append(Part((Contour(np.array([[low, low + width, top + width, top]])),), recipe.material))
        return tuple(part.moved(recipe.scale, 0) for part in parts)

    def spares(self, contents: list[Content], like: GlyphRun) -> list[int]:
        """The shape of each single cluster, at the size that `like` has."""
        scale = like.cap_height / self._alphabet.cap_height
        shaped = ((self._shaper.pieces(one, np.zeros(1, int), [one.body], 0, 1)[1][0], one) for one in contents)
        return [self._number(_Recipe(piece.ink, int(one.formats["material_index"][0]), scale)) for piece, one in shaped]

    def varied(self, number: int, axis: str, amount: float) -> tuple[int, float]:
        """A shape further along a font's axis, and how much wider that makes it."""
        recipe = self._recipes[number]
        ink, gained = shaper.varied(recipe.ink, axis, amount)
        if ink == recipe.ink:
            return number, 0.0
        return self._number(recipe._replace(ink=ink, neighbour=None)), gained * recipe.scale
