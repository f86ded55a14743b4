"""Ready-made titles. Each is made of ordinary animated texts, pinned to the scene's camera and shaped."""

import math
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from . import api
from .core import markup
from .core.colors import Color, parse_color, to_hex
from .core.errors import TexturgeError
from .core.fields import TEXT
from .core.style import Style
from .glyphs import fonts, source
from .scene import shading, stored, titles
from .scene.timing import frame_range, size_of

_WHITE = (1.0, 1.0, 1.0, 1.0)
_STYLES = {"font_bold": "bold", "font_italic": "italic", "font_bold_italic": "bold italic"}
# Captions change often, so each arrives as a whole, and quickly.
_QUICK = {"unit": "text", "duration": 0.15}
_FADES = {
    "intro": {"animation": "fade-in", "parameters": _QUICK},
    "outro": {"animation": "fade-out", "parameters": {**_QUICK, "sink": 0}},
}


def load_font(path: Path) -> Any:
    try:
        font = bpy.data.fonts.load(str(path.absolute()), check_existing=True)
    except RuntimeError:
        raise fonts.damaged(str(path)) from None
    if not fonts.why_not_shaped():
        fonts.face_of(font)  # refuses one that Blender would draw nothing with
    return font


def font_files(name: str) -> dict[str, tuple[Path, str]]:
    """The files of a font by style, with "regular" among them."""
    path = Path(name).expanduser()
    if path.is_file():
        return {"regular": (path, "")}
    if (
        path.suffix.lower() in (".ttf", ".otf", ".ttc", ".woff", ".woff2", ".pfb")
        or len(path.parts) > 1
        or fonts.why_not_shaped()
    ):
        raise TexturgeError(f"There is no font file {name}. Check the path.")
    files = fonts.installed(name)
    return {"regular": files.get("regular") or files.get("book") or next(iter(files.values())), **files}


def set_font(text: Any, name: str | None) -> None:
    """With no name, the font of Blender's own interface, packed so that the file needs no other."""
    curve = text.data
    if name is not None:
        files = font_files(name)
        curve.font, text.texturge.typography["instance"] = load_font(files["regular"][0]), files["regular"][1]
        for slot, style in _STYLES.items():
            setattr(curve, slot, load_font(files[style][0]) if style in files and not files[style][1] else curve.font)
    elif path := fonts.default_font():
        font = next(
            (one for one in bpy.data.fonts if one.filepath == f"//{path.name}" and one.packed_file), None
        ) or load_font(path)
        if not font.packed_file:
            font.pack()
            font.filepath = f"//{path.name}"
        for slot in source.FONTS:
            setattr(curve, slot, font)


def paint(text: Any, color: Color) -> None:
    old = list(text.data.materials)
    text.data.materials.clear()
    text.data.materials.append(shading.flat(text.name, color))
    bpy.data.batch_remove([material for material in old if material and not material.users])


def restyle(text: Any, style: Style) -> None:
    """Apply all of a style but its animation."""
    if style.font is not None:
        set_font(text, style.font)
    for fallback in style.fallbacks:
        text.texturge.fallbacks.add().font = load_font(font_files(fallback)["regular"][0])
    if style.color:
        paint(text, style.color)
    for group, values in style.settings.items():
        stored.update(text, group, values)
    if style.sound is not None:
        text.texturge.sounds.add()["file"] = style.sound


def new_text(
    scene: Any,
    name: str,
    words: str,
    style: Style,
    stages: dict[str, Any],
    hold: float | None = None,
    **groups: dict[str, Any],
) -> Any:
    """A flat, shaped, animated text. `groups` set its look, placement and the like; `curve` sets its data."""
    curve = bpy.data.curves.new(name, "FONT")
    curve.body = TEXT.check(words, "the text").replace("\r\n", "\n").replace("\r", "\n")
    text = bpy.data.objects.new(name, curve)
    (bpy.context.collection if scene == bpy.context.scene else scene.collection).objects.link(text)
    try:
        for setting, value in {
            "align_x": "CENTER",
            "align_y": "CENTER",
            "space_line": 0.9,
            **groups.pop("curve", {}),
        }.items():
            setattr(curve, setting, value)
        if width := groups.pop("box", {}).get("width"):
            wrap(text, width)
        for rays in ("diffuse", "glossy", "transmission", "volume_scatter", "shadow") if "placement" in groups else ():
            setattr(text, f"visible_{rays}", False)  # it lies over the picture, and is no part of the scene
        if style.font is None:
            set_font(text, None)
        for group, values in groups.items():
            stored.update(text, group, values)
        restyle(text, replace(style, color=style.color or _WHITE))
        own = style.stages if style.blueprint else {**stages, **style.stages}
        hold = hold if style.hold is None else style.hold
        api.animate(text, style.blueprint, **own, hold=hold, parameters=style.parameters, shaping=True)
    except TexturgeError:
        bpy.data.batch_remove([text, curve, *curve.materials])
        titles.search()
        raise
    return text


