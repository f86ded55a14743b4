"""Run a command again in several processes, each with its share of the work."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import bpy

from ..core import interruption

_SECONDS_BETWEEN_CHECKS = 0.05
_SECONDS_TO_CLEAN_UP = 2


def cores() -> int:
    """Those that this process may use, which on a farm is not all."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start(arguments: list[str]) -> subprocess.Popen[str]:
    """Start a texturge command the way that this one was: in desktop Blender, or in Python."""
    environment = dict(os.environ)
    if bpy.app.binary_path:
        command = [bpy.app.binary_path, "--background", "--command", "texturge"]
    else:
        command = [sys.executable, "-m", __name__.partition(".")[0]]
        folders = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
    return subprocess.Popen(
        [*command, *arguments], env=environment, stdout=subprocess.PIPE, encoding="utf-8", errors="replace"
    )


def run(arguments: list[str], count: int, on_line: Callable[[str], None] | None = None) -> list[int]:
    """Run `count` jobs, and return their exit statuses. `on_line` gets each line that they print to standard output."""
    name, *rest = arguments
    processes: list[subprocess.Popen[str]] = []

    def follow(process: subprocess.Popen[str]) -> int:
        for line in process.stdout or ():
            if on_line:
                on_line(line)
        return process.wait()

    with ThreadPoolExecutor(count) as pool, interruption.cleaned_up(lambda: _stop(processes)):
        for number in range(1, count + 1):
            interruption.check()
            processes.append(_start([name, f"--job={number}/{count}", *rest]))
        followers = [pool.submit(follow, process) for process in processes]
        while wait(followers, _SECONDS_BETWEEN_CHECKS).not_done:
            interruption.check()
        interruption.check()  # Ctrl-C reaches the jobs too, and they may end first
        return [follower.result() for follower in followers]


def _stop(processes: list[subprocess.Popen[str]]) -> None:
    """Ask first, so that each removes its partial files."""
    for process in processes:
        process.terminate()
    for process in processes:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_SECONDS_TO_CLEAN_UP)
        process.kill()
