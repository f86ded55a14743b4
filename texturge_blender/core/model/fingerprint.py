"""Short, stable names for the inputs of a compiled result. They are saved with the result."""

import hashlib

import numpy as np

# Raise this when the same inputs compile to something else, so that saved results are made again.
_REVISION = 1


def of(*parts: object) -> str:
    digest = hashlib.blake2b(bytes([_REVISION]), digest_size=12)
    for part in parts:
        digest.update(part.tobytes() if isinstance(part, np.ndarray) else ascii(part).encode())
        digest.update(b"\0")
    return digest.hexdigest()
