"""What enabling, setting up and editing cost."""

import statistics
import subprocess
import sys
import tracemalloc
from collections.abc import Callable, Iterator

import bpy

import texturge_blender as texturge
from texturge_blender.blender.data import blueprints

from . import peers
from .playback import animated, replay, seconds, three_layers


def set_up() -> Iterator[str]:
    yield "Glyphs | Set-up, ms | Blender's own fill, ms | Peak Python and numpy memory, MB"
    for glyphs in (1000, 10_000):
        peers.empty_scene()
        text = peers.plain_text(peers.words(glyphs))
        fill = seconds(bpy.context.view_layer.update)
        own = seconds(lambda text=text: texturge.animate(text, three_layers()))  # type: ignore[misc]
        texturge.remove(text)
        tracemalloc.start()
        texturge.animate(text, three_layers())
        replay()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield f"{glyphs:,} | {own * 1000:.0f} | {fill * 1000:.0f} | {peak / 2**20:.0f}"


def edit(change: Callable[[int], object]) -> float:
    def once(turn: int) -> float:
        return seconds(lambda: (change(turn), bpy.context.view_layer.update()))

    return statistics.median(map(once, range(2, 22))) * 1000


def edits() -> Iterator[str]:
    yield "Edit of 200 glyphs | ms | To Blender's refill"
    peers.empty_scene()
    text = peers.plain_text("")

    def retype(turn: int) -> None:
        text.data.body = peers.words(200, turn)

    plain = edit(retype)
    text = animated(peers.words(200), three_layers())
    key = blueprints.bag_of(text.texturge.blueprint.texturge.animations[0].layers[0]).fcurves[0].keyframe_points[1]

    def add_letter(turn: int) -> None:
        text.data.body = peers.words(199, turn) + chr(0xC0 + turn)

    changes = {
        "Retype": retype,
        "Retype, with a new letter": add_letter,
        "Drag a key": lambda turn: setattr(key, "co_ui", (12, turn)),
    }
    for name, change in changes.items():
        own = edit(change)
        yield f"{name} | {own:.1f} | {own / plain:.2f}x"


def enabling() -> Iterator[str]:
    yield "Importing and registering, ms"
    code = "import bpy; from time import perf_counter as now; t = now(); import texturge_blender as x; x.register()"
    code += "; print(now() - t)"
    runs = (subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout for _ in range(5))
    yield f"{statistics.median(float(printed.split()[-1]) for printed in runs) * 1000:.0f}"