def wrap(text: Any, width: float) -> None:
    box = text.data.text_boxes[0]
    box.width, box.x = width, -width * {"CENTER": 0.5, "RIGHT": 1.0}.get(text.data.align_x, 0.0)


def readable_width(scene: Any, words: str) -> float:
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
    place, box = _pinned(scene, "middle-center", 0.34, margin=0.1), {"width": readable_width(scene, words)}
    return [new_text(scene, "Title", words, style, {}, placement=place, box=box)]


def title_card(scene: Any, heading: str, subheading: str, style: Style) -> list[Any]:
    upper = _pinned(
        scene, "bottom-center", 0.24, margin=0.1, max_height=0.45, offset_y=0.39 if not _is_tall(scene) else 0.7
    )
    lower = _pinned(
        scene, "top-center", 0.075, margin=0.1, max_height=0.3, offset_y=-0.49 if not _is_tall(scene) else -0.8
    )
    first = new_text(
        scene,
        "Heading",
        heading,
        style,
        {"intro": "mask-reveal", "outro": "mask-out"},
        2.0,
        placement=upper,
        typography=_bold(style),
        box={"width": readable_width(scene, heading)},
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
        box={"width": _safe_width(scene, 0.075, 0.1)},
    )
    return _in_step(scene, first, second, 0.3)


def lower_third(scene: Any, name: str, role: str, style: Style) -> list[Any]:
    size, lift = (0.1, 0.25) if _is_tall(scene) else (0.09, 0.0)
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
    size, margin = (0.13, 0.1) if social else (0.075, 0.06)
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
    second.texturge.start_frame = first.texturge.start_frame + round(delay * timing.rate)
    for text in (first, second):
        text.texturge.hold_mode, text.texturge.end_frame = "FRAME", math.ceil(timing.frame(duration))
    api.show_now(scene)
    return [first, second]


def fit_range(scene: Any, texts: Iterable[Any]) -> None:
    """Have the scene play from the first text's start through the first frame after the last one's end."""
    shown = [api.title_of(text) for text in texts]
    firsts, lasts = zip(*(frame_range(one.timing, one.score.duration) for one in shown), strict=True)
    scene.frame_start, scene.frame_end = max(min(firsts), 0), max(*lasts, 0)


def over_footage(scene: Any, words: str, frame: int) -> Any:
    """Put a title in a see-through scene of its own, and that scene above the strips of `scene`. Returns the strip."""
    own = bpy.data.scenes.new("Title")
    for name in ("resolution_x", "resolution_y", "resolution_percentage", "fps", "fps_base"):
        setattr(own.render, name, getattr(scene.render, name))
    flatten(own)
    fit_range(own, title(own, words, Style(settings={"look": {"shadow": True, "shadow_blur": 0.04}})))
    strips = scene.sequence_editor_create().strips
    strip = strips.new_scene("Title", own, min(max((one.channel for one in strips), default=0) + 1, 128), frame)
    strip.blend_type = "ALPHA_OVER"
    return strip


def flatten(scene: Any) -> None:
    """Render settings for unlit titles in exact colours, with nothing behind them."""
    render, cycles = scene.render, scene.cycles
    render.engine, render.film_transparent, render.dither_intensity = "CYCLES", True, 0
    scene.view_settings.view_transform = "Standard"
    # Flat colour needs no light and has no noise: samples only smooth the edges.
    cycles.samples = scene.eevee.taa_render_samples = 16
    cycles.use_denoising = cycles.use_adaptive_sampling = scene.eevee.use_shadows = False
    # Every pixel gets the same pattern of samples, so that a straight edge is straight.
    cycles.sampling_pattern, cycles.scrambling_distance = "TABULATED_SOBOL", 0
    cycles.max_bounces, cycles.min_transparent_bounces = 0, 64
