"""The record of a write in progress, and taking that write back.

The audit entry is written last, and is the commit point: with it the change stands, without it the change
is reverted. Either way, what an agent has appended meanwhile stays.
"""

import base64
import json
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memtui.model.config import LOCAL
from memtui.model.errors import WriteFailed
from memtui.model.memory import Finding
from memtui.store import atomic, late_lines

PATH = f"{LOCAL}/journal.json"
RESCUED = f"{LOCAL}/rescued"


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
    atomic.create(root / PATH, json.dumps(record).encode(), 0o600)


def clear(root: Path) -> None:
    (root / PATH).unlink()


def recover(root: Path) -> list[Finding]:
    """Settle a write that was cut short. The caller holds the lock. Safe to run again."""
    data = atomic.read_bytes(root / PATH)
    if data is None:
        return []
    try:
        record = json.loads(data)
        steps = [Step(path, _unpack(old), _unpack(new), mode) for path, old, new, mode in record["steps"]]
        folders = list(record["folders"])
    except (ValueError, KeyError, TypeError):
        raise WriteFailed(
            f"{PATH} is damaged; check the store with `git status`, then delete that file"
        ) from None
    findings = []
    if atomic.read_bytes(atomic.writable_path(root, steps[-1].path)) != steps[-1].after:
        findings = revert(root, steps, folders)
    clear(root)
    return findings


def revert(root: Path, steps: Sequence[Step], folders: Sequence[str]) -> list[Finding]:
    findings = [_rescue(root, step) for step in reversed(steps) if not _revert(root, step)]
    for folder in {atomic.writable_path(root, step.path).parent for step in steps}:
        for temporary in folder.glob(f".*{atomic.TEMPORARY_SUFFIX}"):
            temporary.unlink(missing_ok=True)
    prune(root, folders)
    return findings


def prune(root: Path, folders: Sequence[str]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):  # it is not empty, or has gone already
            atomic.writable_path(root, folder).rmdir()


def _revert(root: Path, step: Step) -> bool:
    """False if the file is now something else altogether."""
    target = atomic.writable_path(root, step.path)
    current = atomic.read_bytes(target)
    if current is None:
        if step.before is not None and step.after is None:
            atomic.create(target, step.before, step.mode)
        return step.before is None or step.after is None
    restored = _without_step(step, current)
    if restored is None:
        return step.before is None
    if restored == current and (current or step.before is not None):
        return True
    late_lines.keep(root, step.path, len(current))
    if restored or step.before is not None:
        atomic.replace(target, restored)
    else:
        target.unlink()
    return True


def _without_step(step: Step, current: bytes) -> bytes | None:
    before = step.before or b""
    if (addition := step.addition) is not None and current.startswith(before):
        tail = current[len(before) :]
        return before + (b"" if addition.startswith(tail) else tail.replace(addition, b"", 1))
    was_written = step.after is not None and current.startswith(step.after)
    if step.before is not None and current.startswith(before):
        was_written = was_written and len(step.after or b"") > len(before)
        return before + current[len(step.after or b"") :] if was_written else current
    return before + current[len(step.after or b"") :] if was_written else None


def _rescue(root: Path, step: Step) -> Finding:
    copy = f"{RESCUED}/{secrets.token_hex(4)}-{step.path.rpartition('/')[2]}"
    atomic.create(root / copy, step.before or b"", 0o600)
    message = f"a write to this file was cut short, and it has been rewritten since; compare it with {copy}"
    return Finding("interrupted", step.path, 1, message)
