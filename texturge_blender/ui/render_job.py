"""A render that the window follows: it shows the progress, takes Esc, and lets nothing else happen meanwhile."""

import contextlib
import time
import traceback
from collections.abc import Mapping
from pathlib import Path

import bpy
from bpy.types import Context, Event, Operator, Scene

from ..api import rendering
from ..core.model.errors import TexturgeError
from .base import operator

_WORK_SECONDS = 0.05  # between two looks at the events
_TICK_SECONDS = 0.001
_PERCENT = 100
# Only a script or a timer can cause these during a render. The scene must have its own settings again before them.
_ENDING_EVENTS = ("undo_pre", "redo_pre", "load_pre", "save_pre")


class Job:
    """A render of the span of a scene's titles. From its making until `close`, the scene has the render's settings."""

    running: "Job | None" = None  # the one that the windows follow

    def __init__(self, scene: Scene, path: Path, options: Mapping[str, object]) -> None:
        with contextlib.ExitStack() as stack:
            stack.enter_context(rendering.spanning_titles(scene))
            self._render = stack.enter_context(rendering.begin_render(scene, path, **options))
            self._steps = stack.enter_context(contextlib.closing(self._render.steps()))
            self._stack = stack.pop_all()
        self._path, self._began, self._done = path, time.monotonic(), 0

    def work(self, seconds: float) -> bool:
        """Render for about that long. Tells whether the output is whole."""
        until = time.monotonic() + seconds
        for done in self._steps:
            self._done = done
            if time.monotonic() > until:
                return False
        return True

    def close(self) -> None:
        self._stack.close()

    def report_to(self, reporter: Operator) -> None:
        """The status bar shows only the last report, so that one has the remarks too."""
        render, seconds = self._render, time.monotonic() - self._began
        made = f"{len(render.paths)} frames to {self._path}" if len(render.paths) > 1 else render.paths[0]
        outcome = f"Wrote {made} with {render.engine_name} in {seconds:.1f} s."
        reporter.report({"WARNING" if render.remarks else "INFO"}, " ".join((outcome, *render.remarks)))

    def show_progress(self, context: Context) -> None:
        render = self._render
        context.window_manager.progress_update(_PERCENT * self._done // render.length)
        frames = f"frame {self._done} of {render.length}"
        context.workspace.status_text_set(f"Rendering with {render.engine_name}: {frames}. Press Esc to cancel.")

    def follow(self, context: Context) -> None:
        """Go on in the windows. Each runs an operator, since one takes the events of its own window alone."""
        manager = context.window_manager
        Job.running = self
        self._stack.callback(setattr, Job, "running", None)
        for event in _ENDING_EVENTS:
            handlers = getattr(bpy.app.handlers, event)
            if stop not in handlers:
                handlers.insert(0, stop)
        manager.progress_begin(0, _PERCENT)
        self._stack.callback(manager.progress_end)
        for window in manager.windows:
            with context.temp_override(window=window):
                if window.screen.is_animation_playing:
                    bpy.ops.screen.animation_cancel(restore_frame=False)
                bpy.ops.texturge.follow_render("INVOKE_DEFAULT")


@bpy.app.handlers.persistent
def stop(*_: object) -> None:
    """End the render that is running, if one is."""
    if Job.running:
        Job.running.close()


def unregister() -> None:
    """The handlers stay until now: removing one while Blender calls it would make Blender skip the next."""
    stop()
    for event in _ENDING_EVENTS:
        if stop in getattr(bpy.app.handlers, event):
            getattr(bpy.app.handlers, event).remove(stop)


def _begin(self: Operator, context: Context, _event: Event) -> set[str]:
    self.timer = context.window_manager.event_timer_add(_TICK_SECONDS, window=context.window)
    context.window_manager.modal_handler_add(self)
    return {"RUNNING_MODAL"}


def _modal(self: Operator, context: Context, event: Event) -> set[str]:
    job = Job.running
    if job and event.type == "ESC" and event.value == "PRESS":
        stop()
        self.report({"WARNING"}, "The render was cancelled.")
    elif job and event.type == "TIMER":
        _advance(self, context, job)
    if Job.running:
        return {"RUNNING_MODAL"}
    _end(self, context)
    return {"FINISHED"}


def _advance(self: Operator, context: Context, job: Job) -> None:
    try:
        if not job.work(_WORK_SECONDS):
            job.show_progress(context)
            return
        job.report_to(self)
    except TexturgeError as error:
        self.report({"ERROR"}, str(error))
    except Exception as error:  # whatever it is, the scene must get its settings back
        traceback.print_exc()
        self.report({"ERROR"}, f"Texturge failed here; please report it. {error!r}")
    stop()


def _end(self: Operator, context: Context) -> None:
    """Blender calls it too, when it closes the window or the file."""
    stop()
    context.window_manager.event_timer_remove(self.timer)
    if context.workspace:
        context.workspace.status_text_set(None)


def _needs_render(_context: Context) -> str | None:
    return None if Job.running else "No title is being rendered"


@operator("Follow Render", _needs_render, invoke=_begin, undo=False, methods={"modal": _modal, "cancel": _end})
def follow_render(self: Operator, context: Context) -> None:
    """Show the progress of Render Title, and cancel it on Esc"""


follow_render.bl_options = {"INTERNAL"}
