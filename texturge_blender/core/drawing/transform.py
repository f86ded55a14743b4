"""Where each glyph is: the channels of scale, shear, rotation, translation and spacing, about its pivot."""

from typing import Any

import numpy as np

from ..model.channels import Array, States, value
from ..text.glyph_run import GlyphRun
from .anchors import AnchorBoxes, LineSpacing

Vector = tuple[Any, Any, Any]


def _turn(a: Any, b: Any, cos: Any, sin: Any) -> tuple[Any, Any]:
    return a * cos - b * sin, a * sin + b * cos


class Linear:
    """Scale, shear and rotation of the glyphs, in their own frames."""

    def __init__(self, states: States) -> None:
        self.scale = [value(states, f"scale.{axis}") for axis in "xyz"]
        self.shear = [states.get(f"shear.{axis}") for axis in "xy"]
        halves = {axis: states[name] * (np.pi / 360) for axis in "xyz" if (name := f"rotation.{axis}") in states}
        self._halves = {axis: (np.cos(half), np.sin(half)) for axis, half in halves.items()}
        self._turns = {axis: (1 - 2 * sin * sin, 2 * sin * cos) for axis, (cos, sin) in self._halves.items()}

    @property
    def is_planar(self) -> bool:
        return not self._turns.keys() & {"x", "y"}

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


class Placer:
    def __init__(self, run: GlyphRun, anchor: str, tracks: set[str]) -> None:
        self._em = run.em
        self.x, self.y = np.ascontiguousarray(run.glyphs["origin"].T)
        self.angle = np.ascontiguousarray(run.glyphs["angle"])
        self.half_heading = (np.cos(self.angle / 2), np.sin(self.angle / 2)) if self.angle.any() else None
        self._spacing = LineSpacing(run) if tracks & {"letter_spacing", "font_axis"} else None
        self._boxes = AnchorBoxes(run, anchor) if tracks & {"rotation", "scale", "shear"} else None
        if self._boxes:
            own_frame = np.exp(-1j * self.angle)
            parts = (self._boxes.corner - (self.x + 1j * self.y), self._boxes.across, self._boxes.up)
            self._box = np.array([[(p * own_frame).real, (p * own_frame).imag] for p in parts], np.float32)

    def shifts(self, states: States) -> Any:
        """How far letter spacing pushes each glyph along its line."""
        return self._spacing.shifts(value(states, "letter_spacing")) * self._em if self._spacing else 0.0

    def offsets(self, states: States, linear: Linear, shift: Any) -> Vector:
        """How far each glyph's origin is from its resting place, in the glyph's own frame."""
        x, y, z = (states[name] * self._em if (name := f"translation.{axis}") in states else 0.0 for axis in "xyz")
        if self._spacing:
            x = x + shift
        if not self._boxes:
            return x, y, z
        across, up = value(states, "pivot.x"), value(states, "pivot.y")
        pivot_x, pivot_y = (
            self._box[0, axis] + self._box[1, axis] * across + self._box[2, axis] * up for axis in (0, 1)
        )
        if self._spacing:  # the box stretches with its letters
            left, right = shift[:, self._boxes.leftmost], shift[:, self._boxes.rightmost]
            pivot_x = pivot_x + (left + (right - left) * across - shift)
        moved = linear(pivot_x, pivot_y, 0.0)
        return x + pivot_x - moved[0], y + pivot_y - moved[1], z if linear.is_planar else z - moved[2]

    def place(self, x: Any, y: Any) -> tuple[Any, Any]:
        """An offset in the glyph's own frame, as a place in the text's space."""
        if self.half_heading:
            x, y = _turn(x, y, np.cos(self.angle), np.sin(self.angle))
        return self.x + x, self.y + y
