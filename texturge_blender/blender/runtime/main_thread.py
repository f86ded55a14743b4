"""Run work on Blender's main thread.

A render or an export in the window calls handlers from a thread of its own, while the main thread goes on drawing from
the same data. So that thread only reads: when something must be written, it waits while a timer does it.
"""

import queue
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future

# The main thread may itself be waiting for the job to stop, so the job cannot wait for ever.
_PATIENCE = 30.0
_BUSY_SECONDS = 2.0  # for which more work is expected after some


def is_current() -> bool:
    return threading.current_thread() is threading.main_thread()


class MainThread:
    """A queue of work. The runtime's timer calls `work_off`."""

    def __init__(self) -> None:
        self._waiting: queue.SimpleQueue[tuple[Callable[[], None], Future[None]]] = queue.SimpleQueue()
        self._last_work = -_BUSY_SECONDS

    def run(self, work: Callable[[], None]) -> None:
        if is_current():
            work()
            return
        done: Future[None] = Future()
        self._waiting.put((work, done))
        try:
            done.result(_PATIENCE)
        except TimeoutError:
            if done.cancel():
                print(
                    "Texturge: Blender was busy, so this frame may show old titles. Render it again.", file=sys.stderr
                )
            else:
                done.result()

    def work_off(self) -> bool:
        """Tells whether more work is likely soon."""
        while not self._waiting.empty():
            work, done = self._waiting.get()
            if done.set_running_or_notify_cancel():
                try:
                    work()
                    done.set_result(None)
                except Exception as error:
                    done.set_exception(error)
                self._last_work = time.monotonic()
        return time.monotonic() - self._last_work < _BUSY_SECONDS
