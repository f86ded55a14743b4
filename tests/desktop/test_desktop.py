"""The zip in desktop Blender. TEXTURGE_BLENDER names the program; it needs Pillow, and the machine xvfb-run."""

import os
import subprocess
import sys

import pytest

from support import ROOT, picture

BLENDER = os.environ.get("TEXTURGE_BLENDER")
pytestmark = pytest.mark.skipif(not BLENDER, reason="TEXTURGE_BLENDER names no desktop Blender")
STEPS = (
    "start",
    "clicks",
    "retyping",
    "undo_and_redo",
    "picker",
    "keys",
    "every_panel",
    "playing_a_crowd",
    "render_in_the_window",
)


@pytest.fixture(scope="module")
def blender(tmp_path_factory):
    folder = tmp_path_factory.mktemp("desktop")

    def run(*arguments, prefix=()):
        environment = {**os.environ, "BLENDER_USER_RESOURCES": str(folder / "user")}
        done = subprocess.run(
            [*prefix, BLENDER, *map(str, arguments)],
            cwd=ROOT,
            env=environment,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == 0 and "Traceback" not in done.stderr + done.stdout, done.stdout + done.stderr
        return done.stdout + done.stderr

    archive = subprocess.check_output([sys.executable, ROOT / "scripts" / "build_zip.py", folder], text=True).strip()
    run("--offline-mode", "-b", "-c", "extension", "install-file", "-r", "user_default", "-e", archive)
    return run


def test_the_commands_run_from_the_extension(blender, tmp_path):
    (tmp_path / "a.csv").write_text("name\nسلام\nAV\n", encoding="utf-8")
    assert "pop-in" in blender("-b", "-c", "texturge", "presets")
    options = ("--text", "{name}", "--outline", "--size", "160x90", "--jobs", "2")
    blender("-b", "-c", "texturge", "batch", tmp_path / "a.csv", *options, "-o", tmp_path / "{name}.png")
    assert picture(tmp_path / "سلام.png")[..., 3].any() and picture(tmp_path / "AV.png")[..., 3].any()


def test_the_window(blender, tmp_path):
    screen = ("xvfb-run", "-a", "-s", "-screen 0 1600x1000x24")
    window = ("--enable-event-simulate", "-noaudio", "-p", 0, 0, 1600, 1000)
    printed = blender(
        *window, "-P", ROOT / "tests" / "desktop" / "drive.py", "--", tmp_path, ",".join(STEPS), prefix=screen
    )
    assert printed.count("PASSED") == len(STEPS) and "rna_uiItem" not in printed
