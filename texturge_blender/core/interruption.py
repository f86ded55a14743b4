"""Stop a command on Ctrl-C or SIGTERM.

An exception from a signal handler is swallowed if it arises in one of Blender's handlers, and Python runs no signal
handler while Blender renders a frame. So a signal is only noted, and loops call `check`. If none does so in time, a
thread cleans up and ends the process.
"""

import contextlib
import os
import signal
import socket
import threading
from collections.abc import Callable, Iterator

_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_STATUS_BASE = 128  # a shell reports a signal as this plus its number
_SECONDS_TO_STOP = 0.4

_received: list[int] = []
_cleanups: list[Callable[[], object]] = []
_cleanups_lock = threading.RLock()


class Interrupted(KeyboardInterrupt):
    """A signal asked the command to stop. `status` is what to exit with."""

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.status = _STATUS_BASE + number


def check() -> None:
    """Raise `Interrupted` if a signal has come. Outside `on_signals` it does nothing."""
    if _received:
        raise Interrupted(_received[0])


@contextlib.contextmanager
def cleaned_up(cleanup: Callable[[], object]) -> Iterator[None]:
    """Call `cleanup` when the block ends, or from another thread if a signal ends the process within it."""
    with before_forced_exit(cleanup):
        try:
            yield
        finally:
            cleanup()


@contextlib.contextmanager
def before_forced_exit(cleanup: Callable[[], object]) -> Iterator[None]:
    """Call `cleanup`, from another thread, only if a signal ends the process within the block."""
    with _cleanups_lock:
        _cleanups.append(cleanup)
    try:
        yield
    finally:
        with _cleanups_lock:
            _cleanups.remove(cleanup)


@contextlib.contextmanager
def on_signals() -> Iterator[None]:
    """Within it, a signal raises `Interrupted` or ends the process. It is for commands, not for a user's session."""
    if threading.current_thread() is not threading.main_thread():  # which alone may handle signals
        yield
        return
    with contextlib.ExitStack() as stack:
        stack.callback(_received.clear)
        # Python writes a signal's number to this socket at once, whatever the main thread is doing.
        reader, writer = socket.socketpair()
        stack.enter_context(reader)
        writer.setblocking(False)
        has_ended = threading.Event()
        watcher = threading.Thread(target=_watch, args=(reader, has_ended), name="Texturge signals", daemon=True)
        watcher.start()
        stack.callback(watcher.join)
        stack.enter_context(writer)
        stack.callback(has_ended.set)
        stack.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(writer.fileno()))
        for number in _SIGNALS:
            former = signal.signal(number, lambda number, _frame: _received.append(number))
            stack.callback(signal.signal, number, former or signal.SIG_DFL)  # None is a handler of Blender's own
        try:
            yield
        finally:
            check()  # also in place of an error that the signal caused


def _watch(reader: socket.socket, has_ended: threading.Event) -> None:
    while numbers := reader.recv(1):
        if numbers[0] in _SIGNALS:
            _received.append(numbers[0])
            if not has_ended.wait(_SECONDS_TO_STOP):
                _exit(_STATUS_BASE + numbers[0])


def _exit(status: int) -> None:
    with _cleanups_lock:  # held to the end, so that no new file or process is begun
        for cleanup in reversed(_cleanups):
            with contextlib.suppress(Exception):
                cleanup()
        os._exit(status)
