"""The blueprint editor: animations, their layers, and each layer's tracks and schedule."""

from typing import Any

import bpy

from ..blender.data import blueprints, editing
from ..blender.tools import key_preview
from ..core.model.blueprint import STAGES
from ..core.model.channels import TRACKS
from .base import button, fields, listing, menu, panel, ui_list


def _animation(text: Any) -> Any:
    return blueprints.active_animation(text.texturge.blueprint)


def _layer(text: Any) -> Any:
    return blueprints.active_layer(text.texturge.blueprint)


def _path(item: Any, name: str) -> str:
    """From the text."""
    return f"texturge.blueprint.{item.path_from_id(name)}"


@menu("Blueprint Specials")
def blueprint_specials(layout: Any, _context: Any) -> None:
    """Share, import and export the blueprint"""
    layout.operator_context = "INVOKE_DEFAULT"
    button(layout, "make_single_user", icon="DUPLICATE")
    button(layout, "copy_to_selected", icon="COPYDOWN")
    button(layout, "mark_asset", icon="ASSET_MANAGER")
    layout.separator()
    button(layout, "import_blueprint", icon="IMPORT")
    button(layout, "export_blueprint", icon="EXPORT")


@ui_list
def animation_row(layout: Any, item: Any) -> None:
    data = item.id_data.texturge
    layout.prop(item, "name", text="", emboss=False, icon="ACTION")
    stages = layout.row()
    stages.alignment, stages.active = "RIGHT", False
    stages.label(text=", ".join(stage for stage in STAGES if getattr(data, stage).animation == item.id))


@panel("Blueprint")
def blueprint(layout: Any, _context: Any, text: Any) -> None:
    """Build animations of your own"""
    data, row = text.texturge.blueprint.texturge, layout.row(align=True)
    row.template_ID(text.texturge, "blueprint", unlink="texturge.remove")
    row.menu(blueprint_specials, text="", icon="DOWNARROW_HLT")
    row = layout.row()
    row.template_list(animation_row, "", data, "animations", data, "active_animation", rows=3)
    side = row.column(align=True)
    for name, icon in (
        ("add_animation", "ADD"),
        ("remove_animation", "REMOVE"),
        ("duplicate_animation", "DUPLICATE"),
        ("save_preset", "PRESET_NEW"),
    ):
        button(side, name, "", icon)
    if animation := _animation(text):
        row = layout.row(align=True)
        for stage in STAGES:
            playing, about = getattr(data, stage).animation == animation.id, f"Play this animation as the {stage} stage"
            button(
                row,
                "set_stage",
                stage.title(),
                depress=playing,
                stage=stage,
                name="" if playing else animation.name,
                is_preset=False,
                about=about,
            )


@ui_list
def layer_row(layout: Any, item: Any) -> None:
    row = layout.row(align=True)
    row.prop(item, "name", text="", emboss=False, placeholder="Layer")
    row.prop(item, "solo", text="", emboss=False, icon="SOLO_ON" if item.solo else "SOLO_OFF")
    row.prop(item, "mute", text="", emboss=False, icon="HIDE_ON" if item.mute else "HIDE_OFF")


@panel("Layers", blueprint, _animation, is_open=True)
def layers(layout: Any, _context: Any, text: Any) -> None:
    animation, row = _animation(text), layout.row()
    row.template_list(layer_row, "", animation, "layers", animation, "active_layer", rows=4)
    side = row.column(align=True)
    for name, icon in (("add_layer", "ADD"), ("remove_layer", "REMOVE"), ("duplicate_layer", "DUPLICATE")):
        button(side, name, "", icon)
    side.separator()
    button(side, "move_layer", "", "TRIA_UP", step=-1)
    button(side, "move_layer", "", "TRIA_DOWN", step=1)
    if layer := _layer(text):
        _unless_bound(layout.column(), layer, ("blend", "weight"))


def _unless_bound(layout: Any, layer: Any, names: tuple[str, ...]) -> None:
    bound = {binding.target: binding.parameter for binding in layer.bind}
    for name in names:
        if name not in bound:
            fields(layout, layer, (name,))
            continue
        split = layout.split(factor=0.4)
        label = split.row()
        label.alignment = "RIGHT"
        label.label(text=layer.bl_rna.properties[name].name)
        split.label(text=bound[name], icon="LINKED")


