"""When each glyph plays a layer's curves."""

from dataclasses import dataclass

import numpy as np

from . import seeded
from .channels import EPSILON, Array
from .model import Layer
from .run import GlyphRun

# Keeps the order and the selection of one seed independent.
_ORDER_STREAM, _SHARE_STREAM = 1, 2


@dataclass(frozen=True)
class Schedule:
    unit: Array  # per glyph
    begin: Array  # seconds, per glyph
    selected: Array


def leg_of(x: Array, length: float, loops: int) -> Array:
    if length == 0 or loops == 1:
        return np.zeros(1)
    leg = np.floor((x + EPSILON) * (1 / length))
    return np.clip(leg, 0, loops - 1, out=leg) if loops else leg


def is_backward(leg: Array, direction: str) -> Array:
    if direction == "ping-pong":
        return (leg.astype(np.int64) & 1).astype(bool)
    return np.array([direction == "reverse"])


def fold(x: Array, length: float, direction: str, loops: int) -> Array:
    """Where time `x` falls in something of `length` that is played for `loops` legs."""
    leg = leg_of(x, length, loops)
    position = x if loops == 1 else x - leg * length
    return position if direction == "forward" else np.where(is_backward(leg, direction), length - position, position)


def ranks(order: str, count: int, seed: int) -> Array:
    unit = np.arange(count)
    if order == "reverse":
        return count - 1 - unit
    if order == "center":
        return np.abs(2 * unit - (count - 1)) // 2
    if order == "edges":
        return np.minimum(unit, count - 1 - unit)
    if order == "random":
        return seeded.shuffled_ranks(count, seed, _ORDER_STREAM)
    return unit


def schedule(layer: Layer, run: GlyphRun, cps: float | None = None) -> Schedule:
    unit = run.units(layer.unit, layer.count_spaces)
    count = int(unit.max(initial=0)) + 1
    rank = ranks(layer.order, count, layer.seed)[unit]
    staggered = (layer.stagger if layer.spread is None else layer.spread) > 0
    if cps is not None and staggered and layer.loops:
        per_rank = np.bincount(rank, run.counted(layer.unit, layer.count_spaces))
        delay = (np.cumsum(per_rank) - per_rank)[rank] / max(cps, 1.0)
    elif layer.spread is None:
        delay = rank * layer.stagger
    else:
        delay = rank * (layer.spread / rank.max(initial=1))

    selected = unit % layer.every == layer.offset
    if layer.share < 1:
        selected &= seeded.shuffled_ranks(count, layer.seed, _SHARE_STREAM)[unit] < round(layer.share * count)
    return Schedule(unit, layer.start + delay, selected)
