"""Lines that an agent appends to a file while memtui is replacing it.

Agents take no lock. One that opened the file just before the rename writes to the old one, so the old one
is kept in `local/replaced/`, and whatever it gains is carried over.
"""

import os
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memtui.model.config import LOCAL
from memtui.model.machine import is_outside
from memtui.store import atomic
from memtui.store.seal import is_sealed, seal

FOLDER = f"{LOCAL}/replaced"
DELAY = 0.05
"""Seconds that a writer is given to finish an append."""
_KEPT_FOR = 24 * 60 * 60
# The name holds how much of the file is accounted for, so that one rename records a carry-over.
_NAME = re.compile(r"((\d+)-\w+)\.(\d+)\.(old|carrying)")


@dataclass(frozen=True)
class _Kept:
    file: Path
    stem: str
    size: int
    is_old: bool
    was_interrupted: bool

    @property
    def note(self) -> Path:
        """It holds the path that the file had."""
        return self.file.with_name(f"{self.stem}.path")

    def named(self, size: int, state: str) -> Path:
        return self.file.with_name(f"{self.stem}.{size}.{state}")


def keep(root: Path, path: str, size: int) -> None:
    """Call it before the file is replaced or removed. `size` is how much of it has been accounted for."""
    stem = f"{time.time_ns()}-{secrets.token_hex(2)}"
    atomic.local_folder(root)
    atomic.create(
        root / FOLDER / f"{stem}.path",
        os.fsencode(path + (f"\0{seal(os.fsencode(stem + path))}" if is_outside(path) else "")),
    )
    # Without hard links the old file cannot be watched; only the narrow race is left uncovered.
    with suppress(OSError):
        os.link(atomic.writable_path(root, path), root / FOLDER / f"{stem}.{size}.old")


def _kept(root: Path) -> Iterator[tuple[_Kept, os.stat_result]]:
    with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
        for name in sorted(os.listdir(root / FOLDER)):
            if found := _NAME.fullmatch(name):
                is_old = time.time() - int(found[2]) / 1e9 > _KEPT_FOR
                kept = _Kept(root / FOLDER / name, found[1], int(found[3]), is_old, found[4] == "carrying")
                with suppress(FileNotFoundError):
                    yield kept, kept.file.stat()


def are_waiting(root: Path) -> bool:
    return any(status.st_size > kept.size for kept, status in _kept(root))


def carry_over(root: Path) -> None:
    """The caller holds the lock, and is not in the middle of a write."""
    for kept, status in list(_kept(root)):
        if status.st_size <= kept.size and status.st_nlink == 1 and not kept.is_old:
            continue
        path, _, claimed = os.fsdecode(atomic.read_bytes(kept.note) or b"").partition("\0")
        is_ours = path and (not is_outside(path) or is_sealed(os.fsencode(kept.stem + path), claimed))
        target = atomic.writable_path(root, path) if is_ours else None
        if target is None or (target.exists() and target.samefile(kept.file)):  # it was never replaced
            _forget(kept)
        elif status.st_size > kept.size:
            _carry(kept, target)
        elif kept.is_old:
            _forget(kept)


def _carry(kept: _Kept, target: Path) -> None:
    late = kept.file.read_bytes()[kept.size :]
    carrying = kept.file.rename(kept.named(kept.size, "carrying"))
    if not (kept.was_interrupted and late in (atomic.read_bytes(target) or b"")):
        target.parent.mkdir(parents=True, exist_ok=True)
        atomic.append(target, late)
    carrying.rename(kept.named(kept.size + len(late), "old"))


def _forget(kept: _Kept) -> None:
    kept.file.unlink()
    kept.note.unlink(missing_ok=True)
