"""Read and copy the settings of any Blender struct, and write without waking Blender for nothing."""

import contextlib
from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, cast

import bpy
from bpy.types import ID, bpy_struct

# The animated indices of each property, by its struct's address and its name. Valid until Blender's data changes.
Animated = dict[tuple[int, str], set[int]]

_DEEPEST = 6  # levels of owned structs, as from animation data to the keys of a strip within a meta strip
_FEW_FCURVES = 16  # up to here, reading each path is quicker than searching for several
_SIMPLE = frozenset((bool, int, float, str, type(None)))
_settable: dict[str, tuple[str, ...]] = {}
_layouts: "dict[tuple[str, frozenset[str]], _Layout]" = {}


def plain(value: object) -> Any:
    """A value that can be compared and kept: arrays become tuples, and data-blocks their names."""
    if type(value) in _SIMPLE:
        return value
    if isinstance(value, bpy.types.ID):
        return value.name_full
    if isinstance(value, bpy.types.bpy_struct):
        return None
    if isinstance(value, set):
        return tuple(sorted(value))
    if hasattr(value, "items"):  # a group of custom properties, or a collection
        return tuple((name, plain(part)) for name, part in value.items())
    if hasattr(value, "__len__") and not isinstance(value, str | bytes):
        return tuple(map(plain, cast(Iterable[object], value)))
    return value


def copied(value: object) -> Any:
    """A custom property's value that outlives the property."""
    if isinstance(value, list):
        return [copied(item) for item in value]
    return value.to_dict() if hasattr(value, "to_dict") else value


def as_stored(value: object) -> Any:
    """`value` as a 32-bit property would give it back."""
    return array("f", [value])[0] if isinstance(value, float) else value


def assign(struct: bpy_struct, name: str, value: object) -> None:
    """Set a property only if it differs: setting one makes Blender evaluate its owner again."""
    if plain(getattr(struct, name)) != plain(value):
        setattr(struct, name, value)


@contextlib.contextmanager
def temporarily(struct: bpy_struct, **values: object) -> Iterator[None]:
    """Set some properties, in this order, and afterwards set them back in the same order."""
    before = {name: getattr(struct, name) for name in values}
    try:
        for name, value in values.items():
            assign(struct, name, value)
        yield
    finally:
        for name, value in before.items():
            assign(struct, name, value)


def settable(struct: bpy_struct) -> tuple[str, ...]:
    rna = struct.bl_rna
    if rna.identifier not in _settable:
        _settable[rna.identifier] = tuple(prop.identifier for prop in rna.properties if not prop.is_readonly)
    return _settable[rna.identifier]


class _Layout(NamedTuple):
    """The properties of one type of struct that a snapshot holds."""

    values: tuple[str, ...]
    owned: tuple[str, ...]  # structs, and collections of them
    registered: tuple[str, ...]  # by add-ons; reading one that is not set could store it


def _layout(struct: bpy_struct, skip: frozenset[str]) -> _Layout:
    key = (struct.bl_rna.identifier, skip)
    if key not in _layouts:
        kinds, kind = [], struct.bl_rna
        while kind:
            kinds.append(kind.identifier)
            kind = kind.base
        values, owned, registered = [], [], []
        for prop in struct.bl_rna.properties:
            name = prop.identifier
            if name == "rna_type" or any(f"{kind}.{name}" in skip for kind in kinds):
                continue
            if prop.is_runtime:
                registered.append(name)
            elif not prop.is_readonly:
                values.append(name)
            elif prop.type in ("POINTER", "COLLECTION"):
                owned.append(name)
        _layouts[key] = _Layout(tuple(values), tuple(owned), tuple(registered))
    return _layouts[key]


def snapshot(
    struct: bpy_struct, skip: frozenset[str] = frozenset(), depth: int = _DEEPEST, animated: Animated | None = None
) -> list[object]:
    """The settings of `struct` and of the structs that it owns, such as a colour ramp's stops.

    `skip` names properties with their type or a base of it, as "Node.location". What is `animated` counts as None.
    """
    layout = _layout(struct, skip)

    def described(name: str) -> object:
        value = getattr(struct, name)
        if isinstance(value, bpy.types.bpy_prop_collection):
            return [owned(item) for item in value]
        if isinstance(value, bpy_struct):
            return owned(value)
        return unanimated(struct, name, plain(value), animated)

    def owned(child: bpy_struct) -> object:
        if isinstance(child, ID | bpy.types.Node):  # only pointed at
            return child.name
        return snapshot(child, skip, depth - 1, animated) if depth else None

    values = [unanimated(struct, name, plain(getattr(struct, name)), animated) for name in layout.values]
    values += [described(name) for name in layout.owned]
    for name in layout.registered:
        # An add-on may have gone since. An empty group is as good as none.
        if name in struct.bl_rna.properties and struct.is_property_set(name) and (value := described(name)) != []:
            values.append((name, value))
    return values


