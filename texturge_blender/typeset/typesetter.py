"""Lay a title's texts out and make every shape that it needs, reusing what earlier edits made."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..blender.rig import sheets
from ..blender.rig.fill import fill
from ..core.drawing.features import Alternates, ShapeNeeds
from ..core.drawing.outlines import Catalogue
from ..core.model import fingerprint
from ..core.model.channels import Array
from ..core.model.settings import Typography
from ..core.text import writing
from ..core.text.glyph_run import GlyphRun
from . import fonts, source
from .blender_layout import BlenderLayout
from .shaped_layout import ShapedLayout
from .shaper import features_for
from .source import Content

_SLACK = 48  # shapes that may lie unused, beyond as many as are used


@dataclass(frozen=True)
class Order:
    """What is to be set."""

    style: str  # the text object's, as a fingerprint
    contents: list[Content]
    needs: ShapeNeeds
    typography: Typography
    counts: bool
    fallbacks: list[Any] = field(default_factory=list)

    @property
    def asks_shaping(self) -> bool:
        asked = self.typography != Typography() or self.fallbacks or self.needs.axis
        return bool(asked) or any(writing.needs_shaping(content.body) for content in self.contents)

    @property
    def full_style(self) -> str:
        shaping = self.asks_shaping and (
            self.typography,
            source.font_names(self.fallbacks),
            self.needs.single,
            self.counts,
        )
        return fingerprint.of(self.style, shaping)

    @property
    def stamp(self) -> str:
        return fingerprint.of(self.full_style, replace(self.needs, single=False), [one.stamp for one in self.contents])


@dataclass(frozen=True)
class Typeset:
    runs: list[GlyphRun]
    alternates: Alternates
    missing: str  # characters that no font has


class Typesetter:
    def __init__(self) -> None:
        self.catalogue, self.atlas = Catalogue(), sheets.Atlas()
        self._bounds = np.zeros((1, 2, 3), np.float32)  # of each shape that is filled
        self._used = 0

    @property
    def is_new(self) -> bool:
        return len(self._bounds) == 1

    def suits(self, order: Order) -> bool:
        """Whether most of its shapes are still of use."""
        return self.catalogue.style == order.full_style and len(self.catalogue.shapes) <= 2 * self._used + _SLACK

    def lay_out(self, order: Order, text: Any, depsgraph: Any) -> Typeset:
        """`text` is the evaluated object. The runs' ink is not measured until their shapes are filled."""
        catalogue, curve = self.catalogue, text.data
        if catalogue.style != order.full_style:
            catalogue.restyle(order.full_style)
        layout: BlenderLayout | ShapedLayout = BlenderLayout(text, depsgraph, catalogue)
        if order.asks_shaping and not fonts.why_not_shaped():
            features = features_for(order.needs.single or curve.space_character != 1, order.counts)
            layout = ShapedLayout(text, depsgraph, catalogue, order.typography, order.fallbacks, features)
        before = catalogue.memory.get("runs", {})
        new = {content.stamp: content for content in order.contents if content.stamp not in before}
        known = {**before, **dict(zip(new, layout.lay_out(list(new.values())) if new else (), strict=True))}
        runs = [known[content.stamp] for content in order.contents]
        catalogue.memory["runs"] = {content.stamp: run for content, run in zip(order.contents, runs, strict=True)}
        own_fonts = [curve.font, *order.fallbacks]
        missing = fonts.missing(
            "".join(content.body for content in order.contents), own_fonts, isinstance(layout, ShapedLayout)
        )
        return Typeset(runs, self._alternates(order.needs, runs, layout, curve), missing)

    def _alternates(
        self, needs: ShapeNeeds, runs: list[GlyphRun], layout: BlenderLayout | ShapedLayout, curve: Any
    ) -> Alternates:
        catalogue, glyphs = self.catalogue, np.concatenate([run.glyphs for run in runs])
        styled = [(style, one) for style in np.unique(glyphs["style"]).tolist() for one in needs.spares]
        numbers = layout.spares([Content.in_style(one, style) for style, one in styled], runs[0]) if styled else []
        used = sorted({*np.unique(glyphs["shape"]).tolist(), *numbers} - {0})
        found: dict[str, dict[int, Any]] = {}
        if needs.amounts and isinstance(layout, ShapedLayout):
            steps = {number: [layout.varied(number, needs.axis, amount) for amount in needs.amounts] for number in used}
            found["varied"], found["advances"] = (
                {n: [step[i] for step in row] for n, row in steps.items()} for i in (0, 1)
            )
            used = sorted({number for row in found["varied"].values() for number in row} - {0})
        found |= self._sheets(needs, used, curve)
        quad = catalogue.number("quad", lambda: sheets.QUAD) if needs.quad else 0

        widths = {"varied": len(needs.amounts), "advances": len(needs.amounts), "rings": len(needs.widths) + 1}
        tables = {}
        for name, rows in found.items():
            size = (len(catalogue.shapes) + 1, widths.get(name, 1))
            tables[name] = np.zeros(size, np.float32 if name == "advances" else np.int32)
            tables[name][list(rows)] = np.reshape(list(rows.values()), (-1, size[1]))
        self._used = len(used) + sum(
            int(np.count_nonzero(tables[name])) for name in tables.keys() - {"varied", "advances"}
        )
        return Alternates(quad, {f"{style} {one}": n for (style, one), n in zip(styled, numbers, strict=True)}, tables)

    def _sheets(self, needs: ShapeNeeds, used: list[int], curve: Any) -> dict[str, dict[int, Any]]:
        catalogue, em = self.catalogue, curve.size
        inner, reach = curve.offset / em, (curve.offset + curve.bevel_depth) / em

        def sheet(kind: str, number: int, width: float = 0.0) -> int:
            def make() -> sheets.Sheet:
                parts = catalogue.parts(number)
                polygons, material = sheets.polygons_of(parts, source.resolution_of(curve)), parts[0].material
                if kind == "rings":
                    return sheets.ring(polygons, inner, reach + width, em, material)
                if kind == "strokes":
                    return sheets.stroke(polygons, inner * em, (reach + width) * em, material, curve.bevel_depth)
                return self.atlas.card(polygons, em, material)

            return catalogue.number((kind, number, width), make)

        found = {}
        if needs.widths:
            found["rings"] = {n: [0, *(sheet("rings", n, width) for width in needs.widths)] for n in used}
        if needs.pen:
            found["strokes"] = {number: [sheet("strokes", number, needs.pen)] for number in used}
        return found | ({"cards": {number: [sheet("cards", number)] for number in used}} if needs.cards else {})

    @property
    def has_unfilled(self) -> bool:
        return len(self.catalogue.shapes) >= len(self._bounds)

    def fill(self, curve: Any, depsgraph: Any, target: Any) -> None:
        """Add the shapes that are new to the BMesh `target`."""
        first = len(self._bounds)
        self._bounds = np.concatenate(
            [self._bounds, fill(self.catalogue.shapes[first - 1 :], first, curve, depsgraph, target)]
        )

    def measured(self, typeset: Typeset) -> Typeset:
        bounds = self._bounds
        shapes = np.concatenate(
            [list(typeset.alternates.spares.values()), *(run.glyphs["shape"] for run in typeset.runs)]
        )
        used: Array = bounds[np.unique(shapes).astype(int)]
        reach: dict[str, Any] = {
            "depth": float(np.abs(used[..., 2]).max(initial=0)),
            "descent": float(-used[:, 0, 1].min(initial=0)),
            "ascent": float(used[:, 1, 1].max(initial=typeset.runs[0].cap_height)),
        }
        runs = []
        for run in typeset.runs:
            glyphs = run.glyphs.copy()
            glyphs["ink"] = bounds[glyphs["shape"], :, 0]
            runs.append(replace(run, glyphs=glyphs, **reach))
        tables = {**typeset.alternates.tables, "middle": bounds[:, :, 0].mean(axis=1)}
        return replace(typeset, runs=runs, alternates=replace(typeset.alternates, tables=tables))
