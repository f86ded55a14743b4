"""Read a spreadsheet or a subtitle file as text."""

import codecs
from pathlib import Path

from ..model import limits
from ..model.errors import TexturgeError

_UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]


def read(path: Path, encoding: str | None = None) -> str:
    """Only Unicode is recognised: a guess between legacy encodings would garble names silently."""
    import charset_normalizer

    try:
        with path.open("rb") as file:
            data = file.read(limits.INPUT_BYTES + 1)
        allowed = [codecs.lookup(encoding).name] if encoding else _UNICODE
    except OSError as error:
        raise TexturgeError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except LookupError:
        raise TexturgeError(f'"{encoding}" is no encoding. Give one such as cp1252, cp1251 or shift_jis.') from None
    if len(data) > limits.INPUT_BYTES:
        raise TexturgeError(f"{path} is over {limits.INPUT_BYTES >> 20} MB. Split it into smaller files.")
    if not encoding and b"\0" not in data and not data.startswith(codecs.BOM_UTF16_LE):
        allowed = allowed[:1]  # almost any bytes make some UTF-16
    match = charset_normalizer.from_bytes(data, cp_isolation=allowed, threshold=1e9).best()
    if match is None or "\0" in str(match):
        raise TexturgeError(
            f"{path}: its encoding is not {encoding or 'Unicode'}. "
            "Save it as UTF-8, or name its encoding, as with --encoding cp1252."
        )
    return str(match).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
