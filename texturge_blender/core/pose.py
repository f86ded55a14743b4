"""From channel values to rows: what the player needs in order to draw each glyph and each shadow.

A row holds a position, a rotation (a quaternion), a scale and a shear that is applied first; a shape; a tint;
a veil (the tint's share, and 1 - opacity); and a piece, which changes when the pose jumps, so that motion blur
sees two objects and leaves no streak. Only the columns that the program can change are made.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .anchors import AnchorBoxes, LineSpacing
from .channels import TRACK_OF, Array, States, value
from .program import Program

# Column name to an array of (times, slots, width). Slots are the glyphs, then their shadows.
Rows = dict[str, Array]
WIDTHS = {"position": 3, "rotation": 4, "scale": 3, "shear": 2, "tint": 3, "veil": 2, "rest": 3, "shape": 1, "piece": 1}
WHOLE_NUMBERS = ("shape", "piece")

# Each outline exists in three materials: row shape = outline * LOOKS + look. Row shape 0 draws nothing.
LOOKS = 3
SOLID, FADING, FLAT = range(LOOKS)

# Glyphs lie on slightly different planes so that overlaps never fight for depth. In em.
_LIFT, _PLANES, _SHADOW_GAP = 0.0009, 61, 0.004
_POSES_PER_CHUNK = 24_000  # keeps the temporaries in the processor's cache

Vector = tuple[Any, Any, Any]


def _turn(a: Any, b: Any, cos: Any, sin: Any) -> tuple[Any, Any]:
    return a * cos - b * sin, a * sin + b * cos


class _Linear:
    """Scale, shear and rotation of the glyphs, in their own frames."""

    def __init__(self, states: States) -> None:
        self.scale = [value(states, f"scale.{axis}") for axis in "xyz"]
        self.shear = [states.get(f"shear.{axis}") for axis in "xy"]
        halves = {axis: states[name] * (np.pi / 360) for axis in "xyz" if (name := f"rotation.{axis}") in states}
        self._halves = {axis: (np.cos(half), np.sin(half)) for axis, half in halves.items()}
        self._turns = {axis: (1 - 2 * sin * sin, 2 * sin * cos) for axis, (cos, sin) in self._halves.items()}

    def __call__(self, x: Any, y: Any, z: Any) -> Vector:
        x, y, z = x * self.scale[0], y * self.scale[1], z and z * self.scale[2]
        across, upward = self.shear
        x, y = x if across is None else x + across * y, y if upward is None else y + upward * x
        if "x" in self._turns:
            y, z = _turn(y, z, *self._turns["x"])
        if "y" in self._turns:
            z, x = _turn(z, x, *self._turns["y"])
        if "z" in self._turns:
            x, y = _turn(x, y, *self._turns["z"])
        return x, y, z

    def quaternion(self, half_heading: tuple[Array, Array] | None) -> tuple[Any, Any, Any, Any]:
        z = self._halves.get("z", (1.0, 0.0))
        z = z if half_heading is None else _turn(*z, *half_heading)
        if "x" not in self._halves and "y" not in self._halves:
            return z[0], 0.0, 0.0, z[1]
        (cx, sx), (cy, sy) = (self._halves.get(axis, (1.0, 0.0)) for axis in "xy")
        w, k = _turn(cx * cy, -sx * sy, *z)
        i, j = _turn(sx * cy, cx * sy, *z)
        return w, i, j, k

    def shear_first(self) -> tuple[Any, Any]:
        """The shear that, applied before the scale, equals the channel's applied after it."""
        x, y = (np.where(np.abs(factor) < 1e-6, np.float32(1e-6), factor) for factor in self.scale[:2])
        across, upward = self.shear
        return 0.0 if across is None else across * y / x, 0.0 if upward is None else upward * x / y


