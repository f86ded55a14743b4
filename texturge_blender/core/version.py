"""Which Texturge this is."""

import importlib.metadata
import tomllib
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


def version() -> str:
    # The extension holds its manifest, a clone has it beside the package, and a wheel has metadata instead.
    for folder in (_PACKAGE, _PACKAGE.parent):
        path = folder / "blender_manifest.toml"
        if path.is_file() and (manifest := tomllib.loads(path.read_text(encoding="utf-8"))).get("id") == "texturge":
            return str(manifest["version"])
    try:
        return importlib.metadata.version("texturge-blender")
    except importlib.metadata.PackageNotFoundError:
        return "of an unknown version"
