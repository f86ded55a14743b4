"""Read and write the blueprint file format. docs/blueprint-format.md describes it."""

import json
from collections.abc import Collection
from itertools import pairwise
from pathlib import Path
from typing import Any

from . import files, limits
from .channels import REST
from .easing import INTERPOLATIONS
from .errors import TexturgeError, unknown
from .fields import NUMBER, SECONDS, TEXT, Spec, specs, wrong
from .model import FORMAT, STAGES, Animation, Blueprint, Curve, Key, Layer, Modifier, Point, Preview, Stage, Transitions

_INTERPOLATION = Spec("choice", "linear", "", choices=INTERPOLATIONS)


def load(path: Path) -> Blueprint:
    try:
        with path.open("rb") as file:
            content = file.read(limits.BLUEPRINT_BYTES + 1)
        if len(content) > limits.BLUEPRINT_BYTES:
            raise TexturgeError(f"it is over {limits.BLUEPRINT_BYTES >> 20} MB. Split it into smaller blueprints.")
        return parse(json.loads(content, object_pairs_hook=_without_repeats))
    except OSError as error:
        raise TexturgeError(f"Cannot read the blueprint {path}: {error.strerror}. Check the path.") from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise TexturgeError(f"{path}: not valid JSON at {place}: {error.msg}.") from None
    except UnicodeDecodeError:
        raise TexturgeError(f"{path}: its encoding is not Unicode. Save it as UTF-8.") from None
    except (RecursionError, ValueError):
        raise TexturgeError(f"{path}: it nests too deeply or holds too long a number to be a blueprint.") from None
    except TexturgeError as error:
        raise TexturgeError(f"{path}: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for name, item in pairs:
        if name in result:
            raise TexturgeError(f'"{name[:80]}" is given twice in one object. Keep one.')
        result[name] = item
    return result


def parse(data: Any) -> Blueprint:
    """The blueprint that `data` describes. Its stages may still name presets."""
    version = data.get("format", FORMAT) if isinstance(data, dict) else FORMAT
    if Spec("integer", FORMAT, "", low=1).check(version, "format") > FORMAT:
        raise TexturgeError(f"format: {version} is newer than this Texturge reads ({FORMAT}). Update Texturge.")
    plain = _plain(Blueprint, data, "", ("format", "animations", "stages", "transitions", "preview"))
    animations = tuple(_animation(*item) for item in _items(data, "animations", "", limits.ANIMATIONS))
    names = [animation.name.casefold() for animation in animations]
    for index, name in enumerate(names):
        if not name or name in names[:index]:
            raise TexturgeError(f"animations[{index}].name: give each animation a name of its own.")
    stages = _object(data.get("stages", {}), "stages", STAGES, "stage")
    plain.update({name: _stage(stage, name) for name, stage in stages.items() if stage is not None})
    return Blueprint(
        animations,
        transitions=Transitions(**_plain(Transitions, data.get("transitions", {}), "transitions")),
        preview=Preview(**_plain(Preview, data.get("preview", {}), "preview")),
        **plain,
    )


def _at(place: str, name: str) -> str:
    return f"{place}.{name}" if place else name


def _object(data: Any, place: str, valid: Collection[str], what: str = "field") -> dict[str, Any]:
    if not isinstance(data, dict):
        raise wrong(place or "blueprint", "an object in braces", data)
    for name in data:
        if name not in valid:
            raise unknown(what, name, valid, place or "blueprint")
    return data


def _plain(model: type, data: Any, place: str, others: tuple[str, ...] = ()) -> dict[str, Any]:
    """The checked values of the declared fields. `others` are the fields that the caller reads."""
    declared = specs(model)
    given = _object(data, place, (*declared, *others))
    return {name: declared[name].check(item, _at(place, name)) for name, item in given.items() if name in declared}


def _list(data: Any, place: str, limit: int) -> list[tuple[Any, str]]:
    if not isinstance(data, list | tuple):
        raise wrong(place, "a list in brackets", data)
    if len(data) > limit:
        raise TexturgeError(f"{place}: {len(data):,} entries are more than the limit of {limit:,}. Use fewer.")
    return [(item, f"{place}[{index}]") for index, item in enumerate(data)]


def _items(data: dict[str, Any], name: str, place: str, limit: int) -> list[tuple[Any, str]]:
    return _list(data.get(name, []), _at(place, name), limit)


def _stage(data: Any, name: str) -> Stage:
    place = f"stages.{name}"
    data = {"animation": data} if isinstance(data, str) else data
    plain = _plain(Stage, data, place, ("animation",))
    stage = Stage(TEXT.check(data.get("animation"), f"{place}.animation"), **plain)
    if stage.cps is not None and stage.duration is not None:
        raise TexturgeError(f"{place}: cps and duration both set the pace. Keep one.")
    if stage.loops == 0 and name != "default":
        raise TexturgeError(f"{place}.loops: only the default stage can be endless. Give 1 or more.")
    return stage


def _default_blend(index: int) -> str:
    return "additive" if index else "override"


def _animation(data: Any, place: str) -> Animation:
    plain = _plain(Animation, data, place, ("layers",))
    layers = _items(data, "layers", place, limits.LAYERS)
    return Animation(tuple(_layer(*item, _default_blend(index)) for index, item in enumerate(layers)), **plain)


def _layer(data: Any, place: str, blend: str) -> Layer:
    plain = {"blend": blend, **_plain(Layer, data, place, ("curves",))}
    given = _object(data.get("curves", {}), f"{place}.curves", REST, "channel")
    curves = (_curve(name, given[name], f"{place}.curves.{name}") for name in REST if name in given)
    layer = Layer(tuple(curve for curve in curves if curve.keys), **plain)
    if layer.offset >= layer.every:
        raise TexturgeError(f'{place}.offset: {layer.offset} selects nothing. Keep it below "every" ({layer.every}).')
    return layer


def _curve(channel: str, data: Any, place: str) -> Curve:
    data = data if isinstance(data, dict) else {"keys": data}
    plain = _plain(Curve, data, place, ("keys", "modifiers"))
    keys = sorted((_key(*item) for item in _list(data.get("keys", []), place, limits.KEYS)), key=lambda key: key.time)
    for key, following in pairwise(keys):
        if following.time - key.time < 1e-6 * max(1.0, key.time):
            raise TexturgeError(f'{place}: two keys at {key.time:g} s. For a step, make the key before it "constant".')
    modifiers = tuple(_modifier(*item) for item in _items(data, "modifiers", place, limits.LAYERS))
    return Curve(channel, tuple(keys), modifiers, **plain)


def _key(data: Any, place: str) -> Key:
    if not isinstance(data, list | tuple) or not 2 <= len(data) <= 4:
        raise wrong(place, "a key: [time, value] or [time, value, interpolation]", data)
    usual: list[Any] = ["linear", {}]
    time, value, interpolation, details = list(data) + usual[len(data) - 2 :]
    plain = _plain(Key, details, f"{place}[3]", ("left", "right"))
    for side in ("left", "right"):
        if side in details:
            plain[side] = _point(details[side], f"{place}[3].{side}")
            plain.setdefault(f"{side}_type", "free")
    return Key(
        SECONDS.check(time, f"{place}[0]"),
        NUMBER.check(value, f"{place}[1]"),
        _INTERPOLATION.check(interpolation, f"{place}[2]"),
        **plain,
    )


def _point(data: Any, place: str) -> Point:
    if not isinstance(data, list | tuple) or len(data) != 2:
        raise wrong(place, "a handle: [seconds, value] from its key", data)
    return NUMBER.check(data[0], place), NUMBER.check(data[1], place)


def _modifier(data: Any, place: str) -> Modifier:
    if not isinstance(data, dict) or not isinstance(data.get("type"), str):
        raise wrong(place, 'an F-curve modifier, such as {"type": "NOISE"}', data)

    def frozen(item: Any, at: str) -> object:
        if isinstance(item, list | tuple):
            return tuple(frozen(*part) for part in _list(item, at, limits.KEYS))
        return item if isinstance(item, str | int) else NUMBER.check(item, at)

    return tuple(sorted((name, frozen(item, _at(place, name))) for name, item in data.items()))


def dump(blueprint: Blueprint) -> dict[str, Any]:
    """The file's content. Fields at their defaults are left out."""
    stages = {
        name: {"animation": stage.animation, **_changed(stage)} if _changed(stage) else stage.animation
        for name, stage in blueprint.stages.items()
    }
    sections = {
        "animations": [_dump_animation(animation) for animation in blueprint.animations],
        "stages": stages,
        "transitions": _changed(blueprint.transitions),
        "preview": _changed(blueprint.preview),
    }
    return {"format": FORMAT, **_changed(blueprint), **_filled(sections)}


def _filled(sections: dict[str, Any]) -> dict[str, Any]:
    return {name: section for name, section in sections.items() if section}


def _listed(item: Any) -> Any:
    return [_listed(part) for part in item] if isinstance(item, tuple) else item


def _changed(model: Any, **defaults: Any) -> dict[str, Any]:
    values = {
        name: (getattr(model, name), defaults.get(name, spec.default)) for name, spec in specs(type(model)).items()
    }
    return {name: _listed(item) for name, (item, default) in values.items() if item != default}


def _dump_animation(animation: Animation) -> dict[str, Any]:
    layers = [
        {**_changed(layer, blend=_default_blend(index)), "curves": {c.channel: _dump_curve(c) for c in layer.curves}}
        for index, layer in enumerate(animation.layers)
    ]
    return {**_changed(animation), "layers": layers}


def _dump_curve(curve: Curve) -> Any:
    keys = [_dump_key(key) for key in curve.keys]
    modifiers = [{name: _listed(item) for name, item in modifier} for modifier in curve.modifiers]
    details = {**_changed(curve), **_filled({"modifiers": modifiers})}
    return {"keys": keys, **details} if details else keys


def _dump_key(key: Key) -> list[Any]:
    handles = _filled({"left": _listed(key.left), "right": _listed(key.right)})
    details = {**handles, **_changed(key, **{f"{side}_type": "free" for side in handles})}
    if details:
        return [key.time, key.value, key.interpolation, details]
    return [key.time, key.value] + [key.interpolation] * (key.interpolation != "linear")


def save(content: dict[str, Any], path: Path) -> None:
    with files.written_whole(path) as partial:
        partial.write_text(to_text(content) + "\n", encoding="utf-8")


def to_text(data: Any, indent: str = "") -> str:
    """JSON for people: whatever fits on a line stays on one."""
    line = json.dumps(data, ensure_ascii=False)
    if len(indent) + len(line) <= 96 or not isinstance(data, dict | list):
        return line
    inner = indent + "  "
    if isinstance(data, list):
        return "[\n" + ",\n".join(inner + to_text(item, inner) for item in data) + f"\n{indent}]"
    lines = (f"{inner}{json.dumps(name)}: {to_text(item, inner)}" for name, item in data.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