class Poser:
    def __init__(self, program: Program, with_rest: bool = False) -> None:
        """`with_rest` adds each glyph's resting place, which materials need for texture coordinates."""
        self.program, run = program, program.run
        glyphs = run.glyphs
        tracks = {TRACK_OF[channel].name for channel in program.channels}
        self._count = len(run)
        self._shadows = "shadow_color.a" in program.channels
        self.slots = self._count * (1 + self._shadows)
        self._curved = bool(glyphs["angle"].any())
        wanted = {
            "rotation": "rotation" in tracks or self._curved,
            "shear": "shear" in tracks,
            "tint": "color.a" in program.channels or self._shadows,
            "veil": bool(program.channels & {"opacity", "color.a", "shadow_color.a"}),
            "rest": with_rest,
            "piece": program.has_jumps,
        }
        self.columns = tuple(name for name in WIDTHS if wanted.get(name, True))
        self.looks = {FADING: "opacity" in program.channels, FLAT: self._shadows}

        self._x, self._y = np.ascontiguousarray(glyphs["origin"].T)
        self._angle = np.ascontiguousarray(glyphs["angle"])
        self._shape = glyphs["shape"] * np.int32(LOOKS)
        self._inked = self._shape > 0
        planes = max(min(self._count, _PLANES), 1)
        self._lift = (np.arange(self._count) % planes * (_LIFT * run.em / planes)).astype(np.float32)
        self._spacing = LineSpacing(run) if "letter_spacing" in tracks else None
        self._boxes = AnchorBoxes(run, program.anchor) if tracks & {"rotation", "scale", "shear"} else None
        if self._boxes:
            own_frame = np.exp(-1j * self._angle)
            parts = (self._boxes.corner - (self._x + 1j * self._y), self._boxes.across, self._boxes.up)
            self._box = np.array([[(p * own_frame).real, (p * own_frame).imag] for p in parts], np.float32)

    def rows(self, seconds: Array) -> Rows:
        """The rows at each of the ascending `seconds`."""
        rows = {
            name: np.empty((len(seconds), self.slots, WIDTHS[name]), np.int32 if name in WHOLE_NUMBERS else np.float32)
            for name in self.columns
        }
        step = max(_POSES_PER_CHUNK // max(self.slots, 1), 1)
        for first in range(0, len(seconds) if self.slots else 0, step):
            chunk = slice(first, first + step)
            for number, parts in enumerate(self._slot_groups(seconds[chunk])):
                slots = slice(number * self._count, (number + 1) * self._count)
                for name, column in rows.items():
                    for index, part in enumerate(parts[name]):
                        column[chunk, slots, index] = part
        return rows

    def _slot_groups(self, seconds: Array) -> Iterator[dict[str, Any]]:
        """The components of each column for the glyphs, then for their shadows."""
        states = self.program.evaluate(seconds)
        linear = _Linear(states)
        opacity = value(states, "opacity")
        drawn = self._inked & (opacity > 0) & (linear.scale[0] != 0) & (linear.scale[1] != 0)
        half_heading = (np.cos(self._angle / 2), np.sin(self._angle / 2)) if self._curved else None
        glyphs: dict[str, Any] = {
            "position": self._position(states, linear),
            "rotation": linear.quaternion(half_heading),
            # A flat glyph with no depth scale would have no normal.
            "scale": (*linear.scale[:2], np.where(linear.scale[2] == 0, 1e-4, linear.scale[2])),
            "tint": [value(states, f"color.{part}") for part in "rgb"],
            "veil": (value(states, "color.a"), 1 - opacity),
            "rest": (self._x, self._y, self._angle),
            "shape": [(self._shape + (opacity < 1)) * drawn],
        }
        if "shear" in self.columns:
            glyphs["shear"] = linear.shear_first()
        if "piece" in self.columns:
            glyphs["piece"] = [self.program.pieces(seconds) % (2**31 // self.slots - 1)]
        yield glyphs
        if self._shadows:
            yield self._shadow(glyphs, states, linear, drawn)

    def _position(self, states: States, linear: _Linear) -> Vector:
        em = self.program.run.em
        x, y, z = (states[name] * em if (name := f"translation.{axis}") in states else 0.0 for axis in "xyz")
        shift: Any = 0.0
        if self._spacing:
            shift = self._spacing.shifts(value(states, "letter_spacing")) * em
            x = x + shift
        if self._boxes:
            across, up = value(states, "pivot.x"), value(states, "pivot.y")
            pivot_x, pivot_y = (
                self._box[0, axis] + self._box[1, axis] * across + self._box[2, axis] * up for axis in (0, 1)
            )
            if self._spacing:  # the box stretches with its letters
                left, right = shift[:, self._boxes.leftmost], shift[:, self._boxes.rightmost]
                pivot_x = pivot_x + (left + (right - left) * across - shift)
            moved = linear(pivot_x, pivot_y, 0.0)
            x, y, z = x + pivot_x - moved[0], y + pivot_y - moved[1], z - moved[2]
        if self._curved:
            x, y = _turn(x, y, np.cos(self._angle), np.sin(self._angle))
        return self._x + x, self._y + y, self._lift + z

    def _shadow(self, glyphs: dict[str, Any], states: States, linear: _Linear, drawn: Array) -> dict[str, Any]:
        run = self.program.run
        x, y, z = glyphs["position"]
        # How far each posed glyph reaches toward and away from the reader, by a box that holds it.
        left, right = run.glyphs["ink"].T
        middle = z + linear((left + right) / 2, run.em * 0.3, 0.0)[2]
        sides = (((right - left) / 2, 0.0, 0.0), (0.0, run.em * 0.6, 0.0), (0.0, 0.0, run.depth))
        reach = sum(np.abs(linear(*side)[2]) for side in sides)
        back = np.atleast_2d(np.where(drawn, middle - reach - self._lift, np.inf)).min(axis=1, keepdims=True)
        front = np.minimum(back, -run.depth) - _SHADOW_GAP * run.em + self._lift

        alpha = value(states, "shadow_color.a") * value(states, "opacity")
        offset_x, offset_y = (value(states, f"shadow_offset.{axis}") * run.em for axis in "xy")
        return {
            **glyphs,
            "position": (x + offset_x, y + offset_y, z + front - (middle + reach)),
            "tint": [value(states, f"shadow_color.{part}") for part in "rgb"],
            "veil": (1.0, 1 - alpha),
            "shape": [(self._shape + FLAT) * (drawn & (alpha > 0))],
        }
