"""A store's first rows as they were last seen, to show while it is read."""

from collections.abc import Sequence
from pathlib import Path

from memtui.store.cache import files as cache_files


def recall_rows(root: Path) -> list[str]:
    return list(cache_files.load(root.resolve(), "rows") or ())


def remember_rows(root: Path, rows: Sequence[str]) -> None:
    if recall_rows(root) != list(rows):
        cache_files.save(root, "rows", list(rows))
