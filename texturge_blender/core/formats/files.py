"""Write files so that none is ever seen half-written, also when several processes write one."""

import contextlib
import ctypes
import errno
import functools
import itertools
import os
import re
import shutil
import socket
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

from .. import interruption
from ..model.errors import RenderError, TexturgeError

_SPARE_ROOM = 2**13  # bytes that must still fit on the disk, to show that the file was not cut short
# A partial file is named for its machine and process. Blender saves a .blend through the same name with "@".
_PARTIAL = re.compile(r"\.texturge-([0-9a-f]{8})(?:-(\d{1,9})-[0-9a-f]+)?\.partial@?")
_TOKEN_BYTES = 4
_SECONDS_UNTIL_ABANDONED = 86_400  # since a partial file of another machine was last written to
# On Windows, a virus scanner or another process's reading holds a file for a moment.
_REPLACE_TRIES = 5
_SECONDS_BETWEEN_TRIES = 0.05
_WINDOWS_QUERY_PROCESS = 0x1000
_WINDOWS_NO_SUCH_PROCESS = 87


@contextlib.contextmanager
def written_whole(path: Path, is_shared: bool = False) -> Iterator[Path]:
    """A new path beside `path` to write to. It takes the place of `path` only if all goes well.

    If another program holds `path`, the work is kept under a name that the error gives. A file that `is_shared`, such
    as a cache, is not worth that.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned(path.parent.absolute())
        with _partial_in(path.parent) as partial:
            yield partial
            with partial.open("r+b", buffering=0) as file:  # Blender's writers do not all report a disk that filled up
                size = file.seek(0, os.SEEK_END)
                file.write(bytes(_SPARE_ROOM))
                file.write(b"\0")
                file.truncate(size)
            try:
                _replace(partial, path)
            except PermissionError:
                if is_shared:
                    raise
                raise RenderError(
                    f"Cannot replace {path}, which may be open in another program. "
                    f"The new file is {_keep_beside(partial, path)}."
                ) from None
    except OSError as error:
        raise unwritable(path, error) from None


def check_writable(path: Path) -> None:
    """Raise the error that writing `path` would, and leave nothing behind."""
    try:
        if path.is_dir():
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        folder = next((parent for parent in path.absolute().parents if parent.exists()), None)
        if folder is None:
            raise OSError(errno.ENOENT, "There is no such drive")
        # Not by tempfile, which on Windows takes a refusal for a name in use, and tries two billion more.
        with _partial_in(folder) as probe:
            probe.open("xb").close()
    except OSError as error:
        raise unwritable(path, error) from None


def unwritable(path: Path, error: OSError) -> TexturgeError:
    return TexturgeError(f"Cannot write {path}: {error.strerror}. Choose a folder that you can write to, with room.")


@contextlib.contextmanager
def temporary_folder() -> Iterator[Path]:
    """It is removed afterwards, also if a signal ends the process."""
    folder = Path(tempfile.mkdtemp(prefix="texturge-"))
    with interruption.cleaned_up(lambda: shutil.rmtree(folder, ignore_errors=True)):
        yield folder


@contextlib.contextmanager
def _partial_in(folder: Path) -> Iterator[Path]:
    partial = folder / f".texturge-{_machine()}-{os.getpid()}-{os.urandom(_TOKEN_BYTES).hex()}.partial"

    def remove() -> None:
        for name in (partial.name, f"{partial.name}@"):
            with contextlib.suppress(OSError):
                (folder / name).unlink()

    with interruption.cleaned_up(remove):
        yield partial


def _replace(partial: Path, path: Path) -> None:
    for _ in range(_REPLACE_TRIES - 1):
        with contextlib.suppress(PermissionError):
            partial.replace(path)
            return
        time.sleep(_SECONDS_BETWEEN_TRIES)
    partial.replace(path)


def _keep_beside(partial: Path, path: Path) -> Path:
    names = (path.with_stem(f"{path.stem} ({number})") for number in itertools.count(2))
    return partial.rename(next(name for name in names if not os.path.lexists(name)))


@functools.cache
def _machine() -> str:
    """Equal for processes that can see each other. Containers may share a host name, but not their process numbers."""
    name = socket.gethostname()
    with contextlib.suppress(OSError):
        name += os.readlink("/proc/self/ns/pid")
    return f"{zlib.crc32(os.fsencode(name)):08x}"


@functools.cache  # once for each folder, which may hold many frames
def _remove_abandoned(folder: Path) -> None:
    """Remove the partial files that killed processes left."""
    with contextlib.suppress(OSError):
        for found in filter(None, map(_PARTIAL.fullmatch, os.listdir(folder))):
            path, machine, process = folder / found[0], found[1], found[2]
            with contextlib.suppress(OSError):
                has_ended = process and machine == _machine() and not _is_running(int(process))
                if has_ended or time.time() - path.stat().st_mtime > _SECONDS_UNTIL_ABANDONED:
                    path.unlink()


def _is_running(process: int) -> bool:
    if sys.platform == "win32":  # where os.kill has no signal that only asks
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        if handle := kernel.OpenProcess(_WINDOWS_QUERY_PROCESS, False, process):
            kernel.CloseHandle(handle)
            return True
        return ctypes.get_last_error() != _WINDOWS_NO_SUCH_PROCESS
    try:
        os.kill(process, 0)
    except OSError as error:
        return error.errno != errno.ESRCH
    return True
