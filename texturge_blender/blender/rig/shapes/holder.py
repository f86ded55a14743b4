"""The shapes object. Its mesh holds each distinct shape once: filled letters, rings, strokes, cards and a square."""

import contextlib
import json
from collections.abc import Callable, Hashable, Iterator

import bmesh
import bpy
import numpy as np
from bmesh.types import BMesh
from bpy.types import Depsgraph, Image, Mesh, Object, TextCurve

from ....core import libraries
from ....core.drawing.features import Features
from ....core.drawing.outlines import Outline, Solid, polygons_of
from ....core.model import fingerprint
from ....core.model.arrays import Floats, Integers
from ....core.title.compiled import CompiledTitle
from ....core.title.layout import Layout, LayoutRequest
from ...marks import MARK
from ..encoding import ShapeNumbers
from . import format_1, sheets, stored_layout
from .fill import fill
from .sheets import Sheet

_NUMBERS, _CARDS = "texturge_shapes", "texturge_cards"
_SPARE_SHAPES = 48  # that may lie unused, beyond as many as are used


def _stamp(layout: Layout, features: Features) -> str:
    drawn = (features.stroke_widths, features.pen_width, features.has_blur, features.has_bars)
    return fingerprint.of(layout.stamp, drawn)


def _gets_cards(features: Features) -> bool:
    """Without cards, blurred letters are drawn sharp."""
    return features.has_blur and not libraries.why_not("skia")


def layout_in(mesh: Mesh, request: LayoutRequest, features: Features) -> Layout | None:
    """The layout that is stored on a shapes object's mesh, if it is the one that is asked for."""
    if format_1.KEY in mesh and (mesh.library or "" in request.font_digests):
        found = format_1.load(mesh, request, features)
        return found[0] if found else None
    return stored_layout.load(mesh, request)


class _Collection:
    """The shapes that one mesh holds, numbered from 1 in the order in which they were made."""

    def __init__(self) -> None:
        self.numbers: dict[Hashable, int] = {}
        self.unfilled: list[Outline | Sheet] = []
        self.atlas = sheets.Atlas()
        self.used: set[int] = set()

    def number(self, key: Hashable, make: Callable[[], Outline | Sheet]) -> int:
        if key not in self.numbers:
            self.unfilled.append(make())
            self.numbers[key] = len(self.numbers) + 1
        self.used.add(self.numbers[key])
        return self.numbers[key]

    def add(self, compiled: CompiledTitle) -> ShapeNumbers:
        """Make what it lacks for this title."""
        features, solid, em = compiled.features, compiled.inputs.text.solid, compiled.em
        self.used = set()

        def table(kind: str, width: float = 0.0) -> Integers:
            numbers = np.zeros(len(compiled.layout.alternates.middles), np.int32)
            for index, outline in compiled.outlines.items():
                key = (kind, width, outline.stamp, solid.stamp, em)
                numbers[index] = self.number(key, lambda one=outline: self._shape(kind, one, width, solid, em))  # type: ignore[misc]
            return numbers

        letters = table("letter")
        rings = None
        if features.stroke_widths:
            rings = np.column_stack([letters * 0, *(table("ring", width) for width in features.stroke_widths)])
        strokes = table("stroke", features.pen_width) if features.pen_width else None
        cards = table("card") if _gets_cards(features) else None
        square = self.number("square", lambda: sheets.QUAD) if features.has_bars else 0
        return ShapeNumbers(len(self.numbers), letters, rings, strokes, cards, square)

    def _shape(self, kind: str, outline: Outline, width: float, solid: Solid, em: float) -> Outline | Sheet:
        if kind == "letter":
            return outline
        polygons = polygons_of(outline.parts, solid.resolution)
        material = outline.parts[0].material if outline.parts else 0
        outer = solid.offset + solid.bevel + width * em
        if kind == "ring":
            return sheets.ring(polygons, solid.offset / em, outer / em, em, material)
        if kind == "stroke":
            return sheets.stroke(polygons, solid.offset, outer, material, solid.bevel)
        return self.atlas.card(polygons, em, material)

    def fill_into(self, target: BMesh, curve: TextCurve, depsgraph: Depsgraph) -> None:
        fill(self.unfilled, len(self.numbers) - len(self.unfilled) + 1, curve, depsgraph, target)
        self.unfilled = []


