"""From channel values to rows (core/rows.py). Only the columns and the slots that the kit calls for are made."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..animation.blend import laid_over, painted
from ..animation.counting import Number
from ..animation.timeline import Timeline
from ..model.channels import Array, States, value
from ..text.glyph_run import GlyphRun
from ..text.markup import Passage
from . import bars
from .features import BLURS, Alternates, Features
from .rows import BLANK, FADING, FLAT, LOOKS, SOLID, Draft, Rows, dressed
from .substitutes import Substitute, Substitutes, nearest
from .transform import Linear, Placer

# Glyphs lie on slightly different planes so that overlaps never fight for depth. In em.
_LIFT, _PLANES, _OUTLINE_GAP, _SHADOW_GAP = 0.0009, 61, 0.0015, 0.004
_POSES_PER_CHUNK = 24_000  # keeps the temporaries in the processor's cache


def slot_counts(run: GlyphRun, passage: Passage, features: Features) -> list[int]:
    """The size of each group of slots, in the order of the Poser's drafts."""
    copies = (1 + features.rolls) * (1 + features.outline) * (1 + features.shadow)
    return [len(run.drawn)] * copies + bars.slot_counts(run, passage, features)


def _color(states: States, track: str) -> list[Any]:
    return [value(states, f"{track}.{part}") for part in "rgba"]


def _over(color: tuple[float, ...], states: States, track: str) -> list[Any]:
    """A look's colour, with its track laid over it."""
    resting = painted(track, color)
    return _color(resting | laid_over(resting, {c: states[c] for c in resting.keys() & states.keys()}), track)


