"""The sidebar's panels for one text."""

from typing import Any

from ..blender.data.properties import label_of
from ..blender.read import text_settings
from ..blender.runtime import titles
from ..blender.tools import key_preview
from ..core.model.blueprint import STAGES
from ..core.model.fields import specs
from ..core.model.settings import Look
from ..typeset import fonts
from .base import animated, button, fields, listing, menu, panel, paragraph, title_of, ui_list


def _animation_of(text: Any, stage: str) -> Any:
    data = text.texturge.blueprint.texturge
    return next((one for one in data.animations if one.id == getattr(data, stage).animation), None)


@menu("Text Specials")
def specials(layout: Any, _context: Any) -> None:
    """More that can be done with this text"""
    layout.operator_context = "INVOKE_DEFAULT"
    button(layout, "copy_to_selected", icon="COPYDOWN")
    button(layout, "bake_to_objects", icon="OUTLINER_OB_GROUP_INSTANCE")
    button(layout, "add_markers", icon="MARKER_HLT")
    button(layout, "add_markers", "Add Markers for Glyphs Too", glyphs=True)


@panel("Animated Text", is_open=True)
def main(layout: Any, context: Any, text: Any) -> None:
    if not animated(text):
        column = layout.column()
        column.scale_y = 1.4
        button(column, "animate", icon="PLAY")
        button(column, "add_text", "Add Animated Text", "ADD")
        return
    own, known, title = text.texturge, titles.known.get(text.session_uid), title_of(context)
    if known and known.error:
        paragraph(layout, context, known.error, "ERROR")
    for remark in known.remarks if known else ():
        paragraph(layout, context, remark, "INFO")
    is_editing = key_preview.is_on(own.player)
    if is_editing:
        button(layout, "edit_keys", "Finish Editing Keys", "CHECKMARK", depress=True)
    column = layout.column(align=True)
    for stage in STAGES:
        split, animation = column.split(factor=0.4), _animation_of(text, stage)
        label = split.row()
        label.alignment = "RIGHT"
        label.label(text=stage.title())
        button(split, "pick", animation.name if animation else "None", "DOWNARROW_HLT", stage=stage)
    column = layout.column()
    fields(column, own, ("start_frame", "hold_mode"))
    if own.hold_mode == "MARKER":
        column.prop_search(own, "end_marker", context.scene, "timeline_markers")
    elif own.hold_mode != "AUTO":
        column.prop(own, "hold" if own.hold_mode == "SECONDS" else "end_frame")
    if title and not title.error and not is_editing:
        seconds, row = title.compiled.duration, layout.row()
        row.alignment = "RIGHT"
        row.label(text=f"{seconds:.2f} s, until frame {title.timing.frame(seconds):.0f}", icon="TIME")
    row = layout.row(align=True)
    button(row, "fit_range")
    button(row, "remove", "", "X")
    row.menu(specials, text="", icon="DOWNARROW_HLT")


def _stage_panel(stage: str) -> None:
    @panel(stage.title(), main, lambda text: _animation_of(text, stage), name=stage)
    def draw(layout: Any, _context: Any, text: Any) -> None:
        column = layout.column()
        for parameter in _animation_of(text, stage).parameters:
            if item := text.texturge.parameters.get(f"{stage}.{parameter.name}"):
                row = column.row(align=True)
                row.prop(item, item.kind, text=label_of(parameter.name))
                icon = "LOOP_BACK" if item.overridden else "DOT"
                button(row, "reset_parameter", "", icon, emboss=False, name=item.name, about=parameter.description)
        layout.separator(type="LINE")
        data, column = getattr(text.texturge.blueprint.texturge, stage), layout.column()
        column.prop(data, "pace")
        if data.pace != "NATURAL":
            column.prop(data, data.pace.lower(), text="Rate" if data.pace == "CPS" else "Seconds")
        fields(column, data, ("direction", "loops"))


for _stage in STAGES:
    _stage_panel(_stage)


@panel("Transitions", main)
def transitions(layout: Any, _context: Any, text: Any) -> None:
    data, column = text.texturge.blueprint.texturge, layout.column()
    column.prop(data.transitions, "intro_to_default", text="To Default")
    column.prop(data.transitions, "default_to_outro", text="To Outro")
    fields(column, data.transitions, ("easing", "per_glyph"))
    column.prop(data, "anchor")


@panel("Look")
def look(layout: Any, _context: Any, text: Any) -> None:
    """Outline, shadow and plate"""


