"""A title's sRGB colours as the R'G'B' signal of footage that has other primaries, or is HDR."""

import numpy as np
from av.video.reformatter import ColorPrimaries, ColorTrc
from numpy.typing import NDArray

from ...core.drawing.responses import encoded
from ...core.model.arrays import Colors, Floats
from ..picture import LINEAR_OF_BYTE
from .coding import Coding

_REFERENCE_WHITE = 203  # nits (BT.2408)
_PQ_PEAK, _HLG_PEAK = 10_000, 1000  # nits
_HLG_SYSTEM_GAMMA = 1.2  # at that peak
_BT2020_LUMINANCE = (0.2627, 0.6780, 0.0593)
# Linear Rec. 709 in other primaries. Those of SD are so near that editors convert nothing.
_FROM_BT709: dict[int, tuple[tuple[float, float, float], ...]] = {
    ColorPrimaries.BT2020: ((0.6274, 0.3293, 0.0433), (0.0691, 0.9195, 0.0114), (0.0164, 0.0880, 0.8956)),
    ColorPrimaries.SMPTE432: ((0.8225, 0.1775, 0.0), (0.0332, 0.9668, 0.0), (0.0171, 0.0724, 0.9105)),
}


def _pq(nits: Colors) -> Floats:
    """The inverse EOTF of BT.2100, table 4."""
    m1, m2, c1, c2, c3 = 2610 / 16384, 2523 / 32, 3424 / 4096, 2413 / 128, 2392 / 128
    power = (nits / _PQ_PEAK) ** m1
    return ((c1 + c2 * power) / (1 + c3 * power)) ** m2


def _hlg(nits: Colors) -> Floats:
    """The inverse OOTF and then the OETF of BT.2100, table 5."""
    a, b, c = 0.17883277, 0.28466892, 0.55991073
    shown = nits / _HLG_PEAK
    luminance = np.einsum("...c,c->...", shown, np.array(_BT2020_LUMINANCE, np.float32))[..., None]
    scene = shown * np.maximum(luminance, 1e-9) ** (1 / _HLG_SYSTEM_GAMMA - 1)
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), a * np.log(np.maximum(12 * scene, 1) - b) + c)


def needs_conversion(coding: Coding) -> bool:
    return coding.is_hdr or coding.primaries in _FROM_BT709


def signal(colors: NDArray[np.uint8], coding: Coding) -> Floats:
    """From 0 to 1. Both have the shape (pixels, 3)."""
    light = LINEAR_OF_BYTE[colors]
    is_assumed_wide = coding.is_hdr and coding.primaries == ColorPrimaries.UNSPECIFIED
    if matrix := _FROM_BT709.get(ColorPrimaries.BT2020 if is_assumed_wide else coding.primaries):
        light = np.einsum("pc,dc->pd", light, np.array(matrix, np.float32))
    if not coding.is_hdr:
        return encoded(light)
    return (_pq if coding.transfer == ColorTrc.SMPTE2084 else _hlg)(light * _REFERENCE_WHITE)