class Shapes:
    """Keeps the shapes object's mesh fit for a compiled title, and adds to it only what an edit brought."""

    def __init__(self, holder: Object) -> None:
        self.holder = holder
        self._collection: _Collection | None = None  # None while the mesh is as the file had it
        self._stamp = ""
        self._numbers: ShapeNumbers | None = None
        self._gathered: BMesh | None = None

    @property
    def cards(self) -> Image | None:
        return self.holder.data.get(_CARDS)

    def provide(self, compiled: CompiledTitle, curve: TextCurve, depsgraph: Depsgraph) -> ShapeNumbers:
        """`curve` is the evaluated text's data, whose settings fill the letters."""
        mesh, stamp = self.holder.data, _stamp(compiled.layout, compiled.features)
        if self._collection and self._gathered is not None:
            numbers = self._collection.add(compiled)
            self._collection.fill_into(self._gathered, curve, depsgraph)
            return numbers
        if self._numbers and stamp == self._stamp:
            return self._numbers
        kept = self._stored_numbers(compiled, stamp)
        self._numbers = None  # until the mesh is whole again
        self._numbers, self._stamp = kept or self._extend(compiled, curve, depsgraph), stamp
        mesh.pop(format_1.KEY, None)
        stored_layout.save(mesh, compiled.layout)
        mesh[_NUMBERS] = {"stamp": stamp, "numbers": json.dumps(self._numbers, default=np.ndarray.tolist)}
        return self._numbers

    def _stored_numbers(self, compiled: CompiledTitle, stamp: str) -> ShapeNumbers | None:
        mesh = self.holder.data
        if mesh.get(_NUMBERS, {}).get("stamp") == stamp and (self.cards or not _gets_cards(compiled.features)):
            parts = json.loads(mesh[_NUMBERS]["numbers"])
            return ShapeNumbers._make(np.array(part, np.int32) if isinstance(part, list) else part for part in parts)
        found = format_1.load(mesh, compiled.request, compiled.features) if format_1.KEY in mesh else None
        return found[1] if found and found[0].stamp == compiled.layout.stamp else None

    def _extend(self, compiled: CompiledTitle, curve: TextCurve, depsgraph: Depsgraph) -> ShapeNumbers:
        collection, self._collection = self._collection, None  # after an error, start afresh
        if collection is None or len(collection.numbers) > 2 * len(collection.used) + _SPARE_SHAPES:
            collection = _Collection()
        is_new, cards_before = not collection.numbers, len(collection.atlas)
        self.holder.data.pop(_NUMBERS, None)
        numbers = collection.add(compiled)
        if is_new or collection.unfilled:
            with _editing() as target:
                if not is_new:
                    target.from_mesh(self.holder.data)
                collection.fill_into(target, curve, depsgraph)
                self._write(target, collection, is_new or len(collection.atlas) != cards_before)
        self._collection = collection
        return numbers

    def _write(self, source: BMesh, collection: _Collection, has_new_cards: bool) -> None:
        mesh = self.holder.data
        source.to_mesh(mesh)
        mesh.update_tag()
        if not len(collection.atlas):
            mesh.pop(_CARDS, None)
        elif has_new_cards:
            mesh[_CARDS] = _packed_image(collection.atlas.pixels())  # a new one, since a duplicate may share the old

    @contextlib.contextmanager
    def gathering(self) -> Iterator[None]:
        """Keep the shapes of every title that is provided for meanwhile, and write the mesh once, at the end."""
        collection = self._collection = _Collection()
        self._numbers = None
        try:
            with _editing() as self._gathered:
                yield
                self.holder.data.pop(_NUMBERS, None)
                self._write(self._gathered, collection, True)
            collection.used = set(collection.numbers.values())
        except BaseException:
            self._collection = None
            raise
        finally:
            self._gathered = None


@contextlib.contextmanager
def _editing() -> Iterator[BMesh]:
    target = bmesh.new()
    try:
        yield target
    finally:
        target.free()


def _packed_image(pixels: Floats) -> Image:
    image = bpy.data.images.new(".Texturge Cards", pixels.shape[1], pixels.shape[0], alpha=True, is_data=True)
    image[MARK], image.alpha_mode = "Cards", "CHANNEL_PACKED"
    image.pixels.foreach_set(pixels.ravel())
    image.pack()
    return image
