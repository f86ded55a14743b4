"""Have stock Blender's `-a` write a still under its plain name.

Blender puts the frame's number into every name, at the last # or else at the end. After that it exchanges any image
suffix that it knows for the format's own. So frame 2 of NAME.jp# is NAME.jp2, which it writes as NAME.png. Time
Stretching makes frame 2 show the still's frame.
"""

from fractions import Fraction
from pathlib import Path

from bpy.types import Scene

_FRAME = 2
_SUFFIX = ".jp#"
_MOST_STRETCH = 900  # Blender's limit for either number of Time Stretching


def set_path(scene: Scene, stem: str, suffix: str) -> None:
    """For a scene whose range is one frame. Where the plain name cannot be had, the name is as NAME-0017.png."""
    render = scene.render
    render.use_file_extension = True
    render.filepath = f"//{stem}{_SUFFIX}"
    speed = Fraction(scene.frame_start, _FRAME)
    stretch = speed * Fraction(render.frame_map_old, render.frame_map_new)
    fits = stretch > 0 and max(stretch.as_integer_ratio()) <= _MOST_STRETCH
    is_exchanged = not Path(render.frame_path(frame=_FRAME)).stem.endswith(_SUFFIX.replace("#", str(_FRAME)))
    if not (fits and is_exchanged) or _shows_timeline_frames(scene):
        render.filepath = f"//{stem}-####{suffix}"
        return
    render.frame_map_old, render.frame_map_new = stretch.as_integer_ratio()
    render.motion_blur_shutter /= float(speed)
    scene.frame_start = scene.frame_end = _FRAME
    scene.frame_set(_FRAME)


def _shows_timeline_frames(scene: Scene) -> bool:
    """Strips and burnt-in metadata do not follow Time Stretching."""
    strips = scene.sequence_editor.strips_all if scene.sequence_editor and scene.render.use_sequencer else ()
    return bool(scene.render.use_stamp or any(strip.type != "SOUND" for strip in strips))
