"""Operators on animated texts."""

from typing import Any

from bpy import props

from .. import api, ready
from ..blender.data import editing
from ..blender.read import text_settings
from ..blender.tools import bake
from ..core.model import limits
from ..core.model.blueprint import STAGES
from ..core.model.errors import TexturgeError
from .add_operators import ENCODING, SUBTITLES, needs_object_mode, select, show_held
from .base import animated, ask, ask_file, hidden, needs_blueprint, needs_title, operator


def _texts(context: Any) -> list[Any]:
    chosen = dict.fromkeys([context.object, *context.selected_objects])
    return [
        item
        for item in chosen
        if item and item.type == "FONT" and not item.library and (item.select_get() or not context.selected_objects)
    ]


def _needs_text(context: Any) -> str | None:
    return needs_object_mode(context) or (None if _texts(context) else "Select a text object that is not linked")


@operator("Animate", _needs_text)
def animate(self: Any, context: Any) -> None:
    """Animate the selected texts glyph by glyph"""
    plain = [text for text in _texts(context) if not animated(text)]
    for text in plain:
        api.animate(text)
    for text in plain[:1]:
        show_held(context, text)


@operator("Remove", needs_title)
def remove(self: Any, context: Any) -> None:
    """Make the selected texts plain text objects again"""
    for text in dict.fromkeys([context.object, *_texts(context)]):
        api.remove(text)


_STAGE = hidden(props.EnumProperty, items=[(stage, stage.title(), "") for stage in STAGES])


@operator(
    "Set Stage",
    needs_blueprint,
    stage=_STAGE,
    name=hidden(props.StringProperty),
    is_preset=hidden(props.BoolProperty, default=True),
    about=hidden(props.StringProperty),
)
def set_stage(self: Any, context: Any) -> None:
    """Play this animation in the stage"""
    editing.set_stage(context.object, self.stage, self.name, self.is_preset and bool(self.name))


set_stage.description = classmethod(lambda kind, _, given: given.about or kind.bl_description)


@operator("Fit Scene Range", needs_title)
def fit_range(self: Any, context: Any) -> None:
    """Set the scene's start and end to those of the selected animated texts"""
    ready.fit_range(context.scene, filter(animated, [context.object, *context.selected_objects]))


@operator("Reset to Default", needs_title, name=hidden(props.StringProperty), about=hidden(props.StringProperty))
def reset_parameter(self: Any, context: Any) -> None:
    """Go back to the animation's own value, and remove any keys"""
    api.set_parameters(context.object, {self.name: None})


reset_parameter.description = classmethod(lambda kind, _, given: f"{given.about}.\n{kind.bl_description}")


def _needs_others(context: Any) -> str | None:
    return needs_title(context) or (None if set(_texts(context)) - {context.object} else "Select other texts too")


@operator("Copy to Selected", _needs_others)
def copy_to_selected(self: Any, context: Any) -> None:
    """Give the other selected texts this blueprint, hold and parameters"""
    source = context.object.texturge
    values = text_settings.overridden(context.object, api.title_of(context.object).blueprint)
    for text in set(_texts(context)) - {context.object}:
        start = text.texturge.start_frame if animated(text) else source.start_frame
        api.animate(text, source.blueprint, start_frame=start, parameters=values)
        for name in ("hold_mode", "hold", "end_frame", "end_marker"):
            setattr(text.texturge, name, getattr(source, name))


_COLORS = props.BoolProperty(
    name="Tint and Opacity", description="Key them too. Switch off for export, to keep plain materials", default=True
)


@operator("Bake to Objects", lambda context: needs_title(context) or needs_object_mode(context), ask, colors=_COLORS)
def bake_to_objects(self: Any, context: Any) -> None:
    """Make one keyframed object per glyph, for physics, hand polish or export, and hide the text"""
    notes = bake.losses(api.title_of(context.object))
    if made := api.bake_to_objects(context.object, self.colors):
        select(context, made)
    self.report({"WARNING" if notes else "INFO"}, " ".join([f"Made {len(made)} objects.", *notes]))


@operator("Add Markers", needs_title, glyphs=hidden(props.BoolProperty))
def add_markers(self: Any, context: Any) -> None:
    """Put the stages, the <event> tags and the end on the timeline as markers"""
    api.add_markers(context.object, self.glyphs)


_PATH = hidden(props.StringProperty)


def _collection(context: Any, path: str) -> Any:
    found = context.object.path_resolve(path)
    if found.id_data.library:
        raise TexturgeError("The blueprint is linked from another file. Make it single-user first.")
    return found


@operator("Add", needs_title, path=_PATH)
def add_item(self: Any, context: Any) -> None:
    """Add one to the list"""
    text, items = context.object, _collection(context, self.path)
    if self.path == "texturge.tweaks":
        return api.tweak(text, 0, channel="translation.y")
    if self.path != "texturge.cues" and len(items) >= limits.DETAILS:
        raise TexturgeError(f"The list has {limits.DETAILS} entries, which is the limit. Remove one.")
    editing.start_item(items.add(), self.path.rpartition(".")[2], text)
    return text_settings.touch(text)


@operator("Remove", needs_title, path=_PATH, index=hidden(props.IntProperty))
def remove_item(self: Any, context: Any) -> None:
    """Remove this one from the list"""
    items = _collection(context, self.path)
    if 0 <= self.index < len(items):
        items.remove(self.index)
    own = context.object.texturge
    own.active_cue = min(own.active_cue, max(len(own.cues) - 1, 0))
    text_settings.touch(context.object)


@operator("Import Cues", needs_title, ask_file, **SUBTITLES, encoding=ENCODING)
def import_cues(self: Any, context: Any) -> None:
    """Replace the cues with those of an SRT, WebVTT or ASS file. The style stays"""
    api.set_cues(context.object, self.filepath, self.encoding or None)


@operator(
    "Import Again",
    lambda context: needs_title(context) or (None if context.object.texturge.cue_file else "No file was imported"),
)
def reload_cues(self: Any, context: Any) -> None:
    """Read the subtitle file again. The style stays"""
    api.set_cues(context.object, context.object.texturge.cue_file, context.object.texturge.cue_encoding or None)
