"""Colours as people type them. Everywhere else a colour is linear RGB and alpha."""

import re

from .errors import TexturgeError


def from_hex(typed: str) -> tuple[float, ...]:
    match = re.fullmatch(r"#?([0-9a-f]{6}|[0-9a-f]{8}|[0-9a-f]{3})", typed.strip().lower())
    if not match:
        raise TexturgeError(f'"{typed[:40]}" is no colour. Give #RRGGBB or #RRGGBBAA, in quotes on a command line.')
    digits = match[1] if len(match[1]) > 3 else "".join(digit * 2 for digit in match[1])
    *rgb, alpha = (part / 255 for part in bytes.fromhex(digits + "ff")[:4])
    return (*(part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in rgb), alpha)
