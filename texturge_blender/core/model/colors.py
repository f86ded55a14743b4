"""Colours as people type them. Everywhere else a colour is linear RGB and alpha."""

import re

from .errors import TexturgeError

Color = tuple[float, ...]
# As on the web.
_NAMED = {
    "black": "000",
    "blue": "00f",
    "cyan": "0ff",
    "gold": "ffd700",
    "gray": "808080",
    "green": "008000",
    "grey": "808080",
    "lime": "0f0",
    "magenta": "f0f",
    "orange": "ffa500",
    "pink": "ffc0cb",
    "purple": "800080",
    "red": "f00",
    "white": "fff",
    "yellow": "ff0",
}


def parse_color(typed: str, place: str = "", by_name: bool = True) -> Color:
    plain = typed.strip().lower()
    match = re.fullmatch(r"#?([0-9a-f]{6}|[0-9a-f]{8}|[0-9a-f]{3})", _NAMED.get(plain, plain) if by_name else plain)
    if not match:
        where = f"{place}: " if place else ""
        raise TexturgeError(
            f'{where}"{typed[:40]}" is no colour. Give #RRGGBB or #RRGGBBAA, in quotes on a command line.'
        )
    digits = match[1] if len(match[1]) > 3 else "".join(digit * 2 for digit in match[1])
    *rgb, alpha = (part / 255 for part in bytes.fromhex(digits + "ff")[:4])
    return (*(part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in rgb), alpha)


def to_hex(color: Color) -> str:
    shown = (12.92 * part if part <= 0.0031308 else 1.055 * part ** (1 / 2.4) - 0.055 for part in color[:3])
    return "#" + "".join(f"{round(min(part, 1) * 255):02X}" for part in (*shown, color[3])).removesuffix(
        "FF" * (color[3] >= 1)
    )
