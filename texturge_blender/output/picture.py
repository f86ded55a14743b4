"""A rendered frame, as every engine hands it to every writer."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# Of shape (height, width, 4), from the top down: 8-bit sRGB with straight alpha or, for EXR alone, linear 16-bit floats
# with premultiplied alpha.
Pixels = NDArray[np.uint8] | NDArray[np.float16]


@dataclass(frozen=True, eq=False)
class Picture:
    """A rectangle of pixels on a plain background. It is never changed, and a frame that repeats is the same object.

    The rectangle may be empty. Its edges lie on even pixels or on the frame's edge, as chroma subsampling needs.
    """

    size: tuple[int, int]  # the whole frame's width and height
    left: int
    top: int
    pixels: Pixels
    background: Pixels  # one pixel, of shape (4,)

    @classmethod
    def of(cls, frame: Pixels) -> "Picture":
        """A whole frame, cropped to what differs from its first pixel."""
        height, width = frame.shape[:2]
        packed = np.ascontiguousarray(frame).view(f"u{4 * frame.itemsize}")[..., 0]
        differs = packed != packed[0, 0]
        rows, columns = np.flatnonzero(differs.any(axis=1)), np.flatnonzero(differs.any(axis=0))
        if not len(rows):
            return cls((width, height), 0, 0, frame[:0, :0], frame[0, 0])
        top, left = int(rows[0]) // 2 * 2, int(columns[0]) // 2 * 2
        bottom, right = int(rows[-1]) // 2 * 2 + 2, int(columns[-1]) // 2 * 2 + 2
        return cls((width, height), left, top, np.ascontiguousarray(frame[top:bottom, left:right]), frame[0, 0])

    @property
    def region(self) -> tuple[slice, slice]:
        """The rows and the columns of the rectangle."""
        height, width = self.pixels.shape[:2]
        return slice(self.top, self.top + height), slice(self.left, self.left + width)

    def whole(self) -> Pixels:
        width, height = self.size
        packed = np.full((height, width, 1), np.ascontiguousarray(self.background).view(f"u{4 * self.pixels.itemsize}"))
        frame = packed.view(self.pixels.dtype)
        frame[self.region] = self.pixels
        return frame
