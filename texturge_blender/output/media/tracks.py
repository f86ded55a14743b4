"""The picture track of an MP4, a WebM or a MOV."""

from fractions import Fraction

import av
import numpy as np
from av.container import OutputContainer

from ..picture import Picture
from .boxes import Box
from .coding import TitleConverter, planes_of
from .encoders import Encoder
from .footage import Footage
from .formats.prores import ProResFrame
from .movie import Movie
from .orientation import Orientation
from .overlay import Overlay
from .playback import Conformer
from .rgba import BLEED, Rgba, bled

_KEY_FRAME_SECONDS = 4
_REPEATS_STORED = 240  # so a short ProRes movie is an ordinary file in every way


class Track:
    """Encodes whole frames. Times are in ticks."""

    def __init__(
        self, target: OutputContainer, movie: Movie, encoder: Encoder, tick: Fraction, size: tuple[int, int]
    ) -> None:
        codec, options = encoder
        stream = target.add_stream(codec, movie.rate, dict(options), time_base=tick)
        assert isinstance(stream, av.VideoStream)
        self.stream, self._target, self._tick = stream, target, tick
        self._lengths: dict[int | None, int] = {}
        context = self.context = stream.codec_context
        context.width, context.height = size
        context.pix_fmt = movie.coding.format
        context.sample_aspect_ratio = 1 / movie.upright_aspect if movie.orientation.swaps else movie.upright_aspect
        context.gop_size = max(round(_KEY_FRAME_SECONDS * movie.rate), 1)
        context.thread_type, context.thread_count = "AUTO", 0
        movie.coding.tag(context)
        if codec == "libx265":
            context.codec_tag = "hvc1"  # Apple's players refuse the other tag

    def encode(self, frame: av.VideoFrame, start: int, length: int) -> None:
        frame.pts, frame.time_base, frame.duration = start, self._tick, length
        frame.pict_type = av.video.frame.PictureType.NONE  # or the encoder copies the footage's choice
        self._lengths[start] = length
        self._mux(self.stream.encode(frame))

    def finish(self) -> None:
        self._mux(self.stream.encode(None))

    def _mux(self, packets: list[av.Packet]) -> None:
        for packet in packets:
            packet.duration = self._lengths.pop(packet.pts, 0)
            self._target.mux(packet)


class TitleTrack(Track):
    """H.264 or VP9 at a constant rate. One frame is kept, and only what changed is converted into it."""

    def __init__(self, target: OutputContainer, movie: Movie) -> None:
        super().__init__(target, movie, movie.encoder, 1 / movie.rate, movie.size)
        self._movie = movie
        self._convert = TitleConverter(movie.coding)
        self._frame = av.VideoFrame(*movie.size, movie.coding.format)
        movie.coding.tag(self._frame)

    def add(self, pixels: Rgba, changed: Box, index: int) -> None:
        if not changed.is_empty:
            self._update(pixels, changed)
        self.encode(self._frame, index, 1)

    def _update(self, pixels: Rgba, changed: Box) -> None:
        box = changed.grown(BLEED if self._movie.keeps_alpha else 0, self._movie.size)
        part = bled(pixels[box.region]) if self._movie.keeps_alpha else pixels[box.region]
        width, height = box.size
        if width % 2 or height % 2:
            part = np.pad(part, ((0, height % 2), (0, width % 2), (0, 0)), "edge")
        self._frame.make_writable()
        for plane, new, step in zip(planes_of(self._frame), planes_of(self._convert(part)), (1, 2, 2, 1), strict=False):
            place = plane[box.top // step :, box.left // step :][: new.shape[0], : new.shape[1]]
            place[:] = new[: place.shape[0], : place.shape[1]]


class ProResTrack(Track):
    """ProRes at a constant rate. A repeat is never encoded again, and in a long movie it only lengthens its frame."""

    def __init__(self, target: OutputContainer, movie: Movie) -> None:
        # The stream's own encoder gets no frame. It only describes the stream, and this one takes an odd width.
        super().__init__(target, movie, movie.encoder._replace(codec="prores_ks"), 1 / movie.rate, movie.size)
        self.context.thread_count = 1
        self._frame = ProResFrame(movie.encoder, movie.coding)
        self._encoded = b""
        self._start = self._end = self._repeats = 0

    @property
    def has_long_frames(self) -> bool:
        return self._repeats > _REPEATS_STORED

    def add(self, pixels: Rgba, changed: Box, index: int) -> None:
        self._repeats += changed.is_empty
        if not (changed.is_empty and self.has_long_frames):
            self.finish()
        if not changed.is_empty:
            self._encoded = self._frame.update(pixels, changed)
        self._end = index + 1

    def finish(self) -> None:
        if self._end > self._start:
            packet = av.Packet(self._encoded)
            packet.stream, packet.time_base, packet.is_keyframe = self.stream, self._tick, True
            packet.pts, packet.dts, packet.duration = self._start, self._start, self._end - self._start
            self._target.mux(packet)
            self._start = self._end


class FootageTrack(Track):
    """Video footage with the pictures blended in, at the footage's own times."""

    def __init__(self, target: OutputContainer, movie: Movie, video: Footage) -> None:
        stored, self._orientation, encoder = video.picture, movie.orientation, movie.encoder
        size = self._orientation.turned(movie.size)
        if movie.kind == ".mov" and size[0] % 2:
            encoder = encoder._replace(codec="prores_ks")  # slower, but it takes an odd width
        is_turned = self._orientation != stored.orientation
        if stored.field_order and video.size == movie.size and not is_turned and movie.kind != ".webm":
            encoder = encoder._replace(options=encoder.options | {"flags": "+ildct+ilme"})
        super().__init__(target, movie, encoder, stored.tick, size)
        if "flags" in encoder.options:
            self.context.field_order = stored.field_order
        self.stream.set_display_matrix(self._orientation.matrix)
        self._tags, self._coding = movie.coding, movie.coding.assumed(size)
        turn = stored.orientation if is_turned else Orientation()
        self._conform = Conformer(video, size, movie.upright_aspect, self._coding, turn)
        self._overlay: Overlay | None = None

    def add(self, picture: Picture, frame: av.VideoFrame, start: float, end: float) -> None:
        if self._overlay is None or self._overlay.picture is not picture:
            self._overlay = Overlay(picture, self._coding, self._orientation)
        frame = self._conform(frame)
        self._overlay.blend_into(frame)
        self._tags.tag(frame)
        first = round(start / self._tick)
        self.encode(frame, first, round(end / self._tick) - first)
