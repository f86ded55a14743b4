"""The animations that ship with the product: each is a blueprint file with one animation and its stage."""

import functools
from dataclasses import dataclass, replace
from pathlib import Path

from . import blueprint_file
from .errors import unknown
from .model import Animation, Blueprint

FOLDER = Path(__file__).parent.parent / "presets"


@dataclass(frozen=True)
class Preset:
    animation: Animation
    stage: str


@functools.cache
def names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in FOLDER.glob("*.json")))


@functools.cache
def _load(name: str) -> Preset:
    blueprint = blueprint_file.load(FOLDER / f"{name}.json")
    return Preset(blueprint.animations[0], next(iter(blueprint.stages)))


def find(name: str) -> Preset | None:
    return _load(name.casefold()) if name.casefold() in names() else None


def every() -> list[Preset]:
    return [_load(name) for name in names()]


def copied_into(blueprint: Blueprint) -> Blueprint:
    """`blueprint` with its own copy of each preset that a stage names, so that no later release changes it."""
    for stage_name, stage in blueprint.stages.items():
        if blueprint.find(stage.animation):
            continue
        preset = find(stage.animation)
        if preset is None:
            known = (*(animation.name for animation in blueprint.animations), *names())
            raise unknown("animation or preset", stage.animation, known, f"stages.{stage_name}")
        blueprint = replace(blueprint, animations=(*blueprint.animations, preset.animation))
    return blueprint


def left_out_of(blueprint: Blueprint) -> Blueprint:
    """The reverse of `copied_into`: drop the copies that still equal their preset."""
    staged = {stage.animation for stage in blueprint.stages.values()}

    def is_copy(animation: Animation) -> bool:
        preset = find(animation.name)
        return animation.name in staged and preset is not None and preset.animation == animation

    return replace(blueprint, animations=tuple(item for item in blueprint.animations if not is_copy(item)))
