"""Keep numbers whole through Blender's 32-bit properties.

A stagger of 1/12 s, rounded to 32 bits, drifts past the microsecond that keeps typing steady. So a stored number is
read as the shortest decimal that rounds to it, and the few for which that is not enough are noted beside the data.
"""

import functools
import json

from ..rna import as_stored

_MOST_DECIMALS = 6


@functools.lru_cache(maxsize=4096)
def shortest(stored: float, scale: float = 1.0, base: float = 0.0) -> float:
    """The shortest decimal d for which `base + d * scale` is stored as `stored`."""
    estimate = (stored - base) / scale
    candidates = (round(estimate, digits) for digits in range(_MOST_DECIMALS + 1))
    return next((number for number in candidates if as_stored(base + number * scale) == stored), estimate)


class Exact:
    """The numbers of one blueprint that 32 bits cannot hold, each by what it would be read as. It is saved as JSON."""

    def __init__(self, noted: str) -> None:
        self._noted: dict[float, float] = dict(json.loads(noted or "[]"))

    def store(self, number: float, scale: float = 1.0, base: float = 0.0) -> float:
        stored: float = as_stored(base + number * scale)
        if (read := shortest(stored, scale, base)) != number:
            self._noted[read] = number
        return stored

    def read(self, stored: float, scale: float = 1.0, base: float = 0.0) -> float:
        number = shortest(stored, scale, base)
        return self._noted.get(number, number)

    def __str__(self) -> str:
        return json.dumps(list(self._noted.items())) if self._noted else ""
