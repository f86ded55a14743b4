"""Write a run of pictures as one file."""

import math
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import chain, pairwise, repeat
from pathlib import Path

import av

from ..picture import Picture
from .canvas import Canvas
from .carrying import copy_description
from .footage import Footage, fraction
from .formats.animations import Gif, WebP
from .formats.quicktime import split_long_frames
from .movie import Movie
from .playback import RGBA, Conformer, shown_frames, still_pixels
from .sound import other_tracks
from .tracks import FootageTrack, ProResTrack, TitleTrack

# A picture, the frame of video footage below it, and when they begin and end.
_Moment = tuple[Picture, av.VideoFrame | None, float, float]


def write(path: Path, movie: Movie, pictures: Iterable[Picture]) -> None:
    moments = _over(movie.video, pictures) if movie.video else _alone(float(movie.rate), pictures)
    with closing(moments):
        (_write_animation if movie.is_animation else _write_video)(path, movie, moments)


def _alone(rate: float, pictures: Iterable[Picture]) -> Generator[_Moment, None, None]:
    for index, picture in enumerate(pictures):
        yield picture, None, index / rate, (index + 1) / rate


def _over(video: Footage, pictures: Iterable[Picture]) -> Generator[_Moment, None, None]:
    assert video.times is not None
    spans = pairwise([*video.times.tolist(), video.picture.end])
    with closing(shown_frames(video)) as frames:
        for (start, end), picture, frame in zip(spans, pictures, chain(frames, repeat(None)), strict=False):
            if frame is not None:  # else the one before stays, as in a player
                yield picture, frame, start, end


def _canvas(movie: Movie) -> Canvas:
    backdrop = still_pixels(movie.still, movie.size, movie.upright_aspect) if movie.still else None
    return Canvas(movie.size, movie.keeps_alpha, backdrop)


def _write_animation(path: Path, movie: Movie, moments: Iterator[_Moment]) -> None:
    canvas, video, end = _canvas(movie), movie.video, 0.0
    conform = video and Conformer(video, movie.size, movie.upright_aspect, RGBA, video.picture.orientation)
    with path.open("wb") as file:
        animation = (Gif if movie.kind == ".gif" else WebP)(file, movie)
        for moment in moments:
            picture, frame, start, end = moment
            if conform and frame is not None:
                canvas.set_backdrop(conform.pixels(frame))
            animation.add(canvas.pixels, canvas.show(picture), start)
        animation.finish(end)


def _write_video(path: Path, movie: Movie, moments: Iterator[_Moment]) -> None:
    with ExitStack() as stack:
        options = {"movflags": "+faststart"} if movie.kind == ".mp4" else {}
        target = stack.enter_context(av.open(str(path.absolute()), "w", movie.kind[1:], container_options=options))
        track: FootageTrack | ProResTrack | TitleTrack
        if movie.video:
            track = FootageTrack(target, movie, movie.video)
        else:
            track, canvas = (ProResTrack if movie.kind == ".mov" else TitleTrack)(target, movie), _canvas(movie)
        others, end = other_tracks(target, movie, stack), 0.0
        if movie.footage and not movie.still:
            copy_description(movie.footage, target, track.stream)
        for index, (picture, frame, start, end) in enumerate(moments):
            if isinstance(track, FootageTrack):
                assert frame is not None
                track.add(picture, frame, start, end)
            else:
                track.add(canvas.pixels, canvas.show(picture), index)
            for other in others:
                other.write_until(start)
        track.finish()
        # Footage keeps the sound that goes on after its last frame.
        is_whole = movie.video is not None and end == movie.video.picture.end
        for other in others:
            other.finish(math.inf if is_whole else end)
        tick = fraction(track.stream.time_base)
    if isinstance(track, ProResTrack) and track.has_long_frames:
        split_long_frames(path, 1 / (movie.rate * tick))
