"""Operators on animated texts."""

from pathlib import Path
from typing import Any

import bpy
from bpy import props

from ..core import limits
from ..core.errors import TexturgeError
from ..core.model import STAGES
from ..core.style import Style
from ..lazy import api, bake, editing, presets, ready, text_settings
from .base import animated, ask, ask_file, file_properties, hidden, needs_blueprint, needs_title, operator

_MARK = "\uf8f0"  # a private character


def _texts(context: Any) -> list[Any]:
    chosen = dict.fromkeys([context.object, *context.selected_objects])
    return [
        item
        for item in chosen
        if item and item.type == "FONT" and not item.library and (item.select_get() or not context.selected_objects)
    ]


def _needs_object_mode(context: Any) -> str | None:
    return None if context.mode == "OBJECT" else "Leave Edit Mode first"


def _needs_text(context: Any) -> str | None:
    return _needs_object_mode(context) or (None if _texts(context) else "Select a text object that is not linked")


def _select(context: Any, made: list[Any]) -> None:
    for item in context.selected_objects:
        item.select_set(False)
    for item in made:
        item.select_set(True)
    context.view_layer.objects.active = made[0]


def _show_held(context: Any, text: Any) -> None:
    """Before its intro a text may show nothing, which would look like a failure."""
    title, scene = api.title_of(text), context.scene
    first, last = (title.timing.frame(edge) for edge in title.score.stages["default"])
    if not first <= scene.frame_current <= last and not (context.screen and context.screen.is_animation_playing):
        scene.frame_set(int(min(first + 3, (first + last) / 2) + 1))


@operator("Animated Text", _needs_object_mode)
def add_text(self: Any, context: Any) -> None:
    """Add a text that pops in, waves and fades out"""
    text = ready.new_text(context.scene, "Text", "Hello", Style(), api.USUAL_STAGES)
    text.location = context.scene.cursor.location
    _select(context, [text])
    _show_held(context, text)


def _words(name: str, default: str) -> Any:
    return props.StringProperty(name=name, description="Can be retyped afterwards", default=default)


def _accent(default: tuple[float, ...]) -> Any:
    return props.FloatVectorProperty(
        name="Accent", description="The second colour", subtype="COLOR", size=4, min=0, max=1, default=default
    )


_AMBER, _RED = (1.0, 0.434, 0.014, 1.0), (0.807, 0.058, 0.023, 1.0)


@operator(
    "Title Card",
    _needs_object_mode,
    ask,
    heading=_words("Heading", "Heading"),
    subheading=_words("Subheading", "A line below it"),
    accent=_accent(_AMBER),
)
def add_title_card(self: Any, context: Any) -> None:
    """Add a heading and a line below it, pinned to the camera"""
    _select(context, ready.title_card(context.scene, self.heading, self.subheading, Style(accent=tuple(self.accent))))
    _show_held(context, context.view_layer.objects.active)


@operator(
    "Lower Third",
    _needs_object_mode,
    ask,
    person=_words("Name", "Name"),
    role=_words("Role", "Role"),
    accent=_accent(_RED),
)
def add_lower_third(self: Any, context: Any) -> None:
    """Add a name and a role on plates, pinned to the camera"""
    _select(context, ready.lower_third(context.scene, self.person, self.role, Style(accent=tuple(self.accent))))
    _show_held(context, context.view_layer.objects.active)


_SUBTITLES = file_properties("*.srt;*.vtt;*.ass;*.ssa")
_ENCODING = props.StringProperty(name="Encoding", description="Only for a file that is not Unicode, such as cp1252")
_SOCIAL = props.BoolProperty(
    name="Word by Word", description="Large words that pop in as they are spoken", default=True
)


@operator(
    "Captions", _needs_object_mode, ask_file, **_SUBTITLES, social=_SOCIAL, encoding=_ENCODING, accent=_accent(_AMBER)
)
def add_captions(self: Any, context: Any) -> None:
    """Add captions from a subtitle file, pinned to the camera"""
    style = Style(accent=tuple(self.accent))
    _select(context, ready.captions(context.scene, self.filepath, style, self.social, self.encoding or None))


_SPEED = props.IntProperty(name="Speed", description="Pixels per frame", default=4, min=1, max=100)


