"""What setting up and editing cost, and what scenes pay for titles that are at rest or absent."""

import statistics
import subprocess
import sys
import tracemalloc
from collections.abc import Callable, Iterator

import bpy

import texturge_blender as texturge
from texturge_blender.scene import blueprints

from . import peers
from .playback import TURNS, animated, replay, seconds, three_layers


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


def _edit(change: Callable[[int], object]) -> float:
    def once(turn: int) -> float:
        return seconds(lambda: (change(turn), bpy.context.view_layer.update()))

    return statistics.median(map(once, range(2, 22))) * 1000


def edits() -> Iterator[str]:
    yield "Edit of 200 glyphs | ms | To Blender's refill"
    peers.empty_scene()
    text = peers.plain_text("")

    def retype(turn: int) -> None:
        text.data.body = peers.words(200, turn)

    plain = _edit(retype)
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
        own = _edit(change)
        yield f"{name} | {own:.1f} | {own / plain:.2f}x"


def bystanders() -> Iterator[str]:
    yield "Scene | ms a frame | Compared with | ms a frame"
    scene = peers.empty_scene()
    for _ in range(5000):
        scene.collection.objects.link(bpy.data.objects.new("Other", None))
    enabled = replay()
    texturge.unregister()
    disabled = replay()
    texturge.register()
    yield f"5,000 objects, no title | {enabled:.3f} | Texturge disabled | {disabled:.3f}"

    for glyphs in (30, 300):
        turns = [(_two_moving(glyphs, among=50), _two_moving(glyphs, among=2)) for _ in range(TURNS)]
        crowded, alone = map(statistics.median, zip(*turns, strict=True))
        yield f"50 titles of {glyphs} glyphs, 2 moving | {crowded:.3f} | those 2 alone | {alone:.3f}"


def _two_moving(glyphs: int, among: int) -> float:
    animated(peers.words(glyphs), three_layers())
    texturge.animate(peers.plain_text(peers.words(glyphs, 2)), three_layers())
    for number in range(among - 2):
        texturge.animate(peers.plain_text(peers.words(glyphs, number)), intro="pop-in", start_frame=200 + number)
    bpy.context.scene.frame_end = 300
    return replay()


def enabling() -> Iterator[str]:
    yield "Importing and registering, ms"
    code = "import bpy; from time import perf_counter as now; t = now(); import texturge_blender as x; x.register()"
    code += "; print(now() - t)"
    runs = (subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout for _ in range(5))
    yield f"{statistics.median(float(printed.split()[-1]) for printed in runs) * 1000:.0f}"
