"""The commands that make one output, and those that list things."""

import json
import math
from argparse import Namespace
from pathlib import Path

from bpy.types import Object, Scene

from .. import ready
from ..api import scenes
from ..core.formats import blueprint_dump, presets, spreadsheets, subtitles
from ..core.formats.presets import Preset
from ..core.model.blueprint import STAGES
from ..core.model.errors import RenderError, TexturgeError
from ..core.text import markup
from ..output import rendering
from ..output.progress import say
from ..output.target import Output
from ..output.video import Footage
from . import jobs, options, render_scene
from .console import Emit

# The columns of the list of presets, in characters.
_NAME_WIDTH = 16
_STAGE_WIDTH = 9
# Frame rates this close are one rate, typed with fewer digits.
_RATE_TOLERANCE = 0.005
# The frames by which a text may outlast the footage without a remark.
_UNNOTICED_FRAMES = 2


def _preset_as_json(preset: Preset) -> dict[str, object]:
    return {
        "name": preset.animation.name,
        "stage": preset.stage,
        "description": preset.animation.description,
        "parameters": blueprint_dump.described(preset.animation),
    }


def _preset_as_text(preset: Preset) -> str:
    animation = preset.animation
    start = f"{animation.name:<{_NAME_WIDTH}}{preset.stage:<{_STAGE_WIDTH}}"
    parameters = ", ".join(blueprint_dump.described(animation))
    return f"{start}{animation.description}\n{'':{_NAME_WIDTH + _STAGE_WIDTH}}({parameters})"


def list_presets(given: Namespace) -> None:
    found = [
        preset
        for preset in sorted(presets.every(), key=lambda preset: STAGES.index(preset.stage))
        if given.search.casefold() in f"{preset.animation.name} {preset.animation.description}".casefold()
    ]
    if given.json:
        print(json.dumps([_preset_as_json(preset) for preset in found], indent=2))
    else:
        print("\n".join(_preset_as_text(preset) for preset in found))


def list_cues(given: Namespace, emit: Emit) -> None:
    options.resolved(given)
    for cue in subtitles.load(given.file, given.encoding):
        emit({"start": cue.start, "end": cue.end, "text": markup.parse(cue.text, lambda _: None, tuple).text})


def _add_texts(scene: Scene, own: Namespace) -> list[Object]:
    if own.command == "captions":
        return ready.captions(scene, subtitles.load(own.file, own.encoding), own.style, own.social)
    if own.command == "credits":
        return ready.credits(scene, spreadsheets.cells(own.file, own.encoding), own.style, own.speed)
    if own.command == "title-card":
        return ready.title_card(scene, own.text, own.second, own.style)
    if own.command == "lower-third":
        return ready.lower_third(scene, own.text, own.second, own.style)
    return ready.title(scene, own.text, own.style)


def _job_count(own: Namespace, pixels: int) -> int:
    if own.job.is_part:
        return 1
    if own.jobs:
        return own.jobs
    # Each would read the files again, which a pipe does not allow, and EEVEE has one GPU to share.
    files = filter(None, (getattr(own, "file", None), own.blueprint))
    if own.engine == "eevee" or not all(path.is_file() for path in files):
        return 1
    return jobs.worthwhile(pixels)


def _check_footage(footage: Footage, own: Namespace, output: Output) -> None:
    if not output.is_video or (output.path.exists() and output.path.samefile(footage.path)):
        raise TexturgeError("--over needs an output that is a video, and not the same one. Name another.")
    if own.fps and abs(own.fps - footage.rate) > _RATE_TOLERANCE:
        raise TexturgeError(f"{own.over} has {float(footage.rate):.5g} frames a second. Leave --fps out.")


def _scene(own: Namespace, output: Output, footage: Footage | None) -> Scene:
    """The scene with the command's texts in it, checked and ready to render."""
    scene = render_scene.new_scene(own, output)
    ready.fit_range(scene, _add_texts(scene, own))
    render_scene.apply_length(scene, own)
    remarks = rendering.check(scene)
    if footage:
        if scene.frame_end > footage.frames + _UNNOTICED_FRAMES:
            remarks.append(f"The text goes on after {own.over} ends, and is cut there.")
        scene.frame_end = footage.frames
    if not own.job.is_part:
        for remark in remarks:
            say(f"texturge: {remark}")
    return scene


def make(given: Namespace, arguments: list[str]) -> None:
    own = options.resolved(given)
    output = Output(options.path(given.output))
    output.check_writable()
    if own.shard.is_part and (output.is_video or output.is_still or own.save_blend):
        raise TexturgeError("--shard splits frames, so it needs an output such as frames/####.png.")
    footage = Footage.of(own.over) if own.over else None
    if footage:
        _check_footage(footage, own, output)
        own.size = own.size or footage.size
        own.fps = footage.rate
    scene = _scene(own, output, footage)

    def render_in_jobs(folder: Path, pictures: int) -> bool:
        count = _job_count(own, pictures * math.prod(scenes.size(scene)))
        if count == 1:
            return False
        if any(jobs.run(arguments, count, f"--pictures={folder}")):
            raise RenderError("A job failed, so the output is not whole.")
        return True

    if own.save_blend:
        made = rendering.save_blend(scene, output, footage)
    else:
        work = rendering.Work(own.shard, own.job, own.pictures, render_in_jobs, footage, own.job.number == 1)
        made = rendering.render(scene, output, work)
    if not own.job.is_part:
        say(f"Wrote {made[0]}" if len(made) == 1 else f"Wrote {len(made)} frames to {output.path}")
