"""Small pictures of animations, drawn from their outlines. They take no render, and leave Render Result alone."""

from typing import Any

import bmesh
import bpy
import bpy.utils.previews
import numpy as np

from .. import ready
from ..blender import compat
from ..blender.read.plan import Plan
from ..blender.read.timing import Timing
from ..blender.rig import sheets
from ..core.drawing import raster
from ..core.drawing.features import BLURS
from ..core.drawing.outlines import Sheet
from ..core.drawing.rows import BLANK, LOOKS, matrices
from ..core.formats import presets
from ..core.model.blueprint import Blueprint, Preview, Stage
from ..core.model.channels import Array
from ..core.model.errors import TexturgeError
from ..core.model.settings import Look, Settings
from ..core.title.compiled import CompiledTitle
from ..typeset import source
from ..typeset.scratch import Scratch
from ..typeset.source import Content
from ..typeset.typesetter import Typeset, Typesetter

_BACKGROUND = (0.016, 0.019, 0.026)
_icons: Any = None


def _color_of(preview: Preview) -> tuple[float, ...]:
    material = bpy.data.materials.get(preview.material)
    if material is None:
        return preview.color[:3]
    nodes = material.node_tree.nodes if compat.uses_nodes(material) else ()
    sockets = (
        node.inputs.get("Base Color") or node.inputs.get("Color")
        for node in nodes
        if "BSDF" in node.type or node.type == "EMISSION"
    )
    return tuple(next((one.default_value for one in sockets if one and not one.is_linked), material.diffuse_color)[:3])


def _text(preview: Preview, scratch: Scratch) -> Any:
    text = scratch.new("FONT")
    curve = text.data
    curve.body, curve.align_x, curve.resolution_u = preview.text[:200], preview.alignment.upper(), 3
    curve.space_character, curve.space_line = preview.spacing, preview.line_height
    curve.font = bpy.data.fonts.get(preview.font) or curve.font
    if preview.wrap:
        ready.wrap(text, preview.box_width)
    if preview.box_height:
        curve.text_boxes[0].height, curve.overflow = preview.box_height, "TRUNCATE" if preview.wrap else "SCALE"
    return text


def _telling_moment(compiled: CompiledTitle, stage: str, progress: float) -> tuple[float, float]:
    """The time at which about that much of the stage's movement shows, and the stage's length."""
    start, end = compiled.stages[stage]
    times, rows = np.linspace(start, end, 40), compiled.rows(np.linspace(start, end, 40))
    rows["shape"] = rows["shape"] // LOOKS
    rest = {name: column[-1 if stage == "intro" else 0] for name, column in rows.items() if name != "piece"}
    away = sum(np.minimum(np.abs(rows[name] - at_rest), 1).sum(axis=(1, 2)) for name, at_rest in rest.items())
    return float(times[np.abs(away - progress * np.max(away)).argmin()]), end - start


def _draw(blueprint: Blueprint, size: int, progress: float, setter: Typesetter) -> Array:
    preview, depsgraph, target = blueprint.preview, bpy.context.evaluated_depsgraph_get(), bmesh.new()
    opens_plate = any(
        curve.channel == "plate" for one in blueprint.animations for layer in one.layers for curve in layer.curves
    )
    settings = Settings(Look(plate=opens_plate, plate_color=(0.6, 0.06, 0.02, 1.0), plate_follows=False))
    with Scratch() as scratch:
        text = _text(preview, scratch)
        plan = Plan(blueprint, settings, (), Content.of(text.data), source.style_of(text), text.data, [])
        typeset = setter.lay_out(plan.order, text, depsgraph)
        setter.fill(text.data, depsgraph, target)
        target.free()
        typeset = setter.measured(typeset)
        compiled = plan.compiled(typeset, Timing(0, 24))
    moment, length = _telling_moment(compiled, next(iter(blueprint.playing), "default"), progress)
    picture = np.full((size, size, 3), _BACKGROUND, np.float32)
    # Two fainter, earlier poses show which way it moves.
    for earlier, strength in ((0.16, 0.05), (0.08, 0.1), (0.0, 1.0)):
        _paint(picture, compiled, typeset, setter, moment - length * earlier, _color_of(preview), strength)
    return np.dstack([np.clip(picture, 0, 1) ** (1 / 2.2), np.ones((size, size), np.float32)])


