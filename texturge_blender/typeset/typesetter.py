"""Lay a title's texts out, and keep what the next edit can use again."""

import functools
from dataclasses import replace

import numpy as np
from bpy.types import Depsgraph, Object, VectorFont

from ..core.drawing.features import AlternateNeeds, Alternates
from ..core.drawing.outlines import Catalogue, Memory, Solid
from ..core.model.arrays import Floats
from ..core.text.content import Content
from ..core.text.glyph_run import GlyphRun
from ..core.title.layout import Layout, LayoutRequest
from . import fonts, source
from .blender_layout import BlenderLayout
from .shaped_layout import ShapedLayout
from .shaper import features_for

_SPARE_OUTLINES = 48  # that may lie unused, beyond as many as are used
_KEPT_STYLES = 8


@functools.lru_cache(_KEPT_STYLES)
def _memory_of(style: tuple[object, ...]) -> Memory:
    """Shared, so that the rows of a batch draw each letter once."""
    return {}


class Typesetter:
    """Sets one text, edit after edit. It works on scratch data, and changes nothing in the file."""

    def __init__(self) -> None:
        self._style: tuple[object, ...] = ()
        self._catalogue = Catalogue()
        self._runs: dict[str, GlyphRun] = {}  # of the last request, by their content's stamp
        self._bounds: Floats = np.zeros((1, 4), np.float32)  # of each outline
        self._used = 0

    def lay_out(
        self, request: LayoutRequest, text: Object, fallbacks: list[VectorFont], depsgraph: Depsgraph
    ) -> Layout:
        """`text` is the evaluated object that the request was read from."""
        source.check(text.original, fallbacks)
        style = (request.style, request.font_digests)
        is_overgrown = len(self._catalogue.outlines) > 2 * self._used + _SPARE_OUTLINES
        if is_overgrown:
            _memory_of.cache_clear()
        if is_overgrown or style != self._style:
            self._catalogue, self._runs, self._bounds = Catalogue(_memory_of(style)), {}, self._bounds[:1]
        self._style = ()  # after an error, start afresh

        engine: BlenderLayout | ShapedLayout = BlenderLayout(text, depsgraph, self._catalogue)
        is_shaped = request.asks_shaping and not fonts.why_not_shaped()
        if is_shaped:
            features = features_for(request.moves_letters_apart or text.data.space_character != 1, request.counts)
            engine = ShapedLayout(text, depsgraph, self._catalogue, request.typography, fallbacks, features)
        runs = self._runs_for(request.contents, engine)
        alternates, used = self._alternates(request.needs, runs, engine, request.text.solid)
        characters = "".join(content.body for content in request.contents)
        missing = fonts.missing(characters, [text.data.font, *fallbacks], is_shaped)

        self._style, self._used = style, len(used)
        outlines = {number: self._catalogue.outlines[number] for number in used}
        runs = self._measured(runs, alternates, request.text.solid)
        return Layout(request.stamp, request.font_digests, runs, outlines, alternates, missing)

    def _runs_for(self, contents: list[Content], engine: BlenderLayout | ShapedLayout) -> list[GlyphRun]:
        new = {content.stamp: content for content in contents if content.stamp not in self._runs}
        if new:
            self._runs.update(zip(new, engine.lay_out(list(new.values())), strict=True))
        self._runs = {content.stamp: self._runs[content.stamp] for content in contents}
        return [self._runs[content.stamp] for content in contents]

    def _alternates(
        self, needs: AlternateNeeds, runs: list[GlyphRun], engine: BlenderLayout | ShapedLayout, solid: Solid
    ) -> tuple[Alternates, list[int]]:
        """With the numbers of all outlines that may be drawn."""
        glyphs = np.concatenate([run.glyphs for run in runs])
        styled = [(style, spare) for style in np.unique(glyphs["style"]).tolist() for spare in needs.spares]
        spares = {}
        if styled:
            numbers = engine.spares([Content.in_style(spare, style) for style, spare in styled], runs[0])
            spares = {f"{style} {spare}": number for (style, spare), number in zip(styled, numbers, strict=True)}
        used = sorted({*np.unique(glyphs["shape"]).tolist(), *spares.values()} - {0})

        varied = advances = None
        if needs.amounts and isinstance(engine, ShapedLayout):
            varied = np.zeros((len(self._catalogue.outlines) + 1, len(needs.amounts)), np.int32)
            advances = np.zeros(varied.shape, np.float32)
            for number in used:
                steps = [engine.varied(number, needs.axis, amount) for amount in needs.amounts]
                varied[number], advances[number] = zip(*steps, strict=True)
            used = sorted(set(np.unique(varied).tolist()) - {0})

        unmeasured = list(self._catalogue.outlines.values())[len(self._bounds) - 1 :]
        if unmeasured:
            self._bounds = np.vstack([self._bounds, np.array([one.bounds(solid) for one in unmeasured], np.float32)])
        return Alternates(spares, self._bounds[:, ::2].mean(axis=1), varied, advances), used

    def _measured(self, runs: list[GlyphRun], alternates: Alternates, solid: Solid) -> list[GlyphRun]:
        """With the reach of their ink."""
        numbers = np.concatenate([list(alternates.spares.values()), *(run.glyphs["shape"] for run in runs)])
        _, bottoms, _, tops = self._bounds[np.unique(numbers).astype(int)].T
        descent = float(-bottoms.min(initial=0))
        ascent = float(tops.max(initial=runs[0].cap_height))
        measured = []
        for run in runs:
            glyphs = run.glyphs.copy()
            glyphs["ink"] = self._bounds[glyphs["shape"], ::2]
            measured.append(replace(run, glyphs=glyphs, depth=solid.depth, descent=descent, ascent=ascent))
        return measured


def remarks_on(request: LayoutRequest, layout: Layout, font: VectorFont) -> list[str]:
    """What the user should know about a layout."""
    remarks = []
    if layout.missing:
        remarks.append(fonts.lacking(layout.missing))
    if request.asks_shaping and fonts.why_not_shaped():
        remarks.append(fonts.why_not_shaped())
    elif request.needs.axis and not fonts.has_axis(font, request.needs.axis):
        remarks.append(f'The font has no "{request.needs.axis}" axis to animate. Choose a variable font.')
    elif lacked := [tag for tag in fonts.axes_in(request.typography) if not fonts.has_axis(font, tag)]:
        remarks.append(f'The font has no "{lacked[0]}" axis. Choose a variable font, or clear Axes.')
    return remarks
