"""GIF and WebP, in which a frame is only the rectangle that changed, and a repeat lengthens it.

FFmpeg encodes each rectangle. Its muxers take only whole frames, so the few headers are written here.
"""

import struct
from abc import ABC, abstractmethod
from typing import BinaryIO

import av
import numpy as np
from av.filter import Graph

from ....core.model.errors import RenderError
from ..boxes import Box
from ..coding import frame_of
from ..encoders import encode_alone
from ..movie import Movie
from ..rgba import Rgba


class Animation(ABC):
    """Times are rounded from the start and not frame by frame, so the whole length is exact."""

    ticks_per_second: int
    shortest: int  # browsers show a frame of fewer ticks for a tenth of a second
    longest: int

    def __init__(self, file: BinaryIO, movie: Movie) -> None:
        self._file, self._movie = file, movie
        self._held = b""  # the frame whose length is not yet known
        self._held_since = 0
        self._changed = Box()

    def add(self, pixels: Rgba, changed: Box, start: float) -> None:
        self._changed = self._changed.union(changed)
        tick = round(start * self.ticks_per_second)
        if self._changed.is_empty or (self._held and tick - self._held_since < self.shortest):
            return
        if self._held:
            self._write_until(tick)
            self._held_since = tick
        self._held, self._changed = self._encode(pixels, self._changed.grown(0, self._movie.size)), Box()

    def finish(self, end: float) -> None:
        if self._held:
            self._write_until(max(round(end * self.ticks_per_second), self._held_since + 1))

    def _write_until(self, tick: int) -> None:
        length = tick - self._held_since
        parts = -(-length // self.longest)
        for part in range(parts):
            self._file.write(self._timed(self._held, (length + part) // parts))

    @abstractmethod
    def _encode(self, pixels: Rgba, changed: Box) -> bytes: ...

    @abstractmethod
    def _timed(self, frame: bytes, length: int) -> bytes: ...


def _indexed(pixels: Rgba, dither: str) -> av.VideoFrame:
    """With a palette of its own, whose last entry is clear."""
    frame, graph = frame_of(pixels), Graph()
    frame.pts = 0
    source = graph.add("buffer", f"video_size={frame.width}x{frame.height}:pix_fmt=rgba:time_base=1")
    split, choose, use = graph.add("split"), graph.add("palettegen"), graph.add("paletteuse", dither)
    graph.link_nodes(source, split, use, graph.add("buffersink"))
    split.link_to(choose, 1, 0)
    choose.link_to(use, 0, 1)
    graph.configure()
    graph.vpush(frame)
    graph.vpush(None)
    return graph.vpull()


class Gif(Animation):
    """Each frame has its own palette. A pixel is clear if its alpha is under a half."""

    ticks_per_second, shortest, longest = 100, 2, 0xFFFF
    _HEADER_SIZE = 13
    # A frame begins with a graphic control extension and an image descriptor.
    _FLAGS_AT, _DELAY_AT, _PLACE_AT = 3, 4, 9
    _KEEP, _CLEAR = 1 << 2, 2 << 2  # what becomes of the frame when its time is over
    _HAS_CLEAR_ENTRY = 1
    _SOLID = 128  # alpha

    def __init__(self, file: BinaryIO, movie: Movie) -> None:
        super().__init__(file, movie)
        file.write(b"GIF89a" + struct.pack("<HHxxx", *movie.size))
        file.write(b"\x21\xff\x0bNETSCAPE2.0\x03\x01\0\0\0")  # repeat for ever
        self._ink = Box()

    def finish(self, end: float) -> None:
        super().finish(end)
        self._file.write(b";")

    def _encode(self, pixels: Rgba, changed: Box) -> bytes:
        box = changed
        if self._movie.keeps_alpha:
            # A frame cannot make a pixel clear again, so each is wiped, and the next draws all that shows.
            box = changed.union(self._ink)
            self._ink = self._solid_part(pixels, box)
            box = self._ink if self._held and not self._ink.is_empty else box
        # An ordered dither stays still from frame to frame.
        indexed = _indexed(pixels[box.region], "dither=bayer:bayer_scale=4")
        frame = bytearray(encode_alone(indexed, self._movie.encoder)[self._HEADER_SIZE :])
        disposal = self._CLEAR if self._movie.keeps_alpha else self._KEEP
        frame[self._FLAGS_AT] = frame[self._FLAGS_AT] & self._HAS_CLEAR_ENTRY | disposal
        struct.pack_into("<HH", frame, self._PLACE_AT, box.left, box.top)
        return bytes(frame)

    def _solid_part(self, pixels: Rgba, box: Box) -> Box:
        solid = pixels[box.region][..., 3] >= self._SOLID
        rows, columns = np.flatnonzero(solid.any(axis=1)) + box.top, np.flatnonzero(solid.any(axis=0)) + box.left
        if not len(rows):
            return Box()
        # Decoders wipe to clear only after a frame that has a clear pixel, so a margin goes with it.
        return Box(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1).grown(1, self._movie.size)

    def _timed(self, frame: bytes, length: int) -> bytes:
        return frame[: self._DELAY_AT] + struct.pack("<H", length) + frame[self._DELAY_AT + 2 :]


def _three_bytes(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def _chunk(kind: bytes, body: bytes) -> bytes:
    return kind + struct.pack("<I", len(body)) + body


class WebP(Animation):
    """Each frame replaces its rectangle, alpha too."""

    ticks_per_second, shortest, longest = 1000, 11, 0xFFFFFF
    _HEADER_SIZE, _EXTENDED_HEADER_SIZE = 12, 18
    _IS_ANIMATED, _HAS_ALPHA = 0x02, 0x10
    _REPLACES = b"\x02"
    _DURATION_AT = 12

    def __init__(self, file: BinaryIO, movie: Movie) -> None:
        super().__init__(file, movie)
        flags, (width, height) = self._IS_ANIMATED | self._HAS_ALPHA * movie.keeps_alpha, movie.size
        file.write(_chunk(b"RIFF", b"WEBP"))
        file.write(_chunk(b"VP8X", struct.pack("<I", flags) + _three_bytes(width - 1, height - 1)))
        file.write(_chunk(b"ANIM", bytes(6)))  # on a clear background, for ever

    def finish(self, end: float) -> None:
        super().finish(end)
        size = self._file.tell() - 8
        if size >= 1 << 32:
            raise RenderError("A WebP cannot be larger than 4 GB. Write a WebM or an MP4.")
        self._file.seek(4)
        self._file.write(struct.pack("<I", size))

    def _encode(self, pixels: Rgba, changed: Box) -> bytes:
        frame = frame_of(pixels[changed.region]).reformat(format="bgra", threads=1)
        image = encode_alone(frame, self._movie.encoder)[self._HEADER_SIZE :]
        if image.startswith(b"VP8X"):
            image = image[self._EXTENDED_HEADER_SIZE :]
        width, height = changed.size
        return _three_bytes(changed.left // 2, changed.top // 2, width - 1, height - 1, 0) + self._REPLACES + image

    def _timed(self, frame: bytes, length: int) -> bytes:
        return _chunk(b"ANMF", frame[: self._DURATION_AT] + _three_bytes(length) + frame[self._DURATION_AT + 3 :])
