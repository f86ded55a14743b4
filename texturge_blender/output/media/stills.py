"""One picture as the bytes of a file."""

from fractions import Fraction

import av
import numpy as np

from ...core.model.errors import TexturgeError
from ..picture import LINEAR_OF_BYTE, Picture
from .canvas import Canvas
from .encoders import Encoder, encode_alone
from .footage import Footage
from .formats.png import encode_png
from .playback import still_pixels
from .rgba import OPAQUE, Rgba

_EXR = Encoder("exr", {"format": "half", "compression": "zip16", "compression_level": "1"})


def encode_still(picture: Picture, kind: str, footage: Footage | None = None) -> bytes:
    """A ".png" or an ".exr", over the footage if that is a still. Several threads may call this at once."""
    if footage and footage.kind == "video":
        raise TexturgeError(f"A {kind} file cannot go over the video {footage.path.name}. Write a movie, such as .mp4.")
    backdrop = None
    if footage and footage.kind == "still":
        backdrop = still_pixels(
            footage, picture.size, footage.pixel_aspect if footage.size == picture.size else Fraction(1)
        )
    return _png(picture, backdrop) if kind == ".png" else _exr(picture, backdrop)


def _png(picture: Picture, backdrop: Rgba | None) -> bytes:
    if backdrop is None:
        return encode_png(picture)
    canvas = Canvas(picture.size, True, backdrop)
    canvas.show(picture)
    return encode_png(Picture(picture.size, 0, 0, canvas.pixels, picture.background))


def _exr(picture: Picture, backdrop: Rgba | None) -> bytes:
    pixels = picture.whole().astype(np.float32)
    if backdrop is not None:
        below = LINEAR_OF_BYTE[backdrop]
        below[..., 3] = 1
        pixels += below * (backdrop[..., 3:] / np.float32(OPAQUE) * (1 - pixels[..., 3:]))
    return encode_alone(av.VideoFrame.from_ndarray(pixels, "gbrapf32le"), _EXR)
