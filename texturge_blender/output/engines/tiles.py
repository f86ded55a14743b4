"""A picture as Blender takes it from a render engine."""

import functools
from typing import NamedTuple

import numpy as np
from bpy.types import Scene
from numpy.typing import NDArray

from ...blender.read.scene import size_of
from ..picture import Picture

_KEPT_TILES = 2


class Region(NamedTuple):
    """A rectangle in pixels, from the lower left."""

    left: int
    bottom: int
    width: int
    height: int


def rendered_region(scene: Scene) -> Region:
    """The Render Region, or else the whole frame. Blender multiplies in 32 bits, and rounds down."""
    render, size = scene.render, size_of(scene)
    if not render.use_border:
        return Region(0, 0, *size)
    parts = [(render.border_min_x, render.border_min_y), (render.border_max_x, render.border_max_y)]
    (left, bottom), (right, top) = (np.array(parts, np.float32) * np.array(size, np.float32)).astype(int).tolist()
    return Region(left, bottom, right - left, top - bottom)


@functools.lru_cache(_KEPT_TILES)  # a frame that repeats is the same Picture
def tile_of(picture: Picture, region: Region) -> tuple[Region, NDArray[np.float32]]:
    """The part of `region` that is not clear, counted from the region's corner, and its rows from the bottom up.

    Blender's result begins clear, and its time goes by the pixels that it is handed.
    """
    height, width = picture.pixels.shape[:2]
    left, bottom = picture.left - region.left, picture.size[1] - picture.top - height - region.bottom
    x0, x1 = np.clip([left, left + width], 0, region.width).tolist()
    y0, y1 = np.clip([bottom, bottom + height], 0, region.height).tolist()
    is_seen = x0 < x1 and y0 < y1
    painted = picture.pixels[::-1][y0 - bottom : y1 - bottom, x0 - left : x1 - left]
    if not picture.background.any():
        if is_seen:
            return Region(x0, y0, x1 - x0, y1 - y0), painted.astype(np.float32)
        return Region(0, 0, 1, 1), np.zeros((1, 1, 4), np.float32)  # with no tile at all there would be no result
    pixels = np.empty((region.height, region.width, 4), np.float32)
    pixels[0] = picture.background
    pixels[1:] = pixels[0]
    if is_seen:
        pixels[y0:y1, x0:x1] = painted
    return Region(0, 0, region.width, region.height), pixels
