"""The ready titles. Each is made of ordinary animated texts, pinned to the scene's camera."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import bpy

from .. import api
from ..blender.data import stored
from ..blender.read.timing import size_of
from ..core.model.colors import parse_color, to_hex
from ..core.model.settings import checked
from ..core.style import Style
from ..core.text import markup
from ..typeset import fonts
from .styling import new_text

# Captions change often, so each arrives as a whole, and quickly.
_QUICK = {"unit": "text", "duration": 0.15}
_FADES = {
    "intro": {"animation": "fade-in", "parameters": _QUICK},
    "outro": {"animation": "fade-out", "parameters": {**_QUICK, "sink": 0}},
}


def _readable_width(scene: Any, words: str) -> float:
    """The width in em at which a title's lines wrap, so that long ones stay legible."""
    width, height = size_of(scene)
    longest_word = max(map(len, words.split()), default=0)
    return max(
        20 * min(width / height / 1.75, 1), math.sqrt(0.4 * len(words) * width / height), min(longest_word * 0.8, 40)
    )


def _pinned(scene: Any, pin: str, size: float, **more: Any) -> dict[str, Any]:
    if scene.camera is None:
        scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
        scene.camera.location.z = 10
        scene.collection.objects.link(scene.camera)
    focus = getattr(scene.camera.data, "dof", None)
    distance = focus.focus_distance if focus and focus.use_dof and not focus.focus_object else 1.0
    return {"pin": pin, "size": size, "distance": max(distance, 0.01), "exact_colors": True, **more}


def _safe_width(scene: Any, size: float, margin: float) -> float:
    """In em."""
    width, height = size_of(scene)
    return width * (1 - 2 * margin) / (size * min(width, height))


def _is_tall(scene: Any) -> bool:
    width, height = size_of(scene)
    return height > width


def title(scene: Any, words: str, style: Style) -> list[Any]:
    """One text in the middle of the frame, as large as fits."""
    place, box = _pinned(scene, "middle-center", 0.34, margin=0.1), {"width": _readable_width(scene, words)}
    return [new_text(scene, "Title", words, style, {}, placement=place, box=box)]


def _sized(style: Style, usual: float) -> tuple[Style, float]:
    """The size that the style asks for, taken out of it, since each text of a title has its own share of that."""
    placement = dict(style.settings.get("placement", {}))
    size = checked("placement", {"size": placement.pop("size", usual)})["size"]
    return replace(style, settings={**style.settings, "placement": placement}), size


def title_card(scene: Any, heading: str, subheading: str, style: Style) -> list[Any]:
    (style, size), (width, height) = _sized(style, 0.24), size_of(scene)
    middle = 0.4 * height / min(width, height)  # from either margin
    upper = _pinned(scene, "bottom-center", size, margin=0.1, max_height=0.45, offset_y=middle - 0.01)
    lower = _pinned(scene, "top-center", 0.31 * size, margin=0.1, max_height=0.3, offset_y=-middle - 0.37 * size)
    first = new_text(
        scene,
        "Heading",
        heading,
        style,
        {"intro": "mask-reveal", "outro": "mask-out"},
        2.0,
        placement=upper,
        typography=_bold(style),
        box={"width": _readable_width(scene, heading)},
    )
    quiet = replace(style, color=style.accent or parse_color("#FFB020"), blueprint=None, stages={}, parameters={})
    stages = {"intro": {"animation": "tracking-in", "parameters": {"spacing": 0.15}}, "outro": "fade-out"}
    second = new_text(
        scene,
        "Subheading",
        subheading,
        quiet,
        stages,
        placement=lower,
        curve={"space_character": 1.15},
        box={"width": _safe_width(scene, 0.31 * size, 0.1)},
    )
    return _in_step(scene, first, second, 0.3)


def lower_third(scene: Any, name: str, role: str, style: Style) -> list[Any]:
    (style, size), lift = _sized(style, 0.1 if _is_tall(scene) else 0.09), 0.25 * _is_tall(scene)
    stages, left = {"intro": "plate-in", "outro": "plate-out"}, {"align_x": "LEFT", "align_y": "TOP_BASELINE"}
    plate = {"plate": True, "plate_radius": 0.0, "plate_follows": False, "plate_padding_y": 0.14}
    first = new_text(
        scene,
        "Name",
        name,
        style,
        stages,
        3.0,
        curve=left,
        typography=_bold(style),
        look={**plate, "plate_color": parse_color("#101418"), "plate_padding_x": 0.3},
        placement=_pinned(scene, "bottom-left", size, margin=0.07, offset_y=lift + 0.6 * size * 1.06),
    )
    look = {**plate, "plate_color": style.accent or parse_color("#E8442A"), "plate_padding_x": 0.5}
    own = replace(
        style,
        settings={**style.settings, "look": {**style.settings.get("look", {}), "plate_color": look["plate_color"]}},
    )
    second = new_text(
        scene,
        "Role",
        role,
        own,
        stages,
        curve=left,
        look=look,
        placement=_pinned(scene, "bottom-left", 0.6 * size, margin=0.07, offset_y=lift),
    )
    return _in_step(scene, first, second, 0.15)


