"""Messages and progress, on standard error."""

import math
import sys
import time

_CLEAR_LINE = "\r\x1b[K"
_SECONDS_BETWEEN_LOG_LINES = 5


def say(message: str) -> None:
    """Print a line, in place of any progress that a terminal shows."""
    if sys.stderr.isatty():
        message = _CLEAR_LINE + message
    print(message, file=sys.stderr, flush=True)


class Progress:
    """One line that is rewritten on a terminal; in a log, a line every few seconds."""

    def __init__(self, what: str, total: int) -> None:
        self._what = what
        self._total = total
        self._done = 0
        self._began = time.monotonic()
        self._shown = -math.inf

    def advance(self, steps: int = 1) -> str:
        """Count work as done, and return the line that says so."""
        self._done += steps
        left = round((time.monotonic() - self._began) / self._done * (self._total - self._done))
        minutes, seconds = divmod(left, 60)
        return f"{self._what} {self._done}/{self._total}, {minutes}:{seconds:02} left"

    def show(self, steps: int = 1) -> None:
        line = self.advance(steps)
        now = time.monotonic()
        if sys.stderr.isatty():
            print(_CLEAR_LINE + line, end="", file=sys.stderr, flush=True)
        elif now - self._shown > _SECONDS_BETWEEN_LOG_LINES or self._done == self._total:
            self._shown = now
            say(line)
