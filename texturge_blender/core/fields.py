"""Descriptions of the model's plain fields.

Each field is declared once, on its dataclass. The file reader checks against the declaration, and the
properties stored in a .blend, with their tooltips, are generated from it.
"""

import dataclasses
import functools
import numbers
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from . import limits
from .errors import TexturgeError, unknown


@dataclass(frozen=True)
class Spec:
    kind: str  # number, integer, switch, choice, text or color
    default: Any
    help: str
    low: float = -limits.VALUE
    high: float = limits.VALUE
    choices: tuple[str, ...] = ()
    # For a field that may be left unset: what a panel offers when it is switched on.
    suggestion: Any = None

    def check(self, given: Any, place: str) -> Any:
        """`given` as the model holds it."""
        if given is None and self.default is None:
            return None
        if self.kind in ("number", "integer"):
            return self._check_number(given, place)
        if self.kind == "color":
            if not isinstance(given, list | tuple) or len(given) not in (3, 4):
                raise wrong(place, "a colour: [r, g, b] or [r, g, b, a]", given)
            return tuple(NOT_NEGATIVE.check(part, place) for part in (*given, 1.0)[:4])
        if self.kind == "switch":
            if not isinstance(given, bool):
                raise wrong(place, "true or false", given)
            return given
        if not isinstance(given, str) or "\0" in given or not _is_unicode(given):
            raise wrong(place, "text in quotes", given)
        if self.kind == "choice":
            if given.casefold() not in self.choices:
                raise unknown("value", given, self.choices, place)
            return given.casefold()
        return given

    def _check_number(self, given: Any, place: str) -> float:
        whole = self.kind == "integer"
        is_number = isinstance(given, numbers.Real) and not isinstance(given, bool)
        if not is_number or not self.low <= given <= self.high or (whole and given != int(given)):
            raise wrong(place, f"a {'whole ' * whole}number from {self.low:.10g} to {self.high:.10g}", given)
        return int(given) if whole else float(given)


NUMBER = Spec("number", 0.0, "")
NOT_NEGATIVE = Spec("number", 0.0, "", low=0)
SECONDS = Spec("number", 0.0, "", 0, limits.SECONDS)
TEXT = Spec("text", "", "")


def _is_unicode(text: str) -> bool:
    return text.isascii() or not any("\ud800" <= character <= "\udfff" for character in text)


def wrong(place: str, expected: str, given: Any) -> TexturgeError:
    shown = repr(given)
    return TexturgeError(f"{place}: expected {expected}, found {shown[:60]}{'...' * (len(shown) > 60)}.")


def declare(kind: str, default: Any, help: str, *bounds: float, **more: Any) -> Any:
    return dataclasses.field(default=default, metadata={"spec": Spec(kind, default, help, *bounds, **more)})  # type: ignore[arg-type]


def choice(choices: tuple[str, ...], help: str) -> Any:
    """A field whose default is its first choice."""
    return declare("choice", choices[0], help, choices=choices)


@functools.cache
def _specs(model: Any) -> dict[str, Spec]:
    return {field.name: field.metadata["spec"] for field in dataclasses.fields(model) if field.metadata}


specs: Callable[[type], dict[str, Spec]] = _specs
