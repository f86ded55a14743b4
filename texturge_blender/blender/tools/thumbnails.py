"""Small pictures of animations, drawn from their outlines. They take no render, and leave Render Result alone."""

from collections.abc import Iterator

import bpy
import numpy as np
from bpy.types import Object

from ...core.drawing import raster
from ...core.drawing.outlines import polygons_of
from ...core.drawing.rows import KINDS, Rows
from ...core.model.arrays import Floats, Image, Points, Values
from ...core.model.blueprint import Blueprint, Preview
from ...core.model.settings import Look, Settings
from ...core.title.compiled import CompiledTitle
from ...core.title.compiler import compile_title
from ...core.title.inputs import TitleInputs
from ...core.title.timing import Timing
from ...typeset import source
from ...typeset.scratch import Scratch
from ...typeset.typesetter import Typesetter
from .. import compat
from ..rig.shapes import sheets

_BACKGROUND, _PLATE = (0.016, 0.019, 0.026), (0.6, 0.06, 0.02, 1.0)
_LONGEST_TEXT, _RESOLUTION, _MOMENTS = 200, 3, 40
_TEXT_PART = 0.78  # of the picture
# Two fainter, earlier poses show which way it moves: how much of the stage earlier, and how strong.
_POSES = ((0.16, 0.05), (0.08, 0.1), (0.0, 1.0))


def _color_of(preview: Preview) -> tuple[float, ...]:
    material = bpy.data.materials.get(preview.material)
    if material is None:
        return preview.color[:3]
    for node in material.node_tree.nodes if compat.uses_nodes(material) else ():
        socket = node.inputs.get("Base Color") or node.inputs.get("Color")
        if ("BSDF" in node.type or node.type == "EMISSION") and socket and not socket.is_linked:
            return tuple(socket.default_value[:3])
    return tuple(material.diffuse_color[:3])


def _text(preview: Preview, scratch: Scratch) -> Object:
    text = scratch.new("FONT")
    curve, box = text.data, text.data.text_boxes[0]
    curve.body = preview.text[:_LONGEST_TEXT]
    curve.align_x = preview.alignment.upper()
    curve.resolution_u = _RESOLUTION
    curve.space_character, curve.space_line = preview.spacing, preview.line_height
    curve.font = bpy.data.fonts.get(preview.font) or curve.font
    if preview.wrap:
        box.width = preview.box_width
    if preview.box_height:
        box.height = preview.box_height
        curve.overflow = "TRUNCATE" if preview.wrap else "SCALE"
    return text


def _compile(blueprint: Blueprint, typesetter: Typesetter) -> CompiledTitle:
    curves = (curve for one in blueprint.animations for layer in one.layers for curve in layer.curves)
    look = Look(plate=any(curve.channel == "plate" for curve in curves), plate_color=_PLATE, plate_follows=False)
    depsgraph = bpy.context.evaluated_depsgraph_get()
    with Scratch(depsgraph) as scratch:
        text = _text(blueprint.preview, scratch)
        inputs = TitleInputs(source.read_text(text, []), blueprint, Settings(look), Timing(0, 24))
        return compile_title(inputs, lambda request, _: typesetter.lay_out(request, text, [], depsgraph))


def _amounts(rows: Rows) -> Iterator[Values]:
    yield from (*rows.position, *rows.scale, *rows.rotation, *rows.shear, *rows.tint)
    yield from (rows.opacity, rows.tint_factor, rows.blur * 20, rows.stroke_end)
    if rows.outline is not None:
        yield rows.outline


def _telling_moment(compiled: CompiledTitle, stage: str, progress: float) -> float:
    """The time at which about that much of the stage's movement shows."""
    times, away = np.linspace(*compiled.motion.stages[stage], _MOMENTS), np.zeros(_MOMENTS)
    for batch in compiled.motion.rows(times):
        for values in (np.atleast_2d(values) for rows in batch.rows for values in _amounts(rows)):
            at_rest = values[-1 if stage == "intro" else 0]
            away[batch.times] += np.minimum(np.abs(values - at_rest.astype(float)), 1).sum(axis=1)
    return float(times[np.abs(away - progress * away.max()).argmin()])


def draw(blueprint: Blueprint, size: int, progress: float, typesetter: Typesetter) -> Image:
    """RGBA, from the bottom up. One typesetter for many pictures lays equal words out once."""
    compiled, stage = _compile(blueprint, typesetter), next(iter(blueprint.playing), "default")
    moment, (start, end) = _telling_moment(compiled, stage, progress), compiled.motion.stages[stage]
    picture = np.full((size, size, 3), _BACKGROUND, np.float32)
    for earlier, strength in _POSES:
        for batch in compiled.motion.rows(np.array([moment - (end - start) * earlier])):
            for rows in sorted(batch.rows, key=lambda rows: KINDS.index(rows.kind)):
                _paint(picture, compiled, rows, _color_of(blueprint.preview), strength)
    return np.dstack([np.clip(picture, 0, 1) ** (1 / 2.2), np.ones((size, size), np.float32)])


def _paint(picture: Image, compiled: CompiledTitle, rows: Rows, color: tuple[float, ...], strength: float) -> None:
    size, (left, bottom, right, top) = len(picture), compiled.layout.runs[0].bounds
    scale = _TEXT_PART * size / max(right - left, top - bottom, 1e-3)
    centre = complex(left + right, bottom + top) / 2
    count = np.broadcast(*rows.position).size

    def each(values: Values) -> Floats:
        return np.broadcast_to(values, (1, count))[0]

    for index, matrix in enumerate(rows.matrices(1, count)[0]):
        polygons = [sheets.QUAD.points]
        if rows.outline is not None:
            outline = compiled.outlines.get(int(each(rows.outline)[index]))
            polygons = polygons_of(outline.parts, _RESOLUTION) if outline else []
        if rows.stroke_width is not None:
            polygons = _band(polygons, each(rows.stroke_width)[index], each(rows.stroke_end)[index])
        across, up, origin = (complex(*matrix[:2, axis]) for axis in (0, 1, 3))
        placed = [(origin + p.real * across + p.imag * up - centre) * scale + size * (0.5 + 0.5j) for p in polygons]
        cover = raster.coverage(placed, size, size)
        if blur := each(rows.blur)[index]:
            cover = raster.blurred(cover, blur * scale)
        if (slope := each(rows.clip[1])[index]) and up.imag:
            heights = ((np.arange(size) + 0.5 - size / 2) / scale + centre.imag - origin.imag) / up.imag
            cover *= (np.abs(heights * slope + each(rows.clip[2])[index]) <= 1)[:, None]
        factor = each(rows.tint_factor)[index]
        ink = np.array(color) * (1 - factor) + np.array([each(part)[index] for part in rows.tint]) * factor
        picture += (ink.astype(np.float32) - picture) * (cover * (strength * each(rows.opacity)[index]))[..., None]


def _band(polygons: list[Points], width: float, end: float) -> list[Points]:
    if width <= 0:
        return []
    band = sheets.stroke(polygons, 0, width, 0)
    return [band.points[face] for face in band.faces if band.notes is not None and band.notes[face[0], 2] < end]