def _paint(
    picture: Array,
    compiled: CompiledTitle,
    typeset: Typeset,
    setter: Typesetter,
    seconds: float,
    color: tuple[float, ...],
    strength: float,
) -> None:
    size, (left, bottom, right, top) = len(picture), typeset.runs[0].bounds
    scale = 0.78 * size / max(right - left, top - bottom, 1e-3)
    centre, rows = complex(left + right, bottom + top) / 2, compiled.rows(np.array([seconds]))
    sharp = {int(card): number for number, (card,) in enumerate(typeset.alternates.tables.get("cards", ()))}
    for slot in np.argsort(rows["position"][0, :, 2], kind="stable").tolist():
        row, matrix = (
            {name: column[0, slot] for name, column in rows.items()},
            matrices({n: c[:, slot : slot + 1] for n, c in rows.items()})[0, 0],
        )
        if not (number := int(row["shape"][0]) // LOOKS):
            continue
        shape, (level, cut, _) = setter.catalogue.shapes[sharp.get(number, number) - 1], row.get("trim", BLANK["trim"])
        if isinstance(shape, Sheet):
            faces = (list(face) for face in shape.faces)
            polygons = [
                shape.points[face] for face in faces if shape.notes is None or shape.notes[face[0], 2] < 1 - cut
            ]
        else:
            polygons = sheets.polygons_of(shape, 3)
        across, up, origin = (complex(*matrix[:2, axis]) for axis in (0, 1, 3))
        placed = [
            (origin + one.real * across + one.imag * up - centre) * scale + size * (0.5 + 0.5j) for one in polygons
        ]
        cover = raster.coverage(placed, size, size)
        if level:
            cover = raster.blurred(cover, float(np.interp(level, np.arange(len(BLURS)) + 1, BLURS)) * scale)
        if "clip" in row and row["clip"][1] and up.imag:
            heights = ((np.arange(size) + 0.5 - size / 2) / scale + centre.imag - origin.imag) / up.imag
            cover *= (np.abs(heights * row["clip"][1] + row["clip"][2]) <= 1)[:, None]
        share, fade = row.get("veil", (0, 0))
        ink = np.array(color) * (1 - share) + row.get("tint", 0) * share
        picture += (ink.astype(np.float32) - picture) * (cover * (strength * (1 - fade)))[..., None]


def of_blueprint(blueprint: Blueprint) -> Array:
    return _draw(blueprint, 256, 0.15, Typesetter())


def set_preview(preview: Any, pixels: Array) -> None:
    preview.image_size = pixels.shape[:2]
    preview.image_pixels_float.foreach_set(pixels.astype(np.float32).ravel())


def _key(preset: presets.Preset) -> str:
    return f"{preset.animation.name} {hash(preset.animation) if preset.is_users else ''}"


def prepare(wanted: list[presets.Preset]) -> None:
    """Draw the icons that are missing. Blender forbids this while it draws a panel."""
    global _icons
    _icons, setter = bpy.utils.previews.new() if _icons is None else _icons, Typesetter()
    for preset in (preset for preset in wanted if _key(preset) not in _icons):
        preview = Preview(text=preset.sample or "Text", box_width=2.4, wrap=bool(preset.sample))
        stage: dict[str, Any] = {preset.stage: Stage(preset.animation.name)}
        blueprint = Blueprint((preset.animation,), preview=preview, **stage)
        try:
            set_preview(
                _icons.new(_key(preset)),
                _draw(blueprint, 96, 0.85 if preset.stage == "default" else 0.45, setter),
            )
        except TexturgeError:  # the error shows on the text if the preset is chosen
            setter = Typesetter()


def icon_of(preset: presets.Preset) -> int:
    return int(_icons[_key(preset)].icon_id) if _icons and _key(preset) in _icons else 0


def release() -> None:
    global _icons
    if _icons is not None:
        bpy.utils.previews.remove(_icons)
        _icons = None
