"""Editing a layer's keys.

Blender's editors show only what animates a selected object, and the text may have keys of its own. So the player
takes the blueprint as its Action, with the layer's slot. Meanwhile the viewport plays that animation alone, on a
clock that makes the playhead the layer's own time. Renders and saved frames ignore all this.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from ...core.model.blueprint import Blueprint, Curve, Key, Stage
from ...core.model.channels import TRACK_OF
from .. import rna
from ..data import blueprints
from ..data.fcurves import ADDRESS
from ..read.timing import Timing


def is_on(player: Any) -> bool:
    return bool(player and player.animation_data and player.animation_data.action)


def begin(text: Any) -> None:
    text.texturge.player.animation_data_create().action = text.texturge.blueprint
    follow(text)


def end(text: Any) -> None:
    player = text.texturge.player
    if is_on(player):
        player.animation_data.action = None
        player.property_unset("texturge")


def follow(text: Any) -> None:
    """Keep the player on the active layer's curves, and new curves in their track's group."""
    action, data = text.texturge.blueprint, text.texturge.player.animation_data
    layer = blueprints.active_layer(action)
    slot = layer and blueprints.slot_of(layer)
    if data.action != action or slot is None:
        return end(text)
    if data.action_slot != slot:
        data.action_slot = slot
    if layer.name and not slot.name_display.startswith(layer.name[:50]):
        slot.name_display = layer.name
    tracks = text.texturge.player.texturge.tracks
    if tracks.name != layer.name:  # the animation editors show it beside each channel
        tracks.name = layer.name
    bag, labels = blueprints.bag_of(layer), {path: TRACK_OF[channel].label for channel, (path, _) in ADDRESS.items()}
    for fcurve in list(bag.fcurves) if bag else ():
        if (label := labels.get(fcurve.data_path)) and getattr(fcurve.group, "name", "") != label:
            fcurve.group = bag.groups.get(label) or bag.groups.new(label)
    return None


def staged(text: Any, blueprint: Blueprint, previewed_frame: float | None) -> tuple[Blueprint, Timing]:
    """The active animation alone, and its clock. On `previewed_frame`, values that are not keyed yet count."""
    action = text.texturge.blueprint
    data, index = action.texturge, blueprints.active_animation(action).active_layer
    animation = blueprint.animations[data.active_animation]
    layer = animation.layers[index]
    if previewed_frame is not None:
        layer = replace(
            layer,
            curves=tuple(_with_unkeyed(one, text.texturge.player, previewed_frame, data.rate) for one in layer.curves),
        )
    # The playhead runs along the keys as they are drawn, so the layer is not stretched.
    layer = replace(layer, duration=None, speed=1.0, start=0.0, trim_start=0.0, trim_end=0.0, direction="forward")
    layer = replace(layer, bind=tuple(one for one in layer.bind if one.target not in ("duration", "speed", "start")))
    animation = replace(animation, layers=(*animation.layers[:index], layer, *animation.layers[index + 1 :]))
    others = tuple(one for one in blueprint.animations if one.name != animation.name)
    return Blueprint((animation, *others), default=Stage(animation.name), anchor=blueprint.anchor), Timing(0, data.rate)


def _with_unkeyed(curve: Curve, player: Any, frame: float, rate: float) -> Curve:
    path, index = ADDRESS[curve.channel]
    fcurve = next(one for one in rna.fcurves_of(player) if (one.data_path, one.array_index) == (path, index))
    value, time = float(np.ravel(player.path_resolve(path))[index]), frame / rate
    if curve.mute or np.isclose(value, fcurve.evaluate(frame), 1e-4, 1e-4):
        return curve
    keys = [Key(time, value), *(key for key in curve.keys if abs(key.time - time) > 1e-4)]
    return Curve(curve.channel, tuple(sorted(keys, key=lambda key: key.time)))
