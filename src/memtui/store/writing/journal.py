"""The record of a write in progress, and taking that write back.

The audit entry is written last, and is the commit point: with it the change stands, without it the change
is reverted. Either way, what an agent has appended meanwhile stays.
"""

import base64
import hashlib
import json
import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from memtui.errors import Conflict, Refused, WriteFailed
from memtui.model.finding import Finding, Severity
from memtui.model.paths import LOCAL, RESCUED
from memtui.store.writing import atomic, late_lines
from memtui.store.writing.journal_auth import is_sealed, seal
from memtui.text.content import Text
from memtui.text.diff import diff_file
from memtui.text.display import one_line, shorten
from memtui.text.patch.apply import apply_diff, patch

PATH = f"{LOCAL}/journal.json"
_PIECE = 2**20


@dataclass(frozen=True)
class FileWrite:
    path: str
    before: bytes | None
    after: bytes | None
    mode: int | None = None

    @property
    def addition(self) -> bytes | None:
        """What the step appends, if that is all it does."""
        if self.before is not None and self.after is not None and self.after.startswith(self.before):
            return self.after[len(self.before) :]
        return None


def _pack(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _json_pieces(record: object) -> Iterator[bytes]:
    """Yield JSON in pieces, with bytes in base64, so that large files are not all copied at once."""
    waiting = ""
    for text in json.JSONEncoder(default=_pack).iterencode(record):
        waiting += text
        if len(waiting) > _PIECE:
            yield waiting.encode()
            waiting = ""
    yield waiting.encode()


def _unpack(text: str | None) -> bytes | None:
    return None if text is None else base64.b64decode(text)


def _fingerprint(steps: Sequence[FileWrite], folders: Sequence[str]) -> bytes:
    """Describe a journal in a few bytes, for its seal."""

    def digest(data: bytes | None) -> str | None:
        return None if data is None else hashlib.sha256(data).hexdigest()

    described = [[step.path, digest(step.before), digest(step.after), step.mode] for step in steps]
    return json.dumps(["journal", described, list(folders)]).encode()


def begin(root: Path, steps: Sequence[FileWrite], folders: Sequence[str]) -> None:
    """Write the journal. The last step is the commit point. `folders` are those that the steps create."""
    # Recovery only asks whether the last file exists, so its text is left out.
    steps = [*steps[:-1], replace(steps[-1], after=b"")]
    record = {
        "steps": [[step.path, step.before, step.after, step.mode] for step in steps],
        "folders": list(folders),
        "seal": seal(root, _fingerprint(steps, folders)),
    }
    atomic.create(root / PATH, _json_pieces(record), 0o600)


def clear(root: Path) -> None:
    (root / PATH).unlink()


def recover(root: Path) -> None:
    """Settle a write that was cut short. The caller holds the lock. Safe to run again."""
    data = atomic.read_bytes(root / PATH)
    if data is None:
        return
    try:
        record = json.loads(data)
        steps = [
            FileWrite(path, _unpack(old), _unpack(new), mode) for path, old, new, mode in record["steps"]
        ]
        folders, last = list(record["folders"]), steps[-1]
        is_ours = is_sealed(root, _fingerprint(steps, folders), record.get("seal"))
    except (ValueError, LookupError, TypeError, RecursionError):
        raise WriteFailed(
            f"{PATH} is damaged; check the store with `git status`, then delete that file"
        ) from None
    if not is_ours:
        raise WriteFailed(_not_obeyed(steps))
    sweep(root, steps)
    if not atomic.writable_path(root, last.path).exists():
        revert(root, steps, folders)
    clear(root)


def _not_obeyed(steps: Sequence[FileWrite]) -> str:
    paths = shorten(one_line(", ".join(str(step.path) for step in steps[:-1] or steps)), 300)
    return (
        f"{PATH} was not sealed by you in this folder, so it is not obeyed, and no change can be made. "
        "If it came with a clone or a copy, delete it. "
        "If memtui was stopped in the middle of a change, before an upgrade or a move of this folder, "
        f"check these files for a half-made change: {paths}. "
        "Then move the journal out of the project, and keep it: it holds their earlier text, in base64"
    )


def sweep(root: Path, steps: Sequence[FileWrite]) -> None:
    """Remove the temporary files."""
    for folder in {root / LOCAL, *(atomic.writable_path(root, step.path).parent for step in steps)}:
        for temporary in folder.glob(f".*{atomic.TEMPORARY_SUFFIX}"):
            temporary.unlink(missing_ok=True)


def revert(root: Path, steps: Sequence[FileWrite], folders: Sequence[str]) -> None:
    """Sources first. If one cannot be put back, the destinations stay: a text twice is better than never."""
    late_lines.carry_over(root)
    for step in reversed(steps):
        if not _revert(root, step):
            atomic.create(
                root / RESCUED / f"{secrets.token_hex(4)}-{step.path.rpartition('/')[2]}",
                step.before or b"",
                0o600,
            )
            return
    prune(root, folders)


def leftovers(root: Path) -> list[Finding]:
    """Report the text in `local/` that only a person can put in its place."""
    message = "a write was cut short, and this file's original was rewritten before it could be put back; "
    message += "compare the two, then delete this copy"
    findings = [
        Finding("interrupted", f"{RESCUED}/{file.name}", 1, message, Severity.ERROR)
        for file in atomic.local_files(root, RESCUED)
        if not file.name.endswith(atomic.TEMPORARY_SUFFIX)
    ]
    return findings + late_lines.not_carried(root)


def prune(root: Path, folders: Sequence[str]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError, Refused):  # it is not empty, or has gone already
            atomic.writable_path(root, folder).rmdir()


def _revert(root: Path, step: FileWrite) -> bool:
    """False if the file is now something else altogether."""
    target = atomic.writable_path(root, step.path)
    current = atomic.read_bytes(target)
    if current is None:
        if step.before is not None and step.after is None:
            atomic.create(target, step.before, step.mode)
        return step.before is None or step.after is None or step.addition is not None
    restored = _without_step(step, current)
    if restored is None:
        restored = _without_edit(step, current)
    if restored is None or (restored == current and (current or step.before is not None)):
        return restored is not None
    try:
        _put_back(root, step, current, restored)
    except OSError:  # the disk is full, so nobody is appending either, and there is no room for a copy
        if not current.startswith(restored):
            raise
        target.unlink() if step.before is None and not restored else os.truncate(target, len(restored))
    return True


def _put_back(root: Path, step: FileWrite, current: bytes, restored: bytes) -> None:
    target = atomic.writable_path(root, step.path)
    late_lines.keep(root, step.path, current)
    if restored or step.before is not None:
        atomic.replace(target, restored)
    else:
        target.unlink()


def _without_step(step: FileWrite, current: bytes) -> bytes | None:
    """For a file that others have at most appended to."""
    before, after = step.before or b"", step.after or b""
    if (addition := step.addition) is not None and current.startswith(before):
        tail = current[len(before) :]
        return before + (b"" if addition.startswith(tail) else tail.replace(addition, b"", 1))
    if step.before is not None and current.startswith(before):
        return current
    if not current.startswith(after):
        return None
    # The rest was appended, or made the file anew. If it has lines that the step took away, it may
    # instead be the original text, edited or put back.
    tail = current[len(after) :]
    taken_away = _text_lines(tail) & _text_lines(before)
    if taken_away and taken_away - _text_lines(after):
        return None
    return before + tail


def _text_lines(data: bytes) -> set[bytes]:
    return {line for line in data.splitlines() if line.strip(b" \t-\0")}


def _without_edit(step: FileWrite, current: bytes) -> bytes | None:
    """For a file that was edited in the middle since."""
    if step.before is None:
        return current
    if step.after is None:
        return current if _text_lines(step.before) <= _text_lines(current) else None
    diff = diff_file(step.path, Text.decode(step.before), Text.decode(step.after))
    now = Text.decode(current)
    with suppress(Conflict):
        reverted = apply_diff(diff.inverted(), now)
        return reverted.encode() if reverted else None
    if not any(hunk.removed for hunk in diff.hunks or ()):
        return current  # the step took nothing away, so nothing can be lost
    with suppress(Conflict):
        if not patch(diff, now).was_done:  # the step was never made
            return current
    return None
