"""The picker: thumbnails of the presets for one stage, by group or by search."""

import sys
from typing import Any

import bpy
from bpy import props

from ..core.formats import presets
from ..core.model.blueprint import STAGES
from . import thumbnails
from .base import CLASSES, button, hidden, needs_blueprint, operator

_COLUMNS, _MOST = 8, 48
_OWN, _REVERSED = "My Presets", "Reversed Intros"
_presets: list[Any] = []
_groups: list[tuple[str, str, str]] = []  # Blender keeps no copy of an enum's strings


def _group_of(preset: Any, stage: str) -> str:
    """Empty if it does not suit the stage."""
    if preset.is_users:
        return _OWN
    return (
        preset.animation.group if preset.stage == stage else _REVERSED * ((preset.stage, stage) == ("intro", "outro"))
    )


class TexturgePicker(bpy.types.PropertyGroup):
    __annotations__ = {
        "stage": props.StringProperty(),
        "search": props.StringProperty(
            name="Search", description="Find presets of any stage by name or description", options={"TEXTEDIT_UPDATE"}
        ),
        "group": props.EnumProperty(
            name="Group", description="Which presets are shown", items=lambda _self, _context: _groups
        ),
    }


def shown(stage: str, group: str, search: str) -> list[Any]:
    words = search.casefold().split()
    if words:
        described = (
            (one, f"{one.animation.name} {one.animation.group} {one.animation.description}".casefold())
            for one in _presets
        )
        return sorted(
            (one for one, about in described if all(word in about for word in words)),
            key=lambda one: one.stage != stage,
        )
    wanted = [
        one
        for one in _presets
        if _group_of(one, stage) == group or (group == "All" and _group_of(one, stage) not in ("", _REVERSED))
    ]
    return sorted(wanted, key=lambda one: _group_of(one, stage))


class TEXTURGE_PT_picker(bpy.types.Panel):
    bl_label, bl_space_type, bl_region_type, bl_ui_units_x = "Presets", "VIEW_3D", "WINDOW", 44

    def draw(self, context: Any) -> None:
        layout, state, data = (
            self.layout,
            context.window_manager.texturge_picker,
            context.object.texturge.blueprint.texturge,
        )
        current = next((one.name for one in data.animations if one.id == getattr(data, state.stage).animation), "")
        row = layout.split(factor=0.12)
        row.label(text=state.stage.title())
        row.prop(state, "search", text="", icon="VIEWZOOM")
        row = layout.row()
        row.active = not state.search
        row.prop(state, "group", expand=True)
        found = shown(state.stage, state.group, state.search)[:_MOST]
        grid = layout.grid_flow(row_major=True, columns=_COLUMNS, even_columns=True)
        for preset in found:
            cell, name = grid.column(align=True), preset.animation.name
            cell.template_icon(icon_value=thumbnails.icon_of(preset), scale=4.6)
            button(
                cell,
                "set_stage",
                name,
                depress=name == current,
                stage=state.stage,
                name=name,
                about=preset.animation.description,
            )
        for index in range(len(found), _COLUMNS):
            grid.label(text="" if index else "None found")
        layout.separator(type="LINE")
        layout.label(text="In this blueprint")
        grid = layout.grid_flow(row_major=True, columns=_COLUMNS, even_columns=True)
        for name in ("", *(one.name for one in data.animations)):
            about = "" if name else "Leave the stage empty"
            button(
                grid,
                "set_stage",
                name or "None",
                depress=name == current,
                stage=state.stage,
                name=name,
                is_preset=False,
                about=about,
            )


@operator(
    "Choose Animation",
    needs_blueprint,
    undo=False,
    stage=hidden(props.EnumProperty, items=[(stage, stage, "") for stage in STAGES]),
)
def pick(self: Any, context: Any) -> None:
    """Choose a preset, or one of the blueprint's animations, for this stage"""
    _presets[:] = presets.every()
    thumbnails.prepare(_presets)
    names = sorted({_group_of(preset, self.stage) for preset in _presets} - {""})
    _groups[:] = [(name, name, f"Show {name.lower()}") for name in ("All", *names)]
    state = context.window_manager.texturge_picker
    state.stage, state.search, state.group = self.stage, "", "All"
    if not bpy.app.background:
        bpy.ops.wm.call_panel(name="TEXTURGE_PT_picker", keep_open=True)


CLASSES += [TexturgePicker, TEXTURGE_PT_picker]


def register() -> None:
    bpy.types.WindowManager.texturge_picker = props.PointerProperty(type=TexturgePicker)


def unregister() -> None:
    del bpy.types.WindowManager.texturge_picker
    if f"{__package__}.thumbnails" in sys.modules:
        thumbnails.release()
