"""What the rendering tables share: the frame's size, a folder, footage, and Texturge's font in a form for the peers."""

import io
import shutil
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import uharfbuzz
from fontTools import subset
from fontTools.ttLib import TTFont
from fontTools.varLib import instancer

from texturge_blender.typeset import fonts

from .measure import H264_FOOTAGE, ROOT, ffmpeg, run, texturge

FPS = 24
REGULAR, BOLD = 400, 700
_FULL_SIZE, _TINY_SIZE = (1920, 1080), (480, 270)
_LATIN = range(0x20, 0x180)
_FAMILY, _FULL_NAME, _POSTSCRIPT_NAME, _STYLE = 1, 4, 6, 2  # ids in a font's name table
_WINDOWS_ENGLISH = (3, 1, 0x409)
_BT709 = ("-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709")


class Font:
    """One weight of Texturge's default font as a file of its own, since libass reads no WOFF2 and sets no axis.

    Lengths are in Texturge's em, which is the height of the box around all of a font's glyphs.
    """

    def __init__(self, latin: bytes, em: int, weight: int, folder: Path) -> None:
        self.family = f"Bench{weight}"
        self.path = folder / f"{self.family}.ttf"
        font = TTFont(io.BytesIO(latin))
        axes = {axis.axisTag: axis.defaultValue for axis in font["fvar"].axes}
        font = instancer.instantiateVariableFont(font, {**axes, "wght": weight})
        font["name"].names = []
        names = {_FAMILY: self.family, _FULL_NAME: self.family, _POSTSCRIPT_NAME: self.family, _STYLE: "Regular"}
        for number, name in names.items():
            font["name"].setName(name, number, *_WINDOWS_ENGLISH)
        font.save(self.path)
        self._em = em
        self._shaper = uharfbuzz.Font(uharfbuzz.Face(self.path.read_bytes()))
        metrics = font["OS/2"]
        self.ascent, self.descent = metrics.usWinAscent / em, metrics.usWinDescent / em
        self.cap_height = metrics.sCapHeight / em

    def width(self, words: str) -> float:
        buffer = uharfbuzz.Buffer()
        buffer.add_str(words)
        buffer.guess_segment_properties()
        uharfbuzz.shape(self._shaper, buffer)
        return sum(position.x_advance for position in buffer.glyph_positions or ()) / self._em


@dataclass
class Workshop:
    folder: Path
    is_tiny: bool  # small and short jobs, which only show that the benchmark works

    @property
    def size(self) -> tuple[int, int]:
        return _TINY_SIZE if self.is_tiny else _FULL_SIZE

    @property
    def size_option(self) -> tuple[str, str]:
        return "--size", "{}x{}".format(*self.size)

    def amount(self, full: int, tiny: int) -> int:
        return tiny if self.is_tiny else full

    def room(self, name: str) -> Path:
        """An empty folder."""
        path = self.folder / name
        shutil.rmtree(path, ignore_errors=True)
        path.mkdir(parents=True)
        return path

    def warm_up(self) -> None:
        """Install FFmpeg, and fill the caches that a second command finds: bytecode, and the unpacked font."""
        run((ROOT / "scripts" / "system-packages", "ffmpeg"))
        run((sys.executable, "-m", "compileall", "-q", ROOT / "texturge_blender"))
        run(texturge("render", "Warm", "--outline", "--size", "64x36", "--fps", 2, "-o", self.room("warm") / "a.mp4"))

    @cached_property
    def fonts(self) -> dict[int, Font]:
        """By weight. They lie alone in one folder."""
        font = TTFont(fonts.default_font())
        em = font["head"].yMax - font["head"].yMin
        subsetter = subset.Subsetter()
        subsetter.populate(unicodes=_LATIN)
        subsetter.subset(font)
        font.flavor = None
        latin, folder = io.BytesIO(), self.room("fonts")
        font.save(latin)
        return {weight: Font(latin.getvalue(), em, weight, folder) for weight in (REGULAR, BOLD)}

    def footage(self, size: tuple[int, int], seconds: int, grain: int) -> Path:
        """A clip with sound in which every frame differs. `grain` is the strength of its noise."""
        width, height = size
        path = self.folder / f"footage-{width}x{height}-{seconds}-{grain}.mp4"
        if not path.exists():
            picture = f"testsrc2=s={width}x{height}:r={FPS},hue=s=0.4,noise=c0s={grain}:c0f=t"
            sources = ("-f", "lavfi", "-i", picture, "-f", "lavfi", "-i", "sine=r=48000")
            run(
                ffmpeg(
                    *sources,
                    "-t",
                    seconds,
                    *H264_FOOTAGE.arguments,
                    "-pix_fmt",
                    "yuv420p",
                    *_BT709,
                    "-c:a",
                    "aac",
                    path,
                )
            )
        return path