def captions(scene: Any, cues: Any, style: Style, social: bool = False, encoding: str | None = None) -> list[Any]:
    """Subtitles at the foot of the frame or, if `social`, large words that pop in as they are spoken."""
    (style, size), margin = _sized(style, 0.13 if social else 0.075), 0.1 if social else 0.06
    lift = 0.3 if _is_tall(scene) else 0.08 * social
    stages = (
        {"intro": {"animation": "pop-in", "parameters": {"unit": "word", "duration": 0.3, "tilt": 0}}}
        if social
        else _FADES
    )
    if social and not style.blueprint:
        style = replace(style, blueprint={"anchor": "word"}, stages={**stages, **style.stages})
    has_look = style.settings.get("look", {}).keys() & {"outline", "shadow", "plate"}
    text = new_text(
        scene,
        "Captions",
        "",
        style,
        stages,
        curve={"align_y": "BOTTOM_BASELINE"},
        box={"width": _safe_width(scene, size, margin) - 0.7},
        placement=_pinned(scene, "bottom-center", size, margin=margin, offset_y=lift),
        look={} if has_look else {"outline": True, "outline_width": 0.06 if social else 0.04},
        typography=_bold(style) if social else {},
        speech={"mode": "reveal" if social else "light", **({"color": style.accent} if style.accent else {})},
    )
    api.set_cues(text, cues, encoding)
    return [text]


def credits(scene: Any, rows: Iterable[Iterable[str]], style: Style, pixels_per_frame: int | None = None) -> list[Any]:
    """A row with one cell is a heading, one with two is a role and a name, and an empty one is a gap."""
    accent, lines = to_hex(style.accent) if style.accent else "#FFB020", []
    for row in rows:
        role, *names = [markup.escape(" ".join(cell.split())) for cell in row] or [""]
        if any(names):
            lines += [
                f"<color=#A8B0B8>{role * (not index)}</>\t{name}" for index, name in enumerate(filter(None, names))
            ]
        elif role:
            lines += [""] * bool(lines and lines[-1]) + [f"<b><color={accent}>{role}</></>"]
        elif lines and lines[-1]:
            lines.append("")
    stages = {"intro": {"animation": "fade-in", "parameters": {"stagger": 0.02, "duration": 0.6}}}
    text = new_text(
        scene,
        "Credits",
        "\n".join(lines),
        style,
        stages,
        curve={"align_y": "TOP_BASELINE", "space_line": 1.1},
        placement=_pinned(scene, "bottom-center", 0.06),
        flow={"mode": "roll"},
    )
    # Whole pixels per frame keep the letters from shimmering.
    corners, height = scene.camera.data.view_frame(scene=scene), size_of(scene)[1]
    depth = 1 if scene.camera.data.type == "ORTHO" else text.location.z / corners[0].z
    frame_height = (corners[0].y - corners[1].y) * depth / text.scale.y
    pixels = pixels_per_frame or max(round(height / 270), 1)
    rate = api.title_of(text).timing.rate
    stored.update(text, "flow", {"roll_height": frame_height, "roll_speed": pixels * frame_height / height * rate})
    api.show_now(scene)
    return [text]


def _bold(style: Style) -> dict[str, Any]:
    """The default font is variable. The user's own is taken as it is."""
    return {} if style.font or fonts.why_not_shaped() else {"axes": "wght=700"}


def _in_step(scene: Any, first: Any, second: Any, delay: float) -> list[Any]:
    """The second text begins a little later, and both end on one frame whatever their words."""
    timing, duration = api.title_of(first).timing, api.duration(first)
    second.texturge.placement.distance *= 1.002  # where the two touch, one is in front
    second.texturge.start_frame = first.texturge.start_frame + round(delay * timing.rate)
    for text in (first, second):
        text.texturge.hold_mode, text.texturge.end_frame = "FRAME", math.ceil(timing.frame(duration))
    api.show_now(scene)
    return [first, second]
