"""A batch of name cards, beside FFmpeg with libass at one process a card. Both use every core."""

import csv
import itertools
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from . import libass
from .measure import COLUMNS, CORES, H264_TITLE, Result, ffmpeg, quality, run, texturge, timed
from .workshop import FPS, REGULAR, Workshop

_GIVEN = "Amara Björn Chloé Dmitri Esther Farid Grace Hiroshi Inès Jakub Keiko Luis Maeve Nnamdi Olga Priya"
_FAMILY = "Adeyemi Brandt Costa Dubois Eriksen Fujita García Haddad Ivanova Jones Kowalski Lindqvist Murphy"
_ROLES = ("Head of Research", "Producer", "Field Geologist", "Mayor of Vexford", "Sound Designer", "Jury, 2019 to 2024")
_COLORS = ("#FFD166", "#8BE9C0", "#FF9AA2", "#FFFFFF", "#9CC9FF")
_BACKGROUND = "#28405C"
_SIZE = 0.14  # of the frame's height
_OUTLINE = 0.04  # em
_BASELINES = (-0.2, 0.7)  # em below the frame's middle, as Texturge centres two lines
_FADE = 0.4  # seconds
_OPTIONS = (
    *("--text", r"{name}\n{role}", "--color", "{color}", "--outline", "--with", f"placement.size={_SIZE}"),
    *("--intro", "fade-in", "--outro", "fade-out", "--set", "unit=text", "--set", f"duration={_FADE}"),
    *("--set", "outro.sink=0"),
)


class _Card(NamedTuple):
    name: str
    role: str
    color: str


def _cards(count: int) -> list[_Card]:
    chooser = random.Random(0)
    names = [" ".join(pair) for pair in itertools.product(_GIVEN.split(), _FAMILY.split())]
    return [_Card(name, chooser.choice(_ROLES), chooser.choice(_COLORS)) for name in chooser.sample(names, count)]


def _write_sheet(path: Path, rows: list[_Card]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([_Card._fields, *rows])
    return path


def _write_ass(shop: Workshop, path: Path, card: _Card, seconds: int, fade: float) -> str:
    (width, height), font = shop.size, shop.fonts[REGULAR]
    em, look = _SIZE * height, rf"{libass.color(card.color)}\fad({fade * 1000:.0f},{fade * 1000:.0f})"
    events = (
        libass.event(0, seconds, f"{{{libass.position(font, em, width / 2, height / 2 + drop * em)}{look}}}{line}")
        for line, drop in zip((card.name, card.role), _BASELINES, strict=True)
    )
    return libass.write_ass(path, shop.size, font, em, _OUTLINE, events)


def _size(folder: Path, ending: str, count: int) -> int:
    made = list(folder.glob(f"*{ending}"))
    if len(made) != count:
        raise SystemExit(f"{folder} holds {len(made)} cards, not {count}.")
    return sum(path.stat().st_size for path in made)


def _stills(shop: Workshop, count: int) -> tuple[Result, Result]:
    room, rows = shop.room("stills"), _cards(count)
    own, peer = room / "own", room / "peer"
    batch = ("batch", _write_sheet(room / "cards.csv", rows), *_OPTIONS, *shop.size_option, "--jobs", CORES)
    own_seconds = timed(own, texturge(*batch, "-o", own / "{row}.png"))
    commands = []
    for number, card in enumerate(rows, 1):
        drawn = _write_ass(shop, room / f"{number}.ass", card, 1, 0)
        source = f"color=black@0:s={shop.size_option[1]},format=rgba,{drawn}:alpha=1"
        commands.append(ffmpeg("-f", "lavfi", "-i", source, "-frames:v", 1, peer / f"{number}.png"))
    peer_seconds = timed(peer, *commands)
    return Result(own_seconds, _size(own, ".png", count), None), Result(peer_seconds, _size(peer, ".png", count), None)


def _movies(shop: Workshop, count: int, seconds: int) -> tuple[Result, Result]:
    room, rows = shop.room("movies"), _cards(count)
    own, peer = room / "own", room / "peer"
    own_frames, peer_frames = shop.room("movies/own-frames"), shop.room("movies/peer-frames")
    sheet = _write_sheet(room / "cards.csv", rows)
    batch = ("batch", sheet, *_OPTIONS, *shop.size_option, "--background", _BACKGROUND, "--length", seconds)
    own_seconds = timed(own, texturge(*batch, "--jobs", CORES, "-o", own / "{row}.mp4"))
    run(texturge(*batch, "--rows", 1, "-o", own_frames / "{row}" / "####.png"))
    plain = f"color={_BACKGROUND}:s={shop.size_option[1]}:r={FPS}:d={seconds}"
    drawn = [_write_ass(shop, room / f"{number}.ass", card, seconds, _FADE) for number, card in enumerate(rows, 1)]
    output = (*H264_TITLE.arguments, "-movflags", "+faststart")
    commands = [
        ffmpeg("-f", "lavfi", "-i", f"{plain},format=yuv420p,{one}", *output, peer / f"{number}.mp4")
        for number, one in enumerate(drawn, 1)
    ]
    peer_seconds = timed(peer, *commands)
    run(ffmpeg("-f", "lavfi", "-i", f"{plain},format=rgb24,{drawn[0]}", peer_frames / "%04d.png"))
    return (
        Result(own_seconds, _size(own, ".mp4", count), quality(own / "1.mp4", own_frames / "1")),
        Result(peer_seconds, _size(peer, ".mp4", count), quality(peer / "1.mp4", peer_frames)),
    )


def cards(shop: Workshop) -> Iterator[str]:
    yield f"Name cards, on {CORES} cores; PSNR of the first | By | {COLUMNS}"
    stills, movies, seconds = shop.amount(200, 3), shop.amount(12, 2), shop.amount(3, 1)
    for job, (own, peer) in (
        (f"{stills} stills with alpha", _stills(shop, stills)),
        (f"{movies} MP4s of {seconds} s", _movies(shop, movies, seconds)),
    ):
        yield f"{job} | Texturge | {own.cells(own)}"
        yield f"{job} | FFmpeg with libass | {peer.cells(own)}"
