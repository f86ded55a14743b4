"""Short, stable names for the inputs of a compiled result. They are saved with the result."""

import dataclasses
import hashlib
from collections.abc import Mapping, Set

import numpy as np

# Raise this when the same inputs compile to something else, so that saved results are made again.
_REVISION = 1


def of(*parts: object) -> str:
    """Each part must read the same in every process. Pass one that holds a set or a dict through `canonical`."""
    digest = hashlib.blake2b(bytes([_REVISION]), digest_size=12)
    for part in parts:
        digest.update(part.tobytes() if isinstance(part, np.ndarray) else ascii(part).encode())
        digest.update(b"\0")
    return digest.hexdigest()


def canonical(value: object) -> object:
    """`value` with its sets and dicts in one order, however they were filled and whatever the hash seed."""
    if dataclasses.is_dataclass(value):
        return type(value).__name__, [canonical(getattr(value, field.name)) for field in dataclasses.fields(value)]
    if isinstance(value, Mapping | Set):
        return sorted(map(canonical, value.items() if isinstance(value, Mapping) else value), key=ascii)
    if isinstance(value, list | tuple):
        return [canonical(item) for item in value]
    if isinstance(value, np.ndarray):  # whose text leaves out the middle of a long one
        return of(value.shape, value)
    return value
