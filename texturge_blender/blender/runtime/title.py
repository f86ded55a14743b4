"""One animated text: what is derived from it, each part made again only when its inputs change."""

import enum
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.drawing.view import ColorManagement
from ...core.model import fingerprint
from ...core.model.blueprint import Blueprint
from ...core.model.settings import Cue, Settings
from ...core.title.compiled import CompiledTitle
from ...typeset import source
from ...typeset.source import Content
from ..data import blueprints
from ..read import text_settings
from ..read.materials import read_materials
from ..read.plan import Plan
from ..read.restless import can_reflow
from ..read.timing import Timing, marker_frame, rate_of
from ..read.view import color_management, read_view
from ..rig import materials, mirror, objects
from ..rig.player import Player, Staging
from ..rig.shapes import Shapes
from ..tools import key_preview, placement
from . import surroundings
from .feed import Feed


class Stale(enum.IntFlag):
    """What may have been edited since it was last read."""

    OBJECT = enum.auto()
    TEXT = enum.auto()
    LOOK = enum.auto()
    BLUEPRINT = enum.auto()
    SETTINGS = enum.auto()
    ALL = OBJECT | TEXT | LOOK | BLUEPRINT | SETTINGS


class Title:
    blueprint: Blueprint
    settings: Settings
    timing: Timing
    compiled: CompiledTitle
    feed: Feed

    def __init__(self, text: Any) -> None:
        self.text = text
        self.player = Player(text.texturge.player)
        self.player_uid = self.player.object.session_uid
        self.shapes = Shapes(objects.shapes_of(self.player.object))
        self._rig = objects.identity(self.player.object)
        self.stale = Stale.ALL
        self.error = self.missing = self.sound_stamp = ""
        self.remarks: list[str] = []
        # Whether it depends on what only Blender can evaluate, frame by frame.
        self.restless = False
        self.recorded: object = None  # what a restless title's saved frames were made from
        self.cues: tuple[Cue, ...] = ()
        self._action: Any = None
        self._answers: surroundings.Answers = {}.items()
        self._worn: Any = None
        self._inputs: Any = None
        self._box: Any = None
        self._words = (Content.in_style("", 0), "")
        self._stamp = ""
        self._unsettled = self._reflows = self._needs_rest = self._realized = False

    def has_rig(self, player: Any) -> bool:
        return self._rig == objects.identity(player)

    def is_fresh(self, answers: surroundings.Answers) -> bool:
        """Quick enough for every frame. Blender reports no edit when a cue is removed."""
        if self.stale or self._unsettled or not self._answers <= answers:
            return False
        return not self.cues or len(self.text.texturge.cues) == len(self.cues)

    def sources(self) -> Iterator[Any]:
        """The data-blocks that it is made from. Blender passes on to these the edits of what they depend on."""
        text = self.text
        used = (slot.material for slot in text.material_slots)
        return filter(None, (text, text.data, text.texturge.blueprint, self.player.object, *used))

    def _questions(self) -> Iterator[surroundings.Question]:
        """What it depends on in the scene."""
        own, wishes = self.text.texturge, self.settings.placement
        yield (rate_of,)
        if own.hold_mode == "MARKER":
            yield marker_frame, own.end_marker
        if wishes.pin != "none":
            yield (placement.camera_frame,)
        if wishes.exact_colors:
            yield (read_view,)

    def refresh(self, scene: Any, depsgraph: Any, viewing: bool = False, editing: bool = False) -> None:
        """`viewing`: for the viewport, which may be auditioning a layer. `editing`: values not keyed yet count."""
        text, evaluated, own, stale = self.text, self.text.evaluated_get(depsgraph), self.text.texturge, self.stale
        if len(own.cues) != len(self.cues):
            stale |= Stale.SETTINGS
        if own.blueprint != self._action:
            stale |= Stale.BLUEPRINT
        self.stale = stale  # until all has gone well
        # Its materials may be the curve's, and any Action may be its own.
        if stale & (Stale.OBJECT | Stale.TEXT) or (stale & Stale.BLUEPRINT and text.animation_data):
            stale |= self._follow_object()
        if stale & (Stale.OBJECT | Stale.TEXT | Stale.BLUEPRINT):
            self._reflows = can_reflow(text)
        if stale & Stale.TEXT or self._reflows:
            self._words = (Content.of(evaluated.data), source.style_of(evaluated))
        if stale & Stale.BLUEPRINT:
            self.blueprint = blueprints.read(own.blueprint)
        if stale & Stale.SETTINGS:
            self.cues = text_settings.cues_of(text)
        if stale & (Stale.BLUEPRINT | Stale.SETTINGS) and not text.library:
            text_settings.list_parameters(text, self.blueprint)
        if key_preview.is_on(self.player.object) and not text.library:
            key_preview.follow(text)

        frame = scene.frame_current_final if editing else None
        self.timing, auditions = Timing.of(own, scene), key_preview.is_on(self.player.object)
        reader = text_settings.Reader(text, evaluated, self.timing, frame)
        settings = self.settings = reader.settings(self.blueprint)
        played = (replace(self.blueprint, name=""), settings, self.cues)  # renaming it builds nothing
        if auditions and viewing:
            alone, self.timing = key_preview.staged(text, self.blueprint, frame)
            played = (alone, Settings(settings.look, settings.typography, effector=settings.effector), ())
        if stale & (Stale.OBJECT | Stale.TEXT | Stale.LOOK):
            materials.share_object_data(text, self.player.object)
        self._build(played, scene, depsgraph, bool(stale & Stale.LOOK))
        if settings.placement.pin != "none" and not text.library:
            placement.pin(text, scene, settings.placement, self.compiled)

        self.restless = self._reflows or reader.is_live
        self._unsettled = self.restless or auditions or reader.is_previewing
        self._action, self._answers = own.blueprint, surroundings.ask(scene, self._questions())
        self.stale, self.error = Stale(0), ""
        objects.hide_source(text, True)

    def _follow_object(self) -> Stale:
        """Pass edits of the object on to the player, and tell what else they touch."""
        text = self.text
        if not text.library:
            objects.attach(text, self.player.object)
            mirror.settings(text, self.player.object)
            objects.spare_fill(text)
        self._realized = bool(mirror.user_modifiers(text))
        worn, self._worn = self._worn, (text.data, self._realized, *(slot.material for slot in text.material_slots))
        if worn != self._worn:
            return Stale.TEXT | Stale.LOOK
        return Stale.TEXT if source.guide_objects(text.data) else Stale(0)

    def _build(
        self, played: tuple[Blueprint, Settings, tuple[Cue, ...]], scene: Any, depsgraph: Any, redress: bool
    ) -> None:
        text, timing, realized = self.text, self.timing, self._realized
        fallbacks = [item.font for item in text.texturge.fallbacks if item.font]
        view = color_management(read_view(scene), self.settings.placement.exact_colors)
        staging = (timing, rate_of(scene), view, realized)
        inputs = (played, self._words[0].stamp, self._words[1], fallbacks, staging)
        if inputs == self._inputs and redress and not view.view:
            redress = self._needs_rest != self.shapes.dress(
                text, depsgraph, self.compiled.features, realized, view, self._box
            )
        if inputs == self._inputs and not redress:
            return
        self._inputs, evaluated = None, text.evaluated_get(depsgraph)
        source.check_length(text)
        plan = Plan(*played, *self._words, evaluated.data, fallbacks)
        layout_stamp, typeset = self.shapes.lay_out(plan.order, evaluated, depsgraph)
        self._box = plan.texture_space(typeset)
        self._needs_rest = self.shapes.dress(text, depsgraph, plan.features, realized, view, self._box)
        stamp = fingerprint.of(layout_stamp, plan.stamp, staging, self._needs_rest)
        if stamp != self._stamp:
            self.compiled = plan.compiled(typeset, timing, self._needs_rest)
            shapes = len(typeset.alternates.tables["middle"]) * (1 + len(plan.features.looks))
            self.player.staging = Staging(
                timing.start, rate_of(scene), typeset.runs[0].em, realized, plan.roll / timing.rate, shapes
            )
            self.feed, self._stamp = Feed(self.player, self.compiled, timing, stamp, view), stamp
        self.sound_stamp = stamp if played[1].sounds else ""
        self.missing, self.remarks = typeset.missing, plan.remarks(typeset) + self._color_remarks(view)
        self._inputs = inputs

    def _color_remarks(self, colors: ColorManagement) -> list[str]:
        if not self.settings.placement.exact_colors:
            return []
        look = self.settings.look
        chosen = [one.color for one in read_materials(self.text) if one] or [(1.0, 1.0, 1.0, 1.0)]
        chosen += [getattr(look, f"{name}_color") for name in ("outline", "plate") if getattr(look, name)]
        return colors.remarks(np.array(chosen)[:, :3])

    def forget_layout(self) -> None:
        self._inputs = None

    def fail(self, message: str, aloud: bool = True) -> None:
        """Show the plain text and say why, once."""
        if aloud and message != self.error:
            print(f'Texturge: "{self.text.name}": {message}', file=sys.stderr)
        self.error, self._stamp, self._inputs, self._unsettled = message, "", None, True
        self.player.clear()
        objects.hide_source(self.text, False)
