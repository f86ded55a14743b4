"""Operators of the blueprint editor."""

from pathlib import Path
from typing import Any

import bpy
from bpy import props

from .. import api
from ..blender.data import blueprints, editing
from ..blender.tools import key_preview
from ..core.formats import presets
from ..core.model import limits
from ..core.model.blueprint import STAGES, Animation
from ..core.model.channels import TRACKS
from .base import animated, ask, ask_file, file_properties, hidden, needs_blueprint, needs_title, operator


def _action(context: Any) -> Any:
    return context.object.texturge.blueprint


def _needs_animation(context: Any) -> str | None:
    return needs_blueprint(context) or (
        None if blueprints.active_animation(_action(context)) else "Add an animation first"
    )


def _needs_layer(context: Any) -> str | None:
    return _needs_animation(context) or (None if blueprints.active_layer(_action(context)) else "Add a layer first")


def _needs_room_for_animation(context: Any) -> str | None:
    return needs_blueprint(context) or (
        "The blueprint is full" if len(_action(context).texturge.animations) >= limits.ANIMATIONS else None
    )


def _needs_room_for_layer(context: Any) -> str | None:
    return _needs_animation(context) or (
        "The animation is full" if len(blueprints.active_animation(_action(context)).layers) >= limits.LAYERS else None
    )


@operator("Add Animation", _needs_room_for_animation)
def add_animation(self: Any, context: Any) -> None:
    """Add an animation with one empty layer. Choose it for a stage, or name it in a tag"""
    editing.add_animation(_action(context), Animation(name="Animation"))
    editing.add_layer(_action(context))


@operator("Duplicate Animation", lambda context: _needs_animation(context) or _needs_room_for_animation(context))
def duplicate_animation(self: Any, context: Any) -> None:
    """Add a copy of the active animation"""
    editing.add_animation(_action(context), blueprints.read_animation(blueprints.active_animation(_action(context))))


@operator("Remove Animation", _needs_animation)
def remove_animation(self: Any, context: Any) -> None:
    """Remove the active animation, and empty the stages that play it"""
    blueprints.remove_animation(_action(context), _action(context).texturge.active_animation)


@operator("Add Layer", _needs_room_for_layer)
def add_layer(self: Any, context: Any) -> None:
    """Add an empty layer after the active one"""
    editing.add_layer(_action(context))


@operator("Duplicate Layer", lambda context: _needs_layer(context) or _needs_room_for_layer(context))
def duplicate_layer(self: Any, context: Any) -> None:
    """Add a copy of the active layer, with its keys"""
    editing.add_layer(_action(context), blueprints.read_layer(blueprints.active_layer(_action(context))))


@operator("Remove Layer", _needs_layer)
def remove_layer(self: Any, context: Any) -> None:
    """Remove the active layer and its keys"""
    animation = blueprints.active_animation(_action(context))
    blueprints.remove_layer(animation, animation.active_layer)


@operator("Move Layer", _needs_layer, step=hidden(props.IntProperty))
def move_layer(self: Any, context: Any) -> None:
    """Move the active layer. Layers blend from the top of the list down"""
    animation = blueprints.active_animation(_action(context))
    place = min(max(animation.active_layer + self.step, 0), len(animation.layers) - 1)
    animation.layers.move(animation.active_layer, place)
    animation.active_layer = place


_TRACK = props.EnumProperty(
    name="Track",
    description="What is animated",
    items=[(name, track.label, track.description) for name, track in TRACKS.items()],
)


@operator("Add Track", _needs_layer, track=_TRACK)
def add_track(self: Any, context: Any) -> None:
    """Animate another property in this layer"""
    editing.add_track(blueprints.active_layer(_action(context)), self.track)


@operator("Remove Track", _needs_layer, track=_TRACK)
def remove_track(self: Any, context: Any) -> None:
    """Remove this track and its keys from the layer"""
    editing.remove_track(blueprints.active_layer(_action(context)), self.track)


def _needs_keys(context: Any) -> str | None:
    return _needs_layer(context) or (
        "Keys cannot be edited through a library override" if context.object.override_library else None
    )