def unanimated(struct: bpy_struct, name: str, value: object, animated: Animated | None) -> object:
    """The plain `value` of a property, with None for each part that is animated."""
    indices = animated.get((struct.as_pointer(), name)) if animated else None
    if indices is None:
        return value
    if isinstance(value, tuple):
        return tuple(None if index in indices else part for index, part in enumerate(value))
    return None


def custom_path(name: str) -> str:
    """The path of a custom property."""
    return f'["{bpy.utils.escape_identifier(name)}"]'


def _fcurve_lists(block: ID, with_muted: bool = True) -> list[bpy.types.bpy_prop_collection]:
    data = block.animation_data
    if data is None:
        return []
    users = [data]
    for track in data.nla_tracks:
        if with_muted or (data.use_nla and not track.mute):
            users += [strip for strip in track.strips if with_muted or not strip.mute]
    lists = [data.drivers]
    for user in users:
        if user is not data and user.type == "META":
            users += user.strips
        elif user.action and user.action_slot:
            bags = (strip.channelbag(user.action_slot) for layer in user.action.layers for strip in layer.strips)
            lists += [bag.fcurves for bag in bags if bag]
    return lists


def animated_among(block: ID, paths: Sequence[str]) -> list[str]:
    """Those of `paths` that have keys or a driver. It takes no longer for a block with many other F-curves."""
    if block.animation_data is None:
        return []
    found = []
    for fcurves in filter(len, _fcurve_lists(block)):
        if len(fcurves) <= _FEW_FCURVES:
            found += [fcurve.data_path for fcurve in fcurves if fcurve.data_path in paths]
        else:
            found += [path for path in paths if fcurves.find(path)]
    return found


def animated_properties(*blocks: ID) -> Animated:
    """The properties of these data-blocks that an F-curve or a driver sets."""
    found: Animated = {}
    for block in blocks:
        for fcurve in (one for fcurves in _fcurve_lists(block, with_muted=False) for one in fcurves):
            if fcurve.mute or fcurve.is_empty or (fcurve.group and fcurve.group.mute):
                continue
            path = fcurve.data_path
            if path.endswith('"]'):
                owner, name = path[: path.rfind('["')], path[path.rfind('["') :]
            else:
                owner, _, name = path.rpartition(".")
            try:
                struct = block.path_resolve(owner) if owner else block
            except ValueError:  # its node was deleted
                continue
            if isinstance(struct, bpy_struct):
                found.setdefault((struct.as_pointer(), name), set()).add(fcurve.array_index)
    return found


def fcurves_of(block: ID) -> list[bpy.types.FCurve]:
    """The F-curves and drivers that animate a data-block."""
    return [fcurve for fcurves in _fcurve_lists(block) for fcurve in fcurves]


def remove_fcurves(block: ID, prefix: str) -> None:
    for fcurves in _fcurve_lists(block):
        for fcurve in [fcurve for fcurve in fcurves if fcurve.data_path.startswith(prefix)]:
            fcurves.remove(fcurve)


def follow(struct: bpy_struct, name: str, index: int, source: ID, path: str, is_array: bool = True) -> None:
    """Drive a property, or one part of it, from a data-block's. Such a driver runs with scripts disabled."""
    driver = struct.driver_add(name, index).driver
    driver.type = "SUM"
    target = (driver.variables[0] if driver.variables else driver.variables.new()).targets[0]
    owner = next((m for m in bpy.data.materials if m.node_tree == source), None) if source.is_embedded_data else None
    target.id_type, target.id = (owner or source).id_type, owner or source
    if owner:
        path = f"node_tree.{path}"
    target.data_path = f"{path}[{index}]" if is_array and index >= 0 else path


def driver_sources(block: ID, path: str) -> list[tuple[ID | None, str]]:
    """The data-block and the path that each part of a property follows."""
    drivers = block.animation_data.drivers if block.animation_data else ()
    variables = (variable for one in drivers if one.data_path == path for variable in one.driver.variables)
    return [(variable.targets[0].id, variable.targets[0].data_path) for variable in variables]


def followed(block: ID) -> dict[str, ID | None]:
    """For each driven path, the data-block that it reads, if `follow` made its driver."""
    drivers = block.animation_data.drivers if block.animation_data else ()
    return {one.data_path: one.driver.variables[0].targets[0].id if one.driver.variables else None for one in drivers}
