"""A blueprint as a data-block: an Action with the layers as custom properties and each layer's curves in a slot."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import bpy

from ..core import presets
from ..core.errors import TexturgeError
from ..core.model import FORMAT, STAGES, Animation, Blueprint, Layer, Preview, Stage, Transitions
from . import fcurves
from .precision import Exact
from .properties import stored_fields


def create(blueprint: Blueprint, rate: float) -> Any:
    """A new data-block. Its keys are placed in frames at `rate`."""
    blueprint = presets.copied_into(blueprint)
    action: Any = bpy.data.actions.new(blueprint.name or "Blueprint")
    action.layers.new("Layers").strips.new(type="KEYFRAME")
    data = action.texturge
    data.version, data.rate = FORMAT, blueprint.frame_rate or rate
    try:
        ids = {animation.name.casefold(): add_animation(action, animation).id for animation in blueprint.animations}
    except TexturgeError:
        bpy.data.actions.remove(action)
        raise
    exact = Exact(data.exact)
    for target, source in (
        (data, blueprint),
        (data.transitions, blueprint.transitions),
        (data.preview, blueprint.preview),
    ):
        _write_fields(target, source, exact)
    for name, stage in blueprint.stages.items():
        getattr(data, name).animation = ids[stage.animation.casefold()]
        _write_fields(getattr(data, name), stage, exact)
    data.exact = str(exact)
    return action


def add_animation(action: Any, animation: Animation) -> Any:
    data = action.texturge
    taken = [*(item.id for item in data.animations), *(getattr(data, name).animation for name in STAGES)]
    item = data.animations.add()
    item.id = max(taken) + 1
    _write_fields(item, animation, Exact(""))
    for layer in animation.layers:
        add_layer(action, item, layer)
    return item


def add_layer(action: Any, animation: Any, layer: Layer) -> Any:
    data = action.texturge
    exact = Exact(data.exact)
    slot = action.slots.new("OBJECT", layer.name or "Layer")
    bag = action.layers[0].strips[0].channelbag(slot, ensure=True)
    for curve in layer.curves:
        fcurves.write(bag, curve, data.rate, exact)
    item = animation.layers.add()
    item.slot = slot.handle
    _write_fields(item, layer, exact)
    data.exact = str(exact)
    return item


def slot_of(layer: Any) -> Any:
    return next((slot for slot in layer.id_data.slots if slot.handle == layer.slot), None)


def bag_of(layer: Any) -> Any:
    """The F-curves of a stored layer; None if they were deleted in Blender's editors."""
    slot = slot_of(layer)
    strips = (strip for stack in layer.id_data.layers for strip in stack.strips)
    return slot and next((strip.channelbag(slot) for strip in strips), None)


def _write_fields(target: Any, source: Any, exact: Exact) -> None:
    for name, spec in stored_fields(type(source)).items():
        value = getattr(source, name)
        if value == spec.default:
            continue
        if spec.default is None:
            setattr(target, f"use_{name}", True)
        if spec.kind == "color":
            value = [exact.store(part) for part in value]
        setattr(target, name, exact.store(value) if spec.kind == "number" else value)


def _read_fields(source: Any, kind: type, exact: Exact) -> dict[str, Any]:
    values = {}
    for name, spec in stored_fields(kind).items():
        if source.is_property_set(name) if spec.default is not None else getattr(source, f"use_{name}"):
            value = getattr(source, name)
            if spec.kind == "color":
                value = tuple(exact.read(part) for part in value)
            values[name] = exact.read(value) if spec.kind == "number" else value
    return values


def read_layer(layer: Any) -> Layer:
    data, bag = layer.id_data.texturge, bag_of(layer)
    exact = Exact(data.exact)
    fields = _read_fields(layer, Layer, exact)
    fields["offset"] = fields.get("offset", 0) % fields.get("every", 1)
    return Layer(fcurves.read(bag, data.rate, exact) if bag else (), **fields)


def read_animation(animation: Any) -> Animation:
    return Animation(tuple(map(read_layer, animation.layers)), **_read_fields(animation, Animation, Exact("")))


def unused_name(name: str, taken: Iterable[str]) -> str:
    used = {other.casefold() for other in taken}
    candidates = (f"{name} {number}" if number > 1 else name for number in range(1, len(used) + 2))
    return next(candidate for candidate in candidates if candidate.casefold() not in used)


def read(action: Any) -> Blueprint:
    data = action.texturge
    if data.version > FORMAT:
        raise TexturgeError(f'The blueprint "{action.name}" was saved by a newer Texturge. Update Texturge.')
    exact = Exact(data.exact)
    animations: dict[int, Animation] = {}
    for item in data.animations:
        # Stored stages go by id, so names may repeat; the model's stages go by name.
        name = unused_name(item.name or "Animation", (other.name for other in animations.values()))
        animations[item.id] = replace(read_animation(item), name=name)
    stages: dict[str, Any] = {}
    for name in STAGES:
        if (stored := getattr(data, name)).animation in animations:
            stage = Stage(animations[stored.animation].name, **_read_fields(stored, Stage, exact))
            loops = stage.loops if name == "default" else max(stage.loops, 1)
            stages[name] = replace(stage, loops=loops, cps=stage.cps if stage.duration is None else None)
    curves = (curve for animation in animations.values() for layer in animation.layers for curve in layer.curves)
    return Blueprint(
        tuple(animations.values()),
        transitions=Transitions(**_read_fields(data.transitions, Transitions, exact)),
        preview=Preview(**_read_fields(data.preview, Preview, exact)),
        name=action.name,
        frame_rate=exact.read(data.rate) if any(curve.modifiers for curve in curves) else None,
        **stages,
        **_read_fields(data, Blueprint, exact),
    )
