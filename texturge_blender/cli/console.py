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
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), _STANDARD_OUTPUT)

    def emit(result: object) -> None:
        os.write(kept, json.dumps(result, ensure_ascii=False).encode(errors="backslashreplace") + b"\n")

    try:
        yield emit
    finally:
        _flush()
        os.dup2(kept, _STANDARD_OUTPUT)
        os.close(kept)


def _flush() -> None:
    sys.stdout.flush()
    ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)
