"""What is drawn over Blender's editors: the stages along the timeline, and corners around a selected text."""

from typing import Any

import bpy

from ..blender.read import timing
from ..blender.runtime import titles
from ..blender.tools import key_preview
from .base import animated, title_of

_COLORS = {"intro": (0.25, 0.62, 0.36), "default": (0.25, 0.47, 0.78), "outro": (0.8, 0.42, 0.22)}
_handles: list[tuple[Any, Any]] = []


def _draw(kind: str, points: list[Any], color: tuple[float, ...]) -> None:
    import gpu
    from gpu_extras.batch import batch_for_shader

    shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR" if kind == "LINES" else "UNIFORM_COLOR")
    shader.uniform_float("color", color)
    if kind == "LINES":
        shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
        shader.uniform_float("lineWidth", 2 * bpy.context.preferences.system.ui_scale)
    gpu.state.blend_set("ALPHA")
    batch_for_shader(shader, kind, {"pos": points}).draw(shader)
    gpu.state.blend_set("NONE")


def bars(context: Any) -> list[tuple[str, str, float, float]]:
    """The active text's stages, or its cues: each with its label, and its first and last frame."""
    title = title_of(context) if animated(context.object) else None
    if title is None or title.error:
        return []
    frame, compiled = title.timing.frame, title.compiled
    if key_preview.is_on(title.player.object):
        return [("default", "The animation being edited", frame(0), frame(compiled.duration))]
    if title.cues:
        return [("default", cue.text[:40].replace("\n", " "), frame(cue.start), frame(cue.end)) for cue in title.cues]
    if len(compiled.sections) > 1:
        return [("default", title.settings.flow.mode.title(), frame(0), frame(compiled.duration))]
    named = {name: stage.animation for name, stage in title.blueprint.stages.items()}
    return [(name, named.get(name, "hold"), frame(a), frame(b)) for name, (a, b) in compiled.stages.items() if b > a]


def _stages() -> None:
    import blf

    context = bpy.context
    unit, view = context.preferences.system.ui_scale, context.region.view2d
    # Above the scroll bar and the markers, as far as that leaves the frame numbers clear.
    bottom = max(min((44 if context.scene.timeline_markers else 14) * unit, context.region.height - 39 * unit), 0)
    for name, label, *frames in bars(context):
        stretch = timing.stretch_of(context.scene)
        left, right = (view.view_to_region(frame / stretch, 0, clip=False)[0] for frame in frames)
        left, right, top = max(left, 0), min(right - 1, context.region.width), bottom + 15 * unit
        if right > left:
            _draw("TRI_STRIP", [(left, bottom), (right, bottom), (left, top), (right, top)], (*_COLORS[name], 0.85))
            blf.size(0, 10.5 * unit)
            if blf.dimensions(0, label)[0] + 8 * unit < right - left:
                blf.color(0, 1, 1, 1, 1)
                blf.position(0, left + 4 * unit, bottom + 4 * unit, 0)
                blf.draw(0, label)


def _selection() -> None:
    """Blender outlines what is selected, but the letters belong to another object."""
    from mathutils import Vector

    context = bpy.context
    overlay = context.space_data.overlay
    if context.mode != "OBJECT" or not (overlay.show_overlays and overlay.show_outline_selected):
        return
    theme = context.preferences.themes[0].view_3d
    for text in filter(animated, context.selected_objects):
        title = titles.known.get(text.session_uid)
        if title is None or title.error or not hasattr(title, "score"):
            continue
        run = title.compiled.sections[0].run
        (left, bottom, right, top), gap, points = run.bounds, 0.2 * run.em, []
        for x, inward in ((left - gap, gap), (right + gap, -gap)):
            for y, upward in ((bottom - gap, gap), (top + gap, -gap)):
                points += [(x, y, 0), (x + 1.5 * inward, y, 0), (x, y, 0), (x, y + 1.5 * upward, 0)]
        color = theme.object_active if text == context.object else theme.object_selected
        _draw("LINES", [text.matrix_world @ Vector(point) for point in points], (*color, 1.0))


def register() -> None:
    for space, draw, moment in (
        (bpy.types.SpaceDopeSheetEditor, _stages, "POST_PIXEL"),
        (bpy.types.SpaceView3D, _selection, "POST_VIEW"),
    ):
        _handles.append((space, space.draw_handler_add(draw, (), "WINDOW", moment)))


def unregister() -> None:
    while _handles:
        space, handle = _handles.pop()
        space.draw_handler_remove(handle, "WINDOW")
