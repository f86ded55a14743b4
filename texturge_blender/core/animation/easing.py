"""Blender's easing families as functions from progress (0 to 1) to the share of the change."""

from collections.abc import Callable

import numpy as np

from ..model.arrays import Floats, Values
from ..model.blueprint import BACK, ELASTIC_PERIOD

# Blender's values for easings that go both in and out.
_IN_OUT_OVERSHOOT = 1.525  # times a back easing's own
_IN_OUT_PERIOD = 0.45


def _bounce_in(u: Floats) -> Floats:
    # Four parabolas that meet on the floor; each lies above the others on its own stretch.
    x = 2.75 * (1 - u)
    fall = x * x
    for middle, height in ((1.5, 0.75), (2.25, 0.9375), (2.625, 0.984375)):
        fall = np.minimum(fall, (x - middle) ** 2 + height)
    return 1 - fall


_EASE_IN: dict[str, Callable[[Floats], Floats]] = {
    "sine": lambda u: 1 - np.cos(u * (np.pi / 2)),
    "quad": np.square,
    "cubic": lambda u: u * u * u,
    "quart": lambda u: np.square(u * u),
    "quint": lambda u: np.square(u * u) * u,
    "expo": lambda u: (np.exp2(10 * u) - 1) / 1023,
    "circ": lambda u: 1 - np.sqrt(1 - u * u),
    "bounce": _bounce_in,
}


def ease(name: str, u: Floats, back: Values = BACK) -> Floats:
    """`linear` or any easing, at progress `u`."""
    if name == "linear":
        return u
    family, side = name.split("-", 1)
    if family == "elastic":
        return elastic(side, u, 1.0, 1.0, ELASTIC_PERIOD).astype(u.dtype)
    overshoot = back * _IN_OUT_OVERSHOOT if side == "in-out" else back
    ease_in = _EASE_IN.get(family) or (lambda x: x * x * ((overshoot + 1) * x - overshoot))
    if side == "in":
        return ease_in(u)
    if side == "out":
        return 1 - ease_in(1 - u)
    if family == "sine":
        return 0.5 - 0.5 * np.cos(u * np.pi)
    half = 2 * u - 1
    return 0.5 + np.sign(half) * (0.5 - 0.5 * ease_in(1 - np.abs(half)))


def elastic(side: str, u: Floats, change: Values, amplitude: Values, period: Values) -> Floats:
    """The offset from the first key's value. `period` is a share of the segment."""
    period = np.where(period > 0, period, _IN_OUT_PERIOD if side == "in-out" else ELASTIC_PERIOD)
    lag = {"in": u - 1, "out": -u, "in-out": -np.abs(2 * u - 1)}[side]
    # An amplitude below the change is reached gradually, over the first quarter period.
    weak = (amplitude == 0) | (amplitude < np.abs(change))
    with np.errstate(divide="ignore", invalid="ignore"):
        phase = np.where(weak, 0.25, np.arcsin(np.clip(np.divide(change, amplitude), -1, 1)) / (2 * np.pi))
        ratio = np.where(change == 0, 0, np.divide(amplitude, np.abs(change)))
    reach = np.where(weak, change * (1 + (ratio - 1) * np.minimum(-4 * lag / period, 1)), amplitude)
    swing = reach * np.exp2(10 * lag) * np.sin((lag / period - phase) * (2 * np.pi))
    if side == "in-out":
        offset = np.where(u < 0.5, -swing / 2, swing / 2 + change)
    else:
        offset = -swing if side == "in" else swing + change
    return np.where(u <= 0, 0, np.where(u >= 1, change, offset))
