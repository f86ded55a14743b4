"""Write files so that none is ever seen half-written."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from .errors import TexturgeError


@contextlib.contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """A path beside `path` to write to. It takes the place of `path` only if all goes well."""
    partial = path.with_name(f".texturge-partial-{os.getpid()}{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield partial
        partial.replace(path)
    except OSError as error:
        raise unwritable(path, error) from None
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def unwritable(path: Path, error: OSError) -> TexturgeError:
    return TexturgeError(f"Cannot write {path}: {error.strerror}. Choose a folder that you can write to, with room.")
