"""Read what a text object says and how it is styled."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import bpy
import numpy as np

from ..core.model import fingerprint, limits
from ..core.model.channels import Array
from ..core.model.errors import TexturgeError
from ..core.text.markup import Passage

FORMAT = np.dtype(
    [
        ("use_bold", "?"),
        ("use_italic", "?"),
        ("use_small_caps", "?"),
        ("use_underline", "?"),
        ("material_index", "<i4"),
        ("kerning", "<f4"),
        ("faux", "u1"),  # bold (1) or italic (2) that a tag asks for and no font gives
    ]
)
_BLENDERS_FORMATS = (FORMAT.names or ())[:-1]
# Settings at which Blender has the least work with a long text. While it has them, custom properties keep its own.
SPARING = {"fill_mode": "NONE", "resolution_u": 1}
FONTS = ("font", "font_bold", "font_italic", "font_bold_italic")
_OBJECTS = ("follow_curve", "bevel_object", "taper_object")
FILL_SETTINGS = (
    *("extrude", "offset", "resolution_u", "render_resolution_u", "fill_mode", "use_fill_caps"),
    *("bevel_mode", "bevel_depth", "bevel_resolution", "bevel_factor_start", "bevel_factor_end"),
    *("bevel_factor_mapping_start", "bevel_factor_mapping_end", "taper_radius_mode", "use_map_taper"),
)
_SETTINGS = (
    *("size", "shear", "small_caps_scale", "space_line", "space_word", "space_character", "offset_x", "offset_y"),
    *("align_x", "align_y", "overflow", "underline_position", "underline_height", *FILL_SETTINGS),
)
# Settings that Blender 4.5 lacks, with the value that a file from 4.5 opens with.
NEWER_SETTINGS = {"fill_rule": "EVEN_ODD", "fill_solver": "SWEEP_LINE"}


@dataclass(frozen=True, eq=False)
class Content:
    """Characters, with one FORMAT record each."""

    body: str
    formats: Array

    @classmethod
    def of(cls, curve: Any) -> "Content":
        body = curve.body
        formats = np.zeros(len(curve.body_format), FORMAT)
        for name in _BLENDERS_FORMATS:
            column = np.empty(len(formats), FORMAT[name])
            curve.body_format.foreach_get(name, column)
            formats[name] = column
        return cls(body, np.resize(formats, len(body)))

    def write_to(self, curve: Any) -> None:
        curve.body = self.body
        for name in _BLENDERS_FORMATS:
            curve.body_format.foreach_set(name, np.ascontiguousarray(self.formats[name]))

    def spliced(self, changes: Iterable[tuple[int, int, str]]) -> "Content":
        """With each (start, end, words) put in, in ascending order. The words are formatted like what they replace."""
        body, formats = self.body, self.formats
        for start, end, words in reversed(list(changes)):
            body = body[:start] + words + body[end:]
            formats = np.concatenate([formats[:start], formats.take([start] * len(words), mode="clip"), formats[end:]])
        return Content(body, formats)

    @cached_property
    def stamp(self) -> str:
        return fingerprint.of(self.body, self.formats)

    @property
    def styles(self) -> Array:
        """As in a glyph run. A style that is faux has its bit moved up by 20."""
        own = self.formats
        return (
            own["use_bold"] + 2 * own["use_italic"] + 4 * own["material_index"] + (own["faux"].astype(np.int32) << 20)
        )

    @classmethod
    def in_style(cls, body: str, style: int) -> "Content":
        formats = np.zeros(len(body), FORMAT)
        formats["use_bold"], formats["use_italic"] = style & 1, style & 2
        formats["material_index"], formats["faux"] = (style & 0xFFFFF) >> 2, style >> 20
        return cls(body, formats)

    def shown_as(self, passage: Passage, real_styles: int) -> "Content":
        """The passage's characters, formatted as those they come from and as its tags say."""
        if passage.text == self.body and not passage.marks:
            return self
        formats = self.formats.take(passage.source, mode="clip") if self.body else np.zeros(len(passage.text), FORMAT)
        for mark in passage.of_kind("b", "i"):
            bit, name = (1, "use_bold") if mark.kind == "b" else (2, "use_italic")
            formats[name if real_styles & bit else "faux"][mark.start : mark.end] |= True if real_styles & bit else bit
        both = formats["use_bold"] & formats["use_italic"] & ~self.formats["use_italic"].any() & (not real_styles & 4)
        formats["use_italic"] &= ~both
        formats["faux"] |= both * np.uint8(2)
        return Content(passage.text, formats)


