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

from ..model import limits
from ..model.errors import MOST_LISTED, TexturgeError, unknown
from . import text_files
from .blueprint_file import Json

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50  # rows


@dataclass(frozen=True)
class Row:
    """One row of data. `problem` says why it cannot be used, if it cannot."""

    number: int  # from 1, among the rows that hold data
    cells: dict[str, str]  # by the column's key
    problem: str = ""


def key_of(column: str) -> str:
    """What a column's name is matched by: not by its case, or its spaces."""
    return " ".join(unicodedata.normalize("NFC", column).replace("_", " ").casefold().split())


def _split(text: str, separator: str) -> list[list[str]]:
    """Without the empty cells that end a row."""
    quotings = [csv.QUOTE_MINIMAL]
    if separator == "\t":
        quotings.append(csv.QUOTE_NONE)  # TSV is often left unquoted
    for quoting in quotings:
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
    if declared:
        separators = [declared[1]]
        table = text[declared.end() :]
    else:
        # One that the text lacks reads it as a single column.
        absent = next((one for one in _SEPARATORS if one not in text), ",")
        separators = [*(one for one in _SEPARATORS if one in text), absent]
        table = text
    errors = []
    for separator in separators:
        try:
            yield _split(table, separator)
        except TexturgeError as error:
            errors.append((separator in text.lstrip().partition("\n")[0], error))
    if len(errors) == len(separators):
        raise max(errors, key=lambda pair: pair[0])[1]


def _too_long() -> TexturgeError:
    return TexturgeError(f"it has over {limits.ROWS:,} rows. Split it into smaller files.")


def cells(path: Path, encoding: str | None = None) -> list[list[str]]:
    """The rows of a file that has no header. Its separator is the one that splits the most rows."""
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
    fields_named, has_columns = fit[:2]
    if fields_named < len(wanted) and not has_columns:
        separator = next((one for one in _SEPARATORS if one in header[0]), None)
        if separator:
            _split(text, separator)  # the separator that was meant failed: say why
    keys = list(map(key_of, header))
    for key in wanted:
        if keys.count(key) > 1:
            raise TexturgeError(f'two columns are called "{key}". Rename one.')
    found = []
    for number, row in enumerate(filter(None, body), 1):
        problem = ""
        if len(row) > len(keys):
            problem = f"It has {len(row)} cells for {len(keys)} columns. Put a cell that holds the separator in quotes."
        found.append(Row(number, dict(zip(keys, row + [""] * len(keys), strict=False)), problem))
    return header, found


def _as_cell(value: Json) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _from_json(text: str) -> tuple[list[str], list[Row]]:
    def read(line: str) -> Json:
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
        rows.append(Row(number, {key_of(name): _as_cell(value) for name, value in item.items()}))
    return list(columns.values()), rows


def load(path: Path, fields: Collection[str], encoding: str | None = None) -> list[Row]:
    """The rows of a file that has a column for each of `fields`. The field "row" needs none."""
    text = text_files.read(path, encoding)
    wanted = {key_of(field) for field in fields}
    try:
        is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json") or re.match(r'\s*\[?\s*\{\s*"', text)
        columns, rows = _from_json(text) if is_json else _from_csv(text, wanted - {"row"})
        if len(rows) > limits.ROWS:
            raise _too_long()
        for field in fields:
            if columns and key_of(field) not in ("row", *map(key_of, columns)):
                message = str(unknown("column", field, columns))
                if len(columns) > MOST_LISTED:
                    message += f" Its columns: {', '.join(columns)}."
                raise TexturgeError(message)
        if not rows or not columns:
            raise TexturgeError("it has no rows. Give a header that names the columns, and a row for each title.")
    except TexturgeError as error:
        raise TexturgeError(f"{path}: {error}") from None
    return [Row(row.number, {"row": str(row.number), **row.cells}, row.problem) for row in rows]
