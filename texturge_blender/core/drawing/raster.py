"""Fill polygons into a picture, and blur it. Points are complex numbers in pixels, with y upward."""

import numpy as np

from ..model.arrays import Floats, Image, Points

_LINES = 4  # scanned per row of pixels
_LEAST_WEIGHT = 1e-6  # of a blur's kernel; less counts as 0


def coverage(polygons: list[Points], width: int, height: int) -> Image:
    """The share of each pixel that is inside, for outlines that do not overlap and whose holes run the other way."""
    if not polygons:
        return np.zeros((height, width), np.float32)
    start, end = np.concatenate(polygons), np.concatenate([np.roll(polygon, -1) for polygon in polygons])
    first, last = (np.clip(np.rint(point.imag * _LINES), 0, height * _LINES).astype(np.intp) for point in (start, end))
    counts = np.abs(last - first)
    edge = np.repeat(np.arange(len(start)), counts)
    line = np.minimum(first, last)[edge] + np.arange(len(edge)) - (np.cumsum(counts) - counts)[edge]
    run = (end - start)[edge]
    x = np.clip(start.real[edge] + ((line + 0.5) / _LINES - start.imag[edge]) * run.real / run.imag, 0, width)
    # Each crossing changes the cover from its pixel on, and the running sum along a row is the picture.
    stride = width + 2
    size = height * stride
    at = line // _LINES * stride + x.astype(np.intp)
    way = np.sign(run.imag)
    changes = np.bincount(at, way * (1 - x % 1), size) + np.bincount(at + 1, way * (x % 1), size)
    return np.minimum(np.abs(changes.reshape(height, -1).cumsum(axis=1)[:, :width]) / _LINES, 1).astype(np.float32)


def blurred(picture: Image, sigma: float) -> Image:
    def kernel(size: int) -> Floats:
        weights = np.exp(-0.5 * (np.arange(-size, size) / sigma) ** 2)
        weights = np.where(weights > _LEAST_WEIGHT, weights / weights.sum(), 0).astype(np.float32)
        return weights[np.subtract.outer(np.arange(size), np.arange(size)) + size]

    return kernel(picture.shape[0]) @ picture @ kernel(picture.shape[1])