class Poser:
    def __init__(
        self, timeline: Timeline, numbers: tuple[Number, ...], features: Features, alternates: Alternates
    ) -> None:
        self.timeline, self._features, self._tables, run = timeline, features, alternates.tables, timeline.run
        self._counts = slot_counts(run, timeline.passage, features)
        self._placer = Placer(run, timeline.bound.blueprint.anchor, features.tracks)
        self._faces = Substitutes(timeline, numbers, features, alternates)
        self._bars = bars.Bars(timeline, features, alternates.quad) if features.needs.quad and len(run.inked) else None
        planes = max(min(len(run), _PLANES), 1)
        self._lift = (np.arange(len(run)) % planes * (_LIFT * run.em / planes)).astype(np.float32)
        self.has_jumps = timeline.has_jumps or self._faces.swaps or "cursor" in features.channels

    def write(self, rows: Rows, seconds: Array) -> None:
        """Fill in `rows`, which has a line for each of the ascending `seconds`."""
        slots, glyphs, drawn = sum(self._counts), len(self.timeline.run), self.timeline.run.drawn
        step = max(_POSES_PER_CHUNK // max(len(self.timeline.run), 1), 1)
        for first in range(0, len(seconds) if slots else 0, step):
            chunk, start = slice(first, first + step), 0
            for count, draft in zip(self._counts, self._drafts(seconds[chunk], "piece" in rows), strict=True):
                for name, column in rows.items():
                    for index, part in enumerate(draft.get(name, BLANK[name])):
                        if count != glyphs and getattr(part, "shape", ())[-1:] == (glyphs,):
                            part = part.take(drawn, axis=-1)  # white space gets no slot
                        column[chunk, start : start + count, index] = part
                start += count

    def _drafts(self, seconds: Array, with_pieces: bool) -> Iterator[Draft]:
        features, run, placer = self._features, self.timeline.run, self._placer
        states = self.timeline.evaluate(seconds)
        faces = self._faces(states, seconds)
        linear, shift = Linear(states), placer.shifts(states)
        offsets = placer.offsets(states, linear, shift)
        opacity = value(states, "opacity")
        if "scale" in features.tracks:
            opacity = opacity * ((linear.scale[0] != 0) & (linear.scale[1] != 0))
        common: Draft = {
            "rotation": linear.quaternion(placer.half_heading),
            # A flat glyph with no depth scale would have no normal.
            "scale": (*linear.scale[:2], np.where(linear.scale[2] == 0, 1e-4, linear.scale[2])),
            "rest": (placer.x, placer.y, placer.angle),
            "piece": [self.timeline.pieces(seconds) if with_pieces else 0],
        }
        if "shear" in features.tracks:
            common["shear"] = linear.shear_first()
        back, front = self._depths(linear, offsets[2], opacity) if features.shadow or self._bars else (0.0, 0.0)

        for face in faces:
            draft = {**common, **self._placed(face, states, linear, offsets)}
            if self._faces.swaps:
                draft["piece"] = [common["piece"][0] + face.shape]
            shown = opacity if isinstance(face.opacity, float) else opacity * face.opacity
            parts = [(self._fill(draft, face, states, shown), False)]
            if features.outline:
                parts.append((self._outline(draft, face, states, shown), True))
            yield from (part for part, _ in parts)
            for part, is_outline in parts if features.shadow else ():
                yield self._shadow(part, None if is_outline else face, states, back - front)
        if self._bars:
            yield from self._bars.drafts(states, seconds, shift, back - _SHADOW_GAP * run.em)

    def _placed(self, face: Substitute, states: States, linear: Linear, offsets: tuple[Any, ...]) -> Draft:
        x, y, z = offsets
        if self._faces.swaps:
            x, y, z = (own + more for own, more in zip(offsets, linear(face.x, face.y, 0.0), strict=True))
        draft: Draft = {"position": (*self._placer.place(x, y), self._lift + z)}
        if "clip" in self._features.effects:
            run = self.timeline.run
            widest = max((self._features.needs.pen, *self._features.needs.widths))
            half = (run.ascent + run.descent) / 2 + (0.02 + widest) * run.em
            on = ((value(states, "mask") >= 0.5) | face.masked) / np.float32(half)
            draft["clip"] = (
                linear(1.0, 0.0, 0.0)[1] * on,
                linear(0.0, 1.0, 0.0)[1] * on,
                (y - (run.ascent - run.descent) / 2) * on,
            )
        return draft

    def _blurred(self, shape: Any, blur: Any) -> tuple[Any, Any]:
        """The shapes to draw, and how far through its card's pictures each one is."""
        if not self._features.needs.cards:
            return shape, 0.0
        level = np.where(blur > BLURS[0] / 2, np.interp(blur, BLURS, np.arange(len(BLURS)) + 1), 0).astype(np.float32)
        return np.where(level > 0, self._tables["cards"][shape, 0], shape), level

    def _fill(self, draft: Draft, face: Substitute, states: States, opacity: Any) -> Draft:
        shape, level = self._blurred(face.shape, value(states, "blur"))
        alpha = opacity * states["fill"] if "fill" in states else opacity
        *tint, share = _color(states, "color")
        return {
            **draft,
            "shape": [dressed(shape, SOLID, alpha, level > 0)],
            "tint": tint,
            "veil": (share, 1 - alpha),
            "trim": (level, 0.0, 0.0),
        }

    def _outline(self, draft: Draft, face: Substitute, states: States, opacity: Any) -> Draft:
        look, needs = self._features.settings.look, self._features.needs
        width, drawn = look.outline_width * look.outline + value(states, "outline_width"), value(states, "write_on")
        shape = self._tables["rings"][face.shape, nearest((0.0, *needs.widths), width)] if needs.widths else 0
        is_stroke: Any = False
        if needs.pen:
            is_stroke = ((drawn < 1) | (width > max(needs.widths, default=0) + 1e-4)) & (width > 1e-4)
            shape = np.where(is_stroke, self._tables["strokes"][face.shape, 0], shape) * (drawn > 0)
        alpha = opacity * np.clip(1 - value(states, "blur") / BLURS[1], 0, 1)  # it has no blurred picture
        if look.outline:
            *tint, share = _over((*look.outline_color[:3], 1.0), states, "outline_color")
            alpha = alpha * look.outline_color[3]
        else:  # one that only a layer asks for is in the letters' own material
            *tint, share = _color(states, "outline_color")
        x, y, z = draft["position"]
        return {
            **draft,
            "position": (x, y, z - _OUTLINE_GAP * self.timeline.run.em),
            # In a solid look, EEVEE draws black where a stroke's hidden part overlaps its drawn one.
            "shape": [dressed(shape, FLAT if look.outline else SOLID, alpha, is_stroke)],
            "tint": tint,
            "veil": (share, 1 - alpha),
            "trim": (0.0, 1 - drawn, needs.pen and (1 - width / needs.pen) * is_stroke),
        }

    def _depths(self, linear: Linear, z: Any, opacity: Any) -> tuple[Any, Any]:
        """The depth behind all glyphs, and how far each reaches toward the reader, by a box that holds it."""
        run = self.timeline.run
        if linear.is_planar and isinstance(z, float) and not run.depth:
            return 0.0, 0.0
        left, right = run.glyphs["ink"].T
        middle = z + linear((left + right) / 2, run.em * 0.3, 0.0)[2]
        sides = (((right - left) / 2, 0.0, 0.0), (0.0, run.em * 0.6, 0.0), (0.0, 0.0, run.depth))
        reach = sum(np.abs(linear(*side)[2]) for side in sides)
        back = np.atleast_2d(np.where((opacity > 0) & (right > left), middle - reach, np.inf)).min(
            axis=1, keepdims=True
        )
        return np.minimum(back, -run.depth), middle + reach

    def _shadow(self, part: Draft, face: Substitute | None, states: States, sunk: Any) -> Draft:
        """The shadow of a fill, whose `face` is given, or of an outline."""
        look, em = self._features.settings.look, self.timeline.run.em
        *tint, alpha = (
            _over(look.shadow_color, states, "shadow_color") if look.shadow else _color(states, "shadow_color")
        )
        alpha = alpha * (1 - part["veil"][1])
        if face:
            shape, level = self._blurred(face.shape, np.hypot(value(states, "blur"), look.shadow_blur))
        else:
            shape, level = part["shape"][0] // LOOKS * (not look.shadow_blur), 0.0
        x, y, z = part["position"]
        right, up = (
            value(states, f"shadow_offset.{axis}") + rest * look.shadow
            for axis, rest in (("x", look.shadow_x), ("y", look.shadow_y))
        )
        is_soft = "flat" not in self._features.looks or (level > 0) | (part["shape"][0] % 2 == FADING)
        return {
            **part,
            "position": (x + right * em, y + up * em, z + sunk - _SHADOW_GAP * em),
            "shape": [dressed(shape, FLAT, alpha, is_soft)],
            "tint": tint,
            "veil": (1.0, 1 - alpha),
            "trim": (level, *part["trim"][1:]),
        }
