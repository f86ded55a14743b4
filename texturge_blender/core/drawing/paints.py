"""What a title's letters are painted with."""

from dataclasses import dataclass

from ..model.colors import Color


@dataclass(frozen=True)
class MaterialInputs:
    """One of the text's materials, by value. Nothing in it changes with the frame."""

    name: str  # with its library's
    stamp: str  # a fingerprint of all that decides how it renders
    needs_rest: bool  # it uses Object or Generated coordinates
    color: Color  # its main colour, as linear Rec.709 and alpha
    is_flat: bool  # it is nothing but an unanimated emission of that colour
