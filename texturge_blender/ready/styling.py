"""Make a flat, shaped text, and give a text a font, a colour and settings."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from .. import api
from ..blender.data import stored
from ..blender.rig import shading
from ..blender.runtime import titles
from ..core.model.colors import Color
from ..core.model.errors import TexturgeError
from ..core.model.fields import TEXT
from ..core.style import Style
from ..typeset import fonts, source

_WHITE = (1.0, 1.0, 1.0, 1.0)
_STYLES = {"font_bold": "bold", "font_italic": "italic", "font_bold_italic": "bold italic"}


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
