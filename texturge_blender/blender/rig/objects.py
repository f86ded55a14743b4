"""The generated objects of an animated text.

The text keeps its place in the scene, behind a modifier that hides its own letters. Its child, the player, draws them
from a table. The shapes that the player instances belong to a third object, which is in no scene.
"""

from typing import Any

import bpy

from ...typeset.source import SPARING, setting
from .. import compat, rna
from . import player_nodes
from .node_builder import MARK

_PLAYER, _SHAPES = "Player", "Shapes"
_LONG_TEXT = 2000  # characters
_UNUSED = "empty_display_size"


def is_player(candidate: Any) -> bool:
    return bool(candidate.get(MARK) == _PLAYER)


def is_generated(candidate: Any) -> bool:
    return MARK in candidate


def own_modifier(owner: Any) -> Any:
    """The modifier that Texturge put on a text, a player or a shapes object."""
    return next((item for item in owner.modifiers if is_own(item)), None)


def is_own(modifier: Any) -> bool:
    return bool(modifier.type == "NODES" and modifier.node_group and MARK in modifier.node_group)


class Inputs:
    """The inputs of an object's own modifier, by name."""

    def __init__(self, owner: Any) -> None:
        self._owner, self._modifier = owner, own_modifier(owner)
        sockets = self._modifier.node_group.interface.items_tree
        self._identifiers = {socket.name: socket.identifier for socket in sockets}

    def __getitem__(self, name: str) -> Any:
        return compat.get_input(self._modifier, self._identifiers[name])

    def set(self, **values: Any) -> None:
        for name, value in values.items():
            if rna.as_stored(self[name]) != rna.as_stored(value):
                compat.set_input(self._modifier, self._identifiers[name], value)
                self._owner.update_tag(refresh={"DATA"})


def shapes_of(player: Any) -> Any:
    return Inputs(player)["Shapes"] if own_modifier(player) else None


def identity(player: Any) -> tuple[int, ...]:
    """Differs once any part of the rig is another."""
    shapes = shapes_of(player)
    return (
        *(block.session_uid for block in (player, player.data, shapes, shapes.data)),
        own_modifier(player).as_pointer(),
    )


def words_of(owner: Any) -> tuple[str, ...]:
    """What its modifier's node group was built for."""
    return tuple(own_modifier(owner).node_group[MARK].split()[2:])


def use_group(owner: Any, group: Any, words: tuple[str, ...]) -> bool:
    """Tells whether that is another group than before."""
    before = words_of(owner)
    if before == words or owner.library:  # a linked object cannot use this file's nodes
        return False
    own_modifier(owner).node_group = group(*words)
    if set(before) ^ set(words) != {"parked"}:  # which will be wanted again
        remove_unused()
    return True


def first_group(owner: Any) -> Any:
    """The node group that a text, a player or a shapes object starts with."""
    groups = {_PLAYER: player_nodes.player_group, _SHAPES: player_nodes.shapes_group}
    return groups.get(owner.get(MARK), player_nodes.source_group)()


def _add_modifier(owner: Any, group: Any) -> Any:
    modifier = own_modifier(owner)
    if modifier is None:
        modifier = owner.modifiers.new("Texturge", "NODES")
        modifier.node_group = group()
        modifier.show_expanded = modifier.show_in_editmode = modifier.show_group_selector = False
    if owner.modifiers[0] != modifier:
        owner.modifiers.move(owner.modifiers.find(modifier.name), 0)
    return modifier


def _claim(found: Any, kind: str, group: Any, taken: set[Any]) -> Any:
    """`found` if it is free to use, else a copy of it, else a new object. It gets a mesh of its own."""
    if found is None or found.type != "MESH":
        found = bpy.data.objects.new(f".Texturge {kind}", bpy.data.meshes.new(f".Texturge {kind}"))
        found[MARK] = found.data[MARK] = kind
    elif found in taken or found.library:
        found = found.copy()
    if found.override_library:
        found.override_library.is_system_override = False
    if found.data in taken or found.data.library:
        found.data = found.data.copy()
    taken.update((found, found.data))
    _add_modifier(found, group)
    return found


