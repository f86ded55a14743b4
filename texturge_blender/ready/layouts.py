"""The ready titles. Each is made of ordinary animated texts, pinned to the scene's camera.

Sizes and offsets are shares of the frame's shorter side, as in a text's placement; widths of lines are in em.
"""

import math
import os
from collections.abc import Iterable
from dataclasses import replace

import bpy
from bpy.types import Object, Scene

from .. import api
from ..api import queries, scenes, texts
from ..blender.data import stored
from ..core.model.colors import parse_color, to_hex
from ..core.model.settings import Cue, checked
from ..core.style import Style
from ..core.text import markup
from .styling import new_text

_AMBER = "#FFB020"
_RED = "#E8442A"
_CHARCOAL = "#101418"
_GREY = "#A8B0B8"

_MARGIN = 0.1
_NEW_CAMERA_HEIGHT = 10
_USUAL_DISTANCE = 1.0  # from the camera
_LEAST_DISTANCE = 0.01
# A title's second text is this many times as far away, so that where the two touch, one is in front.
_BEHIND = 1.002

# A line is this wide in a frame of that aspect or wider, and narrower in proportion in any other.
_LINE_WIDTH = 20
_WIDE_ASPECT = 1.75
# Many words wrap into a block of the frame's shape, taking this many square em a character.
_CHARACTER_AREA = 0.4
# A line is widened for its longest word, up to a limit.
_WIDE_CHARACTER = 0.8
_WIDEST_WORD = 40

_TITLE_SIZE = 0.34

_HEADING_SIZE = 0.24
_HEADING_DROP = 0.01  # below the frame's middle
_HEADING_HOLD = 2.0  # seconds
_SUBHEADING_SCALE = 0.31  # of the heading's size
_SUBHEADING_DROP = 0.37  # below the frame's middle, in the heading's size
_SUBHEADING_DELAY = 0.3  # seconds

_NAME_SIZE = 0.09
_NAME_SIZE_IF_TALL = 0.1
_NAME_HOLD = 3.0  # seconds
_ROLE_SCALE = 0.6  # of the name's size
_ROLE_HEIGHT = 1.06  # with its plate, in its own size
_ROLE_DELAY = 0.15  # seconds
_LOWER_THIRD_MARGIN = 0.07
_LOWER_THIRD_LIFT_IF_TALL = 0.25

_CAPTION_SIZE = 0.075
_CAPTION_MARGIN = 0.06
_CAPTION_OUTLINE = 0.04
_CAPTION_LIFT_IF_TALL = 0.3
_CAPTION_SLACK = 0.7  # em of each line, left for the outline and for movement
_SOCIAL_SIZE = 0.13
_SOCIAL_OUTLINE = 0.06
_SOCIAL_LIFT = 0.08
# Captions change often, so each arrives as a whole, and quickly.
_QUICK = {"unit": "text", "duration": 0.15}
_CAPTION_STAGES = {
    "intro": {"animation": "fade-in", "parameters": _QUICK},
    "outro": {"animation": "fade-out", "parameters": {**_QUICK, "sink": 0}},
}
_SOCIAL_STAGES = {"intro": {"animation": "pop-in", "parameters": {"unit": "word", "duration": 0.3, "tilt": 0}}}

_CREDITS_SIZE = 0.06
_FRAMES_TO_CROSS = 270  # for a line of credits: 4 pixels a frame at 1080p


def _readable_width(scene: Scene, words: str) -> float:
    """The width at which a title's lines wrap, so that long ones stay legible."""
    width, height = scenes.size(scene)
    usual = _LINE_WIDTH * min(width / height / _WIDE_ASPECT, 1)
    block = math.sqrt(_CHARACTER_AREA * len(words) * width / height)
    longest_word = max(map(len, words.split()), default=0) * _WIDE_CHARACTER
    return max(usual, block, min(longest_word, _WIDEST_WORD))


def _safe_width(scene: Scene, size: float, margin: float) -> float:
    """The width between the margins."""
    width, height = scenes.size(scene)
    return width * (1 - 2 * margin) / (size * min(width, height))


def _is_tall(scene: Scene) -> bool:
    width, height = scenes.size(scene)
    return height > width


def _pinned(scene: Scene, pin: str, size: float, **more: float) -> dict[str, object]:
    """The placement of a text before the scene's camera, which is added if there is none."""
    if scene.camera is None:
        scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
        scene.camera.location.z = _NEW_CAMERA_HEIGHT
        scene.collection.objects.link(scene.camera)
    focus = getattr(scene.camera.data, "dof", None)
    distance = _USUAL_DISTANCE
    if focus and focus.use_dof and not focus.focus_object:
        distance = max(focus.focus_distance, _LEAST_DISTANCE)
    return {"pin": pin, "size": size, "distance": distance, "exact_colors": True, **more}


