"""Write a run of pictures as one file."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import av

from ..picture import Picture
from .canvas import Canvas
from .footage import fraction
from .movie import Movie
from .quicktime import split_long_frames
from .tracks import ProResTrack, TitleTrack


def write(path: Path, movie: Movie, pictures: Iterable[Picture]) -> None:
    with ExitStack() as stack:
        options = {"movflags": "+faststart"} if movie.kind == ".mp4" else {}
        target = stack.enter_context(av.open(str(path.absolute()), "w", movie.kind[1:], container_options=options))
        track = ProResTrack(target, movie) if movie.kind == ".mov" else TitleTrack(target, movie)
        canvas = Canvas(movie.size, movie.keeps_alpha)
        for index, picture in enumerate(pictures):
            track.add(canvas.pixels, canvas.show(picture), index)
        track.finish()
        tick = fraction(track.stream.time_base)
    if isinstance(track, ProResTrack) and track.has_long_frames:
        split_long_frames(path, 1 / (movie.rate * tick))
