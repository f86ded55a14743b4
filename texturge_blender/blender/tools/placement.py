"""Pin a text to the camera's frame, and shrink it to fit."""

from typing import Any

import numpy as np

from ...core.model.errors import TexturgeError
from ...core.model.settings import Placement
from ...core.title.compiled import CompiledTitle
from .. import rna

_ACROSS, _UP = {"left": 0.0, "center": 0.5, "right": 1.0}, {"bottom": 0.0, "middle": 0.5, "top": 1.0}


def camera_frame(scene: Any) -> tuple[Any, ...]:
    """All that a pinned text's place depends on."""
    camera = scene.camera
    if camera is None or camera.type != "CAMERA":
        raise TexturgeError("It is pinned to the camera, but the scene has none. Add a camera, or set Pin to None.")
    lens = camera.data
    sensor = (lens.sensor_width, lens.sensor_height)
    corners = [corner[:2] for corner in lens.view_frame(scene=scene)]
    return camera, lens.type, lens.clip_start, corners, sensor, _is_zooming(lens) or lens.lens


def _is_zooming(lens: Any) -> bool:
    return lens.type == "PERSP" and any(one.data_path == "lens" for one in rna.fcurves_of(lens))


def extent(compiled: CompiledTitle) -> Any:
    """Left, bottom, right and top of the resting text, with its plate and outline."""
    look, runs = compiled.features.settings.look, [part.run for part in compiled.sections if len(part.run.inked)]
    if not runs:
        return np.zeros(4)
    bounds, run = np.array([run.bounds for run in runs]), runs[0]
    across = max(look.plate * look.plate_padding_x, look.outline * look.outline_width) * run.em
    up = look.plate_padding_y * run.em + 0.26 * run.cap_height if look.plate else across
    return np.array([*bounds[:, :2].min(axis=0), *bounds[:, 2:].max(axis=0)]) + (-across, -up, across, up)


def pin(text: Any, scene: Any, placement: Placement, compiled: CompiledTitle) -> None:
    camera = camera_frame(scene)[0]
    lens, corners = camera.data, np.array(camera.data.view_frame(scene=scene))
    distance = max(placement.distance, 2 * lens.clip_start)
    is_zooming = _is_zooming(lens)
    # Under a zoom the text keeps its size and slides along the view, by a driver that needs no Python.
    depth = -corners[0, 2] * (50 / lens.lens if is_zooming else 1)
    corners = corners[:, :2] * (1 if lens.type == "ORTHO" else distance / depth)
    low, size = corners.min(axis=0), np.ptp(corners, axis=0)
    safe = size * (1 - 2 * placement.margin)
    bounds, rolls = extent(compiled), compiled.features.settings.flow.mode == "roll"
    if rolls:  # it rises from the frame's lower edge, about its own origin
        bounds = np.abs(bounds[::2]).max() * np.array([-1, 0, 1, 0])
    room = safe * (placement.max_width, placement.max_height) / np.maximum(bounds[2:] - bounds[:2], 1e-9)
    scale = min(placement.size * size.min() / compiled.sections[0].run.em, *room)
    row, side = placement.pin.split("-")
    share = np.array([_ACROSS[side], _UP[row]])
    x, y = low + size * placement.margin + safe * share - scale * (bounds[:2] + (bounds[2:] - bounds[:2]) * share)

    x, y = x + placement.offset_x * size.min(), y + placement.offset_y * size.min()

    if text.parent != camera:
        text.parent, text.rotation_euler = camera, (0, 0, 0)
        text.matrix_parent_inverse.identity()
    driven = rna.followed(text).get("location") == lens
    if is_zooming:
        if not driven:
            rna.follow(text, "location", 2, lens, "lens", is_array=False)
        driver = text.animation_data.drivers.find("location", index=2).driver
        rna.assign(driver, "type", "SCRIPTED")
        rna.assign(driver, "expression", f"{driver.variables[0].name} * {-distance / 50:.6g}")
    elif driven:
        text.driver_remove("location", 2)
    wanted = {
        "location": (x, low[1] if rolls else y, text.location.z if is_zooming else -distance),
        "scale": (scale,) * 3,
    }
    for name, value in wanted.items():
        if not np.allclose(getattr(text, name), value, 1e-5, 1e-7):
            setattr(text, name, value)
