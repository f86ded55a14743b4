"""Curves as real F-curves. Key times are stored in frames, since Blender merges keys less than 0.01 apart."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from bpy.types import ActionChannelbag, FCurve, FModifier, Keyframe

from ...core.model import limits
from ...core.model.blueprint import BACK, ELASTIC_PERIOD, Curve, Key, Modifier
from ...core.model.channels import TRACK_OF
from ...core.model.errors import TexturgeError, unknown
from .. import rna
from .precision import Exact

_SIDES = {"in": "EASE_IN", "out": "EASE_OUT", "in-out": "EASE_IN_OUT"}
_SIDE_OF = {stored: side for side, stored in _SIDES.items()}
_MODIFIER_VIEW = ("active", "show_expanded")
_TRACE_PER_FRAME = 16  # samples of a curve that only Blender can evaluate
_TRACE_LIMIT = 50_000

ADDRESS = {
    channel: (f"texturge.tracks.{track.name}", track.channels.index(channel)) for channel, track in TRACK_OF.items()
}


def write(bag: ActionChannelbag, curve: Curve, rate: float, exact: Exact) -> None:
    path, index = ADDRESS[curve.channel]
    fcurve = bag.fcurves.new(path, index=index)
    group = TRACK_OF[curve.channel].label
    fcurve.group = bag.groups.get(group) or bag.groups.new(group)
    fcurve.group.show_expanded = fcurve.group.show_expanded_graph = True
    fcurve.mute = curve.mute
    fcurve.extrapolation = curve.extrapolation.upper()
    fcurve.color_mode = "AUTO_RGB" if TRACK_OF[curve.channel].components else "AUTO_RAINBOW"
    fcurve.auto_smoothing = curve.smoothing.upper()
    points = fcurve.keyframe_points
    points.add(len(curve.keys))
    for point, key, following in zip(points, curve.keys, (*curve.keys[1:], curve.keys[-1]), strict=True):
        frame = exact.store(key.time, rate)
        value = exact.store(key.value)
        point.co = frame, value
        family, _, side = key.interpolation.partition("-")
        point.interpolation = family.upper()
        point.easing = _SIDES.get(side, "AUTO")
        point.back = exact.store(key.back)
        amplitude, period = _usual_swing(key, following)
        point.amplitude = amplitude if key.amplitude is None else exact.store(key.amplitude)
        point.period = period * rate if key.period is None else exact.store(key.period, rate)
        point.handle_left_type, point.handle_right_type = key.left_type.upper(), key.right_type.upper()
        for name, handle in (("handle_left", key.left), ("handle_right", key.right)):
            seconds, rise = handle or (0.0, 0.0)
            setattr(point, name, (exact.store(seconds, rate, frame), exact.store(rise, 1.0, value)))
    for modifier in curve.modifiers:
        _write_modifier(fcurve, dict(modifier), f"{curve.channel}.modifiers")
    points.handles_recalc()


def _usual_swing(key: Key, following: Key) -> tuple[float, float]:
    return abs(following.value - key.value), ELASTIC_PERIOD * (following.time - key.time)


def read(bag: ActionChannelbag, rate: float, exact: Exact) -> tuple[Curve, ...]:
    """The curves of one layer, in the order of the channels."""
    at = {(fcurve.data_path, fcurve.array_index): fcurve for fcurve in bag.fcurves if fcurve.keyframe_points}
    found = {channel: at[address] for channel, address in ADDRESS.items() if address in at}
    curves = [read_curve(channel, fcurve, rate, exact) for channel, fcurve in found.items()]
    length = max((curve.keys[-1].time for curve in curves), default=0.0)
    for index, curve in enumerate(curves):
        if curve.modifiers or curve.extrapolation != "constant":
            curves[index] = replace(curve, traced=_trace(found[curve.channel], curve, length, rate))
    return tuple(curves)


def read_curve(channel: str, fcurve: FCurve, rate: float, exact: Exact, most: float = limits.VALUE) -> Curve:
    if len(fcurve.keyframe_points) > limits.KEYS:
        raise TexturgeError(f"{channel} has more than {limits.KEYS:,} keys. Use Key > Density > Decimate on it.")
    # While a key is dragged it can pass or cover another.
    points = [point for _, point in sorted({point.co[0]: point for point in fcurve.keyframe_points}.items())]
    if not all(abs(number) <= most * rate for point in points for number in point.co):
        raise TexturgeError(f"{channel} has a key that is out of range or not a number. Delete that key.")
    keys = [_read_key(point, rate, exact) for point in points]
    for index, (point, key) in enumerate(zip(points, keys, strict=True)):
        if key.interpolation.startswith("elastic"):
            stored = (exact.read(point.amplitude), exact.read(point.period, rate))
            usual = _usual_swing(key, keys[min(index + 1, len(keys) - 1)])
            amplitude, period = (
                None if math.isclose(a, b, rel_tol=1e-5) else a for a, b in zip(stored, usual, strict=True)
            )
            keys[index] = replace(key, amplitude=amplitude, period=period)
    return Curve(
        channel,
        tuple(keys),
        tuple(_read_modifier(modifier) for modifier in fcurve.modifiers),
        mute=fcurve.mute or bool(fcurve.group and fcurve.group.mute),
        extrapolation=fcurve.extrapolation.lower(),
        smoothing=fcurve.auto_smoothing.lower(),
    )


def _read_key(point: Keyframe, rate: float, exact: Exact) -> Key:
    frame, value = point.co
    name = point.interpolation.lower()
    if name not in ("linear", "constant", "bezier"):
        name += "-" + _SIDE_OF.get(point.easing, "out" if name in ("back", "bounce", "elastic") else "in")
    handles = (point.handle_left, point.handle_right)
    types = (point.handle_left_type.lower(), point.handle_right_type.lower())
    left, right = (
        (exact.read(x, rate, frame), exact.read(y, 1.0, value)) if kind in ("free", "aligned") else None
        for (x, y), kind in zip(handles, types, strict=True)
    )
    before, after = (((x - frame) / rate, y - value) for x, y in handles)
    back = exact.read(point.back) if name.startswith("back") else BACK
    return Key(exact.read(frame, rate), exact.read(value), name, left, right, (before, after), *types, back)


def _trace(fcurve: FCurve, curve: Curve, length: float, rate: float) -> tuple[Key, ...]:
    """Straight segments along what Blender evaluates, with steps kept as steps."""
    count = min(math.ceil(length * rate * _TRACE_PER_FRAME), _TRACE_LIMIT)
    own = [key.time for key in curve.keys if key.time > 0]
    times = np.unique(np.round([*(np.arange(count) / count * length), *own, max(length, 0)], 9)).tolist()
    values = [fcurve.evaluate(time * rate) for time in times]
    values = np.clip(np.nan_to_num(values), -limits.VALUE, limits.VALUE).tolist()
    keys = []
    for time, value, next_time, next_value in zip(times, values, times[1:], values[1:], strict=False):
        middle = fcurve.evaluate((time + next_time) / 2 * rate)
        is_step = value != next_value and middle in (value, next_value)
        keys.append(Key(time, value, "constant" if is_step else "linear"))
    return (*keys, Key(times[-1], values[-1]))


def _read_modifier(modifier: FModifier) -> Modifier:
    names = (name for name in rna.settable(modifier) if name not in _MODIFIER_VIEW)
    settings = {"type": modifier.type, **{name: rna.plain(getattr(modifier, name)) for name in names}}
    if modifier.type == "ENVELOPE":
        settings["control_points"] = tuple((point.frame, point.min, point.max) for point in modifier.control_points)
    return tuple(sorted(settings.items()))


def _write_modifier(fcurve: FCurve, settings: dict[str, Any], place: str) -> None:
    name = "type"
    try:
        modifier = fcurve.modifiers.new(settings.pop(name))
        for frame, low, high in settings.pop("control_points", ()):
            point = modifier.control_points.add(frame)
            point.min, point.max = low, high
        valid = rna.settable(modifier)
        # Some settings bound others, such as a polynomial's order and its coefficients.
        for name in sorted(settings, key=lambda name: name in ("coefficients", "blend_in", "blend_out")):
            if name not in valid:
                raise unknown("field", name, valid, place)
            if name == "coefficients":
                modifier.poly_order = modifier.poly_order  # makes room for them
            setattr(modifier, name, settings[name])
    except (TypeError, ValueError, AttributeError, RuntimeError) as error:
        raise TexturgeError(f'{place}: Blender does not accept this "{name}": {error}') from None
