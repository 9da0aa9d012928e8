"""The rows of a SQLite, CSV or JSON Lines file that is to be imported."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TableRow:
    place: str
    """The file, and the line or row."""
    key: str
    content: str
    layer: str = ""


@dataclass(frozen=True)
class Table:
    name: str
    rows: tuple[TableRow, ...]
    errors: tuple[str, ...] = ()