def _look_panel(part: str) -> None:
    @panel(part.title(), look, header=lambda layout, text: layout.prop(text.texturge.look, part, text=""), name=part)
    def draw(layout: Any, _context: Any, text: Any) -> None:
        layout.active = getattr(text.texturge.look, part)
        fields(
            layout.column(),
            text.texturge.look,
            (name for name in specs(Look) if name.startswith(f"{part}_")),
            part.title(),
        )


for _part in ("outline", "shadow", "plate"):
    _look_panel(_part)


@panel("Placement", look)
def placement(layout: Any, _context: Any, text: Any) -> None:
    data, column = text.texturge.placement, layout.column()
    column.prop(data, "pin")
    if data.pin != "none":
        fields(column, data, ("size", "margin", "offset_x", "offset_y", "max_width", "max_height", "distance"))
    column.prop(data, "exact_colors")


@panel("Words")
def words(layout: Any, context: Any, text: Any) -> None:
    """Tags, pages and credits"""
    data, column = text.texturge.flow, layout.column()
    fields(column, data, ("tags", "spans_in_turn", "mode"))
    fields(
        column,
        data,
        {"pages": ("page_lines",), "roll": ("roll_speed", "roll_height", "gutter")}.get(data.mode, ()),
        "Roll",
    )
    button(layout, "wrap_in_tag", icon="SYNTAX_ON")
    if "texturge_fill_mode" in text.data:
        paragraph(
            layout,
            context,
            "To keep edits of this long text quick, its Fill Mode reads None and its Resolution 1.",
            "INFO",
        )


@panel("Typography", words)
def typography(layout: Any, context: Any, text: Any) -> None:
    if reason := fonts.why_not_shaped():
        return paragraph(layout, context, reason, "INFO")
    fields(layout.column(), text.texturge.typography, ("shaping", "features", "language", "instance", "axes"))
    return listing(
        layout,
        text,
        "texturge.fallbacks",
        "Fallback Font",
        lambda box, item: box.template_ID(item, "font", open="font.open"),
    )


@ui_list
def cue(layout: Any, item: Any) -> None:
    split = layout.split(factor=0.25)
    split.label(text=f"{int(item.start // 60)}:{item.start % 60:04.1f}")
    split.prop(item, "typed", text="", emboss=False)


@panel("Cues", words)
def cues(layout: Any, _context: Any, text: Any) -> None:
    own, row = text.texturge, layout.row()
    row.template_list(cue, "", own, "cues", own, "active_cue", rows=4)
    side = row.column(align=True)
    button(side, "add_item", "", "ADD", path="texturge.cues")
    button(side, "remove_item", "", "REMOVE", path="texturge.cues", index=own.active_cue)
    side.separator()
    button(side, "import_cues", "", "IMPORT")
    button(side, "reload_cues", "", "FILE_REFRESH")
    if 0 <= own.active_cue < len(own.cues):
        fields(layout.column(), own.cues[own.active_cue], ("typed", "start", "end"))
        layout.prop(own.speech, "mode", text="Spoken Words")
        layout.prop(own.speech, "color")


@panel("Counter", words, header=lambda layout, text: layout.prop(text.texturge.counter, "enabled", text=""))
def counter(layout: Any, _context: Any, text: Any) -> None:
    data, layout.use_property_decorate = text.texturge.counter, True
    fields(layout.column(), data, ("start", "rolling"))
    column = layout.column()
    column.active = data.enabled
    fields(column, data, ("progress", "value"))


@panel("Sound", words)
def sound(layout: Any, _context: Any, text: Any) -> None:
    def draw(box: Any, item: Any) -> None:
        fields(
            box,
            item,
            ("file", "characters", *["listed"] * (item.characters == "listed"), "volume", "variation", "seed"),
        )

    listing(layout, text, "texturge.sounds", "Typing Sound", draw)


@panel("Tweaks", words)
def tweaks(layout: Any, _context: Any, text: Any) -> None:
    own, current = text.texturge, iter(text_settings.current_tweaks(text))

    def draw(box: Any, item: Any) -> None:
        now = next(current)
        box.label(
            text=f'"{text.data.body[now.first : now.first + now.count][:30]}"' if now else "Its characters are gone"
        )
        if own.tweaked_body == text.data.body:
            fields(box, item, ("first", "count"))
        fields(box, item, ("stage", "channel", "add", "multiply", "delay", "skip"))

    listing(layout, text, "texturge.tweaks", "Tweak", draw)
    button(layout, "tweak_selection", icon="RESTRICT_SELECT_OFF")
