"""Read what a text object says and how it is styled."""

import os
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ..core import fingerprint, limits
from ..core.channels import Array
from ..core.errors import TexturgeError

FORMAT = np.dtype(
    [
        ("use_bold", "?"),
        ("use_italic", "?"),
        ("use_small_caps", "?"),
        ("use_underline", "?"),
        ("material_index", "<i4"),
        ("kerning", "<f4"),
    ]
)
FONTS = ("font", "font_bold", "font_italic", "font_bold_italic")
_OBJECTS = ("follow_curve", "bevel_object", "taper_object")
_SETTINGS = (
    *("size", "shear", "small_caps_scale", "space_line", "space_word", "space_character", "offset_x", "offset_y"),
    *("align_x", "align_y", "overflow", "underline_position", "underline_height"),
    *("extrude", "offset", "resolution_u", "render_resolution_u", "fill_mode", "use_fill_caps"),
    *("bevel_mode", "bevel_depth", "bevel_resolution", "bevel_factor_start", "bevel_factor_end"),
    *("bevel_factor_mapping_start", "bevel_factor_mapping_end", "taper_radius_mode", "use_map_taper"),
)
# Settings that Blender 4.5 lacks, with the value that a file from 4.5 opens with.
_NEWER_SETTINGS = {"fill_rule": "EVEN_ODD", "fill_solver": "SWEEP_LINE"}


@dataclass(frozen=True, eq=False)
class Content:
    """Characters, with one FORMAT record each."""

    body: str
    formats: Array

    @classmethod
    def of(cls, curve: Any) -> "Content":
        body = curve.body
        formats = np.zeros(len(curve.body_format), FORMAT)
        for name in FORMAT.names or ():
            column = np.empty(len(formats), FORMAT[name])
            curve.body_format.foreach_get(name, column)
            formats[name] = column
        return cls(body, np.resize(formats, len(body)))

    def write_to(self, curve: Any) -> None:
        curve.body = self.body
        for name in FORMAT.names or ():
            curve.body_format.foreach_set(name, np.ascontiguousarray(self.formats[name]))


def guide_objects(curve: Any) -> list[Any]:
    """The other objects that shape the text."""
    return [guide for name in _OBJECTS if (guide := getattr(curve, name))]


def fingerprint_of(text: Any, content: Content) -> str:
    """Everything that the layout and the shapes depend on. `text` is the evaluated object."""
    curve = text.data
    parts: list[object] = [content.body, content.formats, [getattr(curve, name) for name in _SETTINGS]]
    parts.append([value for name, old in _NEWER_SETTINGS.items() if (value := getattr(curve, name, old)) != old])
    # By file name alone: saving elsewhere rewrites a relative path.
    parts.append([font and bpy.path.basename(font.filepath) for font in (getattr(curve, name) for name in FONTS)])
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


def check(text: Any) -> None:
    """Refuse a text that cannot be laid out as its owner meant it."""
    curve = text.data
    if len(curve.body) > limits.CHARACTERS:
        raise TexturgeError(
            f'"{text.name}" has {len(curve.body):,} characters; the limit is {limits.CHARACTERS:,}. '
            "Split it into several texts."
        )
    for font in filter(None, (getattr(curve, name) for name in FONTS)):
        path = bpy.path.abspath(font.filepath, library=font.library)
        if font.filepath != "<builtin>" and not font.packed_file and not os.path.isfile(path):
            raise TexturgeError(
                f'The font of "{text.name}" is missing: {path}. '
                "Choose another font, or use File > External Data > Find Missing Files."
            )
