"""Turn a title into one keyframed object per glyph."""

from typing import Any

import bmesh
import bpy
import numpy as np

from ...core.drawing.rows import BLANK, Rows, allocate
from ...core.model import limits
from ...core.model.channels import Array
from ...core.model.errors import TexturgeError
from .. import rna
from ..read.materials import read_materials
from ..read.timing import frame_range
from ..rig import materials, mirror
from ..rig.fill import SHAPE_ATTRIBUTE
from ..rig.shading import LOCAL, column_name
from ..runtime import saving, titles
from ..runtime.title import Title

_TOLERANCE = 1e-4  # in em, or as a factor
_PATHS = {"position": "location", "rotation": "rotation_quaternion", "scale": "scale"}
_CONSTANT, _LINEAR = 0, 1


def losses(title: Title) -> list[str]:
    """What the objects will lack, and what glTF will not carry."""
    features = title.compiled.features
    lost = {
        "shear": "shear" in features.tracks,
        "shadows": features.shadow,
        "outlines": features.outline,
        "plates, sweeps and the cursor": features.needs.quad,
        "blur": "blur" in features.channels,
        "the mask": "mask" in features.channels,
        "changing characters": bool(features.needs.spares or features.needs.axis),
        "modifiers": bool(mirror.user_modifiers(title.text)),
    }
    notes = (
        [f"Objects cannot carry {', '.join(names)}."] if (names := [name for name, on in lost.items() if on]) else []
    )
    if features.channels & {"opacity", "color.a"}:
        notes.append("glTF and FBX carry no tint or partial opacity; a hidden glyph is scaled to nothing.")
    return notes


def bake(title: Title, with_colors: bool) -> list[Any]:
    """The objects hang from an empty that moves as the text does, in a new collection. The text is hidden."""
    text, scene = title.text, titles.scene_of(title.text)
    first, last = frame_range(title.timing, title.compiled.duration)
    if np.isinf(title.compiled.moving).any():
        first, last = min(first, scene.frame_start), max(last, scene.frame_end)
    frames = np.arange(first, last + 1.0)
    if len(frames) * title.compiled.slots > limits.BAKED_POSES:
        raise TexturgeError(f"That is over {limits.BAKED_POSES:,} poses to key. Shorten the text or the scene.")
    rows, compiled = _rows(title, scene, frames), title.compiled
    rows["position"][..., 1] += (frames[:, None] - title.timing.start) * title.player.staging.roll
    colors = [name for name in ("tint", "veil", "rest") if name in rows and with_colors]
    worn = _materials(title, bool(colors))
    meshes = _Meshes(title.shapes.holder.data, worn)

    collection, root = bpy.data.collections.new(f"{text.name} Baked"), _root(text)
    action = root.animation_data.action
    strip = (action.layers[0] if action.layers else action.layers.new("Keys")).strips
    strip = strip[0] if strip else strip.new(type="KEYFRAME")
    made: list[Any] = []
    collection.objects.link(root)
    for part, place in zip(compiled.sections, compiled.places, strict=True):
        seconds = title.timing.seconds(frames)
        showing = (seconds >= part.shown[0] - 1e-6) & (seconds < part.shown[1] - 1e-6)
        for slot, index in enumerate(part.run.drawn.tolist(), place.start):
            name = f"{text.name} {len(made):03} {part.run.clusters[index]}"
            glyph = bpy.data.objects.new(name, meshes[int(part.run.glyphs["shape"][index])])
            glyph.parent, glyph.rotation_mode = root, "QUATERNION"
            data = glyph.animation_data_create()
            data.action, data.action_slot = action, action.slots.new("OBJECT", glyph.name)
            own = {name: rows[name][:, slot] for name in (*_PATHS, *colors, "shape")}
            drawn = showing & (own.pop("shape")[:, 0] > 0)
            _key(glyph, strip.channelbag(data.action_slot, ensure=True), frames, own, drawn, part.run.em)
            materials.share_object_data(text, glyph)
            collection.objects.link(glyph)
            made.append(glyph)
    scene.collection.children.link(collection)
    text.hide_render = True
    for view_layer in (one for one in scene.view_layers if text.name in one.objects):
        text.hide_set(True, view_layer=view_layer)
    return made


def _rows(title: Title, scene: Any, frames: Array) -> Rows:
    rows = allocate((*_PATHS, "shape", *title.compiled.columns), len(frames), title.compiled.slots, blank=True)
    if not title.restless:
        return rows | title.feed.rows_at(frames)
    with titles.undisturbed():
        with saving.able_to_step(title, scene):
            for index, frame in enumerate(saving.stepping(title, scene, frames)):
                for name, column in title.feed.rows_at(np.array([frame])).items():
                    if name in rows:
                        rows[name][index, : column.shape[1]] = column[0, : rows[name].shape[1]]
        title.refresh(scene, titles.depsgraph_of(scene))
    return rows


