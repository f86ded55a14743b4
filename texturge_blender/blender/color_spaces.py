"""What the OpenColorIO configuration in use calls things, and the open file's working space."""

import functools

import mathutils
import numpy as np
from bpy.types import Scene

from ..core.drawing.view import REC709, WorkingSpace

# The views that show colours as they are: Blender's, and those of the ACES configurations.
PLAIN_VIEWS = ("Standard", "Un-tone-mapped", "Video (colorimetric)")
_ROUNDING = 1e-3  # Blender 4.5 gives Rec.709's own primaries a little off


def working_space() -> WorkingSpace:
    """Quick enough for every frame: one converted colour tells whether it is still the same."""
    return _working_space(mathutils.Color((1, 0, 0)).from_rec709_linear_to_scene_linear()[:])


@functools.cache
def _working_space(_red: tuple[float, ...]) -> WorkingSpace:
    space = WorkingSpace(*(mathutils.Color(primary).from_rec709_linear_to_scene_linear()[:] for primary in REC709))
    return REC709 if np.allclose(space, REC709, atol=_ROUNDING) else space


def use_view(scene: Scene, names: tuple[str, ...]) -> bool:
    """Give the scene the first of these views that its display has. Tells whether it has any."""
    for name in names:
        try:
            scene.view_settings.view_transform = name
        except TypeError:
            continue
        return True
    return False
