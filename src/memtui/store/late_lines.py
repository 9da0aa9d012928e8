"""Lines that an agent appends to a file while memtui is replacing it.

Agents take no lock. One that opened the file just before the rename writes to the old one, so the old one
is kept in `local/replaced/`, and whatever it gains is carried over.
"""

import json
import os
import secrets
import time
from contextlib import suppress
from pathlib import Path

from memtui.model.config import LOCAL
from memtui.store import atomic

FOLDER = f"{LOCAL}/replaced"
DELAY = 0.05
"""Seconds that a writer is given to finish an append."""

_KEPT_FOR = 24 * 60 * 60


def keep(root: Path, path: str, size: int) -> None:
    """Call it before the file is replaced or removed. `size` is how much of it has been accounted for."""
    atomic.local_folder(root)
    kept = root / FOLDER / f"{time.time_ns()}-{secrets.token_hex(2)}.old"
    kept.parent.mkdir(exist_ok=True)
    # Without hard links the old file cannot be watched; only the narrow race is left uncovered.
    with suppress(OSError):
        os.link(atomic.writable_path(root, path), kept)
    if kept.exists():
        _note(kept, path, size)


def _note(kept: Path, path: str, size: int) -> None:
    atomic.replace(kept.with_suffix(".json"), json.dumps({"path": path, "size": size}).encode())


def _due(root: Path) -> list[tuple[Path, str, int]]:
    """The kept files that have grown or are old: each with its store path, and the size accounted for."""
    due = []
    for kept in sorted((root / FOLDER).glob("*.old")):
        try:
            note = json.loads(kept.with_suffix(".json").read_bytes())
            if kept.stat().st_size > note["size"] or _is_old(kept):
                due.append((kept, note["path"], note["size"]))
        except (OSError, ValueError, KeyError, TypeError):
            continue
    return due


def _is_old(kept: Path) -> bool:
    return time.time() - int(kept.name.partition("-")[0]) / 1e9 > _KEPT_FOR


def are_waiting(root: Path) -> bool:
    return any(kept.stat().st_size > size for kept, _, size in _due(root))


def carry_over(root: Path) -> None:
    """The caller holds the lock."""
    for kept, path, size in _due(root):
        target = atomic.writable_path(root, path)
        late = kept.read_bytes()[size:]
        never_replaced = target.exists() and target.samefile(kept)
        if late and not never_replaced:
            target.parent.mkdir(parents=True, exist_ok=True)
            atomic.append(target, late)
            _note(kept, path, size + len(late))
        if never_replaced or _is_old(kept):
            kept.with_suffix(".json").unlink()
            kept.unlink()
