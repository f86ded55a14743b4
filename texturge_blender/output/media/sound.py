"""Sound and subtitle tracks: copied from the footage where the container allows, and otherwise encoded."""

import heapq
import math
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from fractions import Fraction
from itertools import chain
from typing import NamedTuple, cast

import av
from av.container import InputContainer, OutputContainer
from av.filter import Graph
from av.filter.context import FilterContext
from av.stream import Stream

from .carrying import Treatment, copy_tags, treatments
from .encoders import SOUND_BITS_PER_CHANNEL, SOUND_CODECS
from .footage import fraction, open_input, read_only
from .movie import Movie

# By the number of channels. AAC and Opus both take these, but not every layout that a file may name.
_LAYOUTS = {1: "mono", 2: "stereo", 3: "3.0", 4: "quad", 5: "5.0", 6: "5.1", 7: "6.1", 8: "7.1"}
_USUAL_RATE = 48_000


class _Source(NamedTuple):
    """A track in a file that is open for it alone, so that it can be read at its own pace."""

    file: InputContainer
    stream: Stream
    origin: Fraction = Fraction(0)  # the movie's start, on the file's clock
    end: float = math.inf  # in the movie

    @property
    def shift(self) -> int:
        return round(self.origin / fraction(self.stream.time_base))

    def frames(self) -> Iterator[av.AudioFrame]:
        shift = self.shift
        for packet in self.file.demux(self.stream):
            with suppress(av.InvalidDataError):
                for frame in cast(list[av.AudioFrame], packet.decode()):
                    frame.pts = None if frame.pts is None else frame.pts - shift
                    yield frame


class CopiedTrack:
    """The same packets, at the same times beside the picture."""

    def __init__(self, target: OutputContainer, source: _Source) -> None:
        self.stream = target.add_stream_from_template(source.stream)
        self._target, self._shift = target, source.shift
        self._tick = float(fraction(source.stream.time_base))
        self._packets = (packet for packet in source.file.demux(source.stream) if packet.size)
        self._next = next(self._packets, None)

    def write_until(self, time: float) -> None:
        while (packet := self._next) is not None and ((packet.pts or 0) - self._shift) * self._tick < time:
            if packet.pts is not None:
                packet.pts = packet.dts = packet.pts - self._shift
            packet.stream = self.stream
            self._target.mux(packet)
            self._next = next(self._packets, None)

    def finish(self, end: float) -> None:
        self.write_until(end)


class EncodedTrack:
    """The sum of its sources, with the channels and, if the codec allows, the sample rate of the first."""

    def __init__(self, target: OutputContainer, kind: str, sources: list[_Source]) -> None:
        codec, first = SOUND_CODECS[kind], cast(av.AudioStream, sources[0].stream).codec_context
        rates = av.Codec(codec, "w").audio_rates
        self._rate = first.sample_rate if not rates or first.sample_rate in rates else _USUAL_RATE
        layout = _LAYOUTS.get(first.layout.nb_channels, "stereo")
        self.stream = cast(av.AudioStream, target.add_stream(codec, self._rate, layout=layout))
        self.stream.codec_context.bit_rate = SOUND_BITS_PER_CHANNEL * self.stream.codec_context.layout.nb_channels
        self._target, self._written = target, 0
        self._frames = _mixed(sources, self._rate, layout)
        self._next = next(self._frames, None)

    def write_until(self, time: float) -> None:
        while self._next is not None and self._written + self._next.samples <= time * self._rate:
            self._encode(self._next)
            self._next = next(self._frames, None)

    def finish(self, end: float) -> None:
        self.write_until(end)
        if self._next is not None and (rest := round(end * self._rate) - self._written) > 0:
            last = av.AudioFrame.from_ndarray(self._next.to_ndarray()[:, :rest].copy(), "fltp", self._next.layout.name)
            last.sample_rate = self._rate
            self._encode(last)
        self._target.mux(self.stream.encode(None))

    def _encode(self, frame: av.AudioFrame) -> None:
        frame.pts, frame.time_base = self._written, Fraction(1, self._rate)
        self._written += frame.samples
        self._target.mux(self.stream.encode(frame))


def _mixed(sources: list[_Source], rate: int, layout: str) -> Iterator[av.AudioFrame]:
    """From time 0 with no gaps: silence fills what a source lacks, and what comes before 0 is cut."""
    started = [(source, first, rest) for source in sources if (first := next(rest := source.frames(), None))]
    if not started:
        return
    graph, feeds = Graph(), []
    mixer, sink = graph.add("amix", f"inputs={len(started)}:normalize=0"), graph.add("abuffersink")
    mixer.link_to(sink)
    for index, (source, first, rest) in enumerate(started):
        inlet = graph.add_abuffer(
            sample_rate=first.sample_rate,
            format=first.format.name,
            layout=first.layout.name,
            time_base=fraction(source.stream.time_base),
        )
        steps = [
            graph.add("aresample", "async=1:first_pts=0"),
            graph.add("aformat", f"sample_fmts=fltp:sample_rates={rate}:channel_layouts={layout}"),
            graph.add("atrim", f"end={source.end}" if source.end < math.inf else None),
        ]
        graph.link_nodes(inlet, *steps)
        steps[-1].link_to(mixer, 0, index)
        feeds.append(_feed(inlet, chain([first], rest)))
    graph.configure()
    for _, inlet, frame in heapq.merge(*feeds, key=lambda entry: entry[0]):
        with suppress(av.EOFError):  # past its end
            inlet.push(frame)
        with suppress(av.BlockingIOError, av.EOFError):
            while True:
                yield cast(av.AudioFrame, sink.pull())


def _feed(
    inlet: FilterContext, frames: Iterator[av.AudioFrame]
) -> Iterator[tuple[float, FilterContext, av.AudioFrame | None]]:
    time = 0.0
    for frame in frames:
        time = frame.time or time
        yield time, inlet, frame
    yield time, inlet, None


def other_tracks(target: OutputContainer, movie: Movie, stack: ExitStack) -> list[CopiedTrack | EncodedTrack]:
    """Every track but the picture. The files that they read close with the stack."""
    tracks: list[CopiedTrack | EncodedTrack] = []
    footage, own = movie.footage, []
    if movie.sound:
        file = stack.enter_context(open_input(movie.sound.absolute()))
        end = movie.video.picture.end if movie.video else math.inf
        own = [_Source(file, file.streams.audio[0], end=end)]
    for index, treatment, _ in treatments(footage, movie.kind, bool(own)) if footage else ():
        if footage is None or treatment is Treatment.LEAVE_OUT:
            continue
        file = stack.enter_context(open_input(footage.path))
        source = _Source(file, read_only(file, index), footage.origin)
        if treatment is Treatment.COPY:
            tracks.append(CopiedTrack(target, source))
        else:
            tracks.append(EncodedTrack(target, movie.kind, [source, *own]))
            own = []
        copy_tags(source.stream, tracks[-1].stream)
    return [*tracks, EncodedTrack(target, movie.kind, own)] if own else tracks
