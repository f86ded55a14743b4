"""Standard output carries results alone. Progress and errors go to standard error, and Blender's chatter nowhere."""

import contextlib
import ctypes
import json
import os
import sys
from collections.abc import Callable, Iterator

# Prints a result to standard output, as a line of JSON.
Emit = Callable[[object], None]

_STANDARD_OUTPUT = 1


@contextlib.contextmanager
def quiet() -> Iterator[Emit]:
    """Silence what Blender prints to standard output. Gives a function that prints a result there."""
    _flush()
    kept = os.dup(_STANDARD_OUTPUT)

    def emit(result: object) -> None:
        # Through a file, since os.write would garble all but ASCII in a Windows console.
        with open(kept, "wb", closefd=False) as results:
            results.write(json.dumps(result, ensure_ascii=False).encode(errors="backslashreplace") + b"\n")

    try:
        # In a Windows console, sys.stdout fails once its descriptor is no console, so it is exchanged too.
        with open(os.devnull, "w", encoding="utf-8", errors="replace") as nowhere, contextlib.redirect_stdout(nowhere):
            os.dup2(nowhere.fileno(), _STANDARD_OUTPUT)
            yield emit
    finally:
        _flush()
        os.dup2(kept, _STANDARD_OUTPUT)
        os.close(kept)


def _flush() -> None:
    sys.stdout.flush()
    ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)