def build(text: Any, taken: set[Any]) -> None:
    """Make or mend the rig. `taken` collects what texts own, so that a duplicate gets its own."""
    player = text.texturge.player
    if text.library:
        shapes = player and shapes_of(player)
        taken.update(block for part in (player, shapes) if part for block in (part, part.data))
        return
    spare_fill(text)
    _add_modifier(text, player_nodes.source_group)
    player = _claim(player, _PLAYER, player_nodes.player_group, taken)
    shapes = _claim(shapes_of(player), _SHAPES, player_nodes.shapes_group, taken)
    if text.texturge.player != player:
        text.texturge.player = player
    if shapes_of(player) != shapes:
        Inputs(player).set(Shapes=shapes)
        own_modifier(player).node_group = own_modifier(player).node_group  # makes Blender see the new dependency
    for name in ("hide_viewport", "hide_render"):
        rna.assign(shapes, name, True)
    for collection in shapes.users_collection:  # appending links it to the scene
        if collection.is_editable and not collection.override_library:
            collection.objects.unlink(shapes)
    attach(text, player)


def attach(text: Any, player: Any) -> None:
    """Make the player follow the text, in ways that need no add-on."""
    if player.parent != text:
        player.parent = text
        player.lock_location = player.lock_rotation = player.lock_scale = (True, True, True)
    for name in ("matrix_basis", "matrix_parent_inverse"):
        if not getattr(player, name).is_identity:
            setattr(player, name, getattr(player, name).Identity(4))
    followed, effector = rna.followed(player), text.texturge.effector
    if followed.get("hide_render") != text:
        rna.follow(player, "hide_render", -1, text, "hide_render")
    # Blender moves a hidden effector only while something that shows depends on it. A mesh ignores this setting.
    if effector and followed.get(_UNUSED) != effector:
        rna.follow(player, _UNUSED, -1, effector, "matrix_world[3][0]")
    elif _UNUSED in followed and not effector:
        player.driver_remove(_UNUSED)


def spare_fill(text: Any) -> None:
    """Switch a long text's own fill off. Blender fills even a hidden text after each edit, which can take minutes."""
    curve = text.data
    if len(curve.body) <= _LONG_TEXT or curve.users > 1:
        return restore_fill(text)
    for name, sparing in SPARING.items() if not (curve.library or curve.override_library) else ():
        if getattr(curve, name) != sparing:
            curve[f"texturge_{name}"] = getattr(curve, name)
            setattr(curve, name, sparing)
    return None


def restore_fill(text: Any) -> None:
    for name in SPARING if text.type == "FONT" and not text.data.library else ():
        if f"texturge_{name}" in text.data:
            setattr(text.data, name, setting(text.data, name))
            del text.data[f"texturge_{name}"]


def hide_source(text: Any, hidden: bool) -> None:
    modifier = own_modifier(text)
    for name in ("show_viewport", "show_render") if modifier else ():
        rna.assign(modifier, name, hidden)


def release(text: Any) -> None:
    """Make it a plain text again. What it owned is left for `sweep`."""
    if modifier := own_modifier(text):
        text.modifiers.remove(modifier)
    restore_fill(text)
    rna.remove_fcurves(text, "texturge.")
    text.property_unset("texturge")


def sweep(taken: set[Any]) -> None:
    """Remove the generated objects and meshes that no text owns."""
    candidates = (block for block in (*bpy.data.objects, *bpy.data.meshes) if MARK in block and not block.library)
    if orphans := [block for block in candidates if block not in taken]:
        bpy.data.batch_remove(orphans)
    remove_unused()


def remove_unused() -> None:
    """Remove the generated materials, node groups and images that nothing uses."""
    while unused := [
        block
        for block in (*bpy.data.materials, *bpy.data.node_groups, *bpy.data.images)
        if not block.users and MARK in block and not block.library
    ]:
        bpy.data.batch_remove(unused)
