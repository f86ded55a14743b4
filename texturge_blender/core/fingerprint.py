"""Short, stable names for the inputs of a compiled result. They are saved with the result."""

import hashlib
from dataclasses import replace

import numpy as np

from .model import Blueprint

# Raise this when the same inputs compile to something else, so that saved results are made again.
_REVISION = 1


def of(*parts: object) -> str:
    digest = hashlib.blake2b(bytes([_REVISION]), digest_size=12)
    for part in parts:
        digest.update(part.tobytes() if isinstance(part, np.ndarray) else ascii(part).encode())
        digest.update(b"\0")
    return digest.hexdigest()


def of_blueprint(blueprint: Blueprint) -> str:
    """Covers what plays, and leaves out names and the preview."""
    parts: list[object] = [blueprint.anchor, blueprint.transitions]
    for name, (stage, animation) in blueprint.playing.items():
        layers = tuple(replace(layer, name="") for layer in animation.playing)
        parts += [name, replace(stage, animation=""), replace(animation, name="", description="", layers=layers)]
    return of(*parts)
