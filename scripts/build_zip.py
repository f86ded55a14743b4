"""Build the extension's zip, with the wheels that it needs on every platform, and validate it."""

import argparse
import importlib.util
import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parent.parent
SHIPPED_WITH_BLENDER = ("bpy", "numpy", "charset-normalizer")
PYTHONS = ("3.11", "3.13", "3.14")
# Blender's name for each platform, and pip's.
PLATFORMS = {
    "linux-x64": ("manylinux2014_x86_64", "manylinux_2_28_x86_64"),
    "macos-arm64": ("macosx_11_0_arm64",),
    "macos-x64": ("macosx_11_0_x86_64",),
    "windows-x64": ("win_amd64",),
}
# Gets the pure wheels alone.
WITHOUT_COMPILED_WHEELS = "windows-arm64"


def download_wheels(folder: Path) -> None:
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    # The compiled libraries are those with a marker. Of the others, the pure wheel serves every platform.
    compiled = [line.partition(";")[0] for line in listed if ";" in line]
    pure = [line for line in listed if ";" not in line and not line.startswith(SHIPPED_WITH_BLENDER)]

    def download(wanted: list[str], python: str, tags: tuple[str, ...]) -> None:
        with tempfile.TemporaryDirectory() as own:
            command = [sys.executable, "-m", "pip", "download", "-qq", "--no-deps", "--only-binary=:all:", "-d", own]
            platforms = [f"--platform={tag}" for tag in tags]
            subprocess.run([*command, "--python-version", python, *platforms, *wanted], check=True)
            shutil.copytree(own, folder, dirs_exist_ok=True)

    download(pure, PYTHONS[0], ("any",))
    with ThreadPoolExecutor(4) as pool:
        for job in [pool.submit(download, compiled, python, tags) for python in PYTHONS for tags in PLATFORMS.values()]:
            job.result()


def extension_tool(*arguments: object) -> None:
    """Run the tool behind `blender -c extension`."""
    spec = importlib.util.find_spec("bpy")
    if spec is None or spec.origin is None:
        raise SystemExit("The bpy module is not installed. Run this with scripts/python.")
    tool = next(Path(spec.origin).parent.glob("*/scripts/addons_core/bl_pkg/cli/blender_ext.py"))
    subprocess.run([sys.executable, tool, *map(str, arguments)], check=True, stdout=sys.stderr)


def build(folder: Path) -> Path:
    manifest = (ROOT / "blender_manifest.toml").read_text()
    target = folder.absolute() / "{id}-{version}.zip".format(**tomllib.loads(manifest))
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        stage, tags = Path(temporary, "texturge"), Path(temporary, "tags.json")
        shutil.copytree(ROOT / "texturge_blender", stage, ignore=shutil.ignore_patterns("__pycache__", "__main__.py"))
        shutil.copy(ROOT / "LICENSE", stage)
        download_wheels(stage / "wheels")
        wheels = sorted(f"./wheels/{path.name}" for path in (stage / "wheels").iterdir())
        added = f"platforms = {json.dumps([*PLATFORMS, WITHOUT_COMPILED_WHEELS])}\nwheels = {json.dumps(wheels)}\n"
        (stage / "blender_manifest.toml").write_text(added + manifest)
        tags.write_text(json.dumps({"add-on": ["Animation", "Object"], "theme": []}))
        extension_tool("build", "--source-dir", stage, "--output-filepath", target, "--valid-tags", tags)
        extension_tool("validate", target, "--valid-tags", tags)
    return target


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist")
    print(build(parser.parse_args().folder))
