"""Titles as the scene's camera sees them, for the flat painter."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

import numpy as np
from bpy.types import Depsgraph, Object, Scene

from ...blender.read.scene import camera_frame, size_of, stretch_of
from ...core.model.arrays import Floats, Frames
from ...core.title.compiled import CompiledTitle
from .flatness import has_own_motion

if TYPE_CHECKING:
    from ..painter import Layer

_MOMENTS = 5  # at which a moving thing's place is known while the shutter is open
_SHUTTER_OPENS = {"START": 0.0, "CENTER": -0.5, "END": -1.0}


def shutter_of(scene: Scene) -> Frames:
    """The moments at which it is open, in animation frames from the frame."""
    render = scene.render
    if not (render.use_motion_blur and render.motion_blur_shutter):
        return np.zeros(1)
    parts = _SHUTTER_OPENS[render.motion_blur_position] + np.linspace(0, 1, _MOMENTS)
    return parts * render.motion_blur_shutter * stretch_of(scene)


def layers_of(
    titles: Mapping[Object, CompiledTitle],
    depsgraph: Depsgraph,
    shutter: Frames,
    go_to: Callable[[float], None] | None,
    camera: Object | None = None,
) -> list["Layer"]:
    """On the evaluated frame. `go_to` evaluates a moment of the shutter, for a scene in which anything moves."""
    from ..painter import Layer

    shown = {text: title for text, title in titles.items() if _shows(text, depsgraph)}
    camera = camera or depsgraph.scene.camera  # a cut falls between two frames, not within one
    moments = [_to_screen(shown, camera, depsgraph)] * len(shutter)
    if go_to and len(shutter) > 1:
        for index, moment in enumerate(shutter.tolist()):
            go_to(moment)
            moments[index] = _to_screen(shown, camera, depsgraph)
        go_to(0.0)
    return [Layer(title, np.array([one[index] for one in moments])) for index, title in enumerate(shown.values())]


def _shows(text: Object, depsgraph: Depsgraph) -> bool:
    evaluated = text.evaluated_get(depsgraph)
    return bool(evaluated.visible_camera and not evaluated.hide_render)


def _to_screen(titles: Mapping[Object, CompiledTitle], camera: Object, depsgraph: Depsgraph) -> list[Floats]:
    scene, camera = depsgraph.scene_eval, camera.evaluated_get(depsgraph)
    (width, height), render = size_of(scene), scene.render
    lens = camera.calc_matrix_camera(
        depsgraph, x=width, y=height, scale_x=render.pixel_aspect_x, scale_y=render.pixel_aspect_y
    )
    to_pixels = np.diag([width / 2, -height / 2, 1.0, 1.0])
    to_pixels[:2, 3] = (width / 2, height / 2)
    from_camera = to_pixels @ np.array(lens)
    from_world = from_camera @ np.linalg.pinv(np.array(camera.matrix_world.normalized()))
    matrices = []
    for text, title in titles.items():
        if title.pin is None or has_own_motion(text):
            matrices.append(from_world @ np.array(text.evaluated_get(depsgraph).matrix_world))
            continue
        location, scale = title.pin.in_frame(camera_frame(scene, camera))
        placed = np.array(text.matrix_basis.normalized()) @ np.diag([scale, scale, scale, 1.0])
        placed[:3, 3] = location
        matrices.append(from_camera @ placed)
    return matrices
