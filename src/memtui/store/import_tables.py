"""Read a table of keys and Markdown: SQLite, CSV or JSON Lines."""

import csv
import io
import json
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from memtui.errors import UsageError
from memtui.model.import_table import Table, TableRow
from memtui.text.content import Text

_KEY_NAMES = ("key", "id", "name", "path", "slug", "title")
_CONTENT_NAMES = ("content", "markdown", "body", "text", "value")
_SQLITE_MAGIC = b"SQLite format 3\0"
_CSV_SEPARATORS = ",;\t|"
_ROWS_SEARCHED_FOR_HEADER = 10


class _Record(NamedTuple):
    """One row of the file, or the reason why it cannot be read."""

    line: int
    cells: dict[str, Any]
    error: str = ""


def read_table(path: Path, table: str = "", key: str = "", content: str = "") -> Table:
    """Read the rows. `key` and `content` name the columns; if they are empty, common names are tried."""
    try:
        records = _read_records(path, table, key, content)
    except (OSError, sqlite3.Error, csv.Error) as error:
        raise UsageError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    columns = list(dict.fromkeys(name for record in records for name in record.cells))
    if not columns:
        raise UsageError(
            f"{path} has no rows; it should be SQLite, CSV or JSON Lines, with a key and a content column"
        )
    key_column = _require_column(path, columns, key, _KEY_NAMES, "--key")
    content_column = _require_column(path, columns, content, _CONTENT_NAMES, "--content")
    layer_column = _find_column(columns, "layer", ())

    rows = []
    errors = []
    for record in records:
        place = f"{path.name}:{record.line}"
        row_key = _as_text(record.cells.get(key_column)).strip()
        text = _as_text(record.cells.get(content_column))
        layer = _as_text(record.cells.get(layer_column)).strip().lower()
        if record.error:
            errors.append(f"{place}: {record.error}")
        elif row_key and text.strip():
            rows.append(TableRow(place, row_key, text, layer))
        elif row_key or text.strip() or layer:  # a blank row is no error
            errors.append(f"{place}: its {key_column} or its {content_column} is empty")
    return Table(path.name, tuple(rows), tuple(errors))


def _read_records(path: Path, table: str, key: str, content: str) -> list[_Record]:
    with path.open("rb") as file:
        is_database = file.read(len(_SQLITE_MAGIC)) == _SQLITE_MAGIC
    if is_database:
        return list(_sqlite_records(path, table))
    text = Text.decode(path.read_bytes()).content
    if text.lstrip().startswith(("{", "[")) or path.suffix.lower() in (".jsonl", ".ndjson", ".json"):
        return list(_json_records(text))
    return _csv_records(text, key, content)


def _as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bytes):
        return Text.decode(value).content
    return str(value)


def _find_column(columns: Sequence[str], given: str, defaults: Sequence[str]) -> str:
    """Return the column with the given name, or with no name given the first default that is there; or ""."""
    by_lower_name = {column.strip().lower(): column for column in columns}
    wanted = [given.lower()] if given else defaults
    for name in wanted:
        if name in by_lower_name:
            return by_lower_name[name]
    return ""


def _require_column(
    path: Path, columns: Sequence[str], given: str, defaults: Sequence[str], option: str
) -> str:
    column = _find_column(columns, given, defaults)
    if not column:
        choices = ", ".join(columns[:20])
        raise UsageError(f"{path} has no column {given or defaults[0]}; name one with {option}: {choices}")
    return column


def _sqlite_records(path: Path, table: str) -> Iterator[_Record]:
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
        database.text_factory = _as_text
        listed = database.execute("select name from sqlite_master where type in ('table', 'view')")
        tables = [name for (name,) in listed if not name.startswith("sqlite_")]
        if not table and len(tables) == 1:
            table = tables[0]
        if table not in tables:
            raise UsageError(f"name one of the tables of {path} with --table: {', '.join(tables)}")
        quoted = table.replace('"', '""')
        rows = database.execute(f'select * from "{quoted}"')
        columns = [column[0] for column in rows.description]
        for number, row in enumerate(rows, 1):
            yield _Record(number, dict(zip(columns, row, strict=True)))


def _json_records(text: str) -> Iterator[_Record]:
    """Read JSON Lines, or one JSON array."""
    is_array = text.lstrip().startswith("[")
    lines = [text] if is_array else re.split(r"\r\n?|\n", text)
    for line_number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            value = json.loads(line)
        except (ValueError, RecursionError) as error:
            yield _Record(line_number, {}, f"this is not JSON ({error})")
            continue
        items = value if isinstance(value, list) else [value]
        for number, item in enumerate(items, line_number):
            if isinstance(item, dict):
                yield _Record(number, item)
            else:
                yield _Record(number, {}, "this is not an object")


def _csv_records(text: str, key: str, content: str) -> list[_Record]:
    """Read CSV. The header is the first row that names both columns, with whichever separator makes it so."""
    csv.field_size_limit(2**31 - 1)
    for separator in _CSV_SEPARATORS:
        rows = _csv_rows(text, separator)
        for _, header in islice(rows, _ROWS_SEARCHED_FOR_HEADER):
            if _find_column(header, key, _KEY_NAMES) and _find_column(header, content, _CONTENT_NAMES):
                return [_csv_record(line, header, row) for line, row in rows]
    # There is no such header. Give the first row's names, so that the error can list them.
    first_row = islice(_csv_rows(text, ","), 1)
    return [_Record(line, dict.fromkeys(names, "")) for line, names in first_row]


def _csv_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row with the line on which it starts. A quoted cell can span lines."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    line = 1
    for row in reader:
        yield line, row
        line = reader.line_num + 1


def _csv_record(line: int, header: Sequence[str], row: Sequence[str]) -> _Record:
    if any(row[len(header) :]):
        return _Record(line, {}, "it has more cells than the header; quote its text")
    return _Record(line, dict(zip(header, row, strict=False)))
