"""The whole frame, kept from one picture to the next so that only what changes is touched."""

from typing import cast

import numpy as np

from ..picture import Picture
from .boxes import Box
from .rgba import Rgba, lay_over, on_black, packed


class Canvas:
    """Shows one picture at a time, over a backdrop if there is one. Without alpha, what is clear becomes black."""

    def __init__(self, size: tuple[int, int], has_alpha: bool, backdrop: Rgba | None = None) -> None:
        self.pixels: Rgba = np.empty((size[1], size[0], 4), np.uint8)
        self._has_alpha = has_alpha
        self._backdrop = backdrop
        self._empty = self.pixels  # the frame without the picture's rectangle
        self._shown: Picture | None = None

    def set_backdrop(self, backdrop: Rgba) -> None:
        self._backdrop, self._shown = backdrop, None

    def show(self, picture: Picture) -> Box:
        """Returns what may have changed."""
        before, self._shown = self._shown, picture
        if picture is before:
            return Box()
        if before is not None and np.array_equal(before.background, picture.background):
            stale = Box.of(before)
        else:
            stale = Box(0, 0, *picture.size)
            color = np.array(picture.background, np.uint8).reshape(1, 1, 4)
            self._empty = self._finished(color, stale)
        packed(self.pixels)[stale.region] = np.broadcast_to(packed(self._empty), self.pixels.shape[:2])[stale.region]
        box = Box.of(picture)
        if not box.is_empty:
            self.pixels[box.region] = self._finished(np.ascontiguousarray(cast(Rgba, picture.pixels)), box)
        return stale.union(box)

    def _finished(self, pixels: Rgba, box: Box) -> Rgba:
        if self._backdrop is not None:
            above, pixels = pixels, self._backdrop[box.region].copy()
            if above[..., 3].any():
                lay_over(pixels, np.broadcast_to(above, pixels.shape))
        return pixels if self._has_alpha else on_black(pixels)
