"""The compiled libraries that Texturge can run without. Ask here before importing one."""

import functools
import importlib

# By the name of its module: what users know it as, and what still works without it.
_OPTIONAL = {
    "skia": ("Skia", "titles still play, save and render with Cycles or EEVEE, but blurred letters are drawn sharp"),
    "av": ("PyAV", "PNG and EXR frames and Blender's own render still work"),
}


@functools.cache
def why_not(name: str) -> str:
    """Empty if "skia" or "av" imports, else a sentence for the user.

    It really imports the library, since one that is installed can lack a system library, as Skia can lack libEGL.
    """
    label, what_works = _OPTIONAL[name]
    try:
        importlib.import_module(name)
    except Exception as error:  # a binary that does not suit the machine or its numpy raises more than ImportError
        return f"{label} cannot load ({_cause(name, error)}); {what_works}."
    return ""


def _cause(name: str, error: Exception) -> str:
    if isinstance(error, ModuleNotFoundError) and error.name == name:
        return "it is not installed"
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
