"""Ready-made titles, for the Add menu, the commands and scripts. docs/python.md describes them."""

from .layouts import captions, credits, lower_third, title, title_card
from .scenes import fit_range, flatten, over_footage, set_length
from .styling import font_files, load_font, new_text, paint, restyle, set_font, wrap

__all__ = [
    "captions",
    "credits",
    "fit_range",
    "flatten",
    "font_files",
    "load_font",
    "lower_third",
    "new_text",
    "over_footage",
    "paint",
    "restyle",
    "set_font",
    "set_length",
    "title",
    "title_card",
    "wrap",
]
