"""The materials that glyphs wear: copies of the user's own that obey each glyph's tint and opacity.

A copy is found by the fingerprint of its source, so texts share copies and an edit makes a new one. Each has a solid
look, which keeps the user's render settings, and a fading one, which is blended because dithering is grainy.
"""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...core.model import fingerprint
from .. import compat, rna
from ..read.view import View
from .node_builder import MARK, Builder, generated
from .shading import LOCAL, column_name, flat, hidden_share

_NEEDS_REST = "texturge_needs_rest"

_NOT_LOOK = frozenset(
    (
        *("name", "tag", "use_fake_user", "use_extra_user", "asset_data", "preview", "animation_data", "use_nodes"),
        *("override_library", "library_weak_reference", "preview_render_type", "use_preview_world"),
        *("location", "location_absolute", "width", "height", "select", "hide", "label", "parent", "color_tag"),
        *("inputs", "outputs", "internal_links", "panel_states", "show_options", "show_preview", "show_texture"),
        "texture_paint_slots",
    )
)
# Solid view ignores tints, and a white plate would hide white letters.
_UNLIT_IN_SOLID_VIEW = (0.03, 0.03, 0.03, 1.0)
_COLOR_INPUTS = ("Base Color", "Color", "Emission Color")
_MAPPED_BY_DEFAULT = tuple(
    f"ShaderNodeTex{name}" for name in ("Brick", "Checker", "Gabor", "Gradient", "Magic", "Noise", "Voronoi", "Wave")
)


@dataclass(frozen=True)
class Wearer:
    """What a copy has to know about the glyphs that wear it."""

    realized: bool  # one mesh, not instances
    texture_space: tuple[tuple[float, ...], tuple[float, ...]]  # the text's: centre and half size
    effects: tuple[str, ...]  # the columns of a row that it must read, besides the veil
    cards: Any  # the image of blurred shapes
    view: View | None  # to be undone for unlit colours


def slots_for(sources: list[Any], wearer: Wearer, with_flat: bool) -> list[Any]:
    """The solid look of each source, then the fading look of each, then both unlit looks."""
    looks = [_looks(source, wearer) for source in sources]
    unlit = _looks(None, wearer, _UNLIT_IN_SOLID_VIEW) if with_flat else ()
    return [*(solid for solid, _ in looks), *(fading for _, fading in looks), *unlit]


def needs_rest(material: Any) -> bool:
    return bool(material and material.get(_NEEDS_REST))


def _looks(source: Any, wearer: Wearer, solid_view: tuple[float, ...] = ()) -> tuple[Any, Any]:
    trees = _trees(source.node_tree) if source and compat.uses_nodes(source) else []
    mapped = any(_coordinate_users(tree) for tree in trees)
    described = (source and _describe(source), [_describe_tree(tree) for tree in trees], solid_view)
    worn = (wearer.realized, mapped and wearer.texture_space, wearer.effects, wearer.view)
    mark = fingerprint.of(described, worn, wearer.cards and wearer.cards.name_full)
    solid, fading = (generated(bpy.data.materials, mark + look) for look in ("", " fading"))
    if solid is None:
        solid = _copy(source)
        _adapt(solid.node_tree, wearer)
        solid[MARK], solid[_NEEDS_REST], solid.diffuse_color = mark, mapped, solid_view or solid.diffuse_color
    if fading is None:
        fading = solid.copy()
        fading.name, fading[MARK] = f"{solid.name} Fading", mark + " fading"
        fading.surface_render_method = "BLENDED"
        # An extruded glyph hides its own far side, but a card's empty margin must hide nothing.
        fading.use_transparency_overlap = wearer.cards is not None
    return solid, fading


def _copy(source: Any) -> Any:
    if source is None:
        return flat(".Texturge Flat", (1.0, 1.0, 1.0, 1.0))
    material = source.copy()
    material.name, material.use_fake_user = f".Texturge {source.name}", False
    material.asset_clear()
    if not compat.uses_nodes(material):
        tree = compat.node_tree_of(material)
        tree.nodes.clear()
        nodes = Builder(tree)
        inputs: dict[str | int, Any] = {
            "Base Color": source.diffuse_color,
            "Metallic": source.metallic,
            "Roughness": source.roughness,
            "Specular IOR Level": source.specular_intensity,
        }
        nodes.node("ShaderNodeOutputMaterial", {0: nodes("ShaderNodeBsdfPrincipled", inputs)})
    return material


def _trees(tree: Any) -> list[Any]:
    """`tree` and the groups inside it."""
    found = [tree]
    for outer in found:
        inner = (getattr(node, "node_tree", None) for node in outer.nodes)
        found += [group for group in dict.fromkeys(inner) if group and group not in found]
    return found


def _keyed(block: Any) -> tuple[set[str], list[object]]:
    """The animated paths, whose values of the moment say nothing, and what animates them."""
    fcurves, data = rna.fcurves_of(block), block.animation_data
    drivers = [rna.snapshot(fcurve.driver) for fcurve in fcurves if fcurve.driver]
    return {fcurve.data_path for fcurve in fcurves}, [drivers, data and rna.plain(data.action)]


def _describe(material: Any) -> list[object]:
    paths, animation = _keyed(material)
    return [rna.snapshot(material, _NOT_LOOK | paths, depth=1), animation]


