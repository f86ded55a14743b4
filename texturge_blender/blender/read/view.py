"""A scene's view transform, and the colours that come out of it as they were chosen."""

import functools
import os
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...core.model.channels import Array

_DARKEST, _BRIGHTEST = -14.0, 4.1  # in stops from 1; no view shows more


class View(NamedTuple):
    display: str
    transform: str
    look: str = "None"
    exposure: float = 0.0
    gamma: float = 1.0

    @classmethod
    def of(cls, scene: Any) -> "View | None":
        """None if the scene shows colours as they are."""
        own = scene.view_settings
        view = cls(scene.display_settings.display_device, own.view_transform, own.look, own.exposure, own.gamma)
        return None if view == view.standard else view

    @property
    def standard(self) -> "View":
        return View(self.display, "Standard")

    def shown(self, colors: Array) -> Array:
        result = np.ascontiguousarray(colors * 2**self.exposure, np.float32)
        _processor(self.display, self.transform, self.look).applyRGB(result)
        return np.clip(result, 0, 1) ** (1 / max(self.gamma, 1e-3))

    def undone(self, colors: Array) -> Array:
        """The colours that this view shows as the Standard view shows `colors`, or as nearly as it can."""
        distinct, index = np.unique(np.round(colors.reshape(-1, 3), 4), axis=0, return_inverse=True)
        return _undone(self, distinct.astype(float).tobytes())[index.ravel()].reshape(colors.shape)

    def solve(self, distinct: Array) -> Array:
        goal = self.standard.shown(distinct)
        stops = np.log2(np.maximum(distinct, 2**_DARKEST)) - self.exposure
        for _ in range(40):  # damped Gauss-Newton, in stops
            now = self.shown(2**stops)
            slopes = np.stack([(self.shown(2 ** (stops - 0.05 * axis)) - now) / -0.05 for axis in np.eye(3)], axis=2)
            normal = slopes.transpose(0, 2, 1) @ slopes + 1e-6 * np.eye(3)
            step = np.linalg.solve(normal, slopes.transpose(0, 2, 1) @ (goal - now)[..., None])[..., 0]
            step /= np.maximum(np.abs(step).max(axis=1, keepdims=True), 1)
            stops = np.clip(stops + 0.7 * step, _DARKEST - self.exposure, _BRIGHTEST - self.exposure)
        return (2**stops).astype(np.float32)

    def remarks(self, text: Any) -> list[str]:
        """Says so if the view cannot show the text's colours."""
        look = text.texturge.look
        chosen = [slot.material.diffuse_color[:3] for slot in text.material_slots if slot.material] or [(1, 1, 1)]
        chosen += [getattr(look, f"{name}_color")[:3] for name in ("outline", "plate") if getattr(look, name)]
        colors = np.array(chosen, float)
        error = round(255 * float(np.abs(self.shown(self.undone(colors)) - self.standard.shown(colors)).max()))
        return [f"{self.transform} shows its colours up to {error}/255 off. Use the Standard view."] * (error > 2)


@functools.lru_cache(16)
def _undone(view: View, colors: bytes) -> Array:
    return view.solve(np.frombuffer(colors).reshape(-1, 3)) if colors else np.empty((0, 3), np.float32)


@functools.lru_cache(8)
def _processor(display: str, transform: str, look: str) -> Any:
    bpy.utils.expose_bundled_modules()
    import PyOpenColorIO as ocio

    shipped = os.path.join(bpy.utils.system_resource("DATAFILES", path="colormanagement"), "config.ocio")
    config, steps = ocio.Config.CreateFromFile(os.environ.get("OCIO") or shipped), ocio.GroupTransform()
    space = "scene_linear"
    if look != "None" and config.getLook(look):
        space = config.getLook(look).getProcessSpace()
        steps.appendTransform(ocio.LookTransform(src="scene_linear", dst=space, looks=look))
    steps.appendTransform(ocio.DisplayViewTransform(src=space, display=display, view=transform))
    return config.getProcessor(steps).getDefaultCPUProcessor()
