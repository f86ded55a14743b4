"""The footage's frames, as the movie needs them."""

from collections.abc import Generator, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import cast

import av
import numpy as np
from av.filter import Graph
from av.video.reformatter import ColorRange

from ...core.drawing.responses import encoded
from .coding import Coding
from .footage import Footage, frames_of, open_input, read_only, unreadable
from .orientation import Orientation
from .rgba import OPAQUE, Rgba

RGBA = Coding("rgba")


def shown_frames(footage: Footage) -> Generator[av.VideoFrame | None, None, None]:
    """One for each of the footage's times: None where it is too damaged to decode."""
    stored = footage.picture
    try:
        with open_input(footage.path) as source:
            stream = cast(av.VideoStream, read_only(source, stored.index))
            stream.codec_context.thread_type = "AUTO"
            frames = frames_of(source, stream)
            yield from frames if stored.stamps is None else _matched(frames, stored.stamps.tolist())
    except (OSError, av.FFmpegError) as error:
        raise unreadable(footage.path, error.strerror) from None


def _matched(frames: Iterator[av.VideoFrame], stamps: list[int]) -> Iterator[av.VideoFrame | None]:
    frame = next(frames, None)
    for stamp in stamps:
        while frame is not None and frame.pts is not None and frame.pts < stamp:
            frame = next(frames, None)
        if frame is not None and frame.pts in (stamp, None):
            yield frame
            frame = next(frames, None)
        else:
            yield None


class Conformer:
    """Turns, fits and converts frames of footage. A frame that needs none of that is passed as it is."""

    def __init__(
        self, footage: Footage, size: tuple[int, int], pixel_aspect: Fraction, coding: Coding, turn: Orientation
    ) -> None:
        """`size` and `pixel_aspect` are those after the turn."""
        self._source, self._coding = footage.picture.coding.assumed(footage.picture.size), coding
        self._size, self._turn = size, turn
        self._fitted = size
        width, height = turn.turned(footage.picture.size)
        if (width, height) != size:
            wide = width * footage.pixel_aspect / pixel_aspect
            scale = min(size[0] / wide, Fraction(size[1], height))
            self._fitted = _even(wide * scale, size[0]), _even(height * scale, size[1])
        self._graph: Graph | None = None
        self._input: tuple[int, int, str] | None = None

    def __call__(self, frame: av.VideoFrame) -> av.VideoFrame:
        given = frame.width, frame.height, frame.format.name
        is_ready = given == (*self._size, self._coding.format) and self._source.range == self._coding.range
        if is_ready and not self._turn.filters:
            return frame
        if self._graph is None or given != self._input:  # a recorded call may change size as it goes
            self._graph, self._input = self._built(frame), given
        self._graph.vpush(frame)
        return self._graph.vpull()

    def pixels(self, frame: av.VideoFrame) -> Rgba:
        return np.ascontiguousarray(self(frame).to_ndarray(), np.uint8)

    def _built(self, frame: av.VideoFrame) -> Graph:
        width, height = self._turn.turned(self._fitted)
        scale, final = f"{width}:{height}:flags=bicubic+accurate_rnd+full_chroma_int", self._coding.format
        if not self._source.is_rgb:
            scale += f":in_color_matrix={self._source.matrix}:in_range={int(self._source.range)}"
        if not self._coding.is_rgb:
            scale += f":out_color_matrix={self._coding.matrix}:out_range={int(self._coding.range)}"
            final += f":color_ranges={'pc' if self._coding.range == ColorRange.JPEG else 'tv'}"
        steps = [("scale", scale), ("format", final), *self._turn.filters]
        if self._fitted != self._size:
            if not self._coding.is_rgb and (self._size[0] % 2 or self._size[1] % 2):
                steps.append(("format", "yuv444p10le"))  # pad would round the size down
            steps.append(("pad", "{}:{}:-1:-1:black@0".format(*self._size)))
        graph = Graph()
        source = graph.add(
            "buffer",
            f"video_size={frame.width}x{frame.height}:pix_fmt={frame.format.name}:time_base=1"
            f":colorspace={frame.colorspace}:range={frame.color_range}",
        )
        filters = [graph.add(name, arguments or None) for name, arguments in [*steps, ("format", final)]]
        graph.link_nodes(source, *filters, graph.add("buffersink")).configure()
        return graph


def _even(length: Fraction, most: int) -> int:
    return most if length > most - 1 else max(round(length / 2) * 2, 2)


@lru_cache(maxsize=1)
def still_pixels(footage: Footage, size: tuple[int, int], pixel_aspect: Fraction) -> Rgba:
    """Upright, and fitted into the size with clear bars."""
    frame = next(filter(None, shown_frames(footage)), None)
    if frame is None:
        raise unreadable(footage.path, "it has changed since it was opened")
    if frame.format.name.startswith(("gbrpf", "gbrapf")):
        frame = _from_linear(frame)
    return Conformer(footage, size, pixel_aspect, RGBA, footage.picture.orientation).pixels(frame)


def _from_linear(frame: av.VideoFrame) -> av.VideoFrame:
    """An EXR holds linear light, premultiplied."""
    sample = np.dtype(f"f{frame.format.components[0].bits // 8}")
    green, blue, red, *rest = (
        np.frombuffer(plane, sample).reshape(frame.height, -1)[:, : frame.width].astype(np.float32)
        for plane in frame.planes
    )
    alpha = np.clip(rest[0], 0, 1) if rest else np.ones_like(red)
    straight = np.clip(np.dstack([red, green, blue]) / np.maximum(alpha, 1e-6)[..., None], 0, 1)
    pixels = np.rint(np.dstack([encoded(straight), alpha]) * OPAQUE).astype(np.uint8)
    return av.VideoFrame.from_ndarray(pixels, "rgba")
