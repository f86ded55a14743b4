"""Write the blueprint file format."""

import json
from pathlib import Path

from ..model.blueprint import FORMAT, Animation, Blueprint, Curve, Key, Stage, default_blend
from ..model.fields import Listing, listings, specs
from . import files
from .blueprint_file import Json

_LINE_WIDTH = 96


def dump(blueprint: Blueprint) -> dict[str, Json]:
    """The file's content. Fields at their defaults are left out."""
    stages = {name: _dump_stage(stage) for name, stage in blueprint.stages.items()}
    sections = {
        "animations": [_dump_animation(animation) for animation in blueprint.animations],
        "stages": stages,
        "transitions": _changed(blueprint.transitions),
        "preview": _changed(blueprint.preview),
    }
    return {"format": FORMAT, **_changed(blueprint), **_filled(sections)}


def _dump_stage(stage: Stage) -> Json:
    details = {**_changed(stage), **_filled({"parameters": {name: _listed(item) for name, item in stage.parameters}})}
    return {"animation": stage.animation, **details} if details else stage.animation


def _filled(sections: dict[str, Json]) -> dict[str, Json]:
    return {name: section for name, section in sections.items() if section}


def _listed(item: object) -> Json:
    return [_listed(element) for element in item] if isinstance(item, tuple) else item


def _changed(model: object, **defaults: object) -> dict[str, Json]:
    values = {
        name: (getattr(model, name), defaults.get(name, spec.default)) for name, spec in specs(type(model)).items()
    }
    plain = {name: _listed(item) for name, (item, default) in values.items() if item != default}
    return plain | _filled(
        {name: _dump_listing(one, getattr(model, name)) for name, one in listings(type(model)).items()}
    )


def _dump_listing(listing: Listing, items: tuple[object, ...]) -> Json:
    dumped = [_changed(item) for item in items]
    if not listing.key:
        return dumped
    named = {fields.pop(listing.key, ""): fields for fields in dumped}
    return {
        name: fields[listing.short] if list(fields) == [listing.short] else fields for name, fields in named.items()
    }


def _dump_animation(animation: Animation) -> dict[str, Json]:
    layers = [
        {**_changed(layer, blend=default_blend(index)), "curves": {c.channel: _dump_curve(c) for c in layer.curves}}
        for index, layer in enumerate(animation.layers)
    ]
    return {**_changed(animation), "layers": layers}


def _dump_curve(curve: Curve) -> Json:
    keys = [_dump_key(key) for key in curve.keys]
    modifiers = [{name: _listed(item) for name, item in modifier} for modifier in curve.modifiers]
    details = {**_changed(curve), **_filled({"modifiers": modifiers})}
    return {"keys": keys, **details} if details else keys


def _dump_key(key: Key) -> list[Json]:
    handles = _filled({"left": _listed(key.left), "right": _listed(key.right)})
    details = {**handles, **_changed(key, **{f"{side}_type": "free" for side in handles})}
    if details:
        return [key.time, key.value, key.interpolation, details]
    if key.interpolation != "linear":
        return [key.time, key.value, key.interpolation]
    return [key.time, key.value]


def save(content: dict[str, Json], path: Path) -> None:
    with files.written_whole(path) as partial:
        partial.write_text(to_text(content) + "\n", encoding="utf-8")


def to_text(data: Json, indent: str = "") -> str:
    """JSON for people: whatever fits on a line stays on one."""
    line = json.dumps(data, ensure_ascii=False)
    if len(indent) + len(line) <= _LINE_WIDTH or not isinstance(data, dict | list):
        return line
    inner = indent + "  "
    if isinstance(data, list):
        return "[\n" + ",\n".join(inner + to_text(item, inner) for item in data) + f"\n{indent}]"
    lines = (f"{inner}{json.dumps(name)}: {to_text(item, inner)}" for name, item in data.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def described(animation: Animation) -> dict[str, Json]:
    """Its parameters, each with its kind."""
    return {name: {"kind": "number", **fields} for name, fields in _changed(animation).get("parameters", {}).items()}
