"""Encode a movie in a thread of its own, while the next pictures are painted."""

import errno
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from threading import Condition, Thread
from types import TracebackType

import av

from ...core.model.errors import RenderError
from ..picture import Picture
from . import files
from .movie import Movie

_WAITING_BYTES = 48 << 20
_WAITING_FRAMES = 256
_WAKE_SECONDS = 0.1  # on Windows, Ctrl-C does not end a wait


class _Abandoned(Exception):
    """Ends the encoding thread when the caller has failed."""


@dataclass
class _Run:
    """A picture that waits, and for how many frames."""

    picture: Picture
    frames: int = 1


class MovieWriter:
    """A context manager. After an exception it stops at once, and leaves the unfinished file to the caller."""

    def __init__(self, path: Path, movie: Movie) -> None:
        self._path, self._movie = path, movie
        self._waiting: deque[_Run] = deque()
        self._bytes = self._frames = 0
        self._changed = Condition()
        self._is_complete = self._is_abandoned = self._has_ended = False
        self._error: BaseException | None = None
        self._thread = Thread(target=self._encode, name="Texturge encoder", daemon=True)

    def __enter__(self) -> "MovieWriter":
        self._thread.start()
        return self

    def add(self, picture: Picture) -> None:
        """The next frame. Waits only while the encoder is far behind."""
        if picture.size != self._movie.size:
            raise ValueError(f"A picture of {picture.size} is not for a movie of {self._movie.size}.")
        with self._changed:
            while (self._bytes > _WAITING_BYTES or self._frames >= _WAITING_FRAMES) and not self._has_ended:
                self._changed.wait(_WAKE_SECONDS)
            self._raise_error()
            if self._has_ended:
                raise ValueError("There are more pictures than frames.")
            if self._waiting and self._waiting[-1].picture is picture:
                self._waiting[-1].frames += 1
            else:
                self._waiting.append(_Run(picture))
                self._bytes += picture.pixels.nbytes
            self._frames += 1
            self._changed.notify()

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        try:
            if error is None:
                with self._changed:
                    self._is_complete = True
                    self._changed.notify()
                    while not self._has_ended:
                        self._changed.wait(_WAKE_SECONDS)
                self._raise_error()
        finally:
            with self._changed:
                self._is_abandoned = True
                self._changed.notify()
            self._thread.join()

    def _pictures(self) -> Iterator[Picture]:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._is_complete or self._is_abandoned)
                if self._is_abandoned:
                    raise _Abandoned
                if not self._waiting:
                    return
                run = self._waiting[0]
                run.frames -= 1
                self._frames -= 1
                if not run.frames:
                    self._bytes -= self._waiting.popleft().picture.pixels.nbytes
                self._changed.notify()
            yield run.picture

    def _encode(self) -> None:
        try:
            files.write(self._path, self._movie, self._pictures())
        except _Abandoned:
            pass
        except BaseException as error:
            self._error = error
        with self._changed:
            self._has_ended = True
            self._changed.notify()

    def _raise_error(self) -> None:
        error = self._error
        if isinstance(error, OSError | av.FFmpegError):
            cure = " Free some space, or write to another disk." if error.errno == errno.ENOSPC else ""
            raise RenderError(f"Could not write the movie in {self._path.parent}: {error.strerror}.{cure}") from error
        if error is not None:
            raise error
