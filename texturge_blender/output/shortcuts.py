"""Work that a render can skip. Each short cut is taken only where it provably gives the same picture."""

import bpy
import numpy as np
from bpy.types import Object, Scene

from ..api import scenes
from ..api.titles import compiled_title
from ..blender import compat
from ..blender.marks import is_generated, user_modifiers
from ..blender.read.scene import size_of, stretch_of
from ..core.model import fingerprint
from ..core.model.arrays import Frames
from ..core.title.compiled import CompiledTitle

_DRAW_NOTHING = ("CAMERA", "EMPTY", "ARMATURE", "LATTICE", "SPEAKER", "LIGHT", "LIGHT_PROBE")
_PLAIN_COMPOSITING = ("R_LAYERS", "ALPHAOVER", "COMPOSITE", "GROUP_OUTPUT", "VIEWER", "REROUTE", "FRAME")
_CAN_BE_KEYED = (
    *("scenes", "objects", "meshes", "curves", "shape_keys", "cameras", "lights", "worlds", "materials", "textures"),
    *("node_groups", "armatures", "lattices", "metaballs", "linestyles"),
)


def _is_plain(item: Object) -> bool:
    """Whether an object is the same in a render as in the viewport, and on every frame unless it is keyed."""
    simple = item.type in ("MESH", "CURVE", "FONT", *_DRAW_NOTHING) and item.instance_type == "NONE"
    return simple and not user_modifiers(item) and not item.rigid_body


def _is_plain_scene(scene: Scene) -> bool:
    render, compositor = scene.render, compat.compositor_of(scene)
    strips = scene.sequence_editor.strips if scene.sequence_editor else ()
    return (
        not (render.use_motion_blur or render.use_stamp or render.use_freestyle or render.use_multiview)
        and not (render.use_sequencer and any(strip.type != "SOUND" for strip in strips))
        and not scene.background_set
        and all(map(_is_plain, scene.objects))
        and (compositor is None or all(node.type in _PLAIN_COMPOSITING for node in compositor.nodes))
    )


def only_titles_move(scene: Scene) -> bool:
    blocks = [block for kind in _CAN_BE_KEYED for block in getattr(bpy.data, kind) if not is_generated(block)]
    blocks += [block.node_tree for block in blocks if getattr(block, "node_tree", None)]
    keyed = (block.animation_data for block in blocks if block.animation_data)
    trees = (block for block in blocks if isinstance(block, bpy.types.NodeTree))
    return (
        _is_plain_scene(scene)
        and not any(data.action or data.drivers or data.nla_tracks for data in keyed)
        and not any(image.source in ("MOVIE", "SEQUENCE") for image in bpy.data.images)
        and not any(
            node.type in ("ATTRIBUTE", "SCRIPT") or "Time" in node.bl_idname for tree in trees for node in tree.nodes
        )
        and not any(item.constraints for item in scene.objects)
        and not any(marker.camera for marker in scene.timeline_markers)
        and not scene.cycles.use_animated_seed
    )


def _pictures(compiled: CompiledTitle, frames: Frames) -> list[str]:
    """A fingerprint of what a title draws on each of the ascending `frames`."""
    seconds = compiled.timing.seconds(frames)
    return [
        f"{drawn} {at * compiled.roll_speed}"
        for drawn, at in zip(compiled.motion.stamps(seconds), seconds, strict=True)
    ]


def first_alike(scene: Scene, frames: range) -> list[int]:
    """For each frame, the first that looks the same."""
    if not frames or not only_titles_move(scene):
        return list(frames)
    pictures = [
        _pictures(compiled_title(text), np.array(frames) * stretch_of(scene)) for text in scenes.shown_texts(scene)
    ]
    seen: dict[str, int] = {}
    return [seen.setdefault(fingerprint.of(*picture), frame) for frame, *picture in zip(frames, *pictures, strict=True)]


def can_use_border(scene: Scene) -> bool:
    """Whether every pixel away from the geometry is empty, and none depends on its neighbours."""
    camera, world = scene.camera.data, scene.world
    trees = [block.node_tree for block in (*bpy.data.materials, world) if block and block.node_tree]
    outputs = (node for tree in trees for node in tree.nodes if node.type in ("OUTPUT_MATERIAL", "OUTPUT_WORLD"))
    return (
        scene.render.engine == "CYCLES"
        and scene.render.film_transparent
        and not (scene.render.use_border or scene.cycles.use_denoising or camera.dof.use_dof)
        and camera.type in ("PERSP", "ORTHO")
        and not any(marker.camera for marker in scene.timeline_markers)
        and _is_plain_scene(scene)
        and len(scene.view_layers) == 1
        and all(item.hide_render or item.visible_get() for item in scene.objects if item.type not in _DRAW_NOTHING)
        and not any(item.visible_camera for item in scene.objects if item.type == "LIGHT")
        and not any(link for node in outputs for socket in node.inputs[1:] for link in socket.links)
    )


def set_border(scene: Scene) -> None:
    """Render only the rectangle that holds all geometry on this frame."""
    depsgraph, render = bpy.context.evaluated_depsgraph_get(), scene.render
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
