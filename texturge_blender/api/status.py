"""What panels and overlays show of a title. Drawing may not compile, so all of it is as last compiled."""

from typing import NamedTuple

from bpy.types import Object

from ..blender.runtime import titles
from ..blender.runtime.title import Title
from ..blender.tools import key_preview


class Length(NamedTuple):
    """How long a title lasts, and the frame on which it ends."""

    seconds: float
    end_frame: float


class Period(NamedTuple):
    """A stage or a cue, as the timeline shows it."""

    stage: str
    label: str
    first_frame: float
    last_frame: float


class Bounds(NamedTuple):
    """The box around a text at rest, and the size of its type, in the object's own space."""

    left: float
    bottom: float
    right: float
    top: float
    em: float


def _working_title(text: Object) -> Title | None:
    title = titles.known.get(text.session_uid)
    if title is None or title.error or not hasattr(title, "feed"):
        return None
    return title


def error(text: Object) -> str:
    """Why the text does not play. Empty if it does."""
    title = titles.known.get(text.session_uid)
    return title.error if title else ""


def remarks(text: Object) -> list[str]:
    """What the user should know of a text that plays all the same."""
    title = titles.known.get(text.session_uid)
    return list(title.remarks) if title else []


def length(text: Object) -> Length | None:
    title = _working_title(text)
    if title is None:
        return None
    return Length(title.compiled.duration, title.timing.frame(title.compiled.duration))


def periods(text: Object) -> list[Period]:
    """The text's cues if it has any, or else its stages."""
    title = _working_title(text)
    if title is None:
        return []
    frame = title.timing.frame
    compiled = title.compiled
    if key_preview.is_on(text.texturge.player):
        return [Period("default", "The animation being edited", frame(0), frame(compiled.duration))]
    if title.cues:
        return [Period("default", cue.text, frame(cue.start), frame(cue.end)) for cue in title.cues]
    if len(compiled.sections) > 1:
        return [Period("default", title.settings.flow.mode.title(), frame(0), frame(compiled.duration))]
    labels = {name: stage.animation for name, stage in title.blueprint.stages.items()}
    return [
        Period(name, labels.get(name, "hold"), frame(start), frame(end))
        for name, (start, end) in compiled.stages.items()
        if end > start
    ]


def bounds(text: Object) -> Bounds | None:
    """Those of its first page or cue."""
    title = _working_title(text)
    if title is None:
        return None
    run = title.compiled.sections[0].run
    return Bounds(*run.bounds, run.em)
