"""Have Cycles render only the rectangle that holds geometry, where that provably gives the same picture."""

from contextlib import AbstractContextManager

import bpy
import numpy as np
from bpy.types import Scene

from ...blender import rna
from ...blender.read.scene import size_of
from ...blender.runtime.runtime import evaluated
from .contents import DRAW_NOTHING, is_plain_scene

_SETTINGS = ("use_border", "use_crop_to_border", "border_min_x", "border_min_y", "border_max_x", "border_max_y")


def restored(scene: Scene) -> AbstractContextManager[None]:
    return rna.temporarily(scene.render, **{name: getattr(scene.render, name) for name in _SETTINGS})


def can_be_used(scene: Scene) -> bool:
    """Whether every pixel away from the geometry is empty, and none depends on its neighbours."""
    if scene.camera is None or scene.camera.type != "CAMERA":
        return False
    camera, world = scene.camera.data, scene.world
    trees = [block.node_tree for block in (*bpy.data.materials, world) if block and block.node_tree]
    outputs = (node for tree in trees for node in tree.nodes if node.type in ("OUTPUT_MATERIAL", "OUTPUT_WORLD"))
    solids = (item for item in scene.objects if item.type not in DRAW_NOTHING)
    return (
        scene.render.engine == "CYCLES"
        and scene.render.film_transparent
        and not (scene.render.use_border or scene.cycles.use_denoising or camera.dof.use_dof)
        and camera.type in ("PERSP", "ORTHO")
        and not any(marker.camera for marker in scene.timeline_markers)
        and is_plain_scene(scene)
        and len(scene.view_layers) == 1
        and all(item.hide_render or item.visible_get(view_layer=scene.view_layers[0]) for item in solids)
        and not any(item.visible_camera for item in scene.objects if item.type == "LIGHT")
        and not any(link for node in outputs for socket in node.inputs[1:] for link in socket.links)
    )


def fit(scene: Scene) -> None:
    """Render only the rectangle that holds all geometry on this frame."""
    depsgraph, render = evaluated(scene), scene.render
    size = np.array(size_of(scene))
    camera = scene.camera.evaluated_get(depsgraph)
    lens = camera.calc_matrix_camera(
        depsgraph, x=size[0], y=size[1], scale_x=render.pixel_aspect_x, scale_y=render.pixel_aspect_y
    )
    project = np.array(lens @ camera.matrix_world.normalized().inverted())
    boxes = [
        np.c_[np.array(instance.object.bound_box), np.ones(8)] @ (project @ np.array(instance.matrix_world)).T
        for instance in depsgraph.object_instances
        if instance.object.type == "MESH" and instance.object.data.polygons
    ]
    corners = np.concatenate(boxes) if boxes else np.array([[-1.0, -1.0, 0.0, 1.0]])
    render.use_border, render.use_crop_to_border = bool((corners[:, 3] > 1e-6).all()), False
    if render.use_border:
        pixels = (corners[:, :2] / corners[:, 3:] + 1) / 2 * size
        margin = 2 * scene.cycles.filter_width + 1
        low = np.clip(np.floor(pixels.min(axis=0) - margin), 0, size - 2)
        high = np.clip(np.ceil(pixels.max(axis=0) + margin), low + 2, size)
        # Blender rounds down.
        render.border_min_x, render.border_min_y = (low + 0.25) / size
        render.border_max_x, render.border_max_y = np.minimum((high + 0.25) / size, 1)
