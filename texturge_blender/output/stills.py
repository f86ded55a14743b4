"""Write pictures as files of their own."""

import collections
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Self

from ..core.formats.files import written_whole
from .picture import Picture

if TYPE_CHECKING:
    from .media import Footage

_THREADS = 2
_MOST_WAITING = 4  # pictures that are not written yet


class StillWriter:
    """Encodes beside the painting, and a picture that repeats only once."""

    def __init__(self, paths: list[Path], kind: str, footage: "Footage | None") -> None:
        self._paths = iter(paths)
        self._kind, self._footage = kind, footage
        self._waiting: collections.deque[tuple[Path, Future[bytes]]] = collections.deque()
        self._last: tuple[Picture, Future[bytes]] | None = None
        self._pool = ThreadPoolExecutor(_THREADS)

    def __enter__(self) -> Self:
        return self

    def add(self, picture: Picture) -> None:
        from .media import encode_still

        if self._last is None or self._last[0] is not picture:
            self._last = (picture, self._pool.submit(encode_still, picture, self._kind, self._footage))
        self._waiting.append((next(self._paths), self._last[1]))
        self._write_all_but(_MOST_WAITING)

    def _write_all_but(self, count: int) -> None:
        while len(self._waiting) > count:
            path, encoded = self._waiting.popleft()
            with written_whole(path) as partial:
                partial.write_bytes(encoded.result())

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        try:
            if error is None:
                self._write_all_but(0)
        finally:
            self._pool.shutdown(cancel_futures=True)
