"""Rows: what the player needs in order to draw one instance at one time.

position, rotation (a quaternion), scale, and a shear that is applied first
shape: a shape's number times LOOKS, plus its look; 0 draws nothing
tint, and veil: the tint's share, and 1 - opacity
rest: where the glyph rests and its angle there, for texture coordinates
clip: (a, b, c); a point (x, y) of the shape shows where |ax + by + c| <= 1
trim: the blur, counted in a card's pictures, and the shares of a stroke's length and width that are not drawn
corner: a plate's corner radius, as shares of its half width and half height
piece: changes when the pose jumps, so that motion blur sees two objects and leaves no streak
"""

from typing import Any

import numpy as np

from ..model.channels import Array

# Column name to an array of (times, slots, width).
Rows = dict[str, Array]
# Column name to its components, which broadcast to (times, slots). A column that is left out is blank.
Draft = dict[str, Any]

WIDTHS = {
    "position": 3,
    "rotation": 4,
    "scale": 3,
    "shear": 2,
    "shape": 1,
    "piece": 1,
    "tint": 3,
    "veil": 2,
    "rest": 3,
    "clip": 3,
    "trim": 3,
    "corner": 2,
}
SHADER_COLUMNS = ("tint", "veil", "rest", "clip", "trim", "corner")
WHOLE_NUMBERS = ("shape", "piece")
BLANK = {**{name: (0,) * width for name, width in WIDTHS.items()}, "rotation": (1, 0, 0, 0)}

# Each shape exists in the text's material and in an unlit one, each solid and see-through.
LOOKS = 4
SOLID, FADING, FLAT, FLAT_FADING = range(LOOKS)


def allocate(columns: tuple[str, ...], times: int, slots: int, blank: bool = False) -> Rows:
    # One block for all columns: the system hands that over in less time than it takes to fill.
    ends = np.cumsum([WIDTHS[name] * times * slots for name in columns])
    rows = {}
    for name, part in zip(columns, np.split(np.empty(ends[-1], np.float32), ends[:-1]), strict=True):
        rows[name] = part.view(np.int32 if name in WHOLE_NUMBERS else np.float32).reshape(times, slots, WIDTHS[name])
        if blank:
            rows[name][:] = BLANK[name]
    return rows


def dressed(shape: Any, look: int, alpha: Any, is_soft: Any = False) -> Array:
    """The shape column for `shape` in the SOLID or the FLAT look, or that look's see-through twin."""
    return (shape * np.int32(LOOKS) + (np.int32(look) + ((alpha < 1) | is_soft))) * ((shape > 0) & (alpha > 0))


def matrices(rows: Rows) -> Array:
    """Each row's transform, as (times, slots, 4, 4)."""
    size = rows["shape"].shape[:2]
    w, x, y, z = np.moveaxis(rows.get("rotation", np.broadcast_to(BLANK["rotation"], (*size, 4))), 2, 0)
    turn = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
    ]
    shear = np.tile(np.eye(3), (*size, 1, 1))
    if "shear" in rows:
        shear[..., 0, 1], shear[..., 1, 0] = np.moveaxis(rows["shear"], 2, 0)
    result = np.tile(np.eye(4), (*size, 1, 1))
    result[..., :3, :3] = (np.moveaxis(np.array(turn), (0, 1), (2, 3)) * rows["scale"][..., None, :]) @ shear
    result[..., :3, 3] = rows["position"]
    return result
