"""From the channels' values to rows."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..animation.blend import laid_over, painted
from ..animation.counting import Number
from ..animation.timeline import Timeline
from ..model.arrays import Seconds, Values
from ..model.channels import States, value
from ..model.colors import Color
from ..text.glyph_run import GlyphRun
from ..text.markup import Passage
from . import bars
from .features import Alternates, Features
from .rows import Rows
from .substitutes import Substitute, Substitutes
from .transform import Linear, Placer

_OUTLINE_GONE_AT = 0.025  # em of blur; an outline is not blurred but fades
_MASK_MARGIN = 0.02  # em above and below the ink
_FLATTEST = 1e-4  # a glyph with no depth scale would have no normal


def group_sizes(run: GlyphRun, passage: Passage, features: Features) -> list[int]:
    """How many things each of a section's rows draws, in the order in which the Poser gives them."""
    copies = 1
    for doubles in (features.rolls_digits, features.has_outline, features.has_shadow):
        if doubles:
            copies *= 2
    return [len(run.drawn)] * copies + bars.bar_counts(run, passage, features)


def _color(states: States, track: str) -> list[Values]:
    return [value(states, f"{track}.{part}") for part in "rgba"]


def _over(color: Color, states: States, track: str) -> list[Values]:
    """A look's colour, with its track laid over it."""
    resting = painted(track, color)
    moved = {channel: states[channel] for channel in resting.keys() & states.keys()}
    return _color(resting | laid_over(resting, moved), track)


