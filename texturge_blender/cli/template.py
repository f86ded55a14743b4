"""A .blend whose texts hold {fields}."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import bpy

from .. import api, ready
from ..blender.read.timing import frame_range
from ..blender.runtime import titles
from ..blender.tools import key_preview
from ..core.formats import templates
from ..core.formats.spreadsheets import Row
from ..core.model import fingerprint
from ..core.model.errors import TexturgeError
from ..core.text import markup
from ..output.target import Output
from ..typeset.source import Content
from . import studio
from .ledger import digest


def _texts(scene: Any) -> list[Any]:
    """Those with fields, in the scene or in what it instances."""
    texts = (item for item in bpy.data.objects if item.type == "FONT" and item.data.is_editable)
    shown = (text for text in texts if scene in text.users_scene or (text.users_collection and not text.users_scene))
    return sorted((text for text in shown if templates.fields_in([text.data.body])), key=lambda text: text.name)


class Template:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.bodies = [text.data.body for text in _texts(studio.open_template(path))]
        if not self.bodies:
            raise TexturgeError(f"No text in {path} has a {{field}}. Type a column's name in braces into one.")
        linked = sorted(bpy.utils.blend_paths(absolute=True))
        self.stamp = fingerprint.of(digest(path), [digest(Path(one)) for one in linked])

    def filled(self, row: Row, options: Namespace, output: Output) -> Any:
        """The scene for one row. It is opened afresh, so that no row depends on another."""
        scene, style = studio.open_template(self._path), options.style
        # It may have been saved in the middle of an edit.
        if bpy.context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        for title in titles.searched():
            key_preview.end(title.text)
        ended = _last_frame(scene)
        studio.apply_options(scene, options, output)
        texts = _texts(scene)
        for text in {text.data: text for text in texts}.values():
            reads_tags = titles.is_animated(text) and text.texturge.flow.tags
            changes = templates.replacements(text.data.body, row, markup.escape if reads_tags else str)
            Content.of(text.data).spliced(changes).write_to(text.data)
        for text in texts:
            ready.restyle(text, style)
            _animate(text, style)
        # A range that ended with the animation still does, and one that held all of it still does.
        if ended and ended <= scene.frame_end:
            scene.frame_end = max(_last_frame(scene), scene.frame_end * (ended < scene.frame_end))
        return scene


def _animate(text: Any, style: Any) -> None:
    was_animated = titles.is_animated(text)
    if style.stages or style.blueprint:
        own = text.texturge
        kept = {name: getattr(own, name) for name in ("start_frame", "hold_mode", "hold")} if was_animated else {}
        api.animate(text, style.blueprint or own.blueprint, **style.stages)
        for name, value in kept.items():
            setattr(own, name, value)
    if titles.is_animated(text):
        api.set_parameters(text, style.parameters)
        if style.hold is not None:
            text.texturge.hold_mode, text.texturge.hold = "SECONDS", style.hold


def _last_frame(scene: Any) -> int:
    return max((frame_range(title.timing, title.compiled.duration)[1] for title in titles.shown_in(scene)), default=0)
