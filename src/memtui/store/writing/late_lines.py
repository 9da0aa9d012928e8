"""Lines that an agent appends to a file while memtui is replacing it.

Agents take no lock. One that opened the file just before the rename writes to the old one, so the old one
is kept in `local/replaced/`, and whatever is appended to it is carried over.
"""

import hashlib
import os
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memtui.model.finding import Finding, Severity
from memtui.model.paths import LOCAL
from memtui.store.writing import atomic
from memtui.store.writing.journal_auth import is_sealed, seal

FOLDER = f"{LOCAL}/replaced"
DELAY = 0.05
"""Seconds that a writer is given to finish an append."""
_KEPT_FOR = 24 * 60 * 60
# The name holds the size and the digest of the part that is accounted for, so that one rename records a
# carry-over. Names from older versions have no digest.
_NAME = re.compile(
    r"(?P<stem>(?P<time>\d+)-\w+)\.(?P<size>\d+)(\.(?P<digest>\w+))?\.(?P<state>old|carrying)", re.ASCII
)


@dataclass(frozen=True)
class _Kept:
    file: Path
    stem: str
    size: int
    digest: str | None
    has_grown: bool
    has_links: bool
    is_old: bool
    was_interrupted: bool

    @property
    def note(self) -> Path:
        """The file that holds the path that this one had, and a seal."""
        return self.file.with_name(f"{self.stem}.path")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _name(stem: str, accounted: bytes, state: str) -> str:
    return f"{stem}.{len(accounted)}.{_digest(accounted)}.{state}"


def other_names(root: Path, file: Path) -> int:
    """Count a file's hard links, less one name in the project and those in `local/replaced/`."""
    try:
        status = file.stat()
    except OSError:
        return 0
    if status.st_nlink == 1:
        return 0
    return max(0, status.st_nlink - 1 - _own_links(root, status))


def _own_links(root: Path, status: os.stat_result) -> int:
    count = 0
    for file in atomic.local_files(root, FOLDER):
        with suppress(FileNotFoundError):
            count += os.path.samestat(file.stat(), status)
    return count


def keep(root: Path, path: str, accounted: bytes) -> bool:
    """Keep a file that is about to be replaced or removed. Return False if it cannot be watched."""
    target = atomic.writable_path(root, path)
    if other_names(root, target):  # it lives on under another name, and what it gains belongs there
        return False
    stem = f"{time.time_ns()}-{secrets.token_hex(2)}"
    folder = root / FOLDER
    atomic.local_folder(root)
    note = f"{path}\0{seal(root, os.fsencode(stem + path))}"
    atomic.create(folder / f"{stem}.path", os.fsencode(note))
    try:
        os.link(target, folder / _name(stem, accounted, "old"))
    except OSError:  # no hard links on this file system; only the narrow race is left uncovered
        (folder / f"{stem}.path").unlink()
        return False
    return True


def _kept(root: Path) -> Iterator[_Kept]:
    for file in atomic.local_files(root, FOLDER):
        name = _NAME.fullmatch(file.name)
        if not name:
            continue
        with suppress(FileNotFoundError):
            status = file.stat()
            yield _Kept(
                file=file,
                stem=name["stem"],
                size=int(name["size"]),
                digest=name["digest"],
                has_grown=status.st_size > int(name["size"]),
                has_links=status.st_nlink > 1,
                is_old=time.time_ns() - int(name["time"]) > _KEPT_FOR * 10**9,
                was_interrupted=name["state"] == "carrying",
            )


def _is_in_use(root: Path, kept: _Kept) -> bool:
    """Say whether the file still has a name elsewhere: it was never replaced, or it has a hard link."""
    if not kept.has_links:
        return False
    status = kept.file.stat()
    return status.st_nlink > _own_links(root, status)


def _read_note(kept: _Kept) -> tuple[str, str]:
    """Return the path and the seal."""
    note = b"" if kept.note.is_symlink() or not kept.note.is_file() else kept.note.read_bytes()
    path, _, claimed = note.partition(b"\0")
    return os.fsdecode(path), os.fsdecode(claimed)


def _can_carry(root: Path, kept: _Kept) -> bool:
    """Say whether we kept this file, here, and it was only appended to."""
    path, claimed = _read_note(kept)
    if not is_sealed(root, os.fsencode(kept.stem + path), claimed):
        return False
    with kept.file.open("rb") as file:
        return _digest(file.read(kept.size)) == kept.digest


def _grown(root: Path) -> Iterator[tuple[_Kept, bool]]:
    """Yield each old file that has gained text, and whether that can be carried over. It needs no lock."""
    for kept in _kept(root):
        with suppress(OSError):  # another memtui has just dealt with it, or it is another user's
            if kept.has_grown and not _is_in_use(root, kept):
                yield kept, _can_carry(root, kept)


def are_waiting(root: Path) -> bool:
    """Say whether `carry_over` has lines to carry."""
    return any(can_carry for _, can_carry in _grown(root))


def not_carried(root: Path) -> list[Finding]:
    """Report each old file that has gained text which is not safe to carry over."""
    findings = []
    for kept, can_carry in _grown(root):
        if not can_carry:
            message = (
                f"this old copy of the file named in {kept.note.name} has text that was not carried over, "
                "because the copy was rewritten, or was not sealed by you in this folder; "
                "take what you need from it, then delete both"
            )
            findings.append(Finding("interrupted", f"{FOLDER}/{kept.file.name}", 1, message, Severity.ERROR))
    return findings


def carry_over(root: Path) -> None:
    """Append late lines to the files they were meant for. The caller holds the lock, and is not writing."""
    for kept in list(_kept(root)):
        if _is_in_use(root, kept) or (kept.is_old and not kept.has_grown):
            kept.file.unlink()
            kept.note.unlink(missing_ok=True)
    for kept, can_carry in list(_grown(root)):
        if can_carry:
            path, _ = _read_note(kept)
            _carry(kept, atomic.writable_path(root, path))


def _carry(kept: _Kept, target: Path) -> None:
    content = kept.file.read_bytes()
    accounted, late = content[: kept.size], content[kept.size :]
    carrying = kept.file.rename(kept.file.with_name(_name(kept.stem, accounted, "carrying")))
    if not (kept.was_interrupted and late in (atomic.read_bytes(target) or b"")):
        target.parent.mkdir(parents=True, exist_ok=True)
        atomic.append(target, late)
    carrying.rename(kept.file.with_name(_name(kept.stem, content, "old")))
