"""One picture as the bytes of a file."""

import av
import numpy as np

from ..picture import Picture
from .encoders import Encoder, encode_alone
from .footage import Footage
from .png import encode_png

_EXR = Encoder("exr", {"format": "half", "compression": "zip16", "compression_level": "1"})


def encode_still(picture: Picture, kind: str, footage: Footage | None = None) -> bytes:
    """A ".png" or an ".exr", over the footage if that is a still. Several threads may call this at once."""
    if kind == ".png":
        return encode_png(picture)
    return encode_alone(av.VideoFrame.from_ndarray(picture.whole().astype(np.float32), "gbrapf32le"), _EXR)
