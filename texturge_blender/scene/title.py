"""One animated text: what is derived from it, each part made again only when its inputs change."""

import enum
import sys
from typing import Any

from ..core import fingerprint
from ..core.model import Blueprint
from ..core.pose import Poser
from ..core.program import Program
from ..core.run import GlyphRun
from ..glyphs.source import guide_objects
from . import blueprints, mirror, rig, rna
from .feed import Feed
from .player import Player, Staging
from .shapes import Shapes
from .timing import Timing


class Stale(enum.IntFlag):
    """What may have been edited since it was last read."""

    OBJECT = enum.auto()
    TEXT = enum.auto()
    LOOK = enum.auto()
    BLUEPRINT = enum.auto()
    ALL = OBJECT | TEXT | LOOK | BLUEPRINT


class Title:
    run: GlyphRun
    blueprint: Blueprint
    program: Program
    timing: Timing
    feed: Feed

    def __init__(self, text: Any) -> None:
        self.text = text
        self.player = Player(text.texturge.player)
        self.shapes = Shapes(rig.shapes_of(self.player.object))
        self._rig = _identify(self.player.object)
        self.stale = Stale.ALL
        self.error = ""
        # Whether its layout can change from frame to frame.
        self.restless = False
        self._settings: tuple[Any, ...] = ()
        self._worn: tuple[Any, ...] = ()
        self._stamp = self._layout_stamp = self._blueprint_stamp = ""
        self._needs_rest = self._realized = False

    def has_rig(self, player: Any) -> bool:
        return self._rig == _identify(player)

    def _read_settings(self, scene: Any) -> tuple[Any, ...]:
        settings = self.text.texturge
        return settings.blueprint, Timing.of(settings, scene)

    def is_fresh(self, scene: Any) -> bool:
        """Quick enough for every frame. Blender reports no edit of the text's settings, so those are compared."""
        return not (self.stale or self.restless or self.error) and self._read_settings(scene) == self._settings

    def refresh(self, scene: Any, depsgraph: Any) -> None:
        settings, stale = self._read_settings(scene), self.stale
        if settings[:1] != self._settings[:1]:
            stale |= Stale.BLUEPRINT
        if stale & Stale.OBJECT:
            stale |= self._follow_object()
        if stale & (Stale.OBJECT | Stale.TEXT | Stale.BLUEPRINT):  # the last, since any Action may be the text's
            self.restless = _can_reflow(self.text)
        if stale & Stale.TEXT or self.restless:
            before = self._layout_stamp
            self._layout_stamp, self.run = self.shapes.lay_out(self.text.evaluated_get(depsgraph), depsgraph)
            if before != self._layout_stamp:
                stale |= Stale.LOOK
        if stale & Stale.LOOK:
            self._needs_rest = self.shapes.dress(self.text, depsgraph, self._realized)
        if stale & Stale.BLUEPRINT:
            self.blueprint = blueprints.read(settings[0])
            self._blueprint_stamp = fingerprint.of_blueprint(self.blueprint)
        self._compile(settings[1])
        self._settings, self.stale, self.error = settings, Stale(0), ""
        rig.hide_source(self.text, True)

    def _follow_object(self) -> Stale:
        """Pass edits of the object on to the player, and tell what else they touch."""
        text = self.text
        if not text.library:
            rig.attach(text, self.player.object)
            mirror.settings(text, self.player.object)
        self._realized = bool(mirror.user_modifiers(text))
        worn, self._worn = self._worn, (text.data, self._realized, *(slot.material for slot in text.material_slots))
        if worn != self._worn:
            return Stale.TEXT | Stale.LOOK
        return Stale.TEXT if guide_objects(text.data) else Stale(0)

    def _compile(self, timing: Timing) -> None:
        stamp = fingerprint.of(self._layout_stamp, self._blueprint_stamp, timing, self._needs_rest, self._realized)
        if stamp != self._stamp:
            self.timing, self.program = timing, Program(self.blueprint, self.run, timing.hold, timing.end)
            self.player.staging = Staging(timing.start, timing.rate, self.run.em, self._realized)
            poser = Poser(self.program, self._needs_rest)
            self.shapes.offer(poser.looks)
            self.feed = Feed(self.player, poser, timing, stamp)
            self._stamp = stamp

    def fail(self, message: str) -> None:
        """Show the plain text and say why, once."""
        if message != self.error:
            print(f'Texturge: "{self.text.name}": {message}', file=sys.stderr)
        self.error, self._stamp = message, ""
        self.player.clear()
        rig.hide_source(self.text, False)


def _identify(player: Any) -> tuple[int, ...]:
    shapes = rig.shapes_of(player)
    return (
        *(block.session_uid for block in (player, player.data, shapes, shapes.data)),
        rig.own_modifier(player).as_pointer(),
    )


def _can_reflow(text: Any) -> bool:
    guides = guide_objects(text.data)
    keyed = any(fcurve.data_path != "eval_time" for fcurve in rna.fcurves_of(text.data))
    return keyed or any(map(_can_change, guides)) or (bool(guides) and _can_scale(text))


def _can_change(guide: Any) -> bool:
    keyed = any(fcurve.data_path != "eval_time" for fcurve in rna.fcurves_of(guide.data))
    return keyed or bool(guide.modifiers or guide.data.shape_keys) or _can_scale(guide)


def _can_scale(item: Any) -> bool:
    keyed = any("scale" in fcurve.data_path for fcurve in rna.fcurves_of(item))
    return keyed or bool(item.constraints) or (item.parent is not None and _can_scale(item.parent))
