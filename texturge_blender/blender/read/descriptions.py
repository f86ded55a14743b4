"""All that decides how a material renders, as plain values that neither the frame nor saving and opening changes."""

import os

import bpy
from bpy.types import ID, Image, Material, Node, NodeTree

from .. import rna


def _names(kind: str, *names: str) -> set[str]:
    return {f"{kind}.{name}" for name in names}


def _all_but(kind: str, *kept: str) -> set[str]:
    return _names(kind, *getattr(bpy.types, kind).bl_rna.properties.keys()) - _names(kind, *kept)


# What only editors use, and what Blender works out anew on each frame.
_IGNORED = frozenset(
    _all_but("ID")
    | _all_but("Node", "name", "mute", "bl_idname")
    | _names("Material", "preview_render_type", "use_preview_world", "paint_active_slot", "paint_clone_slot")
    | _names("Material", "texture_paint_images", "texture_paint_slots", "animation_data", "use_nodes")
    | _names("CurveMapPoint", "select")
    | _names("ColorRampElement", "alpha")  # a part of its colour
    | _names("ImageUser", "frame_current")
    | _names("AnimData", "action_suitable_slots", "use_pin")
    | _names("NlaTrack", "active", "select", "lock")
    | _names("NlaStrip", "active", "select", "action_suitable_slots", "influence", "strip_time")
    | _names("FCurve", "select", "hide", "lock", "color", "color_mode", "is_valid")
    | _names("Keyframe", "select_control_point", "select_left_handle", "select_right_handle")
    | _names("FModifier", "active", "show_expanded")
    | _names("Driver", "is_valid")
)
_IMAGE_SETTINGS = ("source", "alpha_mode", "generated_type", "generated_color", "generated_width", "generated_height")


def describe(material: Material, trees: list[NodeTree], animated: rna.Animated) -> list[object]:
    """An animated value is left out, and what animates it is put in. An Action counts by name: copies share it."""
    described: list[object] = [rna.snapshot(material, _IGNORED, animated=animated), _of_block(material, animated)]
    for tree in trees:
        nodes = [_of_node(node, animated) for node in sorted(tree.nodes, key=lambda node: node.name)]
        links = sorted(
            (link.to_node.name, link.to_socket.identifier, link.from_node.name, link.from_socket.identifier)
            for link in tree.links
            if not link.is_muted
        )
        described += [nodes, links, _of_block(tree, animated)]
    return described


def _of_block(block: ID, animated: rna.Animated) -> list[object]:
    """Its custom properties, which drivers may read, and its animation."""
    custom = []
    for name in sorted(block.keys()):
        if name not in block.bl_rna.properties:  # Blender 4.5 keeps add-ons' settings among them
            custom.append((name, rna.unanimated(block, rna.custom_path(name), rna.plain(block[name]), animated)))
    data = block.animation_data
    return [custom, rna.snapshot(data, _IGNORED) if data else None]


def _of_node(node: Node, animated: rna.Animated) -> list[object]:
    described = rna.snapshot(node, _IGNORED, animated=animated)
    for socket in (*node.inputs, *node.outputs):
        value = rna.plain(getattr(socket, "default_value", None))
        described.append(rna.unanimated(socket, "default_value", value, animated))
    if image := getattr(node, "image", None):
        described.append(_of_image(image))
    return described


def _of_image(image: Image) -> list[object]:
    """Saving elsewhere rewrites a relative path, so the absolute one counts."""
    path = image.filepath
    if image.packed_file:
        path = bpy.path.basename(path)
    elif path:
        path = os.path.normpath(bpy.path.abspath(path, library=image.library))
    return [path, image.colorspace_settings.name, *(rna.plain(getattr(image, name)) for name in _IMAGE_SETTINGS)]
