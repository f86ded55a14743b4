"""The shapes object: each distinct shape filled once, and the glyph runs that were laid out with them.

The runs are saved beside the shapes, so a title can be retimed in a file whose font is gone.
"""

import contextlib
import json
from collections.abc import Iterator
from typing import Any

import bmesh
import bpy
import numpy as np

from ...core.drawing.features import Alternates, Features
from ...core.drawing.view import ColorManagement
from ...core.model import fingerprint
from ...core.text.glyph_run import GLYPH, GlyphRun
from ...typeset import source
from ...typeset.typesetter import Order, Typeset, Typesetter
from ..read.materials import read_materials
from . import materials, objects
from .node_builder import MARK
from .player_nodes import shapes_group

_SET, _CARDS = "texturge_typeset", "texturge_cards"
_MEASURES = ("em", "cap_height", "line_height", "align", "depth", "descent", "ascent")


class Shapes:
    def __init__(self, holder: Any) -> None:
        self.holder = holder
        self._typesetter = Typesetter()
        self._is_collecting = False

    def lay_out(self, order: Order, text: Any, depsgraph: Any) -> tuple[str, Typeset]:
        """The runs of the evaluated `text`, and their fingerprint. They are made again only if the order changed."""
        mesh, stamp = self.holder.data, order.stamp
        saved = mesh.get(_SET)
        if saved is None or saved["order"] != stamp or self._is_collecting:
            source.check(text.original, order.fallbacks)
            if not (self._is_collecting or self._typesetter.suits(order)):
                self._typesetter = Typesetter()
            mesh.pop(_SET, None)
            try:
                _save(self._set(order, text, depsgraph), stamp, mesh)
            except Exception:
                self._typesetter = Typesetter()
                raise
        return mesh[_SET]["stamp"], _load(mesh[_SET], order)

    def _set(self, order: Order, text: Any, depsgraph: Any) -> Typeset:
        mesh, setter = self.holder.data, self._typesetter
        cards = len(setter.atlas)
        typeset = setter.lay_out(order, text, depsgraph)
        if setter.has_unfilled or setter.is_new:
            target = bmesh.new()
            try:
                if not setter.is_new:
                    target.from_mesh(mesh)
                setter.fill(text.data, depsgraph, target)
                target.to_mesh(mesh)
            finally:
                target.free()
            mesh.update_tag()
        if not len(setter.atlas):
            mesh.pop(_CARDS, None)
        elif len(setter.atlas) != cards:
            mesh[_CARDS] = _packed_image(setter.atlas.pixels())  # a new one, since a duplicate may share the old
        return setter.measured(typeset)

    @contextlib.contextmanager
    def collecting(self) -> Iterator[None]:
        """Keep the shapes of every layout that is made meanwhile, for a text whose settings are keyed."""
        self._typesetter, self._is_collecting = Typesetter(), True
        try:
            yield
        finally:
            self._is_collecting = False

    def dress(
        self, text: Any, depsgraph: Any, features: Features, realized: bool, colors: ColorManagement, box: Any
    ) -> bool:
        """Put on copies of the text's materials, and tell whether they need each glyph's resting place.

        `box` is the texture space of letters that are not where Blender's own layout has them.
        """
        sources = read_materials(text) or (None,)
        indices = np.zeros(len(self.holder.data.polygons), np.int32)
        if attribute := self.holder.data.attributes.get("material_index"):  # far quicker than asking the faces
            attribute.data.foreach_get("value", indices)
        sources += sources[-1:] * (int(indices.max(initial=0)) + 1 - len(sources))
        curve = text.evaluated_get(depsgraph).data
        space = box if box and curve.use_auto_texspace else (tuple(curve.texspace_location), tuple(curve.texspace_size))
        options = materials.MaterialOptions(realized, space, features.effects, self.holder.data.get(_CARDS), colors)
        wanted, worn = materials.materials_for(text, sources, options, features.is_flat), self.holder.data.materials
        wanted += [None] * (len(worn) - len(wanted))  # slots are only ever added: removing one would renumber the faces
        if wanted != list(worn):
            for index, material in enumerate(wanted):
                if index == len(worn):
                    worn.append(material)
                elif worn[index] != material:
                    worn[index] = material
            objects.remove_unused()
        needs_rest = any(one.needs_rest for one in sources if one)
        local = ("local",) if needs_rest or set(features.effects) - {"tint"} else ()
        objects.use_group(self.holder, shapes_group, (*features.looks, *local))
        objects.Inputs(self.holder).set(Materials=len(sources))
        return needs_rest


def _packed_image(pixels: Any) -> Any:
    image = bpy.data.images.new(".Texturge Cards", pixels.shape[1], pixels.shape[0], alpha=True, is_data=True)
    image[MARK], image.alpha_mode = "Cards", "CHANNEL_PACKED"
    image.pixels.foreach_set(pixels.ravel())
    image.pack()
    return image


def _save(typeset: Typeset, order_stamp: str, mesh: Any) -> None:
    glyphs, alternates = np.concatenate([run.glyphs for run in typeset.runs]), typeset.alternates
    rest = {
        "runs": [[len(run), *(getattr(run, name) for name in _MEASURES)] for run in typeset.runs],
        "stock": [
            alternates.quad,
            alternates.spares,
            {name: table.tolist() for name, table in alternates.tables.items()},
        ],
        "missing": typeset.missing,
    }
    described = json.dumps(rest)
    mesh[_SET] = {"order": order_stamp, "stamp": fingerprint.of(order_stamp, glyphs, described), "rest": described}
    mesh[_SET]["glyphs"] = np.frombuffer(glyphs.tobytes(), "<i4") if len(glyphs) else []


def _load(saved: Any, order: Order) -> Typeset:
    rest, glyphs = json.loads(saved["rest"]), np.frombuffer(np.array(saved["glyphs"], "<i4"), GLYPH)
    runs, first = [], 0
    for content, (count, *measures) in zip(order.contents, rest["runs"], strict=True):
        runs.append(GlyphRun(content.body, glyphs[first : first + count], *measures))
        first += count
    quad, spares, tables = rest["stock"]
    arrays = {name: np.array(table, "f4" if name in ("middle", "advances") else "i4") for name, table in tables.items()}
    return Typeset(runs, Alternates(quad, spares, arrays), rest["missing"])
