"""Give a QuickTime movie a constant frame rate without storing a frame twice.

The picture must be its first track, every frame a key frame, and the index at the end of the file.
"""

import struct
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ....core.model.arrays import Integers

_TO_SAMPLE_TABLE = (b"moov", b"trak", b"mdia", b"minf", b"stbl")
_HEADER = struct.Struct(">I4s")


def _atoms(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    at = 0
    while at < len(data):
        size, kind = _HEADER.unpack_from(data, at)
        yield kind, data[at + _HEADER.size : at + size]
        at += size


def _joined(atoms: list[tuple[bytes, bytes]]) -> bytes:
    return b"".join(_HEADER.pack(len(body) + _HEADER.size, kind) + body for kind, body in atoms)


def _rows(table: bytes, columns: int, number: str = ">u4") -> Integers:
    """A table's columns. Its version and its count come first."""
    return np.frombuffer(table, number, offset=8).reshape(-1, columns).astype(np.int64).T


def _samples(tables: dict[bytes, bytes]) -> tuple[Integers, Integers]:
    """The offset and the size of each frame."""
    same, count = struct.unpack_from(">II", tables[b"stsz"], 4)
    sizes = np.full(count, same) if same else _rows(tables[b"stsz"][4:], 1)[0]
    (chunks,) = _rows(tables[b"stco"], 1) if b"stco" in tables else _rows(tables[b"co64"], 1, ">u8")
    firsts, per_chunk, _ = _rows(tables[b"stsc"], 3)
    counts = np.repeat(per_chunk, np.diff(firsts, append=len(chunks) + 1))
    before = np.cumsum(sizes) - sizes
    return np.repeat(chunks - before[np.cumsum(counts) - counts], counts) + before, sizes


def _split(tables: dict[bytes, bytes], ticks: int) -> bytes:
    offsets, sizes = _samples(tables)
    counts, durations = _rows(tables[b"stts"], 2)
    order = np.repeat(np.arange(len(sizes)), np.repeat(durations // ticks, counts))
    count = len(order)
    new = {
        b"stts": struct.pack(">4I", 0, 1, count, ticks),
        b"stsc": struct.pack(">5I", 0, 1, 1, 1, 1),
        b"stsz": struct.pack(">3I", 0, 0, count) + sizes[order].astype(">u4").tobytes(),
        b"co64": struct.pack(">2I", 0, count) + offsets[order].astype(">u8").tobytes(),
    }
    return _joined([(kind, body) for kind, body in (tables | new).items() if kind != b"stco"])


def _rebuilt(data: bytes, way: tuple[bytes, ...], ticks: int) -> bytes:
    atoms = list(_atoms(data))
    if not way:
        return _split(dict(atoms), ticks)
    at = [kind for kind, _ in atoms].index(way[0])
    atoms[at] = way[0], _rebuilt(atoms[at][1], way[1:], ticks)
    return _joined(atoms)


def _seek_index(file: BinaryIO) -> int:
    while True:
        start = file.tell()
        size, kind = _HEADER.unpack(file.read(_HEADER.size))
        if kind == b"moov":
            return file.seek(start)
        file.seek(start + (size if size > 1 else int.from_bytes(file.read(8), "big")))


def split_long_frames(path: Path, ticks_per_frame: Fraction) -> None:
    """List a frame that lasts for several as that many frames, which all point to the same bytes."""
    with path.open("r+b") as file:
        start = _seek_index(file)
        index = _rebuilt(file.read(), _TO_SAMPLE_TABLE, int(ticks_per_frame))
        file.seek(start)
        file.write(index)
        file.truncate()
