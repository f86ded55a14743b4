"""Read a text's stored settings into the model, keyed amounts included, and keep its list of parameters in step."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...core.animation import tweaks
from ...core.animation.curves import Sampler
from ...core.formats import subtitles
from ...core.model import limits, parameters
from ...core.model.blueprint import VALUE_SPECS, Blueprint
from ...core.model.settings import GROUPS, Cue, Settings, Sound, Tweak
from ...core.model.signals import Signal
from .. import rna
from ..data import fcurves, stored
from ..data.precision import Exact
from ..data.properties import edited
from .timing import Timing

_PLAIN = Exact("")


class Reader:
    """An amount with plain keys becomes a Signal. Any other that is animated is read as it is now, frame by frame."""

    def __init__(self, text: Any, evaluated: Any, timing: Timing, previewed_frame: float | None) -> None:
        """On `previewed_frame`, a value that was changed but is not keyed yet counts."""
        self._text, self._evaluated, self._timing, self._frame = text, evaluated, timing, previewed_frame
        self._animated: dict[str, list[Any]] = {}
        for fcurve in rna.fcurves_of(text):
            if fcurve.data_path.startswith("texturge."):
                self._animated.setdefault(fcurve.data_path, []).append(fcurve)
        self.is_live = self.is_previewing = False

    def settings(self, blueprint: Blueprint) -> Settings:
        own = self._text.texturge
        groups = {name: stored.read(getattr(own, name), kind) for name, kind in GROUPS.items() if name in own}
        if "counter" in groups and own.counter.enabled:
            amounts = {
                name: self._amount(own.counter, name, 0, getattr(groups["counter"], name))
                for name in ("progress", "value")
            }
            groups["counter"] = replace(groups["counter"], **amounts)
        layers = (layer for animation in blueprint.animations for layer in animation.layers)
        is_near = own.effector and any(selector.by == "near" for layer in layers for selector in layer.select)
        return Settings(
            values=self._values(blueprint),
            tweaks=tuple(filter(None, current_tweaks(self._text))),
            sounds=tuple(stored.read(item, Sound) for item in own.sounds),
            effector=self._effector() if is_near else None,
            **groups,
        )

    def _effector(self) -> tuple[float, ...]:
        self.is_live = True
        place = self._evaluated.texturge.effector.matrix_world.translation
        return tuple(self._evaluated.matrix_world.inverted_safe() @ place)

    def _values(self, blueprint: Blueprint) -> dict[str, Any]:
        values, declared = {}, parameters.staged(blueprint)
        for item in self._text.texturge.parameters:
            if item.name not in declared or declared[item.name].kind != item.kind:
                continue
            if item.overridden or item.path_from_id(item.kind) in self._animated:
                value = stored.get(item, item.kind, VALUE_SPECS[item.kind], _PLAIN)
                if isinstance(value, tuple):  # a colour, whose keys are in the working space
                    parts = enumerate(map(_PLAIN.read, item.color))
                    amounts = tuple(self._amount(item, item.kind, index, part) for index, part in parts)
                    value = stored.space_of(item).read_keyed(amounts)
                elif isinstance(value, float):
                    value = self._amount(item, item.kind, 0, value)
                values[item.name] = value
        return values

    def _amount(self, struct: Any, name: str, index: int, value: float) -> Any:
        path, data = struct.path_from_id(name), self._text.animation_data
        curves = [one for one in self._animated.get(path, ()) if one.array_index == index and not one.mute]
        if not curves:
            return value
        fcurve = curves[0]
        is_mixed = (
            len(curves) > 1 or data.nla_tracks or data.action_influence != 1 or data.action_blend_type != "REPLACE"
        )
        is_plain = 0 < len(fcurve.keyframe_points) <= limits.KEYS and fcurve.extrapolation == "CONSTANT"
        if is_mixed or fcurve.driver or fcurve.modifiers or not is_plain:
            self.is_live = True
            now = self._evaluated.path_resolve(path)
            return float(now if isinstance(now, float) else now[index])
        if self._frame is not None and not np.isclose(fcurve.evaluate(self._frame), value, 1e-4, 1e-4):
            self.is_previewing = True
            return value
        curve, timing = fcurves.read_curve(path, fcurve, 1.0, _PLAIN, most=1e18), self._timing
        sampler = Sampler(curve)
        reached = np.append(sampler(np.linspace(sampler.times[0], sampler.times[-1], 512)), sampler.values)
        return Signal(
            (curve, timing.start, timing.rate),
            (timing.seconds(curve.keys[0].time), timing.seconds(curve.keys[-1].time)),
            (float(reached.min()), float(reached.max())),
            lambda seconds: sampler(timing.frame(seconds)) + np.zeros(seconds.shape, np.float32),
        )


def current_tweaks(text: Any) -> list[Tweak | None]:
    """Each stored tweak, moved along with its characters. None for one whose characters are gone."""
    own = text.texturge
    made = tuple(stored.read(item, Tweak) for item in own.tweaks)
    return tweaks.followed(made, own.tweaked_body or text.data.body, text.data.body) if made else []


def add_tweak(text: Any, tweak: Tweak) -> None:
    own = text.texturge
    kept = [*filter(None, current_tweaks(text)), tweak]
    own.tweaks.clear()
    for one in kept:
        stored.write(own.tweaks.add(), one)
    own.tweaked_body = text.data.body


def cues_of(text: Any) -> tuple[Cue, ...]:
    cues = tuple(Cue(_PLAIN.read(item.start), _PLAIN.read(item.end), item.text) for item in text.texturge.cues)
    subtitles.check(cues)
    return cues


def list_parameters(text: Any, blueprint: Blueprint, overrides: parameters.Values | None = None) -> None:
    """Give the text an item for each of the stages' parameters, which panels show and keys can be put on."""
    items, declared = text.texturge.parameters, parameters.staged(blueprint)
    keyed = {fcurve.data_path for fcurve in rna.fcurves_of(text)}

    def is_own(item: Any) -> bool:
        return bool(item.overridden or (keyed and item.path_from_id(item.kind) in keyed))

    for index in reversed(range(0 if text.override_library else len(items))):
        if items[index].name not in declared and not is_own(items[index]):
            items.remove(index)
    for name, parameter in declared.items():
        item = items.get(name)
        if item is None:
            if text.override_library:
                continue
            item = items.add()
            item["name"] = name
        if item.kind != parameter.kind:
            item["kind"], item["overridden"] = parameter.kind, False
        item["min"], item["max"] = parameter.min, parameter.max
        if overrides and name in overrides:
            item["overridden"] = True
            stored.put(item, item.kind, parameters.spec_of(parameter), overrides[name], Exact(""))
        elif not is_own(item):
            stored.put(item, item.kind, parameters.spec_of(parameter), parameter.default, Exact(""))


def reset_parameters(text: Any, prefix: str = "") -> None:
    """Back to their defaults, with no keys or drivers."""
    for item in (item for item in text.texturge.parameters if f"{item.name}.".startswith(prefix)):
        item["overridden"] = False
        rna.remove_fcurves(text, item.path_from_id(item.kind))


def overridden(text: Any, blueprint: Blueprint) -> parameters.Values:
    """The parameters that the text has values of its own for, as they are now."""
    declared = parameters.staged(blueprint)
    own = (item for item in text.texturge.parameters if item.overridden and item.name in declared)
    return {item.name: stored.get(item, item.kind, VALUE_SPECS[item.kind], _PLAIN) for item in own}


def touch(text: Any) -> None:
    """Note an edit that has no callback."""
    edited.add(text.session_uid)
