"""What scenes pay for titles that are at rest or absent."""

import statistics
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import bpy

import texturge_blender as texturge
from texturge_blender import ready
from texturge_blender.core.style import Style

from . import peers
from .playback import replay, three_layers

_TURNS = 5


def _title(seed: int, glyphs: int = 30, **how: Any) -> Any:
    text = peers.plain_text(peers.words(glyphs, seed))
    texturge.animate(text, **how)
    return text


def _two_moving(others: int, add: Callable[[int], object], glyphs: int = 30) -> None:
    for seed in (1, 2):
        _title(seed, glyphs, blueprint=three_layers())
    for number in range(others):
        add(number)


def _waiting(others: int, glyphs: int = 30) -> None:
    _two_moving(others, lambda n: _title(n, glyphs, intro="pop-in", start_frame=200 + n), glyphs)


def _on_show(others: int) -> None:
    _two_moving(others, lambda n: _title(n, intro="pop-in", start_frame=-200))


def _lower_thirds(others: int) -> None:
    def add(number: int) -> None:
        for text in ready.lower_third(bpy.context.scene, peers.words(15, number), "A role", Style()):
            text.texturge.start_frame += 200 + number

    _two_moving(others // 2, add)


def _in_turn(others: int) -> None:
    """Each lasts 100 frames, and the next begins halfway. Alone, two such titles last the whole pass."""
    for number in range(others + 2):
        start = 50 * number - 49 if others else 1
        own = _title(number, intro="pop-in", default="wave", outro="fade-out", start_frame=start).texturge
        own.hold_mode, own.end_frame = "FRAME", start + 98
    bpy.context.scene.frame_end = 50 * (others + 2)


def _played(build: Callable[[int], None], others: int) -> float:
    peers.empty_scene().frame_end = 300
    build(others)
    return replay()


def bystanders() -> Iterator[str]:
    yield "5,000 objects and no title, ms a frame | With Texturge disabled"
    scene = peers.empty_scene()
    for _ in range(5000):
        scene.collection.objects.link(bpy.data.objects.new("Other", None))
    enabled = replay()
    texturge.unregister()
    disabled = replay()
    texturge.register()
    yield f"{enabled:.3f} | {disabled:.3f}"


def crowds() -> Iterator[str]:
    yield "50 titles, of which 2 move; the others | ms a frame | Those 2 alone | Ratio"
    cases: dict[str, Callable[[int], None]] = {
        "Wait for their start": _waiting,
        "Wait, with 300 glyphs each": partial(_waiting, glyphs=300),
        "Stand still on show": _on_show,
        "Are pinned lower thirds": _lower_thirds,
        "Take their turns": _in_turn,
    }
    for name, build in cases.items():
        turns = [(_played(build, 48), _played(build, 0)) for _ in range(_TURNS)]
        crowded, alone = map(statistics.median, zip(*turns, strict=True))
        yield f"{name} | {crowded:.3f} | {alone:.3f} | {crowded / alone:.2f}x"
