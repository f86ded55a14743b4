"""Make titles at rest cost next to nothing while the viewport plays.

Blender evaluates a player that reads the scene's time on every frame, moving or not. A parked player shows the frame
that it was last given, and is given a new one only while it moves. Parking makes Blender rebuild its relations, which
stalls a large scene, so it is done for all titles at once, and outlasts edits. A render or a save undoes it.
"""

import math
from typing import Any, NamedTuple

import bpy

from . import titles
from .surroundings import Answers
from .title import Title

_MANY = 6
_OBJECTS_PER_TITLE = 150  # a rebuild costs as much for these as parking one title saves in 100 frames


class _Lull(NamedTuple):
    """A stretch of frames in which only some titles need a look, unless anything changes."""

    changes: int
    answers: Answers
    start: float
    end: float
    awake: list[Title]

    def covers(self, frame: float) -> bool:
        return self.changes == titles.changes and self.start <= frame < self.end


_lull = _Lull(-1, {}.items(), 0, 0, [])
# The frame that titles were moved on to, until the viewport has taken that in.
moved_to: float | None = None


def suits(scene: Any) -> bool:
    """Any other scene or view layer on show would take each move for an edit."""
    context = bpy.context
    if len(titles.known) < _MANY + titles.objects_seen // _OBJECTS_PER_TITLE or scene != context.scene:
        return False
    windows = context.window_manager.windows
    return len(windows) < 2 or all(window.view_layer == context.view_layer for window in windows)


def awake(frame: float, answers: Answers) -> list[Title]:
    """All titles but those that are fresh and parked at rest."""
    global _lull
    if not (_lull.covers(frame) and _lull.answers == answers):
        start, end, others = -math.inf, math.inf, []
        for title in list(titles.known.values()):
            low, high = title.player.resting
            if low <= frame < high and not title.cues and title.is_fresh(answers):
                start, end = max(start, low), min(end, high)
            else:
                others.append(title)
        _lull = _Lull(titles.changes, answers, start, end, others)
    return _lull.awake


def move_on(scene: Any) -> None:
    """Before the frame is evaluated, so that once is enough."""
    global moved_to
    frame = scene.frame_current_final
    candidates = _lull.awake if _lull.covers(frame) else titles.known.values()
    moving = [title for title in candidates if title.player.is_behind(frame)]
    if moving and suits(scene) and not (titles.busy or titles.in_doubt() or bpy.app.is_job_running("RENDER")):
        moved_to = frame
        for title in moving:
            titles.guarded(title, lambda one: one.player.move_to(frame))


def note_evaluated(depsgraph: Any) -> None:
    global moved_to
    if moved_to is not None and (depsgraph.mode == "RENDER" or depsgraph.view_layer == bpy.context.view_layer):
        moved_to = None
