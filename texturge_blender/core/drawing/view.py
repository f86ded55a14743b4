"""From the model's colours, which are linear Rec.709, to the values that a scene's shaders need to show them."""

import functools
import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..model import signals
from ..model.arrays import Colors, Floats
from ..model.colors import Color
from ..model.signals import Signal
from .responses import LEVELS, MatrixResponse, Response

_UNNOTICED = 2  # levels
_DECIMALS = 6  # as many as a conversion to and from 32 bits keeps
# Three channels of up to 16, in steps of 2**-17, fit one 64-bit number.
_CHANNEL_BITS, _STEPS_PER_UNIT = 21, 2**17
_SHIFTS = np.arange(3) * _CHANNEL_BITS


class WorkingSpace(NamedTuple):
    """The linear space of a file's colours, by what Rec.709's primaries are in it."""

    red: Color = (1.0, 0.0, 0.0)
    green: Color = (0.0, 1.0, 0.0)
    blue: Color = (0.0, 0.0, 1.0)

    def from_rec709(self, colors: Colors) -> Colors:
        if self == REC709:
            return colors
        return colors @ np.array(self, colors.dtype)

    def to_rec709(self, colors: Colors) -> Colors:
        if self == REC709:
            return colors
        return colors @ np.linalg.inv(np.array(self))

    def stored(self, color: Color) -> Color:
        """A colour of the model, with alpha, as a colour property holds it."""
        if self == REC709:
            return tuple(color)
        return (*self.from_rec709(np.array(color[:3], float)).tolist(), *color[3:])

    def read(self, color: Color) -> Color:
        """A colour property's value as a colour of the model. One outside Rec.709 is clipped."""
        if self == REC709:
            return tuple(color)
        converted = self.to_rec709(np.array(color[:3], float))
        return (*(max(0.0, round(part, _DECIMALS)) for part in converted.tolist()), *color[3:])

    def read_keyed(self, color: tuple[float | Signal, ...]) -> tuple[float | Signal, ...]:
        """The same for a colour of which any part may be keyed."""
        if self == REC709:
            return color
        sums = (signals.weighted_sum(color[:3], weights) for weights in self.to_rec709(np.eye(3)).T.tolist())
        return (*(signals.mapped(part, 1, 0, 0, math.inf) for part in sums), *color[3:])


REC709 = WorkingSpace()


@dataclass(frozen=True)
class ViewTransform:
    """A view to be undone. Two are equal if they have the same stamp, exposure and gamma."""

    name: str
    stamp: str  # of the settings that the responses were sampled with
    response: Response = field(compare=False, repr=False)
    plain: Response = field(compare=False, repr=False)  # of the view that shows colours as they are
    exposure: float = 0.0
    gamma: float = 1.0

    def show(self, colors: Colors) -> Floats:
        return self.response.show(colors * 2**self.exposure) ** (1 / self.gamma)

    def undone(self, colors: Colors) -> Colors:
        """What it shows as the plain view shows `colors`, or as nearly as it can. Both are in the working space."""
        listed = colors.reshape(-1, 3)
        steps = np.clip(np.rint(listed * _STEPS_PER_UNIT), 0, 2**_CHANNEL_BITS - 1).astype(np.int64)
        distinct, index = np.unique(steps @ (1 << _SHIFTS), return_inverse=True)
        solved = _solved(self.response, self.plain, self.gamma, distinct.tobytes()) * 2**-self.exposure
        return solved.astype(np.float32)[index].reshape(colors.shape)


@functools.lru_cache(32)
def _solved(response: Response, plain: Response, gamma: float, packed: bytes) -> Colors:
    steps = (np.frombuffer(packed, np.int64)[:, None] >> _SHIFTS) % 2**_CHANNEL_BITS
    return response.solve(plain.show(steps / _STEPS_PER_UNIT) ** gamma)


def srgb_response(space: WorkingSpace) -> Response:
    """The view that shows the colours of `space` as they are on an sRGB display."""
    return MatrixResponse(space.to_rec709(np.eye(3)))


@dataclass(frozen=True)
class ColorManagement:
    """How a title's colours reach a scene. It compares by value, and its repr may go into a fingerprint."""

    working_space: WorkingSpace = REC709
    view: ViewTransform | None = None  # to be undone
    # The exposure is animated: it is left out of the colours, and shaders multiply them by 2 ** -exposure.
    follows_exposure: bool = False
    not_followed: tuple[str, ...] = ()  # the other view settings that are animated, and so are not undone

    @property
    def is_identity(self) -> bool:
        """Whether `to_scene` changes nothing."""
        return self.view is None and self.working_space == REC709

    def to_scene(self, colors: Colors) -> Colors:
        """Linear Rec.709 colours as the values to give shaders. The identity returns the same array."""
        return self.undone(self.working_space.from_rec709(colors))

    def undone(self, colors: Colors) -> Colors:
        """The same for colours that are in the working space already."""
        return self.view.undone(colors) if self.view else colors

    def remarks(self, colors: Colors) -> list[str]:
        """Says so if these linear Rec.709 colours will not come out as they are."""
        found = [f"Exact Colors cannot follow an animated {setting}." for setting in self.not_followed]
        if self.view:
            wanted = self.working_space.from_rec709(np.asarray(colors, float).reshape(-1, 3))
            errors = self.view.show(self.view.undone(wanted)) - self.view.plain.show(wanted)
            error = round(LEVELS * float(np.abs(errors).max(initial=0)))
            if error > _UNNOTICED:
                found.append(f"{self.view.name} shows its colours up to {error}/{LEVELS} off. Use the Standard view.")
        return found
