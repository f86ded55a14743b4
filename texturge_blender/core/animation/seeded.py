"""Random numbers that are the same on every machine and numpy version: a hash (SplitMix64), not a generator."""

import numpy as np

from ..model.arrays import Floats, Integers


def _mix(bits: Integers) -> Integers:
    bits = bits + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def uniform(*keys: int | Integers | Floats) -> Floats:
    """A number in [0, 1) for each combination of the whole-number `keys`, which broadcast."""
    bits: Integers = np.zeros(1, np.uint64)
    for key in keys:
        bits = _mix(bits ^ np.asarray(key, np.int64).view(np.uint64))
    return (bits >> np.uint64(11)) * 2.0**-53


def shuffled_ranks(count: int, *keys: int) -> Integers:
    """The place of each of `count` items in a shuffle."""
    ranks = np.empty(count, np.intp)
    ranks[np.argsort(uniform(*keys, np.arange(count)), kind="stable")] = np.arange(count)
    return ranks