class Poser:
    """Gives the rows of one section of a title. Glyph rows have a value for every glyph, white space too."""

    def __init__(
        self, timeline: Timeline, numbers: tuple[Number, ...], features: Features, alternates: Alternates
    ) -> None:
        self.timeline = timeline
        self._features = features
        self._run = timeline.run
        self._placer = Placer(self._run, timeline.bound.blueprint.anchor, features.tracks)
        self._substitutes = Substitutes(timeline, numbers, features, alternates)
        self._bars = bars.Bars(timeline, features) if features.has_bars and len(self._run.inked) else None
        self.has_jumps = timeline.has_jumps or self._substitutes.swaps or "cursor" in features.channels

    def rows(self, seconds: Seconds, with_pieces: bool) -> Iterator[Rows]:
        features, placer = self._features, self._placer
        states = self.timeline.evaluate(seconds)
        substitutes = self._substitutes(states, seconds)
        linear = Linear(states)
        shift = placer.shifts(states)
        offsets = placer.offsets(states, linear, shift)
        opacity = value(states, "opacity")
        if "scale" in features.tracks:
            opacity = opacity * ((linear.scale[0] != 0) & (linear.scale[1] != 0))
        posed = Rows(
            "letter",
            position=offsets,
            scale=(*linear.scale[:2], np.where(linear.scale[2] == 0, _FLATTEST, linear.scale[2])),
            rotation=linear.quaternion(placer.half_heading),
            shear=linear.shear_first() if "shear" in features.tracks else (0.0, 0.0),
            opacity=opacity,
            rest=(placer.x, placer.y, placer.angle),
            piece=self.timeline.pieces(seconds) if with_pieces else 0,
        )
        back = front = 0.0
        if features.has_shadow or self._bars:
            back, front = self._depths(linear, offsets[2], opacity)

        for substitute in substitutes:
            placed = self._placed(posed, substitute, states, linear)
            casters = [self._letters(placed, states)]
            if features.has_outline:
                casters.append(self._outlines(placed, states))
            yield from casters
            if features.has_shadow:
                yield from (self._shadows(caster, states, back - front) for caster in casters)
        if self._bars:
            yield from self._bars.rows(states, seconds, shift, back)

    def _placed(self, posed: Rows, substitute: Substitute, states: States, linear: Linear) -> Rows:
        """`posed` has each glyph's offset from its resting place as its position."""
        x, y, z = posed.position
        opacity, piece, clip = posed.opacity, posed.piece, posed.clip
        if self._substitutes.swaps:
            right, up, forward = linear(substitute.x, substitute.y, 0.0)
            x, y, z = x + right, y + up, z + forward
            opacity = opacity * substitute.opacity
            piece = piece + substitute.outline
        if self._features.has_clip:
            run = self._run
            widest = max((self._features.pen_width, *self._features.stroke_widths))
            half = (run.ascent + run.descent) / 2 + (_MASK_MARGIN + widest) * run.em
            factor = ((value(states, "mask") >= 0.5) | substitute.masked) / np.float32(half)
            heights = (linear(1.0, 0.0, 0.0)[1], linear(0.0, 1.0, 0.0)[1], y - (run.ascent - run.descent) / 2)
            clip = tuple(height * factor for height in heights)
        position = (*self._placer.place(x, y), z)
        return replace(posed, position=position, outline=substitute.outline, opacity=opacity, piece=piece, clip=clip)

    def _letters(self, placed: Rows, states: States) -> Rows:
        *tint, factor = _color(states, "color")
        opacity = placed.opacity * states["fill"] if "fill" in states else placed.opacity
        return replace(placed, opacity=opacity, tint=tuple(tint), tint_factor=factor, blur=value(states, "blur"))

    def _outlines(self, placed: Rows, states: States) -> Rows:
        look = self._features.settings.look
        opacity = placed.opacity * np.clip(1 - value(states, "blur") / _OUTLINE_GONE_AT, 0, 1)
        if look.outline:
            *tint, factor = _over((*look.outline_color[:3], 1.0), states, "outline_color")
            opacity = opacity * look.outline_color[3]
        else:  # one that only a layer asks for is in the letters' own material
            *tint, factor = _color(states, "outline_color")
        return replace(
            placed,
            kind="outline",
            opacity=opacity,
            tint=tuple(tint),
            tint_factor=factor,
            is_unlit=look.outline,
            stroke_width=self._features.resting_width + value(states, "outline_width"),
            stroke_end=value(states, "write_on"),
        )

    def _depths(self, linear: Linear, z: Values, opacity: Values) -> tuple[Values, Values]:
        """The depth behind all glyphs, and how far each reaches toward the reader, by a box that holds it."""
        run = self._run
        if linear.is_planar and isinstance(z, float) and not run.depth:
            return 0.0, 0.0
        left, right = run.glyphs["ink"].T
        middle = z + linear((left + right) / 2, run.em * 0.3, 0.0)[2]
        half_sides = (((right - left) / 2, 0.0, 0.0), (0.0, run.em * 0.6, 0.0), (0.0, 0.0, run.depth))
        reach = sum(np.abs(linear(*side)[2]) for side in half_sides)
        backs = np.atleast_2d(np.where((opacity > 0) & (right > left), middle - reach, np.inf))
        return np.minimum(backs.min(axis=1, keepdims=True), -run.depth), middle + reach

    def _shadows(self, caster: Rows, states: States, sunk: Values) -> Rows:
        """`sunk` is the change of depth that puts each shadow behind every glyph."""
        look, em = self._features.settings.look, self._run.em
        right, up = value(states, "shadow_offset.x"), value(states, "shadow_offset.y")
        if look.shadow:
            *tint, alpha = _over(look.shadow_color, states, "shadow_color")
            right, up = right + look.shadow_x, up + look.shadow_y
        else:
            *tint, alpha = _color(states, "shadow_color")
        x, y, z = caster.position
        shadows = replace(
            caster,
            position=(x + right * em, y + up * em, z + sunk),
            opacity=alpha * caster.opacity,
            tint=tuple(tint),
            tint_factor=1.0,
            is_unlit=True,
        )
        if caster.kind == "letter":
            return replace(shadows, kind="shadow", blur=np.hypot(caster.blur, look.shadow_blur))
        # A soft shadow is the letter's alone.
        return replace(shadows, kind="outline shadow", opacity=0.0 if look.shadow_blur else shadows.opacity)
