"""The commands, whole process, beside Blender's own animation render of the same scene."""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from . import peers
from .playback import seconds

_STOCK = "import bpy, sys; bpy.ops.wm.open_mainfile(filepath=sys.argv[1]); bpy.ops.render.render(animation=True)"


def _run(*arguments: object) -> float:
    return seconds(lambda: subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True))


def _texturge(*arguments: object) -> float:
    return _run("-m", "texturge_blender", *arguments)


def titles() -> Iterator[str]:
    yield "1080p frames | Frames | Stock, s | Texturge, s | Ratio | Largest difference, in 255ths"
    for name, command in (
        ("A title that moves on every frame", ("render", "Hello Texturge")),
        ("A lower third", ("lower-third", "A Name Here", "And a role")),
    ):
        with tempfile.TemporaryDirectory() as folder:
            own = _texturge(*command, "-o", f"{folder}/own/####.png")
            _texturge(*command, "-o", f"{folder}/stock/####.png", "--save-blend")
            stock = _run("-c", _STOCK, f"{folder}/stock/stock.blend")
            frames = sorted(Path(folder, "own").iterdir())
            pairs = (
                [np.asarray(Image.open(one), int) for one in (path, Path(folder, "stock", path.name))]
                for path in frames
            )
            difference = max(np.abs(first - second).max() for first, second in pairs)
        yield f"{name} | {len(frames)} | {stock:.1f} | {own:.1f} | {stock / own:.1f}x | {difference}"


def volume() -> Iterator[str]:
    yield "At 640x360 | Seconds | Peak memory, MB"
    with tempfile.TemporaryDirectory() as folder:
        sheet, subtitles = Path(folder, "a.csv"), Path(folder, "a.srt")
        for count in (20, 200):
            sheet.write_text("name\n" + "\n".join(peers.words(14, row) for row in range(count)))
            took = _texturge(
                "batch", sheet, "--text", "{name}", "--size", "640x360", "-o", f"{folder}/{count}/{{row}}.png"
            )
            peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
            yield f"{count} name cards | {took:.1f} | {peak:.0f}"
        for minutes in (1, 59):
            stamps = (f"00:{index * minutes // 10:02}:{index * 6:02}" for index in range(10))
            subtitles.write_text(
                "".join(f"{at},000 --> {at},900\n{peers.words(24, n)}\n\n" for n, at in enumerate(stamps))
            )
            took = _texturge("captions", subtitles, "--size", "640x360", "-o", f"{folder}/a.mov")
            yield f"10 captions over {minutes} min, as MOV | {took:.1f} |"
