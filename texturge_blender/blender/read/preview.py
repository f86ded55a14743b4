"""While a layer's keys are edited, the viewport plays its animation alone, and the playhead is the layer's own time."""

from dataclasses import replace

import numpy as np
from bpy.types import Object

from ...core.model.blueprint import Blueprint, Curve, Key, Stage
from ...core.model.settings import Settings
from ...core.title.inputs import TitleInputs
from ...core.title.timing import Timing
from .. import rna
from ..data import blueprints
from ..data.fcurves import ADDRESS

_TIMINGS = ("duration", "speed", "start")


def of_active_layer(inputs: TitleInputs, text: Object, edited_frame: float | None) -> TitleInputs:
    """On `edited_frame`, values that are not keyed yet count."""
    action = text.texturge.blueprint
    rate = action.texturge.rate
    animation = inputs.blueprint.animations[action.texturge.active_animation]
    index = blueprints.active_animation(action).active_layer
    layer = animation.layers[index]
    if edited_frame is not None:
        curves = (_with_unkeyed(curve, text.texturge.player, edited_frame, rate) for curve in layer.curves)
        layer = replace(layer, curves=tuple(curves))
    # The playhead runs along the keys as they are drawn, so the layer is not stretched.
    layer = replace(layer, duration=None, speed=1.0, start=0.0, trim_start=0.0, trim_end=0.0, direction="forward")
    layer = replace(layer, bind=tuple(binding for binding in layer.bind if binding.target not in _TIMINGS))
    animation = replace(animation, layers=(*animation.layers[:index], layer, *animation.layers[index + 1 :]))
    others = tuple(other for other in inputs.blueprint.animations if other.name != animation.name)
    own = inputs.settings
    return replace(
        inputs,
        blueprint=Blueprint((animation, *others), default=Stage(animation.name), anchor=inputs.blueprint.anchor),
        settings=Settings(own.look, own.typography, placement=own.placement, effector=own.effector),
        timing=Timing(0, rate),
        cues=(),
        is_preview=True,
    )


def _with_unkeyed(curve: Curve, player: Object, frame: float, rate: float) -> Curve:
    path, index = ADDRESS[curve.channel]
    fcurve = next(one for one in rna.fcurves_of(player) if (one.data_path, one.array_index) == (path, index))
    value = float(np.ravel(player.path_resolve(path))[index])
    if curve.mute or np.isclose(value, fcurve.evaluate(frame), 1e-4, 1e-4):
        return curve
    time = frame / rate
    keys = [Key(time, value), *(key for key in curve.keys if abs(key.time - time) > 1e-4)]
    return Curve(curve.channel, tuple(sorted(keys, key=lambda key: key.time)))
