"""Time a command, and compare what it made with a lossless render."""

import contextlib
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from texturge_blender.output.media.encoders import ENCODERS

ROOT = Path(__file__).parents[3]
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# Every peer encodes H.264 as Texturge does.
H264_TITLE, H264_FOOTAGE = (ENCODERS[".mp4", use]["good"] for use in ("title", "footage"))
# FFmpeg's quick conversion to RGB errs by more than a good encoder does.
EXACT_RGB = "scale=flags=bicubic+accurate_rnd+full_chroma_int,format=gbrap"
FRAME_NAMES = "*.png"
COLUMNS = "Seconds | To Texturge | PSNR, dB | PSNR of luma, dB | Size, kB"

_SHORT = 4.0  # seconds; a shorter job is timed several times
_TURNS = 3
_MEMORY_INTERVAL = 0.25  # seconds

Command = Sequence[object]


class Quality(NamedTuple):
    rgb: float
    luma: float


class Result(NamedTuple):
    seconds: float
    size: int
    quality: Quality | None  # None for a lossless format

    def cells(self, own: "Result") -> str:
        """For COLUMNS. `own` is Texturge's result for the same job."""
        quality = f"{self.quality.rgb:.1f} | {self.quality.luma:.1f}" if self.quality else "lossless | lossless"
        return f"{self.seconds:.2f} | {self.seconds / own.seconds:.2f}x | {quality} | {self.size / 1000:,.0f}"


def texturge(*arguments: object) -> Command:
    return (sys.executable, "-m", "texturge_blender", *arguments)


def ffmpeg(*arguments: object) -> Command:
    return ("ffmpeg", "-nostdin", "-v", "error", "-y", *arguments)


def _start(command: Command, log: int) -> subprocess.Popen[bytes]:
    # Users have Python's bytecode cache.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return subprocess.Popen(list(map(str, command)), cwd=ROOT, env=environment, stdout=log, stderr=log)


def _family_memory(process: int) -> int:
    """The sum of the peaks of a process and of its living descendants, in bytes.

    getrusage would count the benchmark's own memory, and only the largest of several processes.
    """
    parents, peaks = {}, {}
    for path in Path("/proc").glob("[0-9]*/status"):
        with contextlib.suppress(OSError):  # it has just ended
            fields = dict(re.findall(r"^(PPid|VmHWM):\s+(\d+)", path.read_text(errors="replace"), re.MULTILINE))
            parents[int(path.parent.name)] = int(fields.get("PPid", 0))
            peaks[int(path.parent.name)] = int(fields.get("VmHWM", 0)) * 1024
    family = [process]
    for member in family:
        family += [child for child, parent in parents.items() if parent == member]
    return sum(peaks.get(member, 0) for member in family)


def run(command: Command, memory: list[int] | None = None) -> str:
    """Gives what it printed. Readings of its memory are added to `memory`."""
    with tempfile.TemporaryFile() as log:
        process, done = _start(command, log.fileno()), threading.Event()

        def watch(readings: list[int]) -> None:
            while not done.wait(_MEMORY_INTERVAL):
                readings.append(_family_memory(process.pid))

        if memory is not None:
            threading.Thread(target=watch, args=(memory,), daemon=True).start()
        status = process.wait()
        done.set()
        log.seek(0)
        printed = log.read().decode(errors="replace")
    if status:
        raise SystemExit(f"This ended with status {status}: {' '.join(map(str, command))}\n{printed}")
    return printed


def timed(folder: Path, *commands: Command, memory: list[int] | None = None) -> float:
    """Seconds for all the commands, one on each core at a time. They write to `folder`, which is emptied first."""
    turns: list[float] = []
    while not turns or (len(turns) < _TURNS and turns[0] < _SHORT):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        began = time.perf_counter()
        with ThreadPoolExecutor(CORES) as pool:
            list(pool.map(lambda command: run(command, memory), commands))
        turns.append(time.perf_counter() - began)
    return statistics.median(turns)


def quality(video: Path, frames: Path, count: int | None = None) -> Quality:
    """Of a video's first `count` frames, or of all, against the PNG files in a folder.

    Colours are weighed by alpha, since what lies under a clear pixel does not show.
    """
    count = count or len(list(frames.glob(FRAME_NAMES)))
    alike = f"trim=end_frame={count},settb=1,setpts=N,{EXACT_RGB},premultiply=inplace=1,format=gbrp,split"
    graph = (
        f"[0:v]{alike}[a][b];[1:v]{alike}[c][d];[a][c]psnr=stats_file=-;[b]format=gray[e];[d]format=gray[f];[e][f]psnr"
    )
    inputs = ("-i", video, "-pattern_type", "glob", "-i", frames / FRAME_NAMES)
    printed = run(ffmpeg("-v", "info", "-nostats", *inputs, "-filter_complex", graph, "-an", "-f", "null", "-"))
    if (compared := printed.count("mse_avg:")) != count:
        raise SystemExit(f"{compared} frames of {video} were compared, not {count}.")
    rgb, luma = (re.findall(rf"PSNR {plane}:.* average:(\S+)", printed)[0] for plane in "ry")
    return Quality(float(rgb), float(luma))


def result(seconds: float, video: Path, frames: Path, count: int | None = None) -> Result:
    return Result(seconds, video.stat().st_size, quality(video, frames, count))
