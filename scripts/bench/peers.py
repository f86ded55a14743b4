"""What users do without Texturge. Each peer moves, turns, scales and colours every glyph on every frame."""

import random
from typing import Any

import bpy

from texturge_blender.blender.rig.node_builder import Builder

_WORDS = [
    "the",
    "quick",
    "brown",
    "fox",
    "jumps",
    "over",
    "a",
    "lazy",
    "dog",
    "while",
    "seven",
    "Wizards",
    "box",
    "and",
    "Jump",
    "quickly",
    "past",
    "42",
    "vexed",
    "Zebras",
]
FRAMES = 100


def words(glyphs: int, seed: int = 1) -> str:
    """Lines of words with exactly this many visible glyphs."""
    chooser, left = random.Random(seed), glyphs
    parts: list[str] = []
    while left:
        word = chooser.choice(_WORDS)[:left]
        left -= len(word)
        parts.append(word + ("\n" if len(parts) % 12 == 11 else " "))
    return "".join(parts).strip()


def empty_scene() -> Any:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return bpy.context.scene


def plain_text(body: str) -> Any:
    curve: Any = bpy.data.curves.new("Text", "FONT")
    curve.body = body
    text = bpy.data.objects.new("Text", curve)
    bpy.context.scene.collection.objects.link(text)
    return text


def _node_object(name: str) -> tuple[Any, Builder]:
    tree: Any = bpy.data.node_groups.new(name, "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    holder: Any = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    bpy.context.scene.collection.objects.link(holder)
    holder.modifiers.new(name, "NODES").node_group = tree
    return holder, Builder(tree)


def _letters(nodes: Builder, body: str) -> Any:
    string = nodes("FunctionNodeInputString", string=body)
    return nodes("GeometryNodeFillCurve", {0: nodes("GeometryNodeStringToCurves", {"String": string})})


def _animate(nodes: Builder, letters: Any) -> None:
    delayed = nodes.math("MULTIPLY_ADD", nodes("GeometryNodeInputIndex"), -0.03, nodes("GeometryNodeInputSceneTime"))
    phase = nodes.math("FRACT", delayed)
    for kind, socket in (("Translate", "Translation"), ("Rotate", "Rotation"), ("Scale", "Scale")):
        eased = nodes("ShaderNodeCombineXYZ", {2: nodes("ShaderNodeFloatCurve", {"Value": phase}), 0: 1, 1: 1})
        letters = nodes(f"GeometryNode{kind}Instances", {0: letters, socket: eased})
    color = nodes("ShaderNodeFloatCurve", {"Value": phase})
    nodes.node("NodeGroupOutput", {0: nodes.store(letters, "FLOAT_COLOR", "color", color, "INSTANCE")})


def node_graph(body: str) -> None:
    _, nodes = _node_object("Node Graph")
    _animate(nodes, _letters(nodes, body))


def floor_graph(body: str) -> None:
    """The node graph, with the letters filled once on a second object."""
    source, nodes = _node_object("Letters")
    nodes.node("NodeGroupOutput", {0: _letters(nodes, body)})
    source.hide_viewport = True
    _, nodes = _node_object("Floor Graph")
    _animate(nodes, nodes.node("GeometryNodeObjectInfo", {0: source}).outputs["Geometry"])


def keyed_objects(body: str) -> None:
    mesh = bpy.data.meshes.new("Letter")
    mesh.from_pydata([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [], [(0, 1, 2)])
    for _ in "".join(body.split()):
        letter = bpy.data.objects.new("Letter", mesh)
        bpy.context.scene.collection.objects.link(letter)
        for frame in (1, FRAMES):
            for name in ("location", "rotation_euler", "scale", "color"):
                getattr(letter, name)[0] = frame / FRAMES
                letter.keyframe_insert(name, frame=frame)


def drawn() -> int:
    """How many pieces of geometry the scene shows."""
    shown = (instance.object for instance in bpy.context.evaluated_depsgraph_get().object_instances)
    return sum(1 for item in shown if item.type == "MESH" and item.data.polygons)
