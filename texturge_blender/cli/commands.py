"""The commands that make one output."""

import math
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .. import ready
from ..blender.read.timing import size_of
from ..core.formats import spreadsheets, subtitles
from ..core.model.errors import RenderError, TexturgeError
from ..core.text import markup
from ..output import rendering
from ..output.target import Output
from ..output.video import Footage
from . import console, jobs, options, studio


def list_cues(given: Namespace, emit: Callable[[object], object]) -> None:
    options.resolved(given)
    for cue in subtitles.load(given.file, given.encoding):
        emit({"start": cue.start, "end": cue.end, "text": markup.parse(cue.text, lambda _: None, tuple).text})


def _texts(scene: Any, own: Namespace) -> list[Any]:
    if own.command == "captions":
        return ready.captions(scene, subtitles.load(own.file, own.encoding), own.style, own.social)
    if own.command == "credits":
        return ready.credits(scene, spreadsheets.cells(own.file, own.encoding), own.style, own.speed)
    if own.command == "render":
        return ready.title(scene, own.text, own.style)
    return (ready.title_card if own.command == "title-card" else ready.lower_third)(
        scene, own.text, own.second, own.style
    )


def _job_count(own: Namespace, pixels: int) -> int:
    if own.job[1] > 1:  # it is one of them
        return 1
    # Each would read the files again, which a pipe does not allow, and EEVEE has one GPU to share.
    files = filter(None, (getattr(own, "file", None), own.blueprint))
    can_split = all(path.is_file() for path in files) and own.engine != "eevee"
    return int(own.jobs or (jobs.worthwhile(pixels) if can_split else 1))


def make(given: Namespace, arguments: list[str]) -> None:
    own, output = options.resolved(given), Output(options.path(given.output))
    output.check_writable()
    if own.shard[1] > 1 and (output.is_video or output.is_still or own.save_blend):
        raise TexturgeError("--shard splits frames, so it needs an output such as frames/####.png.")
    footage = Footage.of(own.over) if own.over else None
    if footage:
        if not output.is_video or (output.path.exists() and output.path.samefile(footage.path)):
            raise TexturgeError("--over needs an output that is a video, and not the same one. Name another.")
        if own.fps and abs(own.fps - footage.rate) > 0.005:
            raise TexturgeError(f"{own.over} has {float(footage.rate):.5g} frames a second. Leave --fps out.")
        own.size, own.fps = own.size or footage.size, footage.rate
    scene = studio.new_scene(own, output)
    ready.fit_range(scene, _texts(scene, own))
    studio.apply_length(scene, own)
    remarks = rendering.check(scene)
    if footage:
        if scene.frame_end > footage.frames + 2:
            remarks.append(f"The text goes on after {own.over} ends, and is cut there.")
        scene.frame_end = footage.frames
    for remark in remarks if own.job[1] == 1 else ():
        console.say(f"texturge: {remark}")

    def helpers(folder: Path, pictures: int) -> bool:
        count = _job_count(own, pictures * math.prod(size_of(scene)))
        if count > 1 and any(jobs.run(arguments, count, f"--pictures={folder}")):
            raise RenderError("A job failed, so the output is not whole.")
        return count > 1

    work = rendering.Work(own.shard, own.job, own.pictures, helpers, footage, own.job[0] == 1)
    made = rendering.save_blend(scene, output, footage) if own.save_blend else rendering.render(scene, output, work)
    if own.job[1] == 1:
        console.say(f"Wrote {made[0]}" if len(made) == 1 else f"Wrote {len(made)} frames to {output.path}")
