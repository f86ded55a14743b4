import importlib.metadata
import shutil
import tomllib

from support import ROOT
from texturge_blender.cli.main import main
from texturge_blender.core import version

MANIFEST = ROOT / "blender_manifest.toml"
VERSION = tomllib.loads(MANIFEST.read_text())["version"]


def test_a_clone_prints_its_version(capfd):
    assert main(["--version"]) == 0
    assert capfd.readouterr().out == f"texturge {VERSION}\n"


def test_a_wheel_and_the_extension_know_theirs(tmp_path, monkeypatch):
    package = tmp_path / "package"
    package.mkdir()
    monkeypatch.setattr(version, "_PACKAGE", package)
    monkeypatch.setattr(importlib.metadata, "version", {"texturge-blender": "7.0"}.get)
    assert version.version() == "7.0"
    shutil.copy(MANIFEST, package)
    assert version.version() == VERSION