def _take_size(style: Style, usual: float) -> tuple[Style, float]:
    """The size that the style asks for, taken out of it, since each text of a title has its own share of that."""
    placement = dict(style.settings.get("placement", {}))
    size = checked("placement", {"size": placement.pop("size", usual)})["size"]
    return replace(style, settings={**style.settings, "placement": placement}), size


def _bold(style: Style) -> dict[str, object]:
    """The typography of a bold text. The default font is variable; the user's own is taken as it is."""
    if style.font or texts.why_not_shaped():
        return {}
    return {"axes": "wght=700"}


def _end_together(scene: Scene, first: Object, second: Object, delay: float) -> list[Object]:
    """The second text begins a little later, and both end on one frame whatever their words."""
    end_frame = math.ceil(queries.end_frame(first))
    second.texturge.placement.distance *= _BEHIND
    second.texturge.start_frame = first.texturge.start_frame + round(delay * scenes.frame_rate(scene))
    for text in (first, second):
        text.texturge.hold_mode = "FRAME"
        text.texturge.end_frame = end_frame
    api.show_now(scene)
    return [first, second]


def title(scene: Scene, words: str, style: Style) -> list[Object]:
    """One text in the middle of the frame, as large as fits."""
    placement = _pinned(scene, "middle-center", _TITLE_SIZE, margin=_MARGIN)
    return [new_text(scene, "Title", words, style, {}, wrap_width=_readable_width(scene, words), placement=placement)]


def title_card(scene: Scene, heading: str, subheading: str, style: Style) -> list[Object]:
    """A heading above the middle of the frame, and a smaller line below it."""
    style, size = _take_size(style, _HEADING_SIZE)
    small_size = _SUBHEADING_SCALE * size
    width, height = scenes.size(scene)
    middle = (0.5 - _MARGIN) * height / min(width, height)  # from either margin
    upper = _pinned(scene, "bottom-center", size, margin=_MARGIN, max_height=0.45, offset_y=middle - _HEADING_DROP)
    lower = _pinned(
        scene, "top-center", small_size, margin=_MARGIN, max_height=0.3, offset_y=-middle - _SUBHEADING_DROP * size
    )
    first = new_text(
        scene,
        "Heading",
        heading,
        style,
        {"intro": "mask-reveal", "outro": "mask-out"},
        hold=_HEADING_HOLD,
        wrap_width=_readable_width(scene, heading),
        placement=upper,
        typography=_bold(style),
    )
    second = new_text(
        scene,
        "Subheading",
        subheading,
        replace(style, color=style.accent or parse_color(_AMBER), blueprint=None, stages={}, parameters={}),
        {"intro": {"animation": "tracking-in", "parameters": {"spacing": 0.15}}, "outro": "fade-out"},
        curve={"space_character": 1.15},
        wrap_width=_safe_width(scene, small_size, _MARGIN),
        placement=lower,
    )
    return _end_together(scene, first, second, _SUBHEADING_DELAY)


def lower_third(scene: Scene, name: str, role: str, style: Style) -> list[Object]:
    """A name and a role on plates, at the lower left."""
    style, size = _take_size(style, _NAME_SIZE_IF_TALL if _is_tall(scene) else _NAME_SIZE)
    role_size = _ROLE_SCALE * size
    lift = _LOWER_THIRD_LIFT_IF_TALL if _is_tall(scene) else 0.0
    stages = {"intro": "plate-in", "outro": "plate-out"}
    flush_left = {"align_x": "LEFT", "align_y": "TOP_BASELINE"}
    plate = {"plate": True, "plate_radius": 0.0, "plate_follows": False, "plate_padding_y": 0.14}
    first = new_text(
        scene,
        "Name",
        name,
        style,
        stages,
        hold=_NAME_HOLD,
        curve=flush_left,
        typography=_bold(style),
        look={**plate, "plate_color": parse_color(_CHARCOAL), "plate_padding_x": 0.3},
        placement=_pinned(
            scene, "bottom-left", size, margin=_LOWER_THIRD_MARGIN, offset_y=lift + role_size * _ROLE_HEIGHT
        ),
    )
    # A plate colour in the style is the name's alone.
    role_look = {**style.settings.get("look", {}), "plate_color": style.accent or parse_color(_RED)}
    second = new_text(
        scene,
        "Role",
        role,
        replace(style, settings={**style.settings, "look": role_look}),
        stages,
        curve=flush_left,
        look={**plate, "plate_padding_x": 0.5},
        placement=_pinned(scene, "bottom-left", role_size, margin=_LOWER_THIRD_MARGIN, offset_y=lift),
    )
    return _end_together(scene, first, second, _ROLE_DELAY)


