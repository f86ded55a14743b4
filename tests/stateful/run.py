"""Run seeded sequences of edits, undo, saving and playing, in child processes, and print those that fail.

    scripts/python tests/stateful/run.py --seeds 0-1999 --jobs 2
    scripts/python tests/stateful/run.py --seeds 17 --verbose --without 2,3 --keep /tmp/seed-17

After each step, what is shown must equal titles built afresh, and so must the saved file in a Blender without
Texturge. Nothing of the user's may change but by the step.
"""

import argparse
import collections
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

_TESTS = Path(__file__).resolve().parent.parent
_SEQUENCES_PER_CHILD = 100  # Blender keeps some memory from every file


class Result(NamedTuple):
    seed: int
    steps: dict
    failure: dict | None

    def __str__(self):
        if self.failure is None:
            return f"seed {self.seed}: passed"
        last = self.failure["step"]
        lines = [f"seed {self.seed}: {self.failure['kind']}, at step {last}"]
        lines += [f"  {step:2} {words}" for step, words in self.steps.items() if step <= last]
        return "\n".join(lines + [f"  ! {line}" for line in self.failure["words"].splitlines()])


class Child:
    """A Blender that runs sequences, and is started again after a crash."""

    def __init__(self, verbose=False):
        self._verbose, self._process = verbose, None

    def _start(self):
        self._home, self._count = tempfile.TemporaryDirectory(prefix="texturge-stateful-"), 0
        home, (reading, writing) = self._home.name, os.pipe()
        self._log = Path(home, "log.txt")
        paths = os.pathsep.join(map(str, (_TESTS.parent, _TESTS)))
        settings = {"PYTHONPATH": paths, "BLENDER_USER_RESOURCES": home, "TMPDIR": home, "OPENBLAS_NUM_THREADS": "1"}
        with self._log.open("a") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "stateful.child", home, str(writing)],
                env=os.environ | settings,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=log,
                pass_fds=[writing],
            )
        # Blender counts its cores as it starts. On scenes this small, more threads cost half as much again.
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(self._process.pid, {min(cores)})
        os.close(writing)
        self._answers = os.fdopen(reading)
        if not self._answers.readline():
            raise RuntimeError(f"Blender did not start:\n{self._log.read_text(errors='replace')}")
        os.sched_setaffinity(self._process.pid, cores)

    def close(self):
        if self._process is not None:
            self._process.communicate()
            self._answers.close()
            self._home.cleanup()
            self._process = None

    def run(self, seed, without=(), keep=None):
        if self._process is not None and self._count == _SEQUENCES_PER_CHILD:
            self.close()
        if self._process is None:
            self._start()
        self._count += 1
        self._log.write_text("")
        job = json.dumps({"seed": seed, "without": list(without), "keep": keep})
        os.write(self._process.stdin.fileno(), job.encode() + b"\n")
        steps, kind = {}, "crash"
        for message in map(json.loads, self._answers):
            if "failure" in message:
                return self._result(seed, steps, message["failure"])
            if "checking" in message:
                kind = "crash while checking"
            else:
                steps[message["step"]] = message["words"]
        words = f"status {self._process.wait()}\n{self._log.read_text(errors='replace').split('Extension modules')[0]}"
        self.close()
        return self._result(seed, steps, {"step": max(steps, default=0), "kind": kind, "words": words.strip()[-2000:]})

    def _result(self, seed, steps, failure):
        if self._verbose:
            print(f"seed {seed}:", *(f"  {step:2} {words}" for step, words in steps.items()), sep="\n")
        return Result(seed, steps, failure)


def _numbers(given):
    ranges = (part.split("-") for part in given.split(","))
    return [number for ends in ranges for number in range(int(ends[0]), int(ends[-1]) + 1)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=_numbers, default="0-99", help="such as 0-1999 or 3,17")
    parser.add_argument("--jobs", type=int, default=1, help="how many Blenders run at once")
    parser.add_argument("--verbose", action="store_true", help="print every sequence's steps")
    parser.add_argument("--without", type=_numbers, default=[], help="steps to leave out, to narrow a failure down")
    parser.add_argument("--keep", type=Path, help="a folder that gets each seed's saved file of each step")
    options = parser.parse_args()
    waiting, kinds, lock = collections.deque(options.seeds), collections.Counter(), threading.Lock()

    def take():
        with lock:
            return waiting.popleft() if waiting else None

    def work(_):
        child = Child(options.verbose)
        try:
            for seed in iter(take, None):
                keep = options.keep and options.keep.resolve() / str(seed)
                if keep:
                    keep.mkdir(parents=True, exist_ok=True)
                result = child.run(seed, options.without, keep and str(keep))
                if result.failure:
                    with lock:
                        kinds[result.failure["kind"]] += 1
                        print(result, end="\n\n", flush=True)
        finally:
            child.close()

    started = time.monotonic()
    with ThreadPoolExecutor(options.jobs) as pool:
        try:
            list(pool.map(work, range(options.jobs)))
        finally:
            waiting.clear()  # so that Ctrl-C stops the others too
    print(f"{len(options.seeds)} sequences in {time.monotonic() - started:.0f} s: {kinds.total()} failed")
    for kind, count in kinds.most_common():
        print(f"  {count} {kind}")
    return 1 if kinds else 0


if __name__ == "__main__":
    sys.exit(main())
