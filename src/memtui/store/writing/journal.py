"""The record of a write in progress: each file's text before and after, from which `recovery` can undo it."""

import base64
import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from memtui.errors import WriteFailed
from memtui.frozen import frozen
from memtui.store import atomic
from memtui.store.local_files import local_folder, local_folders, store_path
from memtui.store.writing.journal_auth import is_sealed, seal
from memtui.text.display import one_line, shorten

_NAME = "journal.json"
_PIECE_SIZE = 2**20


@frozen
class FileWrite:
    """One step of a write."""

    path: str
    before: bytes | None
    """None if the step creates the file."""
    after: bytes | None
    """None if the step deletes the file."""
    mode: int | None = None

    @property
    def addition(self) -> bytes | None:
        """What the step appends, if that is all it does."""
        if self.before is not None and self.after is not None and self.after.startswith(self.before):
            return self.after[len(self.before) :]
        return None

    @property
    def file_name(self) -> str:
        return self.path.rpartition("/")[2]


class Journal(NamedTuple):
    steps: Sequence[FileWrite]
    """The last one writes the audit entry. Once that file exists, the change counts as made."""
    new_folders: Sequence[str]


def _file(root: Path) -> Path:
    """Return the journal that there is, or else the place for a new one."""
    for folder in local_folders(root):
        if os.path.lexists(folder / _NAME):
            return folder / _NAME
    return local_folder(root) / _NAME


def exists(root: Path) -> bool:
    return os.path.lexists(_file(root))


def path_of(root: Path) -> str:
    return store_path(root, _file(root))


def begin(root: Path, steps: Sequence[FileWrite], new_folders: Sequence[str]) -> None:
    """Write the journal, before any of the steps is taken."""
    # Recovery only asks whether the last file exists, so its text is left out.
    steps = [*steps[:-1], replace(steps[-1], after=b"")]
    record = {
        "steps": [[step.path, step.before, step.after, step.mode] for step in steps],
        "folders": list(new_folders),
        "seal": seal(root, _fingerprint(steps, new_folders)),
    }
    atomic.create(_file(root), _json_pieces(record), 0o600)


def read(root: Path) -> Journal | None:
    """Return the journal, if there is one. Raise WriteFailed if it is damaged, or is not our own."""
    data = atomic.read_bytes(_file(root))
    if data is None:
        return None
    try:
        record = json.loads(data)
        steps = [
            FileWrite(path, _from_base64(before), _from_base64(after), mode)
            for path, before, after, mode in record["steps"]
        ]
        if not steps:
            raise ValueError("a journal has at least one step")
        new_folders = list(record["folders"])
        is_ours = is_sealed(root, _fingerprint(steps, new_folders), record.get("seal"))
    except (ValueError, LookupError, TypeError, RecursionError):
        raise WriteFailed(
            f"{path_of(root)} is damaged; check the store with `git status`, then delete that file"
        ) from None
    if not is_ours:
        raise WriteFailed(_foreign_journal_message(path_of(root), steps))
    return Journal(steps, new_folders)


def clear(root: Path) -> None:
    _file(root).unlink()


def _foreign_journal_message(path: str, steps: Sequence[FileWrite]) -> str:
    edits = steps[:-1] or steps
    paths = shorten(one_line(", ".join(str(step.path) for step in edits)), 300)
    return (
        f"{path} was not sealed by you in this folder, so it is not obeyed, and no change can be made. "
        "If it came with a clone or a copy, delete it. "
        "If memtui was stopped in the middle of a change, before an upgrade or a move of this folder, "
        f"check these files for a half-made change: {paths}. "
        "Then move the journal out of the project, and keep it: it holds their earlier text, in base64"
    )


def _fingerprint(steps: Sequence[FileWrite], new_folders: Sequence[str]) -> bytes:
    """Describe a journal in a few bytes, for its seal."""
    described = [[step.path, _digest(step.before), _digest(step.after), step.mode] for step in steps]
    return json.dumps(["journal", described, list(new_folders)]).encode()


def _digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


def _json_pieces(record: object) -> Iterator[bytes]:
    """Yield JSON in pieces, with bytes in base64, so that large files are not all copied at once."""
    piece = ""
    for text in json.JSONEncoder(default=_to_base64).iterencode(record):
        piece += text
        if len(piece) > _PIECE_SIZE:
            yield piece.encode()
            piece = ""
    yield piece.encode()


def _to_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _from_base64(text: str | None) -> bytes | None:
    return None if text is None else base64.b64decode(text)
