"""Combine values: a layer onto the layers before it, and one stage into the next."""

from typing import Any

import numpy as np

from .channels import COLOR_CHANNELS, Array, States, value

_SHARES = ("opacity", "color.a", "shadow_color.a")


def blend(mode: str, channel: str, below: Any, layer_value: Any) -> Any:
    if mode == "override":
        return layer_value
    if mode == "crossfade":
        return (below + layer_value) * 0.5
    # Colours rest at 0, which would swallow any product.
    if mode == "multiply" and channel not in COLOR_CHANNELS:
        return below * layer_value
    return below + layer_value


def mix(first: Any, second: Any, share: Any) -> Any:
    """Exact at both ends, so that a finished fade leaves no trace."""
    return first * (1 - share) + second * share


def clamp(states: States) -> States:
    for channel in states.keys() & {*_SHARES, *COLOR_CHANNELS}:
        states[channel] = np.clip(states[channel], 0, 1 if channel in _SHARES else None)
    return states


def cross_fade(old: States, new: States, share: Array) -> States:
    channels = old.keys() | new.keys()
    result = {channel: mix(value(old, channel), value(new, channel), share) for channel in channels}
    # RGB is weighted by its alpha, so that a tint never passes through black.
    for channel in (channels & COLOR_CHANNELS).difference(_SHARES):
        alpha = channel[:-1] + "a"
        arriving = value(new, alpha) * share
        total = value(old, alpha) * (1 - share) + arriving
        weighted = np.where(total > 0, arriving / np.maximum(total, 1e-30), share)
        result[channel] = mix(value(old, channel), value(new, channel), weighted)
    return clamp(result)  # an easing may overshoot