def _caption_lift(scene: Scene, social: bool) -> float:
    if _is_tall(scene):
        return _CAPTION_LIFT_IF_TALL
    return _SOCIAL_LIFT if social else 0.0


def _caption_look(style: Style, social: bool) -> dict[str, object]:
    """An outline, unless the style has its own way to set the words off."""
    if style.settings.get("look", {}).keys() & {"outline", "shadow", "plate"}:
        return {}
    return {"outline": True, "outline_width": _SOCIAL_OUTLINE if social else _CAPTION_OUTLINE}


def captions(
    scene: Scene,
    cues: str | os.PathLike[str] | Iterable[Cue | tuple[float, float, str]],
    style: Style,
    social: bool = False,
    encoding: str | None = None,
) -> list[Object]:
    """Subtitles at the foot of the frame or, if `social`, large words that pop in as they are spoken."""
    style, size = _take_size(style, _SOCIAL_SIZE if social else _CAPTION_SIZE)
    margin = _MARGIN if social else _CAPTION_MARGIN
    if social and not style.blueprint:
        style = replace(style, blueprint={"anchor": "word"}, stages={**_SOCIAL_STAGES, **style.stages})
    speech: dict[str, object] = {"mode": "reveal" if social else "light"}
    if style.accent:
        speech["color"] = style.accent
    text = new_text(
        scene,
        "Captions",
        "",
        style,
        _SOCIAL_STAGES if social else _CAPTION_STAGES,
        curve={"align_y": "BOTTOM_BASELINE"},
        wrap_width=_safe_width(scene, size, margin) - _CAPTION_SLACK,
        placement=_pinned(scene, "bottom-center", size, margin=margin, offset_y=_caption_lift(scene, social)),
        look=_caption_look(style, social),
        typography=_bold(style) if social else {},
        speech=speech,
    )
    api.set_cues(text, cues, encoding)
    return [text]


def _credit_lines(rows: Iterable[Iterable[str]], heading_color: str) -> list[str]:
    """The rows as lines with tags. There is one empty line before a heading or for a gap, and none at the top."""
    lines: list[str] = []
    for row in rows:
        role, *others = [markup.escape(" ".join(cell.split())) for cell in row] or [""]
        names = [name for name in others if name]
        if names:
            lines.append(f"<color={_GREY}>{role}</>\t{names[0]}")
            lines += [f"<color={_GREY}></>\t{name}" for name in names[1:]]
            continue
        if lines and lines[-1]:
            lines.append("")
        if role:
            lines.append(f"<b><color={heading_color}>{role}</></>")
    return lines


def _frame_height(scene: Scene, text: Object) -> float:
    """The height of the camera's frame, in a pinned text's own space."""
    camera = scene.camera.data
    top_right, bottom_right, *_ = camera.view_frame(scene=scene)
    depth = 1 if camera.type == "ORTHO" else text.location.z / top_right.z
    return (top_right.y - bottom_right.y) * depth / text.scale.y


def credits(
    scene: Scene, rows: Iterable[Iterable[str]], style: Style, pixels_per_frame: int | None = None
) -> list[Object]:
    """A row with one cell is a heading, one with two is a role and a name, and an empty one is a gap."""
    lines = _credit_lines(rows, to_hex(style.accent) if style.accent else _AMBER)
    text = new_text(
        scene,
        "Credits",
        "\n".join(lines),
        style,
        {"intro": {"animation": "fade-in", "parameters": {"stagger": 0.02, "duration": 0.6}}},
        curve={"align_y": "TOP_BASELINE", "space_line": 1.1},
        placement=_pinned(scene, "bottom-center", _CREDITS_SIZE),
        flow={"mode": "roll"},
    )
    # Whole pixels per frame keep the letters from shimmering.
    _, pixel_height = scenes.size(scene)
    pixels = pixels_per_frame or max(round(pixel_height / _FRAMES_TO_CROSS), 1)
    height = _frame_height(scene, text)
    speed = pixels * height / pixel_height * scenes.frame_rate(scene)
    stored.update(text, "flow", {"roll_height": height, "roll_speed": speed})
    api.show_now(scene)
    return [text]
