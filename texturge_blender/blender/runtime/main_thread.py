"""Run work on Blender's main thread.

A render in the window calls handlers from a thread of its own, while the main thread goes on drawing from the same
data. So that thread only reads: when something must be written, it waits while a timer does it.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future

import bpy

# The main thread may itself be waiting for the render to stop. Then it draws nothing, and writing is safe.
_PATIENCE = 10.0


def run(work: Callable[[], None]) -> None:
    if threading.current_thread() is threading.main_thread():
        return work()
    done: Future[None] = Future()

    def on_timer() -> None:
        if done.set_running_or_notify_cancel():
            try:
                work()
            finally:
                done.set_result(None)

    bpy.app.timers.register(on_timer)
    try:
        return done.result(_PATIENCE)
    except TimeoutError:
        return work() if done.cancel() else done.result()
