"""Encode only what changed in a ProRes frame. Its slices are coded apart, so the others are kept (SMPTE RDD 36)."""

import struct
from itertools import accumulate, pairwise

import numpy as np

from ..boxes import Box
from ..coding import Coding, TitleConverter
from ..encoders import Encoder, encode_alone
from ..rgba import Rgba

_SLICE = (128, 16)  # pixels. Those at the right edge are narrower.
_FRAME_HEADER_AT = 8  # after the frame's size and "icpf"
_WIDTH_AT = _FRAME_HEADER_AT + 8
_PICTURE_HEADER = struct.Struct(">BIHB")  # its own size in bits, the picture's size, the count and the shape of slices


def _parts(frame: bytes, rows: int) -> tuple[bytes, list[list[bytes]]]:
    """What comes before the table of slices, and the slices of each row."""
    picture_at = _FRAME_HEADER_AT + struct.unpack_from(">H", frame, _FRAME_HEADER_AT)[0]
    count = _PICTURE_HEADER.unpack_from(frame, picture_at)[2]
    table_at = picture_at + _PICTURE_HEADER.size
    starts = accumulate(struct.unpack_from(f">{count}H", frame, table_at), initial=table_at + 2 * count)
    slices = [frame[start:end] for start, end in pairwise(starts)]
    across = count // rows
    return frame[:table_at], [slices[at : at + across] for at in range(0, count, across)]


class ProResFrame:
    """An encoded frame that can be changed in part. The first update must cover all of it."""

    def __init__(self, encoder: Encoder, coding: Coding) -> None:
        self._encoder = encoder
        self._convert = TitleConverter(coding)
        self._headers = b""
        self._rows: list[list[bytes]] = []

    def update(self, pixels: Rgba, changed: Box) -> bytes:
        box = changed.grown(0, (pixels.shape[1], pixels.shape[0]), _SLICE)
        headers, rows = _parts(self._encode(pixels[box.region]), -(-box.size[1] // _SLICE[1]))
        if not self._rows:
            self._headers, self._rows = headers, rows
        column = box.left // _SLICE[0]
        for index, row in enumerate(rows, box.top // _SLICE[1]):
            self._rows[index][column : column + len(row)] = row
        return self._joined()

    def _encode(self, pixels: Rgba) -> bytes:
        # The encoder refuses an odd width, though the format holds one: slices cover whole blocks anyway.
        frame = self._convert(np.pad(pixels, ((0, 0), (0, 1), (0, 0)), "edge") if pixels.shape[1] % 2 else pixels)
        encoded = bytearray(encode_alone(frame, self._encoder))
        struct.pack_into(">H", encoded, _WIDTH_AT, pixels.shape[1])
        return bytes(encoded)

    def _joined(self) -> bytes:
        slices = [one for row in self._rows for one in row]
        body = struct.pack(f">{len(slices)}H", *map(len, slices)) + b"".join(slices)
        headers = bytearray(self._headers)
        struct.pack_into(">I", headers, 0, len(headers) + len(body))
        struct.pack_into(">I", headers, len(headers) - _PICTURE_HEADER.size + 1, _PICTURE_HEADER.size + len(body))
        return bytes(headers) + body
