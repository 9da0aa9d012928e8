"""Take back a write that failed or was cut short.

The audit entry is written last, and is the commit point: with it the change stands, without it the change
is reverted. Either way, what an agent has written meanwhile stays. Each function here is safe to run again,
since recovery can be cut short too.
"""

import os
import secrets
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from memtui.errors import Conflict, Refused
from memtui.store import atomic
from memtui.store.local_files import RESCUED_NAME, local_folder, local_folders
from memtui.store.writing import journal, late_lines
from memtui.store.writing.journal import FileWrite
from memtui.store.writing.targets import writable_path
from memtui.text.content import Text
from memtui.text.diff import diff_file
from memtui.text.patch.apply import apply_diff, patch


def recover(root: Path) -> None:
    """Deal with the journal that a crash left, if there is one. The caller holds the lock."""
    interrupted = journal.read(root)
    if interrupted is None:
        return
    remove_temporaries(root, interrupted.steps)
    audit_entry = writable_path(root, interrupted.steps[-1].path)
    if not audit_entry.exists():
        revert(root, interrupted.steps, interrupted.new_folders)
    journal.clear(root)


def remove_temporaries(root: Path, steps: Sequence[FileWrite]) -> None:
    folders = {writable_path(root, step.path).parent for step in steps}
    for folder in {*local_folders(root), *folders}:
        for temporary in folder.glob(f".*{atomic.TEMPORARY_SUFFIX}"):
            temporary.unlink(missing_ok=True)


def revert(root: Path, steps: Sequence[FileWrite], new_folders: Sequence[str]) -> None:
    """Undo the steps, last first, so that a moved text is back in its source before its copy is removed."""
    late_lines.carry_over(root)
    for step in reversed(steps):
        if not _revert_step(root, step):
            # Save the original for a person, and leave the destinations: a text twice is better than lost.
            rescued = local_folder(root) / RESCUED_NAME / f"{secrets.token_hex(4)}-{step.file_name}"
            atomic.create(rescued, step.before or b"", 0o600)
            return
    remove_empty_folders(root, new_folders)


def remove_empty_folders(root: Path, folders: Sequence[str]) -> None:
    for folder in sorted(folders, reverse=True):  # inner ones first
        with suppress(OSError, Refused):  # it is not empty, or has gone already
            writable_path(root, folder).rmdir()


def _revert_step(root: Path, step: FileWrite) -> bool:
    """Undo one step, whether or not it was taken. Return False if the file has changed too much for that."""
    target = writable_path(root, step.path)
    current = atomic.read_bytes(target)
    if current is None:
        return _revert_missing_file(target, step)
    restored = _restore_after_appends(step, current)
    if restored is None:
        restored = _restore_after_edits(step, current)
    if restored is None:
        return False
    must_delete = step.before is None and not restored
    if restored == current and not must_delete:
        return True
    try:
        late_lines.keep(root, step.path, current)
        if must_delete:
            target.unlink()
        else:
            atomic.replace(target, restored)
    except OSError:
        # The disk is full, so there is no room for a copy. Nobody can append either, so it is safe to cut.
        if not current.startswith(restored):
            raise
        if must_delete:
            target.unlink()
        else:
            os.truncate(target, len(restored))
    return True


def _revert_missing_file(target: Path, step: FileWrite) -> bool:
    if step.before is None:  # it was not created yet
        return True
    if step.after is None:
        atomic.create(target, step.before, step.mode)
        return True
    # Someone else deleted it. That is their choice, unless the step may have taken text out of it first.
    return step.addition is not None


def _restore_after_appends(step: FileWrite, current: bytes) -> bytes | None:
    """Return the file without the step, if others have at most appended to it. Otherwise return None."""
    before = step.before or b""
    after = step.after or b""
    addition = step.addition
    if addition is not None and current.startswith(before):
        tail = current[len(before) :]
        if addition.startswith(tail):  # the tail is our own addition, whole or cut short
            return before
        return before + tail.replace(addition, b"", 1)
    if step.before is not None and current.startswith(before):  # the step was not taken
        return current
    if not current.startswith(after):
        return None
    # The tail was appended, or made the file anew. But if it has lines that the step took away, it may
    # instead be the original text, edited or put back.
    tail = current[len(after) :]
    taken_away = _text_lines(before) - _text_lines(after)
    if taken_away & _text_lines(tail):
        return None
    return before + tail


def _restore_after_edits(step: FileWrite, current: bytes) -> bytes | None:
    """Return the file without the step, if it was edited in the middle since; or None if that is unsafe."""
    if step.before is None:  # someone else has made it their own
        return current
    if step.after is None:
        has_lost_nothing = _text_lines(step.before) <= _text_lines(current)
        return current if has_lost_nothing else None
    diff = diff_file(step.path, Text.decode(step.before), Text.decode(step.after))
    current_text = Text.decode(current)
    with suppress(Conflict):
        reverted = apply_diff(diff.inverted(), current_text)
        return reverted.encode() if reverted else None
    if not any(hunk.removed for hunk in diff.hunks or ()):
        return current  # the step took nothing away, so nothing can be lost
    with suppress(Conflict):
        if not patch(diff, current_text).was_done:  # the step was not taken
            return current
    return None


def _text_lines(data: bytes) -> set[bytes]:
    """Return the lines that say something: not blank lines or rules."""
    return {line for line in data.splitlines() if line.strip(b" \t-\0")}
