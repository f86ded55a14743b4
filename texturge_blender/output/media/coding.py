"""How a video stores colour, and its frames as arrays."""

from typing import NamedTuple

import av
import numpy as np
from av.video.codeccontext import VideoCodecContext
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc, Interpolation, VideoReformatter
from numpy.typing import NDArray

from .rgba import Rgba

# One component of a frame, of shape (height, width).
Plane = NDArray[np.uint8] | NDArray[np.uint16]
# Matrices, as H.273 numbers them. PyAV's Colorspace has other numbers.
IDENTITY, BT709, UNSPECIFIED, BT601, BT2020 = 0, 1, 2, 6, 9
_LARGEST_SD = (1279, 576)


class Coding(NamedTuple):
    """A pixel format and its colour tags. The defaults are those of a title."""

    format: str
    matrix: int = BT709
    primaries: int = ColorPrimaries.BT709
    transfer: int = ColorTrc.BT709
    range: int = ColorRange.MPEG

    @property
    def is_hdr(self) -> bool:
        return self.transfer in (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)

    @property
    def is_rgb(self) -> bool:
        pixel_format = av.VideoFormat(self.format)
        return pixel_format.is_rgb or pixel_format.has_palette

    @property
    def is_gray(self) -> bool:
        return self.format.startswith(("gray", "ya", "mono"))

    @property
    def has_alpha(self) -> bool:
        pixel_format = av.VideoFormat(self.format)
        return pixel_format.has_palette or len(pixel_format.components) in (2, 4)

    @property
    def depth(self) -> int:
        return max(component.bits for component in av.VideoFormat(self.format).components)

    @property
    def chroma_step(self) -> tuple[int, int]:
        """How many pixels share a colour sample, across and down."""
        side = 16
        pixel_format = av.VideoFormat(self.format)
        return side // pixel_format.chroma_width(side), side // pixel_format.chroma_height(side)

    def assumed(self, size: tuple[int, int]) -> "Coding":
        """With the matrix and the range that players take for missing ones."""
        matrix = self.matrix
        if matrix in (IDENTITY, UNSPECIFIED):
            is_sd = size[0] <= _LARGEST_SD[0] and size[1] <= _LARGEST_SD[1]
            matrix = BT2020 if self.is_hdr else BT601 if is_sd else BT709
        return self._replace(matrix=matrix, range=self.range or (ColorRange.JPEG if self.is_gray else ColorRange.MPEG))

    def tag(self, target: av.VideoFrame | VideoCodecContext) -> None:
        target.colorspace, target.color_range = self.matrix, self.range
        target.color_primaries, target.color_trc = self.primaries, self.transfer


def planes_of(frame: av.VideoFrame) -> list[Plane]:
    """Views of a planar frame."""
    sample = np.dtype(np.uint8 if frame.format.components[0].bits <= 8 else np.uint16)
    return [
        np.ndarray((plane.height, plane.width), sample, memoryview(plane), strides=(plane.line_size, sample.itemsize))
        for plane in frame.planes
    ]


def frame_of(pixels: Rgba) -> av.VideoFrame:
    """A copy, with the room after each row that FFmpeg's vector code reads into."""
    height, width = pixels.shape[:2]
    frame = av.VideoFrame(width, height, "rgba")
    plane = frame.planes[0]
    np.ndarray(pixels.shape, np.uint8, memoryview(plane), strides=(plane.line_size, 4, 1))[:] = pixels
    return frame


class TitleConverter:
    """Turns sRGB pixels into frames of Rec. 709 video."""

    def __init__(self, coding: Coding) -> None:
        self._coding = coding
        self._reformatter = VideoReformatter()

    def __call__(self, pixels: Rgba) -> av.VideoFrame:
        frame = self._reformatter.reformat(
            frame_of(pixels),
            format=self._coding.format,
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            # An area average takes nothing from outside the rectangle, so its edges leave no seam.
            interpolation=Interpolation.AREA | Interpolation.ACCURATE_RND,
            threads=1,
        )
        self._coding.tag(frame)
        return frame
