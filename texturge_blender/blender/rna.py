"""Read and copy the settings of any Blender struct, and write without waking Blender for nothing."""

from array import array
from collections.abc import Collection
from typing import Any

import bpy

_settable: dict[str, tuple[str, ...]] = {}
_nested: dict[str, tuple[str, ...]] = {}


def plain(value: Any) -> Any:
    """A value that can be compared and kept: arrays become tuples, and data-blocks their names."""
    if isinstance(value, bpy.types.ID):
        return value.name_full
    if isinstance(value, bpy.types.bpy_struct):
        return None
    if isinstance(value, set):
        return tuple(sorted(value))
    if hasattr(value, "__len__") and not isinstance(value, str | bytes):
        return tuple(plain(part) for part in value)
    return value


def copied(value: Any) -> Any:
    """A custom property's value that outlives the property."""
    if isinstance(value, list):
        return [copied(item) for item in value]
    return value.to_dict() if hasattr(value, "to_dict") else value


def as_stored(value: Any) -> Any:
    """`value` as a 32-bit property would give it back."""
    return array("f", [value])[0] if isinstance(value, float) else value


def assign(struct: Any, name: str, value: Any) -> None:
    """Set a property only if it differs: setting one makes Blender evaluate its owner again."""
    if plain(getattr(struct, name)) != plain(value):
        setattr(struct, name, value)


def settable(struct: Any) -> tuple[str, ...]:
    rna = struct.bl_rna
    if rna.identifier not in _settable:
        _settable[rna.identifier] = tuple(prop.identifier for prop in rna.properties if not prop.is_readonly)
    return _settable[rna.identifier]


def snapshot(struct: Any, skip: Collection[str] = (), depth: int = 3) -> list[Any]:
    """The settings of `struct` and of the structs that it owns, such as a colour ramp's stops."""
    rna = struct.bl_rna
    if rna.identifier not in _nested:
        owned = (prop for prop in rna.properties if prop.is_readonly and prop.type in ("POINTER", "COLLECTION"))
        _nested[rna.identifier] = tuple(prop.identifier for prop in owned if prop.identifier != "rna_type")
    values = [plain(getattr(struct, name)) for name in settable(struct) if name not in skip]
    for child in (getattr(struct, name) for name in _nested[rna.identifier] if depth and name not in skip):
        children = child if isinstance(child, bpy.types.bpy_prop_collection) else [child]
        values += [snapshot(one, skip, depth - 1) for one in children if one and not isinstance(one, bpy.types.ID)]
    return values


def _fcurve_lists(block: Any) -> list[Any]:
    data = block.animation_data
    if data is None:
        return []
    users = (data, *(strip for track in data.nla_tracks for strip in track.strips))
    bags = (
        strip.channelbag(user.action_slot)
        for user in users
        if user.action and user.action_slot
        for layer in user.action.layers
        for strip in layer.strips
    )
    return [data.drivers, *(bag.fcurves for bag in bags if bag)]


def fcurves_of(block: Any) -> list[Any]:
    """The F-curves and drivers that animate a data-block."""
    return [fcurve for fcurves in _fcurve_lists(block) for fcurve in fcurves]


def remove_fcurves(block: Any, prefix: str) -> None:
    for fcurves in _fcurve_lists(block):
        for fcurve in [fcurve for fcurve in fcurves if fcurve.data_path.startswith(prefix)]:
            fcurves.remove(fcurve)


def follow(struct: Any, name: str, index: int, source: Any, path: str, is_array: bool = True) -> None:
    """Drive a property, or one part of it, from a data-block's. Such a driver runs with scripts disabled."""
    driver = struct.driver_add(name, index).driver
    driver.type = "SUM"
    target = (driver.variables[0] if driver.variables else driver.variables.new()).targets[0]
    owner = next((m for m in bpy.data.materials if m.node_tree == source), None) if source.is_embedded_data else None
    target.id_type, target.id = (owner or source).id_type, owner or source
    target.data_path = "node_tree." * bool(owner) + path + f"[{index}]" * (is_array and index >= 0)


def followed(block: Any) -> dict[str, Any]:
    """For each driven path, the data-block that it reads, if `follow` made its driver."""
    drivers = block.animation_data.drivers if block.animation_data else ()
    return {one.data_path: one.driver.variables[0].targets[0].id if one.driver.variables else None for one in drivers}