def _materials(title: Title, with_colors: bool) -> list[Any]:
    """Where there is no instancer, the glyphs' materials read an object's custom properties."""
    sources = [slot.material for slot in title.text.material_slots] or [None]
    if not with_colors:
        return sources
    space = (tuple(title.text.data.texspace_location), tuple(title.text.data.texspace_size))
    effects = ("tint",) if "tint" in title.compiled.columns else ()
    options = materials.MaterialOptions(False, space, effects, None, title.feed.colors)
    variants = materials.materials_for(title.text, read_materials(title.text), options, False)
    return variants[len(sources) :] if "opacity" in title.compiled.features.channels else variants[: len(sources)]


class _Meshes(dict[int, Any]):
    def __init__(self, shapes: Any, worn: list[Any]) -> None:
        self._shapes, self._worn = shapes, worn

    def __missing__(self, number: int) -> Any:
        whole = bmesh.new()
        whole.from_mesh(self._shapes)
        local, owner = whole.verts.layers.float_vector.new(LOCAL), whole.verts.layers.int[SHAPE_ATTRIBUTE]
        bmesh.ops.delete(whole, geom=[vertex for vertex in whole.verts if vertex[owner] != number])
        for vertex in whole.verts:
            vertex[local] = vertex.co
        whole.verts.layers.int.remove(owner)
        mesh = self[number] = bpy.data.meshes.new("Glyph")
        whole.to_mesh(mesh)
        whole.free()
        for material in self._worn:
            mesh.materials.append(material)
        return mesh


def _root(text: Any) -> Any:
    root = bpy.data.objects.new(f"{text.name} Baked", None)
    for name in ("parent", "parent_type", "parent_bone", "matrix_parent_inverse", "rotation_mode", "matrix_basis"):
        setattr(root, name, getattr(text, name))
    for constraint in text.constraints:
        root.constraints.copy(constraint)
    # One Action moves the empty and the glyphs, so that an exporter makes one animation of them.
    own, data = text.animation_data, root.animation_data_create()
    data.action = own.action.copy() if own and own.action_slot else bpy.data.actions.new("")
    data.action.name = root.name
    for slot in list(data.action.slots):
        if slot.handle == own.action_slot_handle:
            data.action_slot = slot
        else:
            data.action.slots.remove(slot)
    rna.remove_fcurves(root, "texturge.")
    return root


def _needed(values: Array, forced: Array, tolerance: float) -> Array:
    """Which samples must be keys, for straight lines between the keys to pass near all of them."""
    kept, places = forced.copy(), np.arange(len(values))
    kept[[0, -1]] = True
    while True:
        keys = np.flatnonzero(kept)
        errors = np.abs(np.interp(places, keys, values[keys]) - values)
        if errors.max() <= tolerance:
            return keys
        worst = np.maximum.reduceat(errors, keys)[np.cumsum(kept) - 1]
        kept |= (errors == worst) & (errors > tolerance)


def _key(glyph: Any, bag: Any, frames: Array, columns: dict[str, Array], drawn: Array, em: float) -> None:
    # While it is hidden it waits in the nearest pose that shows.
    shown = np.flatnonzero(drawn)
    nearest = (
        shown[np.minimum(np.searchsorted(shown, np.arange(len(frames))), len(shown) - 1)] if len(shown) else drawn * 0
    )
    steps = np.append(np.diff(drawn), False)
    for name, column in columns.items():
        values = column[nearest].astype(float) * (drawn[:, None] if name == "scale" else 1)
        path = _PATHS.get(name) or f'["{column_name(name)}"]'
        if name in _PATHS:
            setattr(glyph, path, values[0])
        else:
            glyph[column_name(name)] = [*values[0].tolist(), *BLANK["rest"]][:3]
        for index, curve in enumerate(values.T):
            tolerance = _TOLERANCE * (em if name == "position" else 1)
            if np.ptp(curve) <= tolerance and (name, index) != ("position", 0):
                continue
            keys = (
                _needed(curve, steps | np.roll(steps, 1), tolerance) if np.ptp(curve) > tolerance else np.zeros(1, int)
            )
            points = bag.fcurves.new(path, index=index).keyframe_points
            points.add(len(keys))
            points.foreach_set("co", np.column_stack([frames[keys], curve[keys]]).ravel())
            points.foreach_set("interpolation", np.where(steps[keys], _CONSTANT, _LINEAR).tolist())
            points.handles_recalc()
