"""Lines that an agent appends to a file while memtui is replacing it.

Agents take no lock. One that opened the file just before the rename writes to the old file. So the old file
is kept, as a hard link in `local/replaced/`, and whatever is appended to it is carried over to the new one.
"""

import hashlib
import os
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from memtui.frozen import frozen
from memtui.model.finding import Finding, Severity
from memtui.model.paths import LOCAL
from memtui.store import atomic
from memtui.store.local_files import (
    REPLACED,
    count_other_links,
    count_own_links,
    local_files,
    local_folder,
    store_path,
)
from memtui.store.writing.journal_auth import is_sealed, seal
from memtui.store.writing.targets import prepare_local_folder, writable_path
from memtui.text.regex import Regex

SECONDS_TO_FINISH = 0.05
"""How long an agent is given to finish an append."""
_KEPT_FOR_NS = 24 * 60 * 60 * 10**9
# The name holds the size and the digest of the part that is accounted for, so that one rename records a
# carry-over. Names from older versions have no digest.
_NAME = Regex(
    r"(?P<stem>(?P<time>\d+)-\w+)\.(?P<size>\d+)(\.(?P<digest>\w+))?\.(?P<state>old|carrying)", re.ASCII
)


@frozen
class _OldFile:
    """A file in `local/replaced/`."""

    file: Path
    stem: str
    accounted_size: int
    """How much of it needs no carrying over. Anything after that is late."""
    accounted_digest: str | None
    has_grown: bool
    has_links: bool
    is_expired: bool
    was_interrupted: bool
    """Whether a carry-over began and did not finish."""

    @property
    def note(self) -> Path:
        """The file that holds the path that this one had, and a seal."""
        return self.file.with_name(f"{self.stem}.path")


def keep(root: Path, path: str, accounted: bytes) -> bool:
    """Keep a file that is about to be replaced or removed. Return False if it cannot be kept.

    `accounted` is the text that the caller has seen. Only what comes after it is carried over.
    """
    target = writable_path(root, path)
    if count_other_links(root, target):  # it lives on under another name, and what it gains belongs there
        return False
    stem = f"{time.time_ns()}-{secrets.token_hex(2)}"
    folder = local_folder(root)
    if folder == root / LOCAL:
        prepare_local_folder(root)
    # The note goes first, so that no kept file is ever without one.
    note = folder / REPLACED / f"{stem}.path"
    note_seal = seal(root, os.fsencode(stem + path))
    atomic.create(note, os.fsencode(f"{path}\0{note_seal}"))
    try:
        os.link(target, folder / REPLACED / _file_name(stem, accounted, "old"))
    except OSError:  # no hard links on this file system; only the narrow race is left uncovered
        note.unlink()
        return False
    return True


def are_waiting(root: Path) -> bool:
    """Tell whether `carry_over` has lines to carry."""
    return any(can_carry for _, can_carry in _grown_files(root))


def not_carried(root: Path) -> list[Finding]:
    """Report each old file that has gained text which is not safe to carry over."""
    findings = []
    for old, can_carry in _grown_files(root):
        if not can_carry:
            message = (
                f"this old copy of the file named in {old.note.name} has text that was not carried over, "
                "because the copy was rewritten, or was not sealed by you in this folder; "
                "take what you need from it, then delete both"
            )
            findings.append(Finding("interrupted", store_path(root, old.file), 1, message, Severity.ERROR))
    return findings


def carry_over(root: Path) -> None:
    """Append late lines to the files they were meant for. The caller holds the lock, and is not writing."""
    for old in list(_old_files(root)):
        if _is_in_use(root, old) or (old.is_expired and not old.has_grown):
            old.file.unlink()
            old.note.unlink(missing_ok=True)
    for old, can_carry in list(_grown_files(root)):
        if can_carry:
            path, _ = _read_note(old)
            _carry(old, writable_path(root, path))


def _carry(old: _OldFile, target: Path) -> None:
    content = old.file.read_bytes()
    accounted = content[: old.accounted_size]
    late = content[old.accounted_size :]
    # After a crash, this name says that the lines may be in the target already.
    carrying = old.file.rename(old.file.with_name(_file_name(old.stem, accounted, "carrying")))
    is_carried = old.was_interrupted and late in (atomic.read_bytes(target) or b"")
    if not is_carried:
        target.parent.mkdir(parents=True, exist_ok=True)
        atomic.append(target, late)
    carrying.rename(old.file.with_name(_file_name(old.stem, content, "old")))


def _file_name(stem: str, accounted: bytes, state: str) -> str:
    return f"{stem}.{len(accounted)}.{_digest(accounted)}.{state}"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _old_files(root: Path) -> Iterator[_OldFile]:
    for file in local_files(root, REPLACED):
        name = _NAME.fullmatch(file.name)
        if not name:
            continue
        with suppress(FileNotFoundError):
            status = file.stat()
            yield _OldFile(
                file=file,
                stem=name["stem"],
                accounted_size=int(name["size"]),
                accounted_digest=name["digest"],
                has_grown=status.st_size > int(name["size"]),
                has_links=status.st_nlink > 1,
                is_expired=time.time_ns() - int(name["time"]) > _KEPT_FOR_NS,
                was_interrupted=name["state"] == "carrying",
            )


def _grown_files(root: Path) -> Iterator[tuple[_OldFile, bool]]:
    """Yield each old file that has gained text, and whether that can be carried over. It needs no lock."""
    for old in _old_files(root):
        with suppress(OSError):  # another memtui has just dealt with it, or it is another user's
            if old.has_grown and not _is_in_use(root, old):
                yield old, _can_carry(root, old)


def _is_in_use(root: Path, old: _OldFile) -> bool:
    """Tell whether the file still has a name elsewhere: it was never replaced, or it has a hard link."""
    if not old.has_links:
        return False
    status = old.file.stat()
    return status.st_nlink > count_own_links(root, status)


def _can_carry(root: Path, old: _OldFile) -> bool:
    """Tell whether we kept this file, in this store, and it was only appended to."""
    path, note_seal = _read_note(old)
    if not is_sealed(root, os.fsencode(old.stem + path), note_seal):
        return False
    with old.file.open("rb") as file:
        return _digest(file.read(old.accounted_size)) == old.accounted_digest


def _read_note(old: _OldFile) -> tuple[str, str]:
    """Return the path that the file had, and the seal."""
    if old.note.is_symlink() or not old.note.is_file():
        return "", ""
    path, _, note_seal = old.note.read_bytes().partition(b"\0")
    return os.fsdecode(path), os.fsdecode(note_seal)
