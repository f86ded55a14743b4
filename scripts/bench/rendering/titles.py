"""One title, beside stock Blender, Texturge's own use of Cycles, and Manim."""

import json
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from ..playback import seconds
from .measure import COLUMNS, H264_TITLE, ROOT, Command, Result, result, run, texturge, timed
from .workshop import BOLD, FPS, Workshop

_STOCK_SCRIPT = Path(__file__).with_name("stock_blender.py")
_STOCK_STEP = 8
_MANIM_SCRIPT = Path(__file__).with_name("manim_scene.py")
_MANIM_HOME = ROOT / ".venv-manim"
_MANIM_VERSION = "0.22"
_MANIM_PACKAGES = ("build-essential", "pkg-config", "libcairo2-dev", "libpango1.0-dev")
_MANIM_ENCODERS = 4  # its own advice; with the default of 1 it waits for the encoder after each animation
_SHORT_TITLE = (
    *("Quartz Valley Nights", "--intro", "slide-in", "--default", "float", "--outro", "pop-out"),
    *("--color", "#FFE2A8", "--outline", "#5A1E0A", "--background", "#14202E"),
)
_WORDS, _COLOR, _BACKGROUND = "Harbour Lights Festival", "#9CE8D0", "#201830"
_SIZE = 0.18  # of the frame's height


def _by_texturge(room: Path, *arguments: object) -> Result:
    video, frames = room / "video" / "title.mp4", room / "frames"
    took = timed(video.parent, texturge("render", *arguments, "-o", video))
    run(texturge("render", *arguments, "-o", frames / "####.png"))
    return result(took, video, frames)


def _by_stock_blender(room: Path, frames: Path, *arguments: object) -> Result:
    """`frames` are Cycles' of the same title. Blender encodes those for the size and the PSNR."""
    run(texturge("render", *arguments, "--save-blend", "-o", room / "title.mp4"))
    blend, video = next(room.glob("*.blend")), room / "whole.mp4"
    printed: list[str] = []
    took = seconds(lambda: printed.append(run((sys.executable, _STOCK_SCRIPT, "render", blend, _STOCK_STEP))))
    left_out = float(re.findall(r"Left out: (\S+)", printed[0])[0])
    run((sys.executable, _STOCK_SCRIPT, "encode", blend, frames, video))
    return result(took + left_out, video, frames)


def title(shop: Workshop) -> Iterator[str]:
    length = shop.amount(4, 3)
    arguments = (*_SHORT_TITLE, "--length", length, *shop.size_option)
    own = _by_texturge(shop.room("title/own"), *arguments)
    cycles_room = shop.room("title/cycles")
    cycles = _by_texturge(cycles_room, *arguments, "--engine", "cycles")
    stock = _by_stock_blender(shop.room("title/stock"), cycles_room / "frames", *arguments, "--engine", "cycles")
    yield f"A title of {length} s, as MP4 | {COLUMNS}"
    yield f"Texturge | {own.cells(own)}"
    yield f"Texturge with `--engine cycles` | {cycles.cells(own)}"
    yield f"Stock Blender, timed on every {_STOCK_STEP}th frame and scaled | {stock.cells(own)}"


def _installed_manim() -> Path:
    program = _MANIM_HOME / "bin" / "manim"
    if not program.exists():
        print(f"Installing Manim in {_MANIM_HOME}", file=sys.stderr)
        uv = shutil.which("uv") or ROOT / ".venv-uv" / "bin" / "uv"
        run((ROOT / "scripts" / "system-packages", *_MANIM_PACKAGES))
        run((uv, "venv", "--allow-existing", "--python", sys.executable, _MANIM_HOME))
        run((uv, "pip", "install", "--compile-bytecode", "--python", _MANIM_HOME, f"manim=={_MANIM_VERSION}.*"))
    run((program, "--version"))  # to warm it up
    return program


def _by_manim(shop: Workshop, length: int) -> tuple[Result, Result]:
    """With its own encoder settings, and with Texturge's, which are quicker."""
    room, font, program = shop.room("manim/peer"), shop.fonts[BOLD], _installed_manim()
    look = {"words": _WORDS, "color": _COLOR, "background": _BACKGROUND, "size": _SIZE, "seconds": length}
    typeface = {"font": str(font.path), "family": font.family, "cap_height": font.cap_height}
    (room / "title.json").write_text(json.dumps(look | typeface), encoding="utf-8")

    def manim(folder: Path, *options: object) -> Command:
        frame = ("--resolution", "{},{}".format(*shop.size), "--fps", FPS)
        quiet = ("--disable_caching", "--progress_bar", "none", "--verbosity", "error", "--silent")
        return (program, "render", _MANIM_SCRIPT, "Title", *frame, *quiet, "--media_dir", folder, *options)

    encoder = ["--video-codec", H264_TITLE.codec, "--max-inflight-encoders", _MANIM_ENCODERS]
    encoder += [f"--encoder-option={name}={value}" for name, value in H264_TITLE.options.items()]
    run(manim(room / "frames", "--format", "png-sequence"))

    def measured(folder: Path, *options: object) -> Result:
        took = timed(folder, manim(folder, *options))
        return result(took, next(folder.glob("**/Title.mp4")), next(room.glob("frames/**/*.png")).parent)

    return measured(room / "usual"), measured(room / "tuned", *encoder)


def manim(shop: Workshop) -> Iterator[str]:
    length = shop.amount(12, 3)
    own = _by_texturge(
        shop.room("manim/own"),
        *(_WORDS, "--intro", "pop-in", "--default", "wave", "--outro", "fade-out", "--length", length),
        *("--color", _COLOR, "--background", _BACKGROUND, *shop.size_option),
        *("--with", f"typography.axes=wght={BOLD}", "--with", f"placement.size={_SIZE}"),
    )
    usual, tuned = _by_manim(shop, length)
    yield f"A title of {length} s, as MP4 | {COLUMNS}"
    yield f"Texturge | {own.cells(own)}"
    yield f"Manim Community {_MANIM_VERSION} | {usual.cells(own)}"
    yield f"Manim with Texturge's encoder settings | {tuned.cells(own)}"
