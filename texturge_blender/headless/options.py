"""The look and output options that every rendering command takes."""

import argparse
import re
from fractions import Fraction
from pathlib import Path
from typing import Any

from ..core import limits
from ..core.colors import from_hex
from ..core.errors import TexturgeError
from ..core.model import STAGES

Color = tuple[float, ...]
# Broadcast rates, as people type them.
_NTSC = {"23.976": 24, "23.98": 24, "29.97": 30, "47.952": 48, "59.94": 60, "119.88": 120}


def color(typed: str) -> Color:
    try:
        return from_hex(typed)
    except TexturgeError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def size(typed: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,6})\s*[xX×]\s*(\d{1,6})", typed.strip())
    if not match or not all(4 <= int(side) <= limits.PIXELS for side in match.groups()):
        raise argparse.ArgumentTypeError(f'"{typed}" is no size. Give WIDTHxHEIGHT, each from 4 to {limits.PIXELS}.')
    return int(match[1]), int(match[2])


def frame_rate(typed: str) -> Fraction:
    if typed in _NTSC:
        return Fraction(_NTSC[typed] * 1000, 1001)
    if re.fullmatch(r"\d{1,6}([.]\d{1,6}|/[1-9]\d{0,5})?", typed) and 1 <= Fraction(typed) <= limits.FPS:
        return Fraction(typed)
    raise argparse.ArgumentTypeError(
        f'"{typed}" is no frame rate. Give one from 1 to {limits.FPS}, such as 25 or 29.97.'
    )


def count(typed: str) -> int:
    if not re.fullmatch(r"[1-9]\d{0,3}", typed):
        raise argparse.ArgumentTypeError(f'"{typed}" is not a whole number from 1 to 9999.')
    return int(typed)


def path(typed: str) -> Path:
    return Path(typed).expanduser()


def typed_text(typed: str) -> str:
    return typed.replace("\\n", "\n")


def add_to(parser: argparse.ArgumentParser) -> None:
    motion = parser.add_argument_group("animation (with none of these: pop-in, wave, fade-out)")
    for stage in STAGES:
        motion.add_argument(f"--{stage}", metavar="NAME", help=f"a preset or animation for the {stage} stage")
    motion.add_argument("--blueprint", type=path, metavar="FILE", help="a blueprint file")
    motion.add_argument("--hold", type=float, metavar="SECONDS", help="time between the intro and the outro")

    look = parser.add_argument_group("look (colours are #RRGGBB or #RRGGBBAA)")
    look.add_argument("--font", metavar="FILE", help="a font file")
    look.add_argument("--color", type=color, help="of the letters (white)")
    look.add_argument("--background", type=color, metavar="COLOR", help="behind them (transparent; black in MP4)")

    output = parser.add_argument_group("output")
    output.add_argument(
        "-o", "--output", required=True, metavar="FILE", help="NAME.mp4, .webm or .mov; ####.png or .exr; or NAME.png"
    )
    output.add_argument("--size", type=size, metavar="WxH", help="in pixels (1920x1080)")
    output.add_argument("--fps", type=frame_rate, help="frames per second (24)")
    output.add_argument("--engine", type=str.lower, choices=("cycles", "eevee"), help="renderer (cycles)")
    output.add_argument("--samples", type=count, metavar="N", help="per pixel (16)")
    output.add_argument("--save-blend", action="store_true", help="save the scene beside the output; do not render")


def stages(options: argparse.Namespace) -> dict[str, Any]:
    return {stage: name for stage in STAGES if (name := getattr(options, stage))}
