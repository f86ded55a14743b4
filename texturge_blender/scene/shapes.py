"""The shapes object: each distinct glyph filled once, and the glyph run that was laid out with them.

The run is saved beside the shapes, so a title can be retimed in a file whose font is gone.
"""

import contextlib
from collections.abc import Iterator
from typing import Any

import bmesh
import numpy as np

from ..core.pose import FADING, FLAT
from ..core.run import GLYPH, GlyphRun
from ..glyphs import blender_layout, source
from ..glyphs.fill import fill
from . import materials, rig

_STAMP, _RUN = "texturge_stamp", "texturge_run"
_MEASURES = ("em", "cap_height", "align", "depth")


class Shapes:
    def __init__(self, holder: Any) -> None:
        self.holder = holder
        self._collecting: Any = None
        self._collected: dict[str, GlyphRun] = {}

    def lay_out(self, text: Any, depsgraph: Any) -> tuple[str, GlyphRun]:
        """The run of the evaluated `text` and its fingerprint. It is laid out again only if that changed."""
        content, mesh = source.Content.of(text.data), self.holder.data
        stamp = source.fingerprint_of(text, content)
        if stamp in self._collected:
            return stamp, self._collected[stamp]
        if mesh.get(_STAMP) == stamp:
            stored = mesh[_RUN]
            glyphs = np.frombuffer(np.array(stored["glyphs"], "<i4"), GLYPH)
            return stamp, GlyphRun(stored["text"], glyphs, *(stored[name] for name in _MEASURES))
        source.check(text.original)
        layout = blender_layout.lay_out(text, content, depsgraph)
        if self._collecting is not None:
            used = max((int(run.glyphs["shape"].max(initial=0)) for run in self._collected.values()), default=0)
            run = self._collected[stamp] = fill(layout, text.data, depsgraph, self._collecting, used + 1)
            return stamp, run
        with self._rewriting() as target:
            run = fill(layout, text.data, depsgraph, target)
        glyphs = np.frombuffer(run.glyphs.tobytes(), "<i4").tolist()
        mesh[_RUN] = {"text": run.text, "glyphs": glyphs, **{name: getattr(run, name) for name in _MEASURES}}
        mesh[_STAMP] = stamp
        return stamp, run

    @contextlib.contextmanager
    def _rewriting(self) -> Iterator[Any]:
        mesh, target = self.holder.data, bmesh.new()
        mesh[_STAMP] = ""
        try:
            yield target
            target.to_mesh(mesh)
            mesh.update_tag()
        finally:
            target.free()

    @contextlib.contextmanager
    def collecting(self) -> Iterator[None]:
        """Keep the shapes of every layout that is made meanwhile, for a text whose settings are keyed."""
        try:
            with self._rewriting() as self._collecting:
                yield
        finally:
            self._collecting, self._collected = None, {}

    def dress(self, text: Any, depsgraph: Any, realized: bool) -> bool:
        """Put on copies of the text's materials, and tell whether they need each glyph's resting place."""
        sources = [slot.material for slot in text.material_slots] or [None]
        named = int(source.Content.of(text.data).formats["material_index"].max(initial=0))
        sources += sources[-1:] * (named + 1 - len(sources))
        curve = text.evaluated_get(depsgraph).data
        wearer = materials.Wearer(realized, (tuple(curve.texspace_location), tuple(curve.texspace_size)))
        wanted, worn = materials.slots_for(sources, wearer), self.holder.data.materials
        if wanted != list(worn):
            # Slots are only ever added: removing one would renumber the faces.
            for index, material in enumerate(wanted + [None] * (len(worn) - len(wanted))):
                if index == len(worn):
                    worn.append(material)
                elif worn[index] != material:
                    worn[index] = material
            rig.remove_unused()
        rig.Inputs(self.holder).set(Materials=len(sources))
        return any(map(materials.needs_rest, wanted))

    def offer(self, looks: dict[int, bool]) -> None:
        """Each look that is on offer slows every frame a little."""
        rig.Inputs(self.holder).set(Fading=looks[FADING], Flat=looks[FLAT])
