"""Blend a picture into footage in the footage's own pixel format, so that every other pixel keeps its value."""

from typing import NamedTuple, cast

import av
import numpy as np
from av.video.reformatter import ColorRange

from ...core.model.arrays import Floats
from ..picture import Picture
from . import light
from .boxes import Box
from .coding import Coding, planes_of
from .orientation import Orientation
from .rgba import OPAQUE, Rgba, packed

# The shares of red and of blue in luma, by H.273's number for the matrix.
_LUMA_SHARES = {1: (0.2126, 0.0722), 4: (0.30, 0.11), 7: (0.212, 0.087), 9: (0.2627, 0.0593), 10: (0.2627, 0.0593)}
_BT601_SHARES = (0.299, 0.114)
_STRIP = 64  # rows. A strip's arrays stay in the processor's cache, and an empty strip costs nothing.


class _Patch(NamedTuple):
    """Part of a plane becomes `kept * plane + added`."""

    plane: int
    region: tuple[slice, slice]
    kept: Floats
    added: Floats


def _sums(values: Floats, step: tuple[int, int]) -> Floats:
    """Over the pixels that share a colour sample."""
    if step[1] == 2:
        values = values[0::2] + values[1::2]
    return values[:, 0::2] + values[:, 1::2] if step[0] == 2 else values


class Overlay:
    """A picture, converted once for as many frames as show it. The coding must name its matrix."""

    def __init__(self, picture: Picture, coding: Coding, orientation: Orientation) -> None:
        self.picture = picture
        self._coding, self._step, self._depth = coding, coding.chroma_step, coding.depth
        self._size = orientation.turned(picture.size)
        self._patches: list[_Patch] = []
        pixels, box = cast(Rgba, picture.pixels), Box.of(picture)
        if picture.background[3]:
            pixels, box = cast(Rgba, picture.whole()), Box(0, 0, *picture.size)
        if box.is_empty:
            return
        pixels, box = orientation.stored(np.ascontiguousarray(pixels), box, picture.size)
        if any(edge % 2 for edge in box):
            pixels = np.pad(pixels, ((box.top % 2, box.bottom % 2), (box.left % 2, box.right % 2), (0, 0)))
        for row in range(0, len(pixels), _STRIP):
            self._add_strip(pixels[row : row + _STRIP], box.left // 2 * 2, box.top // 2 * 2 + row)

    def blend_into(self, frame: av.VideoFrame) -> None:
        if not self._patches:
            return
        frame.make_writable()  # the decoder may still predict from it
        planes = planes_of(frame)
        for plane, region, kept, added in self._patches:
            below = planes[plane][region]
            inside = slice(below.shape[0]), slice(below.shape[1])  # a frame of odd size ends before the patch
            mixed = below.astype(np.float32)
            mixed *= kept[inside]
            mixed += added[inside]
            below[:] = mixed

    def _add_strip(self, pixels: Rgba, left: int, top: int) -> None:
        inked = np.flatnonzero(packed(pixels).max(axis=0) >> 24)
        if not len(inked):
            return
        first, end = int(inked[0]) // 2 * 2, int(inked[-1]) // 2 * 2 + 2
        red, green, blue, alpha = self._premultiplied(pixels[:, first:end])
        of_red, of_blue = _LUMA_SHARES.get(self._coding.matrix, _BT601_SHARES)
        luma = of_red * red + (1 - of_red - of_blue) * green + of_blue * blue
        unit = 1 << (self._depth - 8)
        black, luma_span, chroma_span = 16 * unit, 219 * unit, 224 * unit
        if self._coding.range == ColorRange.JPEG:
            # A span one short of the full keeps pure blue and red from rounding past the largest value.
            black, luma_span, chroma_span = 0, 256 * unit - 1, 256 * unit - 2
        # Adding a half makes the cast to whole numbers round.
        self._keep(0, left + first, top, 1 - alpha, luma_span * luma + black * alpha + 0.5)
        across, down = self._step
        cover = _sums(alpha, self._step) / (across * down)
        kept, neutral = 1 - cover, 128 * unit * cover + 0.5
        for plane, color, share in ((1, blue, of_blue), (2, red, of_red)):
            difference = _sums(color - luma, self._step) * (chroma_span / (2 - 2 * share) / (across * down))
            self._keep(plane, (left + first) // across, top // down, kept, difference + neutral)

    def _premultiplied(self, pixels: Rgba) -> Floats:
        """R', G', B' and alpha from 0 to 1, of shape (4, height, width)."""
        channels = pixels.transpose(2, 0, 1).astype(np.float32, order="C")
        channels *= 1 / OPAQUE
        if light.needs_conversion(self._coding):
            inked = pixels[..., 3] > 0
            # A title has few colours.
            colors, places = np.unique(packed(pixels)[inked] & 0xFFFFFF, return_inverse=True)
            distinct = colors.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3]
            for channel, values in zip(channels, light.signal(distinct, self._coding).T, strict=False):
                channel[inked] = values[places]
        channels[:3] *= channels[3]
        return channels

    def _keep(self, plane: int, left: int, top: int, kept: Floats, added: Floats) -> None:
        height, width = kept.shape
        self._patches.append(_Patch(plane, (slice(top, top + height), slice(left, left + width)), kept, added))
