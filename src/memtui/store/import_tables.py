"""Read a table of keys and Markdown: SQLite, CSV or JSON Lines."""

import csv
import io
import json
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from memtui.errors import UsageError
from memtui.model.import_table import Table, TableRow
from memtui.text.content import Text

_KEY_NAMES = ("key", "id", "name", "path", "slug", "title")
_CONTENT_NAMES = ("content", "markdown", "body", "text", "value")
_Records = Iterator[tuple[int, dict[str, Any] | str]]
"""Each with its line or row; a string says why that one cannot be read."""


def read_table(path: Path, table: str = "", key: str = "", content: str = "") -> Table:
    try:
        with path.open("rb") as file:
            is_database = file.read(16) == b"SQLite format 3\0"
        text = "" if is_database else Text.decode(path.read_bytes()).content
        is_json = text.lstrip()[:1] in ("{", "[") or path.suffix.lower() in (".jsonl", ".ndjson", ".json")
        records = list(
            _sqlite(path, table) if is_database else _json(text) if is_json else _csv(text, key, content)
        )
    except (OSError, sqlite3.Error, csv.Error) as error:
        raise UsageError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    columns = list(
        dict.fromkeys(name for _, record in records if isinstance(record, dict) for name in record)
    )
    if not columns:
        raise UsageError(
            f"{path} has no rows; it should be SQLite, CSV or JSON Lines, with a key and a content column"
        )
    key, content = (
        _column(path, columns, key, _KEY_NAMES, "--key"),
        _column(path, columns, content, _CONTENT_NAMES, "--content"),
    )
    layer = next((name for name in columns if name.strip().lower() == "layer"), "")
    rows, faults = [], []
    for number, record in records:
        values = (
            [_text(record.get(name)) for name in (key, content, layer)] if isinstance(record, dict) else []
        )
        if values and values[0].strip() and values[1].strip():
            rows.append(
                TableRow(f"{path.name}:{number}", values[0].strip(), values[1], values[2].strip().lower())
            )
        elif isinstance(record, str) or any(map(str.strip, values)):
            problem = record if isinstance(record, str) else f"its {key} or its {content} is empty"
            faults.append(f"{path.name}:{number}: {problem}")
    return Table(path.name, tuple(rows), tuple(faults))


def _text(value: object) -> str:
    return "" if value is None else Text.decode(value).content if isinstance(value, bytes) else str(value)


def _find(columns: Sequence[str], given: str, usual: Sequence[str]) -> str:
    named = {name.strip().lower(): name for name in columns}
    return next((named[name] for name in ([given.lower()] if given else usual) if name in named), "")


def _column(path: Path, columns: Sequence[str], given: str, usual: Sequence[str], option: str) -> str:
    if found := _find(columns, given, usual):
        return found
    raise UsageError(
        f"{path} has no column {given or usual[0]}; name one with {option}: {', '.join(columns[:20])}"
    )


def _sqlite(path: Path, table: str) -> _Records:
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
        database.text_factory = _text
        listed = database.execute("select name from sqlite_master where type in ('table', 'view')")
        names = [name for (name,) in listed if not name.startswith("sqlite_")]
        if table not in names and (table or len(names) != 1):
            raise UsageError(f"name one of the tables of {path} with --table: {', '.join(names)}")
        quoted = (table or names[0]).replace('"', '""')
        rows = database.execute(f'select * from "{quoted}"')
        columns = [column[0] for column in rows.description]
        yield from ((number, dict(zip(columns, row, strict=True))) for number, row in enumerate(rows, 1))


def _json(text: str) -> _Records:
    """One array is taken too."""
    lines = [text] if text.lstrip().startswith("[") else re.split(r"\r\n?|\n", text)
    for number, line in enumerate(lines, 1):
        try:
            value = json.loads(line) if line.strip() else []
        except (ValueError, RecursionError) as error:
            yield number, f"this is not JSON ({error})"
            continue
        for position, record in enumerate(value if isinstance(value, list) else [value]):
            yield number + position, record if isinstance(record, dict) else "this is not an object"


def _csv(text: str, key: str, content: str) -> _Records:
    """The header is the first row that names both columns, with whichever separator makes it so."""
    csv.field_size_limit(2**31 - 1)
    fallback: list[tuple[int, dict[str, Any] | str]] = []
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        for _, header in zip(range(10), reader, strict=False):
            if _find(header, key, _KEY_NAMES) and _find(header, content, _CONTENT_NAMES):
                line = reader.line_num + 1
                for row in reader:
                    is_split = any(row[len(header) :])
                    yield (
                        line,
                        "it has more cells than the header; quote its text"
                        if is_split
                        else dict(zip(header, row, strict=False)),
                    )
                    line = reader.line_num + 1
                return
            fallback = fallback or [(1, dict.fromkeys(header, ""))]
    yield from fallback
