"""Texturge's captions and cards, written as ASS for FFmpeg with libass."""

import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from .workshop import BOLD, REGULAR, Font, Workshop

ACCENT = "#7CE0FF"
_SPEECH = (
    "we left the harbour just before dawn and nobody spoke until the fog lifted over Quimper Bay where "
    "thirty gulls were waiting for our nets so Joaquín made coffee while I fixed the winch by hand"
)
_WORD_SECONDS = (0.28, 0.36, 0.44, 0.52)
_PAUSE = 0.12  # seconds between two cues
_FADE = 150  # milliseconds
# The scale of a word that pops in, in percent, by the millisecond.
_POP = ((60, 78), (125, 119), (225, 96), (300, 100))
_POP_FADE = 40  # milliseconds
_MIDDLE = 5  # an alignment


class Look(NamedTuple):
    """As in ready/layouts.py. The size and the baseline's height are shares of the frame's height."""

    options: tuple[str, ...]
    words_per_cue: int
    weight: int
    size: float
    outline: float  # em
    baseline: float


SOCIAL = Look(("--social", "--accent", ACCENT), 3, BOLD, 0.13, 0.06, 0.188)
PLAIN = Look(("--accent", ACCENT), 8, REGULAR, 0.075, 0.04, 0.063)


class Word(NamedTuple):
    text: str
    start: float
    end: float


def speech(seconds: float, look: Look) -> list[list[Word]]:
    """Cues that fill this time. A shorter time gives the first of the same cues."""
    chooser, vocabulary = random.Random(look.words_per_cue), _SPEECH.split()
    cues: list[list[Word]] = []
    at = 0.0
    while at < seconds:
        cue = []
        for text in chooser.sample(vocabulary, look.words_per_cue):
            end = min(at + chooser.choice(_WORD_SECONDS), seconds)
            if end - at > _PAUSE:
                cue.append(Word(text, at, end))
            at = end
        if cue:
            cues.append(cue)
        at += _PAUSE
    return cues


def _clock(seconds: float, digits: int) -> str:
    minutes, rest = divmod(round(seconds, digits), 60)
    return f"{int(minutes) // 60:02}:{int(minutes) % 60:02}:{rest:0{digits + 3}.{digits}f}"


def write_vtt(path: Path, cues: list[list[Word]]) -> Path:
    blocks = ["WEBVTT"]
    for first, *others in cues:
        words = [first.text, *(f"<{_clock(word.start, 3)}>{word.text}" for word in others)]
        blocks.append(f"{_clock(first.start, 3)} --> {_clock([first, *others][-1].end, 3)}\n{' '.join(words)}")
    path.write_text("\n\n".join(blocks) + "\n", encoding="utf-8")
    return path


def color(hexadecimal: str) -> str:
    """The tag for #RRGGBB."""
    return rf"\1c&H{bytes.fromhex(hexadecimal[1:])[::-1].hex()}&"


def position(font: Font, em: float, x: float, baseline: float) -> str:
    """The tag that centres a line on `x`. All is in pixels, from the top left."""
    return rf"\pos({x:.1f},{baseline - em * (font.ascent - font.descent) / 2:.1f})"


def event(start: float, end: float, text: str) -> str:
    return f"Dialogue: {_clock(start, 2)},{_clock(end, 2)},Default,{text}"


def write_ass(path: Path, size: tuple[int, int], font: Font, em: float, outline: float, events: Iterable[str]) -> str:
    """Gives the filter that draws it. `em` is in pixels, and `outline` in em."""
    height = em * (font.ascent + font.descent)  # which is what libass calls a font's size
    lines = (
        "[Script Info]\nScriptType: v4.00+\nScaledBorderAndShadow: yes\nKerning: yes\nWrapStyle: 2",
        "PlayResX: {}\nPlayResY: {}".format(*size),
        "[V4+ Styles]",
        "Format: Name,Fontname,Fontsize,PrimaryColour,OutlineColour,ScaleX,ScaleY,BorderStyle,Outline,Alignment",
        f"Style: Default,{font.family},{height:.2f},&H00FFFFFF,&H00000000,100,100,1,{outline * em:.2f},{_MIDDLE}",
        "[Events]\nFormat: Start, End, Style, Text",
        *events,
    )
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return f"subtitles={path}:fontsdir={font.path.parent}"


def _lit(word: Word, since: float) -> str:
    """Tags that give a word the accent while it is spoken, in an event that starts at `since`."""
    on, off = (round(1000 * (time - since)) for time in (word.start, word.end))
    white, accent = color("#FFFFFF"), color(ACCENT)
    before = rf"{white}\t({on},{on + 1},{accent})" if on else accent
    return rf"{before}\t({off},{off + 1},{white})"


def _popping(cue: list[Word], font: Font, em: float, middle: float, baseline: float) -> Iterator[str]:
    """An event for each word, since a word that grows within a line would push its neighbours."""
    starts = (0, *(time for time, _ in _POP))
    pop = "".join(rf"\t({start},{end},\fscx{to}\fscy{to})" for start, (end, to) in zip(starts, _POP, strict=False))
    texts = [word.text for word in cue]
    left = middle - em * font.width(" ".join(texts)) / 2
    for count, word in enumerate(cue, 1):
        x = left + em * (font.width(" ".join(texts[:count])) - font.width(word.text) / 2)
        tags = rf"{position(font, em, x, baseline)}\fad({_POP_FADE},0)\fscx0\fscy0{pop}{_lit(word, word.start)}"
        yield event(word.start, cue[-1].end, f"{{{tags}}}{word.text}")


def _fading(cue: list[Word], font: Font, em: float, middle: float, baseline: float) -> Iterator[str]:
    words = " ".join(f"{{{_lit(word, cue[0].start)}}}{word.text}" for word in cue)
    yield event(cue[0].start, cue[-1].end, rf"{{{position(font, em, middle, baseline)}\fad({_FADE},{_FADE})}}{words}")


def captions(shop: Workshop, path: Path, size: tuple[int, int], cues: list[list[Word]], look: Look) -> str:
    """Writes them, and gives the filter that draws them."""
    (width, height), font = size, shop.fonts[look.weight]
    em, events_of = look.size * height, _popping if look is SOCIAL else _fading
    events = (line for cue in cues for line in events_of(cue, font, em, width / 2, height * (1 - look.baseline)))
    return write_ass(path, size, font, em, look.outline, events)
