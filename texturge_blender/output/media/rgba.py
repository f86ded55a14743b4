"""Work on 8-bit sRGB pixels with straight alpha."""

import numpy as np
from numpy.typing import NDArray

# Of shape (height, width, 4), from the top down.
Rgba = NDArray[np.uint8]
OPAQUE = 255
BLEED = 4  # pixels


def packed(pixels: Rgba) -> NDArray[np.uint32]:
    """A view with one number for each pixel, which is much quicker to fill and to compare."""
    return pixels.view("<u4")[..., 0]


def is_opaque(pixels: Rgba) -> bool:
    return not pixels.size or int(packed(pixels).min()) >> 24 == OPAQUE


def on_black(pixels: Rgba) -> Rgba:
    if is_opaque(pixels):
        return pixels
    result = np.full_like(pixels, OPAQUE)
    alpha = pixels[..., 3].astype(np.uint16)
    for channel in range(3):
        result[..., channel] = (pixels[..., channel] * alpha + OPAQUE // 2) // OPAQUE
    return result


def lay_over(below: Rgba, above: Rgba) -> None:
    """Blend into `below`, on the encoded values, as an editor blends an alpha clip."""
    alpha = above[..., 3]
    np.copyto(packed(below), packed(above), where=alpha == OPAQUE)
    partly = np.nonzero((alpha > 0) & (alpha < OPAQUE))
    top, bottom = above[partly].astype(np.float32), below[partly].astype(np.float32)
    total = top[:, 3] + bottom[:, 3] * (1 - top[:, 3] / OPAQUE)
    mixed = bottom + (top - bottom) * (top[:, 3] / total)[:, None]
    mixed[:, 3] = total
    below[partly] = np.rint(mixed)


def bled(pixels: Rgba) -> Rgba:
    """Give the empty pixels beside the letters their colour: WebM shares colour between neighbours."""
    result = pixels.copy()
    colors, known = packed(result), pixels[..., 3] > 0
    every, later, earlier = slice(None), slice(1, None), slice(-1)
    steps = ((later, every), (earlier, every)), ((every, later), (every, earlier))
    for _ in range(BLEED):
        for one, other in steps:
            for near, far in ((one, other), (other, one)):
                np.copyto(colors[near], colors[far], where=known[far] > known[near])
                known[near] |= known[far]
    result[..., 3] = pixels[..., 3]
    return result
