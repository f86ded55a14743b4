"""What a title draws, known before any glyph is posed, and the extra shapes that it takes."""

import math
import string
from dataclasses import dataclass, field

from ..animation.animation import channels_of_animation
from ..model import limits, signals
from ..model.blueprint import Animation, Layer
from ..model.channels import TRACK_OF, Array, channels_of
from ..model.errors import TexturgeError
from ..model.settings import Settings
from ..text.glyph_run import cluster_starts

BLURS = (0.008, 0.025, 0.06, 0.15)  # em; a card holds its glyph blurred by each of these
_OUTLINE_STEPS, _AXIS_STEPS = 16, 32
_FINEST_RUNG = 2.0**-9  # of an em or of an axis; a finer step does not show


@dataclass(frozen=True)
class ShapeNeeds:
    """The shapes that are needed besides the text's own."""

    spares: tuple[str, ...] = ()  # characters that stand in for others
    widths: tuple[float, ...] = ()  # of outlines, in em
    pen: float = 0.0  # the width of a stroke: an outline that can be drawn in part, and narrower
    cards: bool = False  # blurred pictures
    quad: bool = False
    axis: str = ""
    amounts: tuple[float, ...] = ()  # along that axis
    single: bool = False  # letters move one by one, so optional ligatures give way


@dataclass(frozen=True, eq=False)
class Alternates:
    """Those shapes' numbers. Each table is indexed by the number of the shape that it varies."""

    quad: int = 0
    spares: dict[str, int] = field(default_factory=dict)  # by "style character"
    tables: dict[str, Array] = field(default_factory=dict)  # middle, rings, strokes, cards, varied, advances


def _reach(layer: Layer, channel: str) -> tuple[float, float]:
    """The least and the most that a layer may give a channel."""
    curve = next(curve for curve in layer.curves if curve.channel == channel)
    values = [key.value for key in curve.traced or curve.keys]
    varied = ((one.low, one.high) for one in layer.vary if channel in channels_of(one.channel))
    for ends in (*map(signals.bounds, (*curve.gains, layer.weight)), *varied):
        values = [end * factor for end in (min(values), max(values)) for factor in ends]
    return min(values), max(values)


def _levels(layers: list[Layer], channel: str, steps: int) -> tuple[float, ...]:
    """The values of a channel that get shapes of their own. Its rest value 0 is among them."""
    reaches = [_reach(layer, channel) for layer in layers]
    if len(set(reaches)) == 1 and reaches[0][0] == reaches[0][1]:
        return tuple(sorted({0.0, reaches[0][0]}))
    added = [reach for reach, layer in zip(reaches, layers, strict=True) if layer.blend == "additive"]
    low = min([0.0, *(low for low, _ in reaches)]) + sum(min(low, 0) for low, _ in added[1:])
    high = max([0.0, *(high for _, high in reaches)]) + sum(max(high, 0) for _, high in added[1:])
    # On a ladder of powers of two, so that a small edit needs no new shapes.
    low, high = max(low, -1), min(high, 1)
    rung = 2.0 ** math.ceil(math.log2(max((high - low) / steps, _FINEST_RUNG)))
    return tuple(rung * number for number in range(math.floor(low / rung), math.ceil(high / rung) + 1))


def _moving(animations: list[Animation], channel: str) -> list[Layer]:
    layers = (layer for animation in animations for layer in animation.playing)
    return [one for one in layers if any(c.channel == channel and not c.mute for c in one.curves)]


def _outlines(resting: float, animations: list[Animation]) -> tuple[tuple[float, ...], float]:
    """The widths that get rings, and the greatest width of all."""

    def widths(layers: list[Layer]) -> tuple[float, ...]:
        found = (resting + level for level in _levels(layers, "outline_width", _OUTLINE_STEPS))
        return tuple(width for width in found if width > 1e-4)

    # A pen that swells or narrows needs no rings, and many shapes would slow every frame. On top of a resting
    # outline it is so thick that a stroke cuts the corners.
    writing = _moving([one for one in animations if _moving([one], "write_on") and not resting], "outline_width")
    pens = [layer for layer in writing if 0 <= (reach := _reach(layer, "outline_width"))[0] < reach[1]]
    every = _moving(animations, "outline_width")
    return widths([layer for layer in every if layer not in pens]), max(widths(every), default=0.0)


def _clusters(text: str) -> list[str]:
    starts = cluster_starts(text).tolist()
    found = (text[a:b] for a, b in zip(starts, [*starts[1:], len(text)], strict=False))
    return [cluster for cluster in dict.fromkeys(found) if cluster.strip()]


class Features:
    def __init__(self, animations: list[Animation], settings: Settings, has_cues: bool, counts: bool) -> None:
        look, layers = settings.look, [layer for animation in animations for layer in animation.playing]
        self.settings = settings
        self.channels = {tweak.channel for tweak in settings.tweaks}.union(*map(channels_of_animation, animations))
        if has_cues and settings.speech.mode != "off":
            self.channels.add("color.a")
        self.tracks = {TRACK_OF[channel].name for channel in self.channels}

        widths, pen = _outlines(look.outline_width * look.outline, animations)
        self.alphabet = _clusters(next((layer.alphabet for layer in _moving(animations, "scramble")), ""))
        if len(self.alphabet) > limits.ALPHABET:
            raise TexturgeError(f"The scramble's alphabet has over {limits.ALPHABET} characters. Use fewer.")
        cased = (twin for one in self.alphabet for twin in (one, one.upper(), one.lower()) if len(twin) == len(one))
        spares = [*(cased if self.alphabet else string.ascii_letters), *string.digits] * ("scramble" in self.channels)
        varied = _moving(animations, "font_axis")

        self.shadow = look.shadow or "shadow_color.a" in self.channels
        self.rolls = counts and settings.counter.rolling
        self.sweeps = [name for name in ("highlight", "underline") if name in self.channels]
        self.needs = ShapeNeeds(
            spares=tuple(dict.fromkeys([*spares, *string.digits * counts])),
            widths=widths,
            pen=pen * ("write_on" in self.channels),
            cards="blur" in self.channels or (self.shadow and look.shadow_blur > 0),
            quad=look.plate or bool(self.sweeps) or "cursor" in self.channels,
            axis=varied[0].axis if varied else "",
            amounts=_levels(varied, "font_axis", _AXIS_STEPS) if varied else (),
            single=bool(self.channels & {"letter_spacing", "scramble"})
            or any(one.unit == "character" and (one.stagger or one.spread or one.vary) for one in layers),
        )
        self.outline = bool(self.needs.widths or self.needs.pen)
        self.is_flat = self.shadow or look.outline or self.needs.quad  # anything is drawn in the unlit material
        self.fades = bool(self.channels & {"opacity", "fill", "blur", "cursor", "write_on"}) or self.rolls
        # The looks of core/rows.py that are drawn besides the solid one.
        looks = {"fading": self.fades, "flat": look.outline or self.needs.quad, "flat-fading": self.is_flat}
        self.looks = tuple(name for name, on in looks.items() if on)
        # The columns that only shaders read, and that each material must be wired for.
        wanted = {
            "tint": bool(self.channels & {"color.a", "outline_color.a"}) or self.is_flat,
            "clip": "mask" in self.channels or self.rolls,
            "trim": self.needs.cards or self.needs.pen,
            "corner": look.plate and look.plate_radius > 0,
        }
        self.effects = tuple(name for name, on in wanted.items() if on)
