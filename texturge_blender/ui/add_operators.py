"""The Add menu's operators."""

from pathlib import Path
from typing import Any

import bpy
from bpy import props

from .. import api, ready
from ..blender.color_spaces import working_space
from ..core.model.colors import Color
from ..core.style import Style
from .base import ask, ask_file, file_properties, operator


def needs_object_mode(context: Any) -> str | None:
    return None if context.mode == "OBJECT" else "Leave Edit Mode first"


def select(context: Any, made: list[Any]) -> None:
    for item in context.selected_objects:
        item.select_set(False)
    for item in made:
        item.select_set(True)
    context.view_layer.objects.active = made[0]


def show_held(context: Any, text: Any) -> None:
    """Before its intro a text may show nothing, which would look like a failure."""
    title, scene = api.title_of(text), context.scene
    first, last = (title.timing.frame(edge) for edge in title.compiled.stages["default"])
    if not first <= scene.frame_current <= last and not (context.screen and context.screen.is_animation_playing):
        scene.frame_set(int(min(first + 3, (first + last) / 2) + 1))


@operator("Animated Text", needs_object_mode)
def add_text(self: Any, context: Any) -> None:
    """Add a text that pops in, waves and fades out"""
    text = ready.new_text(context.scene, "Text", "Hello", Style(), api.USUAL_STAGES)
    text.location = context.scene.cursor.location
    select(context, [text])
    show_held(context, text)


def _words(name: str, default: str) -> Any:
    return props.StringProperty(name=name, description="Can be retyped afterwards", default=default)


def _accent(default: tuple[float, ...]) -> Any:
    return props.FloatVectorProperty(
        name="Accent", description="The second colour", subtype="COLOR", size=4, min=0, max=1, default=default
    )


def _chosen_accent(adding: bpy.types.Operator) -> Color:
    """The default is Rec.709 already. What the user picks is in the working space."""
    color = tuple(adding.accent)
    default = tuple(adding.properties.bl_rna.properties["accent"].default_array)
    return color if color == default else working_space().read(color)


_AMBER, _RED = (1.0, 0.434, 0.014, 1.0), (0.807, 0.058, 0.023, 1.0)


@operator(
    "Title Card",
    needs_object_mode,
    ask,
    heading=_words("Heading", "Heading"),
    subheading=_words("Subheading", "A line below it"),
    accent=_accent(_AMBER),
)
def add_title_card(self: Any, context: Any) -> None:
    """Add a heading and a line below it, pinned to the camera"""
    select(context, ready.title_card(context.scene, self.heading, self.subheading, Style(accent=_chosen_accent(self))))
    show_held(context, context.view_layer.objects.active)


@operator(
    "Lower Third",
    needs_object_mode,
    ask,
    person=_words("Name", "Name"),
    role=_words("Role", "Role"),
    accent=_accent(_RED),
)
def add_lower_third(self: Any, context: Any) -> None:
    """Add a name and a role on plates, pinned to the camera"""
    select(context, ready.lower_third(context.scene, self.person, self.role, Style(accent=_chosen_accent(self))))
    show_held(context, context.view_layer.objects.active)


SUBTITLES = file_properties("*.srt;*.vtt;*.ass;*.ssa")
ENCODING = props.StringProperty(name="Encoding", description="Only for a file that is not Unicode, such as cp1252")
_SOCIAL = props.BoolProperty(
    name="Word by Word", description="Large words that pop in as they are spoken", default=True
)


@operator(
    "Captions", needs_object_mode, ask_file, **SUBTITLES, social=_SOCIAL, encoding=ENCODING, accent=_accent(_AMBER)
)
def add_captions(self: Any, context: Any) -> None:
    """Add captions from a subtitle file, pinned to the camera"""
    style = Style(accent=_chosen_accent(self))
    select(context, ready.captions(context.scene, self.filepath, style, self.social, self.encoding or None))


_SPEED = props.IntProperty(name="Speed", description="Pixels per frame", default=4, min=1, max=100)


@operator(
    "Credits Roll",
    needs_object_mode,
    ask_file,
    **file_properties("*.csv;*.tsv"),
    speed=_SPEED,
    encoding=ENCODING,
    accent=_accent(_AMBER),
)
def add_credits(self: Any, context: Any) -> None:
    """Add a credits roll from a spreadsheet of roles and names, pinned to the camera"""
    from ..core.formats import spreadsheets

    rows = spreadsheets.cells(Path(bpy.path.abspath(self.filepath)), self.encoding or None)
    select(context, ready.credits(context.scene, rows, Style(accent=_chosen_accent(self)), self.speed))


@operator("Animated Title", None, ask, words=_words("Words", "Title"))
def add_strip(self: Any, context: Any) -> None:
    """Put an animated title over the footage at the playhead, as a scene strip"""
    scene = getattr(context, "sequencer_scene", None) or context.scene
    ready.over_footage(scene, self.words, scene.frame_current)