@operator("Edit Keys", _needs_keys)
def edit_keys(self: Any, context: Any) -> None:
    """Show the active layer's keys in Blender's animation editors. The playhead becomes the layer's own time"""
    text = context.object
    if key_preview.is_on(text.texturge.player):
        key_preview.end(text)
        text.texturge.player.select_set(False)
    else:
        key_preview.begin(text)
        text.select_set(True)
        length = blueprints.read_layer(blueprints.active_layer(_action(context))).length
        context.scene.frame_set(round(length * _action(context).texturge.rate))
    text.texturge.player.update_tag()
    _unfold_channels(context)


def _unfold_channels(context: Any) -> None:
    """A new Action's channels start folded away, and only an operator unfolds them."""
    shown = context.screen.areas if context.screen and animated(context.object) else ()
    for area in (area for area in shown if area.ui_type in ("FCURVES", "DOPESHEET")):
        with context.temp_override(area=area, region=area.regions[-1]):
            for _ in range(2 * key_preview.is_on(context.object.texturge.player)):
                bpy.ops.anim.channels_expand(all=True)


def _needs_window(context: Any) -> str | None:
    return None if context.area and context.area.type == "VIEW_3D" else "Use it in the 3D Viewport"


@operator("Open Graph Editor", _needs_window, undo=False)
def open_graph_editor(self: Any, context: Any) -> None:
    """Show a Graph Editor below the viewport"""
    areas = context.screen.areas
    if all(area.type != "GRAPH_EDITOR" for area in areas):
        bpy.ops.screen.area_split(direction="HORIZONTAL", factor=0.35)
        areas[-1].ui_type = "FCURVES"
        areas[-1].spaces.active.show_region_ui = False
    _unfold_channels(context)


@operator("Make Single User", needs_title)
def make_single_user(self: Any, context: Any) -> None:
    """Give this text a copy of the blueprint that no other text plays"""
    key_preview.end(context.object)
    copy = _action(context).copy()
    copy.asset_clear()
    copy.use_fake_user = False
    blueprints.give(copy, context.object)


_JSON = file_properties("*.json")


@operator("Import Blueprint", None, ask_file, **_JSON)
def import_blueprint(self: Any, context: Any) -> None:
    """Read a blueprint file, and give it to the selected texts"""
    action = api.import_blueprint(self.filepath)
    apply_to_selected(context, action)


def apply_to_selected(context: Any, action: Any) -> None:
    for text in (item for item in context.view_layer.objects.selected if item.type == "FONT" and not item.library):
        own = text.texturge
        timing = {name: getattr(own, name) for name in ("start_frame", "hold_mode", "hold")} if own.blueprint else {}
        api.animate(text, action)
        for name, value in timing.items():
            setattr(own, name, value)


@operator(
    "Export Blueprint",
    needs_title,
    ask_file,
    undo=False,
    **_JSON,
    check_existing=hidden(props.BoolProperty, default=True),
)
def export_blueprint(self: Any, context: Any) -> None:
    """Write the blueprint as a JSON file"""
    api.export_blueprint(_action(context), bpy.path.ensure_ext(self.filepath, ".json"))


_NAME = props.StringProperty(
    name="Name", description="What the picker, tags and the command line call it", default="my-preset"
)
_STAGE = props.EnumProperty(
    name="Stage", description="Where the picker offers it", items=[(stage, stage.title(), "") for stage in STAGES]
)
_REPLACE = props.BoolProperty(
    name="Replace", description="Replace a preset of yours that has this name", options={"SKIP_SAVE"}
)


@operator("Save as Preset", _needs_animation, ask, undo=False, name=_NAME, stage=_STAGE, replace=_REPLACE)
def save_preset(self: Any, context: Any) -> None:
    """Keep the active animation among your own presets, for every file"""
    animation = blueprints.read_animation(blueprints.active_animation(_action(context)))
    path: Path = presets.save(animation, self.stage, self.name.strip(), self.replace)
    self.report({"INFO"}, f"Saved {path}")
