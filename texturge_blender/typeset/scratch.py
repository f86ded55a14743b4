"""Temporary data-blocks. They are in no scene, so Blender never evaluates or draws them."""

from typing import Self

import bpy
from bpy.types import ID, Curve, Depsgraph, Mesh, Object, Scene, bpy_prop_collection


class Scratch:
    """What is new lives in a file of its own. Removing a block from the open file makes Blender rebuild its
    relations, and fill a text that was just edited a second time."""

    def __init__(self, depsgraph: Depsgraph | None = None) -> None:
        """`depsgraph` is the one that its objects will be turned into curves with."""
        self._depsgraph = depsgraph
        self._made: list[tuple[bpy_prop_collection, ID]] = []
        self._scenes: dict[Object, Scene] = {}

    def __enter__(self) -> Self:
        self._opened = bpy.data.temp_data()
        self._apart = self._opened.__enter__()
        return self

    def __exit__(self, *error: object) -> None:
        for curve in (curve for curve in self._apart.curves if isinstance(curve, bpy.types.TextCurve)):
            curve.font = curve.font_bold = curve.font_italic = curve.font_bold_italic = None  # they count their users
        self._opened.__exit__(*error)
        for collection, block in reversed(self._made):
            # Unlinking would search the whole file for users.
            collection.remove(block, do_unlink=isinstance(block, bpy.types.Scene))

    def new(self, kind: str) -> Object:
        """An object with a new curve of that kind."""
        curve = self._apart.curves.new("Scratch", kind)
        holder = self._apart.objects.new("Scratch", curve)
        while self._is_mistaken(holder):
            holder = self._apart.objects.new("Scratch", curve)
        return holder

    def _is_mistaken(self, holder: Object) -> bool:
        """Blender finds a block in a graph by its address, and crashes on one that reuses a deleted block's."""
        return bool(self._depsgraph and holder.evaluated_get(self._depsgraph).as_pointer() != holder.as_pointer())

    def mesh(self) -> Mesh:
        return self._apart.meshes.new("Scratch")

    def holding(self, curve: Curve) -> Object:
        """An object for `curve`, a copy in the open file. Both are removed at the end."""
        self._made.append((bpy.data.curves, curve))
        while True:
            holder = bpy.data.objects.new(".Texturge Scratch", curve)
            self._made.append((bpy.data.objects, holder))
            if not self._is_mistaken(holder):
                return holder

    def text_like(self, text: Object) -> Object:
        """A copy of the evaluated `text` that may be written to."""
        copy = self.holding(text.data.copy())
        copy.matrix_world, copy.data.fill_mode = text.matrix_world, "NONE"
        copy.data.animation_data_clear()
        return copy

    def evaluated(self, holder: Object, depsgraph: Depsgraph) -> Object:
        """`holder` with the objects that it refers to taken into account, which takes a scene."""
        if holder not in self._scenes:
            scene = self._scenes[holder] = bpy.data.scenes.new(".Texturge Scratch")
            self._made.append((bpy.data.scenes, scene))
            scene.collection.objects.link(holder)
        # Unlike an update of its view layer, this leaves the originals alone, and so any pose that is not keyed.
        frame, subframe = divmod(depsgraph.scene_eval.frame_current_final, 1)
        self._scenes[holder].frame_set(int(frame), subframe=subframe)
        return holder.evaluated_get(self._scenes[holder].view_layers[0].depsgraph)
