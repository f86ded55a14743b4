"""The flat painter in Blender's own list of render engines.

In the window Blender renders in a thread of its own, so all of this only reads. The runtime's frame handlers have
compiled the titles before.
"""

import functools
import sys
import traceback
from collections.abc import Mapping
from typing import TYPE_CHECKING

import bpy
import numpy as np
from bpy.types import Context, Depsgraph, Object, Panel, RenderEngine, Scene

from ...blender import compat
from ...blender.read.scene import size_of, stretch_of
from ...blender.runtime.runtime import runtime
from ...core import libraries
from ...core.model.colors import Color
from ...core.model.errors import TexturgeError
from ...core.title.compiled import CompiledTitle
from ..picture import Picture
from . import contents, flatness, tiles
from .layers import layers_of, shutter_of

if TYPE_CHECKING:
    from ..painter import Painter

LABEL = "Texturge Flat"
_MISSING = (1.0, 0.0, 1.0, 1.0)  # Blender's colour for a picture that it cannot load
_KEPT_PAINTERS = 4  # for the scene strips that show at once
# Blender's panels name the engines that they show for. Those that suit any engine have this among them.
_ANY_ENGINE = "BLENDER_RENDER"
_EEVEES_PANELS = (
    *("EEVEE_MATERIAL_PT_context_material", "EEVEE_MATERIAL_PT_surface", "EEVEE_WORLD_PT_surface"),
    *("DATA_PT_camera_dof", "DATA_PT_camera_dof_aperture"),
)


class FlatRenderEngine(RenderEngine):
    """Blender makes a new one for each frame, and applies the view, the compositor, the stamp and the sequencer."""

    bl_idname = compat.FLAT
    bl_label = LABEL
    bl_use_postprocess = True
    bl_use_eevee_viewport = True
    bl_use_shading_nodes_custom = False

    def render(self, depsgraph: Depsgraph) -> None:
        try:
            picture = self._paint(depsgraph)
        except TexturgeError as error:
            self._fail(str(error), depsgraph.scene_eval)
        except Exception as error:  # Blender would only print it, and keep an empty frame
            traceback.print_exc()
            self._fail(f"Texturge failed here; please report it. {error!r}", depsgraph.scene_eval)
        else:
            self._hand_over(picture, depsgraph.scene_eval)

    def _paint(self, depsgraph: Depsgraph) -> Picture:
        scene, now = depsgraph.scene, depsgraph.scene_eval
        camera = self.camera_override.original  # a scene strip may have its own
        titles = _compiled_titles(scene)
        if problem := _problem(scene, titles, depsgraph, camera):
            raise TexturgeError(problem)
        frame, shutter, stretch = now.frame_current_final, shutter_of(now), stretch_of(now)
        on_timeline = now.frame_current + now.frame_subframe
        gain = 2**-now.view_settings.exposure

        def go_to(later: float) -> None:
            whole, part = divmod(on_timeline + later / stretch, 1)
            self.frame_set(int(whole), part)

        moves = camera.data.animation_data or any(map(contents.can_move, (camera, *titles)))
        layers = layers_of(titles, depsgraph, shutter, go_to if moves else None, camera)
        layers = [one._replace(gain=gain) if one.compiled.inputs.colors.follows_exposure else one for one in layers]
        painter = _painter(scene.session_uid, size_of(depsgraph.scene_eval), flatness.world_color(scene))
        return next(painter.pictures(layers, np.array([frame]), shutter))

    def _hand_over(self, picture: Picture, scene: Scene) -> None:
        place, pixels = tiles.tile_of(picture, tiles.rendered_region(scene))
        result = self.begin_result(*place)
        result.layers[0].passes.foreach_set("rect", pixels.ravel())
        self.end_result(result)

    def _fail(self, message: str, scene: Scene) -> None:
        """Blender shows no report from the scene of a strip, so the picture tells too."""
        self._hand_over(Picture.plain(size_of(scene), _MISSING, is_linear=True), scene)
        print(f"Texturge: {message}", file=sys.stderr)
        self.error_set(message)
        self.report({"ERROR"}, message)

    def view_update(self, _context: Context, _depsgraph: Depsgraph) -> None:
        """Blender lends EEVEE to another engine only in Material Preview, so a Rendered viewport changes to that."""
        if not bpy.app.timers.is_registered(_preview_materials):
            bpy.app.timers.register(_preview_materials)  # nothing may be written while Blender draws

    def view_draw(self, context: Context, depsgraph: Depsgraph) -> None:
        self.view_update(context, depsgraph)


def _preview_materials() -> None:
    for window in bpy.context.window_manager.windows:
        views = (area.spaces.active for area in window.screen.areas if area.type == "VIEW_3D")
        for view in views:
            if window.scene.render.engine == compat.FLAT and view.shading.type == "RENDERED":
                view.shading.type = "MATERIAL"


@functools.lru_cache(_KEPT_PAINTERS)
def _painter(_scene_uid: int, size: tuple[int, int], background: Color) -> "Painter":
    """It outlives the engine, to keep the letters' paths and the last picture for the scene's next frame."""
    from ..painter import Painter

    return Painter(size, background, is_linear=True, for_scene=True)


def _compiled_titles(scene: Scene) -> dict[Object, CompiledTitle]:
    """As the runtime has them. A title's error is raised."""
    titles = {}
    for text in contents.rendered_texts(scene):
        title = runtime.titles.get(text.session_uid)
        compiled = title.compiled if title else None
        if compiled is None:
            reason = title.error if title else ""
            raise TexturgeError(f'{LABEL} cannot render "{text.name}". {reason or "Its letters are not built."}')
        titles[text] = compiled
    return titles


def _problem(scene: Scene, titles: Mapping[Object, CompiledTitle], depsgraph: Depsgraph, camera: Object | None) -> str:
    if reason := libraries.why_not("skia"):
        return f'{LABEL} cannot render the scene "{scene.name}": {reason}'
    if obstacle := next(flatness.in_scene(scene, titles, depsgraph, camera), ""):
        return f"{LABEL} cannot render this: {obstacle}. Change that, or choose Cycles or EEVEE."
    return ""


def problem_in(scene: Scene, depsgraph: Depsgraph) -> str:
    """What a render would report, by the titles that the viewport has. It may be asked while Blender draws."""
    known = ((text, runtime.titles.get(text.session_uid)) for text in contents.rendered_texts(scene))
    titles = {text: title.compiled if title else None for text, title in known}
    built = {text: compiled for text, compiled in titles.items() if compiled}
    return _problem(scene, built, depsgraph, None) if len(built) == len(titles) else ""


def _panels() -> list[type[Panel]]:
    panels = (panel for panel in Panel.__subclasses__() if isinstance(getattr(panel, "COMPAT_ENGINES", None), set))
    return [panel for panel in panels if _ANY_ENGINE in panel.COMPAT_ENGINES or panel.__name__ in _EEVEES_PANELS]


def register() -> None:
    bpy.utils.register_class(FlatRenderEngine)
    for panel in _panels():
        panel.COMPAT_ENGINES.add(compat.FLAT)


def unregister() -> None:
    for panel in _panels():
        panel.COMPAT_ENGINES.discard(compat.FLAT)
    bpy.utils.unregister_class(FlatRenderEngine)
    _painter.cache_clear()
    tiles.tile_of.cache_clear()
