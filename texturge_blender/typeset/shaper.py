"""Shape a paragraph with HarfBuzz into pieces, and make each piece's outline.

A font that HarfBuzz cannot read, such as the built-in one, is drawn by Blender.
"""

import itertools
import unicodedata
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..core.drawing.outlines import Contour
from ..core.model.channels import Array
from ..core.model.settings import Typography
from ..core.text import writing
from . import fonts, paths
from .alphabet import Alphabet
from .fonts import Face, Variations
from .source import FONTS, Content

_OPTIONAL_LIGATURES = {"liga": 0, "clig": 0}
_BOLDER = 0.6  # of the way to a variable font's heaviest


class Voice(NamedTuple):
    """A font as one style of the text uses it. With no face, Blender draws."""

    face: Face | None
    variations: Variations
    scale: float  # of the font's units
    bold: bool
    italic: bool
    faux: int


class Ink(NamedTuple):
    """Glyphs that move as one: each a font's glyph number or a character, and its offset."""

    voice: Voice
    glyphs: tuple[tuple[Any, float, float], ...]


@dataclass(slots=True)
class Piece:
    cluster: int  # the first of its grapheme clusters
    level: int
    ink: Ink
    advance: float


class Shaper:
    def __init__(
        self,
        curve: Any,
        alphabet: Alphabet,
        typography: Typography,
        fallbacks: list[Any],
        features: dict[str, int],
        memory: dict[Any, Any],
    ) -> None:
        self._curve, self._alphabet, self._typography, self._memory = curve, alphabet, typography, memory
        self._fallbacks = [face for face in map(fonts.face_of, fallbacks) if face]
        chosen = fonts.settings_in(typography.features, "tnum smcp ss01 -liga")
        self._features = {**features, **{tag: int(value) for tag, value in chosen.items()}}
        self._voices: dict[tuple[int, str], Voice] = memory.setdefault("voices", {})

    def _own_voice(self, style: int) -> tuple[Voice, float]:
        """The text's own font for a style, and the size of its em: Blender scales each font by its extent."""
        if ("own voice", style) not in self._memory:
            font, bold, italic = getattr(self._curve, FONTS[style & 3]), bool(style & 1), bool(style & 2)
            face, em = fonts.face_of(font), self._curve.size
            variations: Variations = ()
            if face:
                if font == self._curve.font:
                    face, variations = face.chosen(self._typography)
                extent = np.frombuffer(face.face.reference_table("head").data[36:44].ljust(8, b"\0"), ">i2").astype(int)
                em *= face.face.upem / max(extent[3] - extent[1], 1)
            self._memory["own voice", style] = _voice(face, variations, em, bold, italic, style >> 2), em
        return self._memory["own voice", style]

    def _voice_for(self, style: int, cluster: str) -> Voice:
        if (style, cluster) not in self._voices:
            voice, em = self._own_voice(style)
            is_complex = writing.needs_shaping(cluster)
            if not (
                voice.face.covers(cluster)
                if voice.face
                else max(cluster) <= "\u00ff" or not (is_complex or self._fallbacks)
            ):
                face = next((face for face in self._fallbacks if face.covers(cluster)), None)
                face = face or (fonts.bundled_face(cluster[0]) if is_complex or voice.face else None)
                if face is None and voice.face:
                    face = voice.face  # it shows the font's own box, and the character is named as missing
                shared = tuple((tag, value) for tag, value in voice.variations if face and tag in face.axes)
                faux = voice.faux | (style & 3 if face else 0) | (style >> 2 & 1 and not shared)
                voice = _voice(face, shared, em, voice.bold, voice.italic, faux)
            self._voices[style, cluster] = voice
        return self._voices[style, cluster]

    def pieces(
        self, content: Content, starts: Array, clusters: list[str], first: int, stop: int
    ) -> tuple[int, list[Piece]]:
        """The bidi level and the pieces, in reading order, of the paragraph of clusters from `first` to `stop`."""
        offset = int(starts[first])
        own, formats = clusters[first:stop], content.formats[starts[first:stop]]
        text, places = "".join(own), (starts[first:stop] - offset).tolist()
        base, levels = writing.levels(text)
        styles = (formats["use_bold"] + 2 * formats["use_italic"] + 4 * formats["faux"].astype(int)).tolist()
        keys: list[tuple[Voice, int, str]] = []
        script = ""
        for cluster, place, style, small in zip(own, places, styles, formats["use_small_caps"].tolist(), strict=True):
            voice, own_script = self._voice_for(style, cluster), _script_of(cluster[0])
            if small and cluster.islower() and len(cluster.upper()) == len(cluster):
                text = text[:place] + cluster.upper() + text[place + len(cluster) :]
                voice = voice._replace(scale=voice.scale * self._curve.small_caps_scale)
            script = own_script or script
            keys.append((voice, levels[place], script))
        opening = next((key[2] for key in keys if key[2]), "")
        pieces: list[Piece] = []
        points = [ord(character) for character in text]
        places.append(len(text))
        owners = np.repeat(np.arange(first, stop), np.diff(places)).tolist()
        for (voice, level, script), group in itertools.groupby(
            range(len(keys)), lambda i: (keys[i][0], keys[i][1], keys[i][2] or opening)
        ):
            members = list(group)
            if voice.face:
                span = (places[members[0]], places[members[-1] + 1])
                pieces += self._shaped(voice, level, script, points, span, owners)
            else:
                letters = [text[places[index] : places[index + 1]] for index in members]
                pieces += self._unshaped(voice, level, first + members[0], letters)
        return base, pieces

    def _shaped(
        self, voice: Voice, level: int, script: str, points: list[int], span: tuple[int, int], owners: list[int]
    ) -> list[Piece]:
        import uharfbuzz

        assert voice.face
        buffer = uharfbuzz.Buffer()
        lead = max(span[0] - 5, 0)  # HarfBuzz looks this far for letters to join
        buffer.add_codepoints(points[lead : span[1] + 5], span[0] - lead, span[1] - span[0])
        buffer.direction, buffer.script = "rtl" if level % 2 else "ltr", script or "Latn"
        buffer.language = self._typography.language.strip() or "und"  # never the machine's own
        uharfbuzz.shape(voice.face.font(voice.variations), buffer, self._features)
        pieces, scale = [], voice.scale
        placed = zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
        for cluster, group in itertools.groupby(placed, lambda pair: owners[pair[0].cluster + lead]):
            x, glyphs = 0, []
            for info, position in group:
                if info.codepoint or not writing.draws_nothing(chr(points[info.cluster + lead])):
                    glyphs.append((info.codepoint, (x + position.x_offset) * scale, position.y_offset * scale))
                    x += position.x_advance
            pieces.append(Piece(cluster, level, Ink(voice, tuple(glyphs)), x * scale + self._bolder_by(voice, x)))
        return pieces[::-1] if level % 2 else pieces

    def _bolder_by(self, voice: Voice, advance: float) -> float:
        return 0.04 * self._alphabet.cap_height if voice.faux & 1 and advance else 0.0

    def _unshaped(self, voice: Voice, level: int, first: int, clusters: list[str]) -> list[Piece]:
        from bidi.mirror import MIRRORED

        shown = [unicodedata.normalize("NFC", MIRRORED.get(one, one) if level % 2 else one) for one in clusters]
        self._alphabet.learn((character, voice.bold, voice.italic, False) for character in "".join(shown))
        pieces = []
        for index, cluster in enumerate(shown, first):
            x, glyphs = 0.0, []
            for character in (one for one in cluster if one.isspace() or not writing.draws_nothing(one)):
                glyphs.append((character, x, 0.0))
                x += self._alphabet.letters[character, voice.bold, voice.italic, False].advance * voice.scale
            pieces.append(Piece(index, level, Ink(voice, tuple(glyphs)), x + self._bolder_by(voice, x)))
        return pieces

    def contours(self, ink: Ink) -> list[Contour]:
        """They may overlap."""
        if ink not in self._memory:
            voice, found = ink.voice, []
            for glyph, x, y in ink.glyphs:
                if voice.face:
                    pen = paths.Pen(voice.scale)
                    voice.face.font(voice.variations).draw_glyph_with_pen(glyph, pen)
                    found += [contour.moved(1, complex(x, y)).slanted(self._curve.shear) for contour in pen.contours]
                else:
                    letter = self._alphabet.letters[glyph, voice.bold, voice.italic, False]
                    found += [contour.moved(voice.scale, x) for contour in letter.contours]
            self._memory[ink] = paths.faux(found, voice.faux, self._alphabet.cap_height)
        return self._memory[ink]