def _describe_tree(tree: Any) -> list[object]:
    paths, described = _keyed(tree)
    for node in tree.nodes:
        sockets = (socket for socket in (*node.inputs, *node.outputs) if hasattr(socket, "default_value"))
        values = [
            rna.plain(s.default_value) for s in sockets if not paths or s.path_from_id("default_value") not in paths
        ]
        keyed = {path.rsplit(".", 1)[-1] for path in paths if path.startswith(node.path_from_id())}
        described += [node.bl_idname, rna.snapshot(node, _NOT_LOOK | keyed), values]
    ends = ((link.from_socket, link.to_socket, link.is_muted) for link in tree.links)
    return [described, sorted(paths), [(a.path_from_id(), b.path_from_id(), muted) for a, b, muted in ends]]


def _coordinate_users(tree: Any) -> list[tuple[Any, str]]:
    """The inputs that read the object's own coordinates, each with the kind: Object or Generated."""
    users = [
        (link.to_socket, link.from_socket.name)
        for link in tree.links
        if link.from_node.bl_idname == "ShaderNodeTexCoord"
        and (link.from_socket.name == "Generated" or (link.from_socket.name == "Object" and not link.from_node.object))
    ]
    vectors = (node.inputs["Vector"] for node in tree.nodes if node.bl_idname in _MAPPED_BY_DEFAULT)
    return users + [(socket, "Generated") for socket in vectors if not socket.is_linked]


def _adapt(tree: Any, wearer: Wearer) -> None:
    """Wire the glyph's attributes into `tree` and into copies of its groups."""
    originals, coordinate_users, nodes = list(tree.nodes), _coordinate_users(tree), Builder(tree)

    def column(name: str) -> Any:
        kind = "GEOMETRY" if wearer.realized else "INSTANCER"
        return nodes.node("ShaderNodeAttribute", attribute_type=kind, attribute_name=column_name(name)).outputs[
            "Vector"
        ]

    if coordinate_users:
        # A texture runs across the whole text as it rests, and sticks to each glyph as it moves.
        x, y, angle = nodes.split(column("rest"))
        local = nodes.node("ShaderNodeAttribute", attribute_name=LOCAL).outputs["Vector"]
        turned = nodes("ShaderNodeVectorRotate", {"Vector": local, "Angle": angle}, rotation_type="Z_AXIS")
        at_rest = nodes.vector_math("ADD", turned, nodes("ShaderNodeCombineXYZ", {0: x, 1: y}))
        centre, size = wearer.texture_space
        factor = tuple(0.5 / (half or 1) for half in size)
        in_box = nodes.vector_math(
            "MULTIPLY_ADD", at_rest, factor, tuple(0.5 - c * f for c, f in zip(centre, factor, strict=True))
        )
        for socket, kind in coordinate_users:
            nodes.feed(socket, at_rest if kind == "Object" else in_box)

    is_tinted = "tint" in wearer.effects
    tint, share = (column("tint"), nodes.split(column("veil"))[0]) if is_tinted else (None, None)
    for node in originals:
        if node.bl_idname == "ShaderNodeGroup" and node.node_tree:
            node.node_tree = node.node_tree.copy()
            node.node_tree.name, node.node_tree.use_fake_user = f".Texturge {node.node_tree.name}", False
            node.node_tree[MARK] = "Group"
            _adapt(node.node_tree, wearer)
        for socket in _colors_of(node):
            if wearer.view and node.bl_idname == "ShaderNodeEmission" and not socket.is_linked:
                socket.default_value[:3] = wearer.view.undone(np.array([socket.default_value[:3]]))[0]
            if not is_tinted:
                continue
            mix = nodes.node("ShaderNodeMix", {0: share, "B": tint}, data_type="RGBA")
            _move_input(socket, next(s for s in mix.inputs if s.enabled and s.name == "A"), nodes)
            nodes.feed(socket, next(s for s in mix.outputs if s.enabled))
        if node.bl_idname == "ShaderNodeOutputMaterial" and node.inputs[0].is_linked:
            surface, fade = (
                node.inputs[0].links[0].from_socket,
                hidden_share(nodes, column, wearer.effects, wearer.cards),
            )
            nodes.feed(
                node.inputs[0],
                nodes("ShaderNodeMixShader", {0: fade, 1: surface, 2: nodes("ShaderNodeBsdfTransparent")}),
            )


def _colors_of(node: Any) -> list[Any]:
    """The inputs of `node` that give the material its colour."""
    # A colour wired straight into a shader input glows in that colour.
    found = [s for s in node.inputs if s.type == "SHADER" and s.is_linked and s.links[0].from_socket.type != "SHADER"]
    is_shader = any(socket.type == "SHADER" for socket in node.outputs)
    if is_shader and node.bl_idname not in ("ShaderNodeGroup", "ShaderNodeBsdfTransparent"):
        for socket in (s for s in node.inputs if s.name in _COLOR_INPUTS and s.enabled):
            if socket.name != "Emission Color" or socket.is_linked or any(socket.default_value[:3]):
                found.append(socket)
    return found


def _move_input(old: Any, new: Any, nodes: Builder) -> None:
    """Give `new` what feeds `old`. A keyed value stays where it is, and is followed."""
    if old.is_linked:
        nodes.feed(new, old.links[0].from_socket)
        return
    nodes.feed(new, old.default_value)
    path = old.path_from_id("default_value")
    for fcurve in rna.fcurves_of(nodes.tree):
        if fcurve.data_path == path:
            rna.follow(new, "default_value", fcurve.array_index, nodes.tree, path)