@panel("Tracks", blueprint, _layer, is_open=True)
def tracks(layout: Any, _context: Any, text: Any) -> None:
    player, row = text.texturge.player, layout.row(align=True)
    is_editing = key_preview.is_on(player)
    button(row, "edit_keys", "Finish Editing Keys" if is_editing else None, "KEYFRAME_HLT", depress=is_editing)
    button(row, "open_graph_editor", "", "GRAPH")
    for name in editing.tracks_of(_layer(text)):
        box = layout.box()
        row = box.row()
        row.label(text=TRACKS[name].label)
        button(row, "remove_track", "", "X", emboss=False, track=name)
        if is_editing:
            box.use_property_split = box.use_property_decorate = True
            box.prop(player.texturge.tracks, name, text=" ")
    layout.operator_menu_enum("texturge.add_track", "track", icon="ADD")


@panel("Schedule", blueprint, _layer)
def schedule(layout: Any, _context: Any, text: Any) -> None:
    for names in (
        ("unit", "count_spaces", "order", "start", "stagger", "spread", "max_beats", "stagger_easing"),
        ("speed", "duration", "direction", "loops", "trim_start", "trim_end"),
        ("pause", "unevenness"),
    ):
        _unless_bound(layout.column(), _layer(text), names)
    layout.prop(_animation(text), "hide_before_start")


_SELECTOR_FIELDS = {"range": ("start", "end", "offset", "shape"), "class": ("characters",), "near": ("radius", "shape")}


@panel("Selection", blueprint, _layer)
def selection(layout: Any, _context: Any, text: Any) -> None:
    def draw(box: Any, item: Any) -> None:
        fields(box, item, ("by", *_SELECTOR_FIELDS.get(item.by, ("text",))))
        if item.by == "near":
            box.prop(text.texturge, "effector")
        fields(box, item, ("combine", "invert"))

    _unless_bound(layout.column(), _layer(text), ("every", "offset", "share", "seed"))
    listing(layout, text, _path(_layer(text), "select"), "Selector", draw)


@panel("Variation", blueprint, _layer)
def variation(layout: Any, _context: Any, text: Any) -> None:
    def draw(box: Any, item: Any) -> None:
        more = {"random": ("correlation",), **dict.fromkeys(("noise", "jitter"), ("rate", "correlation"))}.get(
            item.by, ()
        )
        fields(box, item, ("channel", "by", "low", "high", *more))

    used = editing.tracks_of(_layer(text))
    _unless_bound(
        layout.column(),
        _layer(text),
        ("angle", *["alphabet"] * ("scramble" in used), *["axis"] * ("font_axis" in used)),
    )
    listing(layout, text, _path(_layer(text), "vary"), "Variation", draw)


@panel("Parameters", blueprint, _animation)
def parameters(layout: Any, _context: Any, text: Any) -> None:
    def draw(box: Any, item: Any) -> None:
        fields(box, item, ("name", "kind"))
        box.prop(item, item.kind, text="Default")
        fields(box, item, (*("min", "max") * (item.kind in ("number", "angle")), "description"))

    listing(layout, text, _path(_animation(text), "parameters"), "Parameter", draw)


@panel("Layer Bindings", blueprint, _layer)
def bindings(layout: Any, _context: Any, text: Any) -> None:
    def draw(box: Any, item: Any) -> None:
        box.prop(item, "target")
        box.prop_search(item, "parameter", _animation(text), "parameters")
        fields(box, item, ("factor", "offset"))

    listing(layout, text, _path(_layer(text), "bind"), "Binding", draw)


@panel("Asset Preview", blueprint)
def preview(layout: Any, _context: Any, text: Any) -> None:
    action, column = text.texturge.blueprint, layout.column()
    data = action.texturge.preview
    column.prop(data, "text")
    column.prop_search(data, "font", bpy.data, "fonts")
    column.prop_search(data, "material", bpy.data, "materials")
    fields(column, data, ("color", "spacing", "alignment", "box_width", "box_height", "wrap", "line_height"))
    if action.asset_data and action.preview:
        layout.template_icon(icon_value=action.preview.icon_id, scale=6)
    button(layout, "mark_asset", "Redraw Preview" if action.asset_data else None, "ASSET_MANAGER")
