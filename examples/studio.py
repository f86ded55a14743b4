"""What the examples share: an empty scene with a backdrop colour, and a command line that renders or saves it."""

import argparse
from collections.abc import Callable
from pathlib import Path

import bpy
from bpy.types import Scene

import texturge_blender as texturge
from texturge_blender import ready


def new_scene(size: tuple[int, int], background: tuple[float, float, float]) -> Scene:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    texturge.register()
    scene = bpy.context.scene
    ready.flatten(scene)
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.film_transparent = False
    scene.world = bpy.data.worlds.new("Backdrop")
    scene.world.color = background
    if bpy.app.version >= (5, 0):
        scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (*background, 1)
    return scene


def main(build: Callable[[tuple[int, int]], Scene]) -> None:
    """Saves the scene that `build` makes. The file renders in any Blender, with or without Texturge."""
    parser = argparse.ArgumentParser(description=build.__doc__)
    parser.add_argument("output", type=Path, help="a .blend file")
    parser.add_argument("--size", nargs=2, type=int, default=(1920, 1080), metavar=("WIDTH", "HEIGHT"))
    given = parser.parse_args()
    build(tuple(given.size))
    bpy.ops.wm.save_as_mainfile(filepath=str(given.output.absolute()))
