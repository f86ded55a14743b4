"""Mend a ProRes movie as Blender writes it, with its picture as the first track and its index at the end."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..core.model.arrays import Integers
from ..core.model.errors import RenderError

_CONTAINERS = (b"moov", b"trak", b"edts", b"mdia", b"minf", b"stbl")
_COLOR_CODES_AT = 22
_DURATION_AT = {b"mvhd": 16, b"tkhd": 20, b"elst": 8, b"mdhd": 16}


def _atoms(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    at = 0
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        yield kind, data[at + 8 : at + size]
        at += size


def _leaves(data: bytes) -> dict[bytes, bytes]:
    """The first atom of each kind."""
    found: dict[bytes, bytes] = {}
    for kind, body in _atoms(data):
        found = (_leaves(body) if kind in _CONTAINERS else {kind: body}) | found
    return found


def _rebuilt(data: bytes, replaced: dict[bytes, tuple[bytes, bytes]]) -> bytes:
    atoms = (
        (kind, _rebuilt(body, replaced)) if kind in _CONTAINERS else replaced.get(kind, (kind, body))
        for kind, body in _atoms(data)
    )
    return b"".join(struct.pack(">I4s", len(body) + 8, kind) + body for kind, body in atoms)


def _samples(leaves: dict[bytes, bytes]) -> tuple[Integers, Integers]:
    """The offset and the size of each frame."""
    same, count = struct.unpack_from(">II", leaves[b"stsz"], 4)
    sizes = np.full(count, same) if same else np.frombuffer(leaves[b"stsz"], ">u4", offset=12).astype(np.int64)
    chunks = np.frombuffer(leaves.get(b"stco") or leaves[b"co64"], ">u8" if b"stco" not in leaves else ">u4", offset=8)
    firsts, per_chunk, _ = np.frombuffer(leaves[b"stsc"], ">u4", offset=8).reshape(-1, 3).astype(np.int64).T
    counts = np.repeat(per_chunk, np.diff(firsts, append=len(chunks) + 1))
    before = np.cumsum(sizes) - sizes
    return np.repeat(chunks.astype(np.int64) - before[np.cumsum(counts) - counts], counts) + before, sizes


def _index(file: BinaryIO) -> tuple[int, bytes]:
    """Where it begins, and its bytes."""
    while (header := struct.unpack(">I4s", file.read(8)))[1] != b"moov":
        file.seek(header[0] - 8 if header[0] > 1 else struct.unpack(">Q", file.read(8))[0] - 16, 1)
    return file.seek(-8, 1), file.read()


def name_colors(path: Path) -> None:
    """Blender names Rec. 709 in the movie but not in its frames, where FFmpeg looks. That would shift colours."""
    with path.open("r+b") as file:
        for offset in _samples(_leaves(_index(file)[1]))[0].tolist():
            file.seek(offset + _COLOR_CODES_AT)
            file.write(b"\1\1\1")


def repeat_frames(path: Path, order: list[int]) -> None:
    """Show the frames in this order, without encoding or storing any twice, by rewriting the table of samples."""
    with path.open("r+b") as file:
        start, index = _index(file)
        leaves, count = _leaves(index), len(order)
        offsets, sizes = _samples(leaves)
        (ticks,), (per_second,) = (
            struct.unpack_from(">I", leaves[b"stts"], 12),
            struct.unpack_from(">I", leaves[b"mdhd"], 12),
        )
        if count * ticks >= 2**32:
            raise RenderError("The movie is too long for one QuickTime file. Split it, or render frames.")
        in_movie_time = -(-count * ticks * struct.unpack_from(">I", leaves[b"mvhd"], 12)[0] // per_second)
        places = (b"co64", struct.pack(">II", 0, count) + offsets[order].astype(">u8").tobytes())
        replaced = {
            b"stts": (b"stts", struct.pack(">4I", 0, 1, count, ticks)),
            b"stsc": (b"stsc", struct.pack(">5I", 0, 1, 1, 1, 1)),
            b"stsz": (b"stsz", struct.pack(">3I", 0, 0, count) + sizes[order].astype(">u4").tobytes()),
            **dict.fromkeys((b"stco", b"co64"), places),
        }
        for kind, at in ((kind, at) for kind, at in _DURATION_AT.items() if kind in leaves):
            duration = struct.pack(">I", count * ticks if kind == b"mdhd" else in_movie_time)
            replaced[kind] = (kind, leaves[kind][:at] + duration + leaves[kind][at + 4 :])
        file.seek(start)
        file.write(_rebuilt(index, replaced))
        file.truncate()
