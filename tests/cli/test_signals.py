import contextlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from support import ROOT
from texturge_blender.core import interruption

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these signals")

LONG_FRAME = ("--size", "640x360", "--samples", "9999", "--engine", "cycles")
MOST_SECONDS = 3  # on a busy machine; an idle one takes under 1


def test_a_signal_is_raised_by_check_and_not_where_it_arrives():
    former = signal.getsignal(signal.SIGTERM)
    with pytest.raises(interruption.Interrupted) as raised, interruption.on_signals():
        with contextlib.suppress(BaseException):  # as in a handler of Blender's
            signal.raise_signal(signal.SIGTERM)
        interruption.check()
        pytest.fail("The work went on.")
    assert raised.value.status == 143 and signal.getsignal(signal.SIGTERM) == former
    interruption.check()


@pytest.mark.parametrize(("number", "jobs"), [(signal.SIGINT, 1), (signal.SIGTERM, 2)])
def test_a_signal_stops_a_long_frame_and_leaves_nothing(number, jobs):
    Path("people.csv").write_text("name\nAnn\nBob\n")
    Path("temporary").mkdir()
    batch = ("batch", "people.csv", "--text", "{name}", "-o", "cards/{name}.png", "--jobs", str(jobs), *LONG_FRAME)
    process = subprocess.Popen(
        [sys.executable, "-m", "texturge_blender", *batch],
        env={**os.environ, "PYTHONPATH": str(ROOT), "TMPDIR": os.path.abspath("temporary")},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )
    try:
        while len(list(Path("cards/.texturge").glob("*.record"))) < jobs and process.poll() is None:
            time.sleep(0.05)
        time.sleep(0.7)
        process.send_signal(number)
        printed, _ = process.communicate(timeout=MOST_SECONDS)
        assert (process.returncode, printed) == (128 + number, "")
        with pytest.raises(ProcessLookupError):
            os.killpg(process.pid, 0)
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    assert os.listdir("cards") == [".texturge"] and not os.listdir("temporary")
