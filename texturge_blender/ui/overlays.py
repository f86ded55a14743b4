"""What is drawn over Blender's editors: the stages along the timeline, and corners around a selected text."""

from collections.abc import Sequence

import blf
import bpy
import gpu
from bpy.types import Context, Space
from gpu_extras.batch import batch_for_shader
from mathutils import Vector

from ..api import scenes, status, texts
from ..core.model.colors import Color

_STAGE_COLORS = {
    "intro": (0.25, 0.62, 0.36, 0.85),
    "default": (0.25, 0.47, 0.78, 0.85),
    "outro": (0.8, 0.42, 0.22, 0.85),
}
_WHITE = (1.0, 1.0, 1.0, 1.0)
_UI_FONT = 0
_LONGEST_LABEL = 40  # characters

# In pixels, at a UI scale of 1.
_LINE_WIDTH = 2
_BAR_HEIGHT = 15
_LABEL_SIZE = 10.5
_LABEL_PADDING = 4
_SCROLL_BAR_HEIGHT = 14
_MARKERS_HEIGHT = 44  # with the scroll bar
_FRAME_NUMBERS_HEIGHT = 24

# In em.
_CORNER_GAP = 0.2
_CORNER_LENGTH = 0.3

_handles: list[tuple[type[Space], object]] = []


def _draw(kind: str, points: Sequence[Sequence[float]], color: Color) -> None:
    shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR" if kind == "LINES" else "UNIFORM_COLOR")
    shader.uniform_float("color", color)
    if kind == "LINES":
        shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
        shader.uniform_float("lineWidth", _LINE_WIDTH * bpy.context.preferences.system.ui_scale)
    gpu.state.blend_set("ALPHA")
    batch_for_shader(shader, kind, {"pos": points}).draw(shader)
    gpu.state.blend_set("NONE")


def _bar_bottom(context: Context) -> float:
    """Above the scroll bar and the markers, as far as that leaves the frame numbers clear."""
    scale = context.preferences.system.ui_scale
    wanted = _MARKERS_HEIGHT if context.scene.timeline_markers else _SCROLL_BAR_HEIGHT
    highest = context.region.height - (_FRAME_NUMBERS_HEIGHT + _BAR_HEIGHT) * scale
    return max(min(wanted * scale, highest), 0)


def _draw_bar(context: Context, period: status.Period, left: float, right: float, bottom: float) -> None:
    scale = context.preferences.system.ui_scale
    top = bottom + _BAR_HEIGHT * scale
    _draw("TRI_STRIP", [(left, bottom), (right, bottom), (left, top), (right, top)], _STAGE_COLORS[period.stage])
    label = period.label[:_LONGEST_LABEL].replace("\n", " ")
    padding = _LABEL_PADDING * scale
    blf.size(_UI_FONT, _LABEL_SIZE * scale)
    if blf.dimensions(_UI_FONT, label)[0] + 2 * padding < right - left:
        blf.color(_UI_FONT, *_WHITE)
        blf.position(_UI_FONT, left + padding, bottom + padding, 0)
        blf.draw(_UI_FONT, label)


def _draw_stages() -> None:
    """A bar for each of the active text's stages or cues."""
    context = bpy.context
    if not texts.is_animated(context.object):
        return
    view = context.region.view2d
    stretch = scenes.time_stretch(context.scene)
    bottom = _bar_bottom(context)
    for period in status.periods(context.object):
        start, _ = view.view_to_region(period.first_frame / stretch, 0, clip=False)
        end, _ = view.view_to_region(period.last_frame / stretch, 0, clip=False)
        left = max(start, 0)
        right = min(end - 1, context.region.width)
        if right > left:
            _draw_bar(context, period, left, right, bottom)


def _corner_lines(bounds: status.Bounds) -> list[Vector]:
    """The ends of two lines at each corner."""
    gap = _CORNER_GAP * bounds.em
    length = _CORNER_LENGTH * bounds.em
    points = []
    for x, across in ((bounds.left - gap, length), (bounds.right + gap, -length)):
        for y, up in ((bounds.bottom - gap, length), (bounds.top + gap, -length)):
            points += [(x, y, 0), (x + across, y, 0), (x, y, 0), (x, y + up, 0)]
    return [Vector(point) for point in points]


def _draw_selection() -> None:
    """Corners around each selected text. Blender outlines what is selected, but the letters are another object's."""
    context = bpy.context
    overlay = context.space_data.overlay
    if context.mode != "OBJECT" or not (overlay.show_overlays and overlay.show_outline_selected):
        return
    theme = context.preferences.themes[0].view_3d
    for text in filter(texts.is_animated, context.selected_objects):
        if bounds := status.bounds(text):
            color = theme.object_active if text == context.object else theme.object_selected
            _draw("LINES", [text.matrix_world @ point for point in _corner_lines(bounds)], (*color, 1.0))


def register() -> None:
    for space, draw, moment in (
        (bpy.types.SpaceDopeSheetEditor, _draw_stages, "POST_PIXEL"),
        (bpy.types.SpaceView3D, _draw_selection, "POST_VIEW"),
    ):
        _handles.append((space, space.draw_handler_add(draw, (), "WINDOW", moment)))


def unregister() -> None:
    while _handles:
        space, handle = _handles.pop()
        space.draw_handler_remove(handle, "WINDOW")
