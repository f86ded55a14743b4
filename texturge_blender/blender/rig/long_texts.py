"""Switch a long text's own fill off while it is animated.

Blender fills even a hidden text after each edit, which can take minutes. Custom properties keep the user's values.
"""

from collections.abc import Collection

import bpy
from bpy.types import TextCurve

from ...typeset.source import SPARING, setting

_LONG_TEXT = 2000  # characters


def spare_fill(curve: TextCurve) -> None:
    if len(curve.body) <= _LONG_TEXT or curve.users > 1:
        restore_fill(curve)
    elif not (curve.library or curve.override_library):
        for name, sparing in SPARING.items():
            if getattr(curve, name) != sparing:
                curve[f"texturge_{name}"] = getattr(curve, name)
                setattr(curve, name, sparing)


def restore_fill(curve: TextCurve) -> None:
    for name in SPARING:
        if f"texturge_{name}" in curve and not curve.library:
            setattr(curve, name, setting(curve, name))
            del curve[f"texturge_{name}"]


def restore_all_but(animated: Collection[TextCurve]) -> None:
    """A copy of a long text's data has its settings too."""
    for curve in bpy.data.curves:
        if curve not in animated or curve.users > 1:
            restore_fill(curve)
