"""Standard output carries results alone. Progress and errors go to standard error, and Blender's chatter nowhere."""

import contextlib
import ctypes
import json
import os
import sys
import time
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def quiet() -> Iterator[Callable[[object], object]]:
    """Silence what Blender prints to standard output. Gives a function that prints a result there, as JSON."""
    _flush()
    kept = os.dup(1)
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield lambda result: os.write(
            kept, json.dumps(result, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"
        )
    finally:
        _flush()
        os.dup2(kept, 1)
        os.close(kept)


def _flush() -> None:
    sys.stdout.flush()
    ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)


def say(message: str) -> None:
    print(("\r\x1b[K" if sys.stderr.isatty() else "") + message, file=sys.stderr, flush=True)


class Progress:
    """One line that is rewritten on a terminal; in a log, a line every few seconds."""

    def __init__(self, what: str, total: int) -> None:
        self._what, self._total, self._done = what, total, 0
        self._began, self._shown = time.monotonic(), -float("inf")

    def advance(self, steps: int = 1) -> str:
        self._done += steps
        left = round((time.monotonic() - self._began) / self._done * (self._total - self._done))
        return f"{self._what} {self._done}/{self._total}, {left // 60}:{left % 60:02} left"

    def show(self, steps: int = 1) -> None:
        line, now = self.advance(steps), time.monotonic()
        if sys.stderr.isatty():
            print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)
        elif now - self._shown > 5 or self._done == self._total:
            self._shown = now
            say(line)
