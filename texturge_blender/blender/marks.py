"""Tell what Texturge generated from what the user made."""

from bpy.types import ID, Modifier, Object

# Custom property on a generated data-block: what it is. Names will not do, since appending a file renames things.
MARK = "texturge_generated"


def is_generated(block: ID) -> bool:
    return MARK in block


def is_own(modifier: Modifier) -> bool:
    return bool(modifier.type == "NODES" and modifier.node_group and MARK in modifier.node_group)


def user_modifiers(owner: Object) -> list[Modifier]:
    return [modifier for modifier in owner.modifiers if not is_own(modifier)]