@operator(
    "Credits Roll",
    _needs_object_mode,
    ask_file,
    **file_properties("*.csv;*.tsv"),
    speed=_SPEED,
    encoding=_ENCODING,
    accent=_accent(_AMBER),
)
def add_credits(self: Any, context: Any) -> None:
    """Add a credits roll from a spreadsheet of roles and names, pinned to the camera"""
    from ..core import spreadsheets

    rows = spreadsheets.cells(Path(bpy.path.abspath(self.filepath)), self.encoding or None)
    _select(context, ready.credits(context.scene, rows, Style(accent=tuple(self.accent)), self.speed))


@operator("Animated Title", None, ask, words=_words("Words", "Title"))
def add_strip(self: Any, context: Any) -> None:
    """Put an animated title over the footage at the playhead, as a scene strip"""
    scene = getattr(context, "sequencer_scene", None) or context.scene
    ready.over_footage(scene, self.words, scene.frame_current)


@operator("Animate", _needs_text)
def animate(self: Any, context: Any) -> None:
    """Animate the selected texts glyph by glyph"""
    plain = [text for text in _texts(context) if not animated(text)]
    for text in plain:
        api.animate(text)
    for text in plain[:1]:
        _show_held(context, text)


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


@operator("Bake to Objects", lambda context: needs_title(context) or _needs_object_mode(context), ask, colors=_COLORS)
def bake_to_objects(self: Any, context: Any) -> None:
    """Make one keyframed object per glyph, for physics, hand polish or export, and hide the text"""
    notes = bake.losses(api.title_of(context.object))
    if made := api.bake_to_objects(context.object, self.colors):
        _select(context, made)
    self.report({"WARNING" if notes else "INFO"}, " ".join([f"Made {len(made)} objects.", *notes]))


@operator("Add Markers", needs_title, glyphs=hidden(props.BoolProperty))
def add_markers(self: Any, context: Any) -> None:
    """Put the stages, the <event> tags and the end on the timeline as markers"""
    api.add_markers(context.object, self.glyphs)


def _needs_selection(context: Any) -> str | None:
    return needs_title(context) or (
        None
        if context.mode == "EDIT_TEXT" and context.object.data.has_selection
        else "Press Tab and select some characters"
    )


def _selection(context: Any) -> tuple[int, int]:
    """The first selected character, and how many. Blender tells a script only whether any are selected.

    Nudging their kerning shows where they end, and typing a mark at the cursor where they begin.
    """
    text, kernings = context.object, []
    for delta in (1, -1):
        bpy.ops.font.change_spacing(delta=delta)
        text.update_from_editmode()
        kernings.append([character.kerning for character in text.data.body_format])
    last = max(index for index, (nudged, own) in enumerate(zip(*kernings, strict=True)) if nudged != own)
    bpy.ops.font.move(type="PREVIOUS_CHARACTER")
    bpy.ops.font.text_insert(text=_MARK)
    text.update_from_editmode()
    first = text.data.body.index(_MARK)
    bpy.ops.font.delete(type="PREVIOUS_CHARACTER")
    text.update_from_editmode()
    return first, last - first + 1


def _tags(_self: Any, _context: Any, _typed: str) -> list[str]:
    return ["b", "i", "color=#FF6600", "speed=2", *presets.names()]


_TAG = props.StringProperty(
    name="Tag", description="A preset, an animation, b, i, color= or speed=", default="shake", search=_tags
)


@operator("Wrap in Tag", _needs_selection, ask, tag=_TAG)
def wrap_in_tag(self: Any, context: Any) -> None:
    """Put a tag around the selected characters"""
    from ..glyphs.source import Content

    first, count = _selection(context)
    bpy.ops.object.mode_set(mode="OBJECT")
    curve = context.object.data
    Content.of(curve).spliced(
        [(first, first, f"<{self.tag.strip('<> ')}>"), (first + count, first + count, "</>")]
    ).write_to(curve)


@operator("Tweak Selected Characters", _needs_selection)
def tweak_selection(self: Any, context: Any) -> None:
    """Add a tweak for the selected characters"""
    api.tweak(context.object, *_selection(context), channel="translation.y")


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


@operator("Import Cues", needs_title, ask_file, **_SUBTITLES, encoding=_ENCODING)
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
