"""Outputs are whole and rightly named, whatever else goes on. Windows' errors are simulated."""

import errno
import io
import os
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest

from support import ROOT, picture, stock_blender
from texturge_blender.cli.main import main
from texturge_blender.core.formats import files
from texturge_blender.core.model import fingerprint

RENDER = ("render", "Hi", "--size", "64x36", "--samples", "1")
# Prints every fingerprint that a command takes.
LOGGED = """
import sys
from texturge_blender.core.model import fingerprint
of = fingerprint.of
fingerprint.of = lambda *parts: print("fingerprint", found := of(*parts), file=sys.stderr) or found
import texturge_blender.__main__
"""


def refuse(*_, **__):
    raise PermissionError(errno.EACCES, "Access is denied")


def test_two_writers_of_one_name_each_write_a_whole_file():
    path = Path("out.txt")
    with files.written_whole(path) as first:
        first.write_text("first")
        with files.written_whole(path) as second:
            second.write_text("second")
        assert path.read_text() == "second"
    assert path.read_text() == "first" and os.listdir() == ["out.txt"]


def test_only_abandoned_partial_files_are_removed():
    ended = subprocess.Popen([sys.executable, "-c", ""])
    ended.wait()
    killed, running, elsewhere, old = (
        Path(f".texturge-{name}-ab.partial")
        for name in (f"{files._machine()}-{ended.pid}", f"{files._machine()}-{os.getpid()}", "0000000a-7", "0000000b-7")
    )
    for path in (killed, running, elsewhere, old):
        path.touch()
    os.utime(old, (0, 0))
    with files.written_whole(Path("out.txt")) as partial:
        partial.touch()
    assert set(os.listdir()) == {running.name, elsewhere.name, "out.txt"}


def test_a_folder_that_refuses_writing_is_tried_once(monkeypatch, capfd):
    tries = []
    monkeypatch.setattr(Path, "open", lambda path, *_: tries.append(path) or refuse())
    assert main([*RENDER, "-o", "out.png"]) == 2
    assert len(tries) == 1 and "Cannot write out.png: Access is denied" in capfd.readouterr().err


def test_a_missing_drive_gets_a_message(monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(files.TexturgeError, match="no such drive"):
        patch.setattr(Path, "exists", lambda _: False)
        files.check_writable(Path("out.png"))


def test_a_render_is_kept_if_a_player_holds_the_old_one(monkeypatch, capfd):
    for name in ("out.png", "out (2).png"):
        Path(name).write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", refuse)
    assert main([*RENDER, "-o", "out.png"]) == 1
    assert "The new file is out (3).png" in capfd.readouterr().err
    assert picture("out (3).png").any() and Path("out.png").read_bytes() == b"old" and len(os.listdir()) == 3


def test_a_blend_is_saved_from_a_windows_console(monkeypatch):
    class Console(io.RawIOBase):
        """As on Windows, it can write only while descriptor 1 is what it was."""

        opened = os.fstat(1)

        def writable(self):
            return True

        def write(self, data):
            if not os.path.samestat(os.fstat(1), self.opened):
                raise OSError(errno.EINVAL, "Incorrect function")
            return len(data)

    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BufferedWriter(Console()), line_buffering=True))
    assert main([*RENDER, "-o", "out.mov", "--save-blend"]) == 0


@pytest.mark.parametrize(
    ("name", "hold", "made"), [("a {b}.png", "1", "a {b}.png"), ("a.exr", "1", "a.exr"), ("a.png", "200", "a-2*.png")]
)
def test_stock_blender_renders_a_saved_still_under_its_name(name, hold, made):
    command = (*RENDER, "--hold", hold, "--engine", "cycles")
    assert main([*command, "-o", f"farm/{name}", "--save-blend"]) == 0
    (blend,) = Path("farm").absolute().iterdir()
    with stock_blender(blend):
        bpy.ops.render.render(animation=True)
    (still,) = set(blend.parent.iterdir()) - {blend}
    assert still.match(made)
    if still.suffix == ".png":
        assert main([*command, "-o", "direct.png"]) == 0
        assert np.abs(picture(still) - picture("direct.png")).max() <= 1


def test_a_canonical_fingerprint_has_no_order_but_a_lists():
    def of(value):
        return fingerprint.of(fingerprint.canonical(value))

    assert of([{"a": {0, 8}, "b": 1}]) == of([{"b": 1, "a": {8, 0}}])
    assert of([1, 2]) != of([2, 1])


def test_no_fingerprint_depends_on_the_hash_seed_or_the_order_of_options():
    Path("people.csv").write_text("name\nAnn 12\n")
    batch = ("batch", "people.csv", "--text", "<b><wave>{name}</></>", "--intro", "decode", "--outro", "blur-out")
    looks = ("--shadow", "--outline", "--plate", "--size", "64x36", "--save-blend")
    settings = ["--with=look.plate_radius=0.1", "--with=placement.margin=0.2"]

    def run(seed, folder):
        settings.reverse()
        return subprocess.run(
            [sys.executable, "-c", LOGGED, *batch, *looks, *settings, "-o", f"{folder}/{{name}}.mov"],
            env={**os.environ, "PYTHONPATH": str(ROOT), "PYTHONHASHSEED": seed},
            capture_output=True,
            text=True,
            timeout=100,
            check=True,
        )

    first, second = (
        {line for line in run(seed, seed).stderr.splitlines() if line.startswith("fingerprint")} for seed in "12"
    )
    assert first and first == second
    assert '"kept"' in run("3", "2").stdout
