import subprocess
import sys

import pytest

from support import ROOT
from texturge_blender.core import libraries

why_not = libraries.why_not.__wrapped__  # so that no other test meets what is cached here


@pytest.mark.parametrize("name", ["skia", "av"])
def test_a_library_that_loads_needs_no_message(name):
    assert libraries.why_not(name) == ""


@pytest.mark.parametrize(("name", "label"), [("skia", "Skia"), ("av", "PyAV")])
def test_a_missing_library_is_named(monkeypatch, name, label):
    monkeypatch.setitem(sys.modules, name, None)
    assert why_not(name).startswith(f"{label} cannot load (it is not installed); ")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("raise ImportError('libEGL.so.1: cannot open it.\\nAdvice')", "libEGL.so.1: cannot open it"),
        ("import what_skia_needs", "No module named 'what_skia_needs'"),
        ("raise OSError", "OSError"),
    ],
)
def test_a_library_that_is_there_but_fails_gives_its_cause(monkeypatch, tmp_path, source, cause):
    (tmp_path / "skia.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "skia", raising=False)
    assert why_not("skia").startswith(f"Skia cannot load ({cause}); titles still play")


def test_enabling_imports_neither():
    script = "import sys, texturge_blender as t; t.register(); t.unregister(); print({'skia', 'av'} & set(sys.modules))"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True, timeout=120)
    assert "set()" in printed.splitlines()
