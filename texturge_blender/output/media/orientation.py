"""How stored pixels are turned to be shown."""

import struct
from typing import NamedTuple

import av

from .boxes import Box
from .rgba import Rgba, packed


class Orientation(NamedTuple):
    """A display matrix of quarter turns and mirrors: first rows and columns swap, and then each axis is flipped."""

    matrix: tuple[int, ...] | None = None
    swaps: bool = False
    flips_across: bool = False
    flips_down: bool = False

    @classmethod
    def of(cls, frame: av.VideoFrame) -> "Orientation":
        data = frame.side_data.get("DISPLAYMATRIX")
        if data is None:
            return cls()
        matrix = struct.unpack("9i", bytes(data))
        x_to_x, x_to_y, _, y_to_x, y_to_y = matrix[:5]
        if abs(x_to_y) > abs(x_to_x):
            return cls(matrix, True, y_to_x < 0, x_to_y < 0)
        return cls(matrix, False, x_to_x < 0, y_to_y < 0)

    @property
    def filters(self) -> list[tuple[str, str]]:
        """FFmpeg's filters that set a frame upright."""
        swap = [("transpose", "cclock_flip")] * self.swaps
        # vflip only makes the stride negative, which an array over the plane cannot follow.
        return swap + [("hflip", "")] * self.flips_across + [("vflip", ""), ("copy", "")] * self.flips_down

    def turned(self, size: tuple[int, int]) -> tuple[int, int]:
        return (size[1], size[0]) if self.swaps else size

    def stored(self, pixels: Rgba, box: Box, size: tuple[int, int]) -> tuple[Rgba, Box]:
        """A rectangle of the upright frame, as it lies in the stored one."""
        left, top, right, bottom = box
        view = packed(pixels)
        if self.flips_across:
            view, left, right = view[:, ::-1], size[0] - right, size[0] - left
        if self.flips_down:
            view, top, bottom = view[::-1], size[1] - bottom, size[1] - top
        if self.swaps:
            view, left, top, right, bottom = view.T, top, left, bottom, right
        return view[..., None].view("u1"), Box(left, top, right, bottom)
