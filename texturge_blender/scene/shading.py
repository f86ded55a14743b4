"""What the player tells shaders about each glyph, and the plain materials that Texturge makes itself."""

from typing import Any

import bpy

from . import compat
from .node_builder import MARK, Builder, generated

# The columns that become attributes. One that is absent reads as 0, which changes nothing.
SHADER_COLUMNS = ("tint", "veil", "rest")
# A point's place within its shape.
LOCAL = "texturge_local"


def column_name(column: str) -> str:
    return column if column == "position" else f"texturge_{column}"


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
