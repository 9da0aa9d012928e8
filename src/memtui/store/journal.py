"""The record of a write in progress, and taking that write back.

The audit entry is written last, and is the commit point: with it the change stands, without it the change
is reverted. Either way, what an agent has appended meanwhile stays.
"""

import base64
import json
import os
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memtui.model.config import LOCAL, RESCUED
from memtui.model.diff import FileDiff, apply_diff, diff_file
from memtui.model.errors import Conflict, Refused, WriteFailed
from memtui.model.finding import Finding, Severity
from memtui.model.machine import is_outside
from memtui.model.ports import Files
from memtui.model.text import Text
from memtui.store import atomic, late_lines
from memtui.store.seal import is_sealed, seal

PATH = f"{LOCAL}/journal.json"


@dataclass(frozen=True)
class Step:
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


def _pack(data: bytes | None) -> str | None:
    return None if data is None else base64.b64encode(data).decode()


def _unpack(text: str | None) -> bytes | None:
    return None if text is None else base64.b64decode(text)


def begin(root: Path, steps: Sequence[Step], folders: Sequence[str]) -> None:
    """The last step is the commit point. `folders` are those that the steps will create."""
    record = {
        "steps": [[step.path, _pack(step.before), _pack(step.after), step.mode] for step in steps],
        "folders": list(folders),
    }
    is_private = any(is_outside(step.path) for step in steps)
    sealed = {"seal": seal(json.dumps(record).encode())} if is_private else {}
    atomic.create(root / PATH, json.dumps({**record, **sealed}).encode(), 0o600)


def clear(root: Path) -> None:
    (root / PATH).unlink()


def recover(root: Path) -> None:
    """Settle a write that was cut short. The caller holds the lock. Safe to run again."""
    data = atomic.read_bytes(root / PATH)
    if data is None:
        return
    try:
        record = json.loads(data)
        steps = [Step(path, _unpack(old), _unpack(new), mode) for path, old, new, mode in record["steps"]]
        folders, last = list(record["folders"]), steps[-1]
        claimed = record.pop("seal", "")
        is_private = any(map(is_outside, [*folders, *(step.path for step in steps)]))
        if is_private and not is_sealed(json.dumps(record).encode(), claimed):
            raise ValueError("it was not written on this machine")
    except (ValueError, LookupError, TypeError):
        raise WriteFailed(
            f"{PATH} is damaged; check the store with `git status`, then delete that file"
        ) from None
    sweep(root, steps)
    if not atomic.writable_path(root, last.path).exists():
        revert(root, steps, folders)
    clear(root)


def sweep(root: Path, steps: Sequence[Step]) -> None:
    """Remove the temporary files."""
    for folder in {root / LOCAL, *(atomic.writable_path(root, step.path).parent for step in steps)}:
        for temporary in folder.glob(f".*{atomic.TEMPORARY_SUFFIX}"):
            temporary.unlink(missing_ok=True)


def revert(root: Path, steps: Sequence[Step], folders: Sequence[str]) -> None:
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


def rescued(files: Files) -> list[Finding]:
    message = "a write was cut short, and this file's original was rewritten before it could be put back; "
    message += "compare the two, then delete this copy"
    return [Finding("interrupted", path, 1, message, Severity.ERROR) for path in files.walk(RESCUED)]


def prune(root: Path, folders: Sequence[str]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError, Refused):  # it is not empty, or has gone already
            atomic.writable_path(root, folder).rmdir()


def _revert(root: Path, step: Step) -> bool:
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


def _put_back(root: Path, step: Step, current: bytes, restored: bytes) -> None:
    target = atomic.writable_path(root, step.path)
    late_lines.keep(root, step.path, len(current))
    if restored or step.before is not None:
        atomic.replace(target, restored)
    else:
        target.unlink()


def _without_step(step: Step, current: bytes) -> bytes | None:
    """For a file that others have at most appended to."""
    before, after = step.before or b"", step.after or b""
    if (addition := step.addition) is not None and current.startswith(before):
        tail = current[len(before) :]
        return before + (b"" if addition.startswith(tail) else tail.replace(addition, b"", 1))
    if step.before is not None and current.startswith(before):
        return current
    if step.after is None:  # an append has made it anew, unless it is the original, edited
        return current if before.partition(b"\n")[0] in current.splitlines()[:1] else before + current
    return before + current[len(after) :] if current.startswith(after) else None


def _without_edit(step: Step, current: bytes) -> bytes | None:
    """For a file that was edited in the middle since."""
    if step.before is None or step.after is None:
        return current
    diff, now = diff_file(step.path, Text.decode(step.before), Text.decode(step.after)), Text.decode(current)
    takes_away = any(hunk.removed for hunk in diff.hunks or ())
    if takes_away and _applied(diff, now):  # so the step was never made
        return current
    reverted = _applied(diff.inverted(), now)
    return reverted.encode() if reverted else None if takes_away else current


def _applied(diff: FileDiff, text: Text) -> Text | None:
    try:
        return apply_diff(diff, text)
    except Conflict:
        return None
