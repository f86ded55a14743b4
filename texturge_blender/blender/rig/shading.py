"""What shaders make of the columns of a row (core/rows.py), and the plain materials that Texturge makes itself."""

from collections.abc import Callable
from typing import Any

import bpy

from ...core.drawing.features import BLURS
from .. import compat
from .fill import NOTES_ATTRIBUTE
from .node_builder import MARK, Builder, generated

# A point's place within its shape.
LOCAL = "texturge_local"


def column_name(column: str) -> str:
    return column if column == "position" else f"texturge_{column}"


def hidden_share(nodes: Builder, column: Callable[[str], Any], effects: tuple[str, ...], cards: Any) -> Any:
    """How see-through a point of a shape is. A column that is absent reads as 0, which changes nothing."""

    def own(name: str) -> Any:
        return nodes.node("ShaderNodeAttribute", attribute_name=name).outputs["Vector"]

    fade, shown = nodes.split(column("veil"))[1], []
    if "clip" in effects:
        point = nodes.vector_math("MULTIPLY_ADD", own(LOCAL), (1, 1, 0), (0, 0, 1))
        shown.append(nodes.math("COMPARE", nodes.vector_math("DOT_PRODUCT", point, column("clip")), 0, 1))
    if "corner" in effects:
        inward = nodes.vector_math("SUBTRACT", nodes.vector_math("ABSOLUTE", own(LOCAL)), (1, 1, 1))
        beyond = nodes.vector_math("MAXIMUM", nodes.vector_math("ADD", inward, column("corner")), (0, 0, 0))
        distance = nodes.vector_math("LENGTH", nodes.vector_math("DIVIDE", beyond, column("corner")))
        shown.append(nodes.math("LESS_THAN", distance, 1.0001))
    if "trim" in effects:
        (level, cut, narrowed), (pixel, inward, along) = nodes.split(column("trim")), nodes.split(own(NOTES_ATTRIBUTE))
        farthest = nodes.math("MAXIMUM", nodes.math("ADD", along, cut), nodes.math("SUBTRACT", narrowed, inward))
        shown.append(nodes.math("LESS_THAN", farthest, 1.0001))
        if cards:
            place = nodes.vector_math("DIVIDE", own(NOTES_ATTRIBUTE), (*cards.size, 1))
            color, alpha = nodes.node("ShaderNodeTexImage", {0: place}, image=cards, extension="CLIP").outputs
            cover, *softer = [*nodes.split(color)] + [alpha]
            for number, picture in zip(range(1, len(BLURS)), softer, strict=True):
                cover = nodes.mix("FLOAT", nodes.math("SUBTRACT", level, number), cover, picture)
            shown.append(nodes.mix("FLOAT", nodes.math("GREATER_THAN", pixel, 0), 1, cover))
    for share in shown:
        fade = nodes.mix("FLOAT", share, 1, fade)
    return fade


def flat(name: str, color: tuple[float, ...]) -> Any:
    """A new unlit material."""
    material = bpy.data.materials.new(name)
    material.diffuse_color = color
    tree = compat.node_tree_of(material)
    tree.nodes.clear()
    nodes = Builder(tree)
    surface = nodes("ShaderNodeEmission", {"Color": (*color[:3], 1)})
    if color[3] < 1:
        surface = nodes("ShaderNodeMixShader", {0: color[3], 1: nodes("ShaderNodeBsdfTransparent"), 2: surface})
        material.surface_render_method = "BLENDED"
    nodes.node("ShaderNodeOutputMaterial", {0: surface})
    if hasattr(material, "cycles"):
        material.cycles.emission_sampling = "NONE"  # a title is no lamp, and thousands of lamps are slow
    return material


def notice() -> Any:
    material = generated(bpy.data.materials, "Notice") or flat(".Texturge Notice", (1.0, 0.0, 0.3, 1.0))
    material[MARK] = "Notice"
    return material