def varied(ink: Ink, axis: str, amount: float) -> tuple[Ink, float]:
    """The ink further along a font's axis, and how much wider that makes it."""
    voice = ink.voice
    if voice.face is None:
        return ink, 0.0
    moved = voice._replace(variations=voice.face.moved(voice.variations, axis, amount))
    before, after = (voice.face.font(one.variations).get_glyph_h_advance for one in (voice, moved))
    return ink._replace(voice=moved), sum(after(glyph) - before(glyph) for glyph, _, _ in ink.glyphs) * voice.scale


def features_for(singly: bool, counts: bool) -> dict[str, int]:
    return {**(_OPTIONAL_LIGATURES if singly else {}), **({"tnum": 1, "calt": 0} if counts else {})}


def _voice(face: Face | None, variations: Variations, em: float, bold: bool, italic: bool, faux: int) -> Voice:
    if face and faux & 1 and "wght" in face.axes:
        variations, faux = face.moved(variations, "wght", _BOLDER), faux & 2
    return Voice(face, variations, em / face.face.upem if face else 1.0, bold, italic, faux)


def _script_of(character: str) -> str:
    """Empty for what every script shares."""
    if character.isascii():
        return "Latn" * character.isalpha()
    from fontTools.unicodedata import script

    found = script(character)
    return {"Zyyy": "", "Zinh": "", "Zzzz": "", "Hira": "Hani", "Kana": "Hani"}.get(found, found)
