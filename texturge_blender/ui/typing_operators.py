"""Operators on the characters that are selected in Edit Mode."""

from typing import Any

import bpy
from bpy import props

from .. import api
from ..core.formats import presets
from .base import ask, needs_title, operator

_MARK = "\uf8f0"  # a private character


def _needs_selection(context: Any) -> str | None:
    return needs_title(context) or (
        None
        if context.mode == "EDIT_TEXT" and context.object.data.has_selection
        else "Press Tab and select some characters"
    )


def _selection(context: Any) -> tuple[int, int]:
    """The first selected character, and how many. Blender tells a script only whether any are selected.

    Nudging their kerning shows where they end, and typing a mark at the cursor where they begin.
    """
    text, kernings = context.object, []
    for delta in (1, -1):
        bpy.ops.font.change_spacing(delta=delta)
        text.update_from_editmode()
        kernings.append([character.kerning for character in text.data.body_format])
    last = max(index for index, (nudged, own) in enumerate(zip(*kernings, strict=True)) if nudged != own)
    bpy.ops.font.move(type="PREVIOUS_CHARACTER")
    bpy.ops.font.text_insert(text=_MARK)
    text.update_from_editmode()
    first = text.data.body.index(_MARK)
    bpy.ops.font.delete(type="PREVIOUS_CHARACTER")
    text.update_from_editmode()
    return first, last - first + 1


def _tags(_self: Any, _context: Any, _typed: str) -> list[str]:
    return ["b", "i", "color=#FF6600", "speed=2", *presets.names()]


_TAG = props.StringProperty(
    name="Tag", description="A preset, an animation, b, i, color= or speed=", default="shake", search=_tags
)


@operator("Wrap in Tag", _needs_selection, ask, tag=_TAG)
def wrap_in_tag(self: Any, context: Any) -> None:
    """Put a tag around the selected characters"""
    from ..typeset.source import Content

    first, count = _selection(context)
    bpy.ops.object.mode_set(mode="OBJECT")
    curve = context.object.data
    Content.of(curve).spliced(
        [(first, first, f"<{self.tag.strip('<> ')}>"), (first + count, first + count, "</>")]
    ).write_to(curve)


@operator("Tweak Selected Characters", _needs_selection)
def tweak_selection(self: Any, context: Any) -> None:
    """Add a tweak for the selected characters"""
    api.tweak(context.object, *_selection(context), channel="translation.y")
