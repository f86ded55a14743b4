"""Install this platform's zip into an empty Blender, offline, and render with it. Its Python needs only bpy."""

import importlib
import os
import sys
import tempfile
from pathlib import Path

OPTIONAL = ("skia", "av")


def check(archive: str, folder: Path) -> None:
    os.environ["BLENDER_USER_RESOURCES"] = str(folder)
    import bpy

    bpy.ops.extensions.package_install_files(filepath=archive, repo="user_default", enable_on_install=True)
    name = "bl_ext.user_default.texturge"
    if name not in bpy.context.preferences.addons:
        sys.exit("The extension was not enabled.")
    if loaded := sorted(set(OPTIONAL) & set(sys.modules)):
        sys.exit(f"Enabling the extension imported {', '.join(loaded)}.")
    libraries = importlib.import_module(f"{name}.core.libraries")
    for library in OPTIONAL:
        if reason := libraries.why_not(library):
            sys.exit(reason)
        if not Path(sys.modules[library].__file__ or "").resolve().is_relative_to(folder.resolve()):
            sys.exit(f"{library} did not come from the zip. Use a Python that has only bpy.")
    picture = folder / "title.png"
    cli = importlib.import_module(f"{name}.cli.main")
    if cli.main(["render", "Café", "--size", "160x90", "-o", str(picture)]) or not picture.exists():
        sys.exit("The installed extension did not render.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        check(os.path.abspath(sys.argv[1]), Path(temporary))
