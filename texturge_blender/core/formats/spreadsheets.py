"""Read CSV, TSV and JSON Lines files as people save them. Every value stays the text that was typed."""

import csv
import io
import itertools
import json
import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..model import limits
from ..model.errors import TexturgeError, unknown
from . import text_files

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50  # rows


@dataclass(frozen=True)
class Row:
    number: int  # from 1, among the rows that hold data
    cells: dict[str, str]  # by the column's key
    problem: str = ""


def key_of(column: str) -> str:
    """What a column's name is matched by: not by its case, or its spaces."""
    return " ".join(unicodedata.normalize("NFC", column).replace("_", " ").casefold().split())


def _split(text: str, separator: str) -> list[list[str]]:
    """Without the empty cells that end a row."""
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE)[: 1 + (separator == "\t")]:  # TSV is often left unquoted
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True, quoting=quoting)  # type: ignore[arg-type]
        try:
            rows = [
                [cell.strip() for cell in row] for row in itertools.islice(reader, 2 * limits.ROWS + _HEADER_WITHIN)
            ]
            return [row[: max((index + 1 for index, cell in enumerate(row) if cell), default=0)] for row in rows]
        except csv.Error as error:
            problem = f"line {reader.line_num}: {error}. Close each quote, and double any quote inside a quoted cell."
    raise TexturgeError(problem)


def _readings(text: str) -> Iterator[list[list[str]]]:
    """The rows under each separator that can be meant."""
    if text.count("\n") > 4 * limits.ROWS:
        raise _too_long()
    declared = re.match(r'"?sep=(.)"?\n', text, re.I)
    separators = [one for one in _SEPARATORS if one in text] + [
        next((one for one in _SEPARATORS if one not in text), ",")
    ]
    errors = []
    for separator in [declared[1]] if declared else separators:
        try:
            yield _split(text[declared.end() :] if declared else text, separator)
        except TexturgeError as error:
            errors.append((separator in text.lstrip().partition("\n")[0], error))
    if len(errors) == (1 if declared else len(separators)):
        raise max(errors, key=lambda pair: pair[0])[1]


def _too_long() -> TexturgeError:
    return TexturgeError(f"it has over {limits.ROWS:,} rows. Split it into smaller files.")


def cells(path: Path, encoding: str | None = None) -> list[list[str]]:
    """The rows of a file that has no header. Its separator is the one that parts the most rows."""
    text = text_files.read(path, encoding)
    try:
        return max(_readings(text), key=lambda rows: sum(len(row) > 1 for row in rows))
    except TexturgeError as error:
        raise TexturgeError(f"{path}: {error}") from None


def _from_csv(text: str, wanted: set[str]) -> tuple[list[str], list[Row]]:
    candidates = []
    for rows in _readings(text):
        # A title above the header names no field, and has fewer cells.
        fits = [(len(wanted & set(map(key_of, row))), len(row) > 1) for row in rows[:_HEADER_WITHIN]]
        top = max((index for index, row in enumerate(rows[: len(fits)]) if row), key=fits.__getitem__, default=None)
        if top is not None:
            overflowing = sum(len(row) > len(rows[top]) for row in rows[top:])
            candidates.append(((*fits[top], -overflowing, len(rows[top])), rows[top], rows[top + 1 :]))
    if not candidates:
        return [], []
    fit, header, body = max(candidates, key=lambda candidate: candidate[0])
    if fit[0] < len(wanted) and not fit[1] and (separator := next((s for s in _SEPARATORS if s in header[0]), None)):
        _split(text, separator)  # the separator that was meant failed: say why
    keys = list(map(key_of, header))
    for key in (key for key in wanted if keys.count(key) > 1):
        raise TexturgeError(f'two columns are called "{key}". Rename one.')
    found = []
    for number, row in enumerate(filter(None, body), 1):
        problem = f"It has {len(row)} cells for {len(keys)} columns. Put a cell that holds the separator in quotes."
        found.append(
            Row(number, dict(zip(keys, row + [""] * len(keys), strict=False)), problem * (len(row) > len(keys)))
        )
    return header, found


def _from_json(text: str) -> tuple[list[str], list[Row]]:
    def read(line: str) -> Any:
        try:
            return json.loads(line.strip().rstrip(","), parse_int=str, parse_float=str, parse_constant=str)
        except (ValueError, RecursionError):
            return None

    whole = read(text) if text.lstrip().startswith("[") else None
    columns: dict[str, str] = {}
    rows = []
    for number, item in enumerate(whole or map(read, filter(str.strip, text.split("\n"))), 1):
        if number > limits.ROWS:
            raise _too_long()
        if not isinstance(item, dict):
            rows.append(Row(number, {}, 'It is no JSON object. Write it as {"name": "value"}.'))
            continue
        columns |= {key_of(name): name for name in item}
        shown = (
            value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
            for value in item.values()
        )
        rows.append(Row(number, dict(zip(map(key_of, item), shown, strict=True))))
    return list(columns.values()), rows


def load(path: Path, fields: Collection[str], encoding: str | None = None) -> list[Row]:
    """The rows of a file that has a column for each of `fields`. The field "row" needs none."""
    text, wanted = text_files.read(path, encoding), {key_of(field) for field in fields}
    try:
        is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json") or re.match(r'\s*\[?\s*\{\s*"', text)
        columns, rows = _from_json(text) if is_json else _from_csv(text, wanted - {"row"})
        if len(rows) > limits.ROWS:
            raise _too_long()
        for field in fields:
            if columns and key_of(field) not in ("row", *map(key_of, columns)):
                raise TexturgeError(
                    f"{unknown('column', field, columns)}"
                    + f" Its columns: {', '.join(columns)}." * (len(columns) > 48)
                )
        if not rows or not columns:
            raise TexturgeError("it has no rows. Give a header that names the columns, and a row for each title.")
    except TexturgeError as error:
        raise TexturgeError(f"{path}: {error}") from None
    return [Row(row.number, {"row": str(row.number), **row.cells}, row.problem) for row in rows]