def real_styles(curve: Any) -> int:
    """Which of bold (1), italic (2) and both together (4) have a font of their own."""
    fonts = (getattr(curve, name) for name in FONTS[1:])
    own = (bool(font and font.filepath != "<builtin>" and font != curve.font) for font in fonts)
    return sum(is_own << index for index, is_own in enumerate(own))


def setting(curve: Any, name: str) -> Any:
    """As its owner chose it."""
    value = getattr(curve, name)
    return curve.get(f"texturge_{name}", value) if name in SPARING and value == SPARING[name] else value


def resolution_of(curve: Any) -> int:
    return int(curve.render_resolution_u or setting(curve, "resolution_u"))


def guide_objects(curve: Any) -> list[Any]:
    """The other objects that shape the text."""
    return [guide for name in _OBJECTS if (guide := getattr(curve, name))]


def font_names(fonts: Iterable[Any]) -> list[object]:
    """By file name alone: saving elsewhere rewrites a relative path."""
    return [font and bpy.path.basename(font.filepath) for font in fonts]


def style_of(text: Any) -> str:
    """A fingerprint of all but the characters that the layout and the shapes depend on. `text` is evaluated."""
    curve = text.data
    parts: list[object] = [[setting(curve, name) for name in _SETTINGS]]
    parts.append([value for name, old in NEWER_SETTINGS.items() if (value := getattr(curve, name, old)) != old])
    parts.append(font_names(getattr(curve, name) for name in FONTS))
    parts.append([(box.x, box.y, box.width, box.height) for box in curve.text_boxes])
    parts.append([getattr(curve, name) is None for name in _OBJECTS])
    if curve.bevel_mode == "PROFILE":
        profile = curve.bevel_profile
        parts.append([(*point.location, point.handle_type_1, point.handle_type_2) for point in profile.points])
        parts.append((profile.use_sample_even_lengths, profile.use_sample_straight_edges))
    for guide in guide_objects(curve):
        mesh = guide.to_mesh()
        points = np.empty(3 * len(mesh.vertices) if mesh else 0, np.float32)
        if mesh:
            mesh.vertices.foreach_get("co", points)
        guide.to_mesh_clear()
        parts += [points, np.round([*guide.matrix_world.to_scale(), *text.matrix_world.to_scale()], 5)]
    return fingerprint.of(*parts)


def check_length(text: Any) -> None:
    curve = text.data
    if len(curve.body) > limits.CHARACTERS:
        raise TexturgeError(
            f'"{text.name}" has {len(curve.body):,} characters; the limit is {limits.CHARACTERS:,}. '
            "Split it into several texts."
        )


def check(text: Any, fallbacks: Iterable[Any] = ()) -> None:
    """Refuse a text that cannot be laid out as its owner meant it."""
    check_length(text)
    curve = text.data
    for font in filter(None, (*(getattr(curve, name) for name in FONTS), *fallbacks)):
        path = bpy.path.abspath(font.filepath, library=font.library)
        if font.filepath != "<builtin>" and not font.packed_file and not os.path.isfile(path):
            raise TexturgeError(
                f'The font of "{text.name}" is missing: {path}. '
                "Choose another font, or use File > External Data > Find Missing Files."
            )
