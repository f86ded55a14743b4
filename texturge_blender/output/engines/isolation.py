"""Have a scene render its animated texts alone."""

import contextlib
from collections.abc import Iterator

from bpy.types import Object, Scene

from ...blender import rna
from ...blender.data.text_settings import is_animated
from ...blender.marks import is_generated
from ...blender.runtime import stepping
from ...blender.runtime.runtime import evaluated
from . import contents, flatness


@contextlib.contextmanager
def titles_alone(scene: Scene) -> Iterator[None]:
    """Meanwhile nothing else shows. The lights and the world still light a title that has a lit material."""
    with contextlib.ExitStack() as stack:
        settings = {"film_transparent": True, "use_compositing": False, "use_sequencer": False}
        stack.enter_context(rna.temporarily(scene.render, **settings))
        stack.enter_context(rna.temporarily(scene, background_set=None))
        if flatness.world_color(scene) is None:  # its volume shows on a transparent film too
            stack.enter_context(rna.temporarily(scene, world=None))
        objects = contents.rendered_objects(scene)
        others = [item for item in objects if _is_other_geometry(item)]
        keys = [fcurve for item in others for fcurve in contents.visibility_keys(item)]
        if keys:  # muting one has Blender overwrite the poses that are not keyed yet
            stack.enter_context(stepping.returning(None, scene, evaluated(scene)))
        for fcurve in keys:
            stack.enter_context(rna.temporarily(fcurve, mute=True))
        for item in others:
            stack.enter_context(rna.temporarily(item, hide_render=True))
        for light in (item for item in objects if item.type == "LIGHT"):
            stack.enter_context(rna.temporarily(light, visible_camera=False))
        yield


def _is_other_geometry(item: Object) -> bool:
    if is_animated(item) or (is_generated(item) and is_animated(item.parent)):
        return False
    return item.type not in contents.DRAW_NOTHING or item.instance_type != "NONE"
