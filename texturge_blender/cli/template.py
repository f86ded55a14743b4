"""A .blend whose texts hold {fields}."""

from argparse import Namespace
from pathlib import Path

import bpy
from bpy.types import Object, Scene

from .. import api, ready
from ..api import queries, scenes, texts
from ..core.formats import templates
from ..core.formats.spreadsheets import Row
from ..core.model import fingerprint
from ..core.model.errors import TexturgeError
from ..core.style import Style
from ..core.text import markup
from ..output.target import Output
from . import render_scene
from .records import digest


class Template:
    """A template's file, the words of its texts that have fields, and a fingerprint of it and all that it links."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.bodies = [text.data.body for text in _texts_with_fields(render_scene.open_template(path))]
        if not self.bodies:
            raise TexturgeError(f"No text in {path} has a {{field}}. Type a column's name in braces into one.")
        linked = sorted(bpy.utils.blend_paths(absolute=True))
        self.stamp = fingerprint.of(digest(path), [digest(Path(name)) for name in linked])

    def filled(self, row: Row, options: Namespace, output: Output) -> Scene:
        """The scene for one row. It is opened afresh, so that no row depends on another."""
        scene = render_scene.open_template(self._path)
        # It may have been saved in the middle of an edit.
        if bpy.context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        scenes.end_key_previews()
        former_end = _last_frame(scene)
        render_scene.apply_options(scene, options, output)
        found = _texts_with_fields(scene)
        for text in {text.data: text for text in found}.values():  # linked duplicates share their words
            _fill(text, row)
        for text in found:
            ready.restyle(text, options.style)
            _animate(text, options.style)
        _adjust_range(scene, former_end)
        return scene


def _texts_with_fields(scene: Scene) -> list[Object]:
    """Those in the scene or in what it instances, by name."""
    found = []
    for item in bpy.data.objects:
        if item.type != "FONT" or not item.data.is_editable:
            continue
        is_instanced = bool(item.users_collection) and not item.users_scene
        if (scene in item.users_scene or is_instanced) and templates.fields_in([item.data.body]):
            found.append(item)
    return sorted(found, key=lambda text: text.name)


def _fill(text: Object, row: Row) -> None:
    reads_tags = texts.is_animated(text) and text.texturge.flow.tags
    texts.splice(text, templates.replacements(text.data.body, row, markup.escape if reads_tags else str))


def _animate(text: Object, style: Style) -> None:
    if style.stages or style.blueprint:
        texts.replace_animation(text, style.blueprint or text.texturge.blueprint, style.stages)
    if not texts.is_animated(text):
        return
    api.set_parameters(text, style.parameters)
    if style.hold is not None:
        text.texturge.hold_mode = "SECONDS"
        text.texturge.hold = style.hold


def _last_frame(scene: Scene) -> int:
    """Of the scene's titles; 0 if it has none."""
    return max((queries.frame_range(text)[1] for text in scenes.shown_texts(scene)), default=0)


def _adjust_range(scene: Scene, former_end: int) -> None:
    """A range that ended with the titles still does, and one that held all of them still does."""
    if not former_end:
        return
    if former_end == scene.frame_end:
        scene.frame_end = _last_frame(scene)
    elif former_end < scene.frame_end:
        scene.frame_end = max(_last_frame(scene), scene.frame_end)
