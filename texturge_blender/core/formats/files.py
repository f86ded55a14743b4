"""Write files so that none is ever seen half-written."""

import contextlib
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from .. import interruption
from ..model.errors import TexturgeError

_SPARE_ROOM = 2**13  # bytes that must still fit on the disk, to show that the file was not cut short


@contextlib.contextmanager
def written_whole(path: Path, is_shared: bool = False) -> Iterator[Path]:
    """A path beside `path` to write to. It takes the place of `path` only if all goes well.

    What a killed process leaves is replaced by the next try, unless several may be writing at once.
    """
    number = zlib.crc32(os.fsencode(path.name))
    if is_shared:
        number += os.getpid()
    partial = path.with_name(f".texturge-{number:08x}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield partial
        with partial.open("r+b", buffering=0) as file:  # Blender's writers do not all report a disk that filled up
            size = file.seek(0, os.SEEK_END)
            file.write(bytes(_SPARE_ROOM))
            file.write(b"\0")
            file.truncate(size)
        partial.replace(path)
    except OSError as error:
        raise unwritable(path, error) from None
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def unwritable(path: Path, error: OSError) -> TexturgeError:
    return TexturgeError(f"Cannot write {path}: {error.strerror}. Choose a folder that you can write to, with room.")


@contextlib.contextmanager
def temporary_folder() -> Iterator[Path]:
    """It is removed afterwards, also if a signal ends the process."""
    folder = Path(tempfile.mkdtemp(prefix="texturge-"))
    with interruption.cleaned_up(lambda: shutil.rmtree(folder, ignore_errors=True)):
        yield folder
