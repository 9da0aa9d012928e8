"""The rows of a SQLite, CSV or JSON Lines file that is to be imported."""

from memtui.frozen import frozen


@frozen
class TableRow:
    place: str
    """The file, and the line or row."""
    key: str
    content: str
    layer: str = ""


@frozen
class Table:
    name: str
    rows: tuple[TableRow, ...]
    errors: tuple[str, ...] = ()
