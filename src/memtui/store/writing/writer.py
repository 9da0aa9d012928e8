"""The one write path: check, journal, write, audit. The order of the steps is what makes it safe.

What only an audited Change needs is imported where it is used, so that an agent's note does not wait for it.
"""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from memtui.errors import Refused, WriteFailed
from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.change import Actor, Change, Edit
from memtui.model.paths import AUDIT_ATTRIBUTES, LOCAL
from memtui.model.ports import History
from memtui.store import atomic
from memtui.store.audit.files import ATTRIBUTES, new_entry_name, private_path
from memtui.store.mounts import path_on_disk
from memtui.store.writing import journal, late_lines
from memtui.store.writing.journal import FileWrite
from memtui.store.writing.lock import explain_os_errors
from memtui.store.writing.targets import prepare_local_folder, writable_path


class ConcurrentWrite(Exception):
    """A file is not as the plan expected. Nothing was written; plan again."""


class _Prepared(NamedTuple):
    """What was made ready for one step."""

    temporary: Path | None
    """The new file, under a temporary name. An append or a deletion has none."""
    accounted_size: int = 0
    """How large the old file was when the temporary one was written."""
    is_old_file_kept: bool = False
    """Whether lines that reach the old file late will be carried over."""


class Writer:
    def __init__(self, root: Path, history: History) -> None:
        self._root = root
        self._history = history
        self._last_replaced = 0.0

    def apply(
        self,
        change: Change,
        actor: Actor,
        now: datetime,
        log: AuditLog,
        sign: Callable[[str], str] | None = None,
    ) -> AuditEntry:
        """Write a person's Change and its audit entry, whole or not at all. The caller holds the lock."""
        from memtui.store.audit.compacting import compacted
        from memtui.store.writing import recovery
        from memtui.store.writing.purge import purge_local

        steps = [self._step_for(edit) for edit in change.edits]
        if not all(self._is_as_planned(step) for step in steps):
            raise ConcurrentWrite
        if not change.is_private or any(step.path.startswith(LOCAL + "/") for step in steps):
            prepare_local_folder(self._root)
        new_folders = self._missing_folders(steps)
        # Another clone would miss a parent that is private.
        parents = log.heads if change.is_private else log.shared_heads
        entry = _new_entry(self._root, change, steps, new_folders, actor, now, parents)
        entry = compacted(entry, change.edits, log, self._history)
        # The audit entry goes last: once it exists, recovery lets the change stand.
        audit_steps = [*self._attribute_steps(entry), *_audit_steps(entry, sign)]
        edit_steps = sorted(_with_moved_modes(steps), key=_destinations_first)
        self._write_all([*edit_steps, *audit_steps], new_folders)

        recovery.remove_empty_folders(self._root, change.prune)
        with suppress(OSError):  # the change stands, and the next start tries again
            late_lines.carry_over(self._root)
        if change.purges:
            purge_local(self._root, change.purges)
        return entry

    def append(self, change: Change) -> None:
        """Write an agent's addition. It takes nothing away, so it needs no lock, journal or audit entry."""
        steps = [self._step_for(edit) for edit in change.edits]
        if any(step.before is not None and step.addition is None for step in steps):
            raise Refused("an agent may only add to a store")
        with explain_os_errors(self._root):
            if any(step.path.startswith(LOCAL + "/") for step in steps):
                prepare_local_folder(self._root)
            for step in steps:
                self._write(step, self._prepare(step))

    def amend(self, change: Change) -> None:
        """Write an agent's rewrite of one file that keeps its own log. The caller holds the lock."""
        [edit] = change.edits
        step = self._step_for(edit)
        self._write(step, self._prepare(step))
        late_lines.carry_over(self._root)

    def wait_for_late_lines(self) -> None:
        """Give agents a moment to finish appending to the last file that was replaced."""
        deadline = self._last_replaced + late_lines.SECONDS_TO_FINISH
        time.sleep(max(0, deadline - time.monotonic()))

    def _attribute_steps(self, entry: AuditEntry) -> list[FileWrite]:
        """Mark the log as generated, unless the store has attributes for it already."""
        if not entry.is_shared or os.path.lexists(self._root / AUDIT_ATTRIBUTES):
            return []
        return [FileWrite(AUDIT_ATTRIBUTES, None, ATTRIBUTES)]

    def _step_for(self, edit: Edit) -> FileWrite:
        """Turn an edit into bytes. Refuse it now if it could not be written."""
        target = writable_path(self._root, edit.path)
        if edit.after is None and path_on_disk(self._root, edit.path).is_symlink():
            raise Refused(
                f"{edit.path} is a link, and moving it would break it; move the file that it points to"
            )
        # A rename would get past a read-only file, so that is checked here.
        if edit.before and edit.after and not os.access(target, os.W_OK):
            raise WriteFailed(
                f"{edit.path} is read-only. Nothing was changed; make it writable, and try again"
            )
        after = edit.after.encode() if edit.after else None
        if edit.before is None:
            return FileWrite(edit.path, None, after, edit.mode)
        return FileWrite(edit.path, edit.before.encode(), after, atomic.mode_of(target))

    def _is_as_planned(self, step: FileWrite) -> bool:
        """Tell whether the file is as the plan saw it. Lines appended since do not count: they are kept."""
        current = atomic.read_bytes(writable_path(self._root, step.path))
        if current is None or step.before is None or step.after is None:
            return current == step.before
        return current.startswith(step.before)

    def _missing_folders(self, steps: Sequence[FileWrite]) -> tuple[str, ...]:
        """List the folders that the steps will create, so that a revert or an undo can remove them."""
        folders: set[str] = set()
        for step in steps:
            if step.after is not None:
                folders.update(parent.as_posix() for parent in Path(step.path).parents)
        folders.discard("~")
        return tuple(folder for folder in sorted(folders) if not path_on_disk(self._root, folder).exists())

    def _write_all(self, steps: Sequence[FileWrite], new_folders: Sequence[str]) -> None:
        """Take all the steps, or none. The journal lets the next start do the same after a crash."""
        from memtui.store.writing import recovery

        journal.begin(self._root, steps, new_folders)
        begun: list[FileWrite] = []
        try:
            # Every temporary file is written first, so that a full disk stops the change before it starts.
            all_prepared = [self._prepare(step) for step in steps]
            for step, prepared in zip(steps, all_prepared, strict=True):
                begun.append(step)
                self._write(step, prepared)
        except BaseException as error:  # Ctrl+C too
            if isinstance(error, ConcurrentWrite):
                begun = begun[:-1]  # that step wrote nothing, and its file is now someone else's work
            recovery.remove_temporaries(self._root, steps)
            recovery.revert(self._root, begun, new_folders)
            journal.clear(self._root)
            raise
        journal.clear(self._root)

    def _prepare(self, step: FileWrite) -> _Prepared:
        """Do the part of a step that changes no memory: keep the old file, and write the temporary one."""
        target = writable_path(self._root, step.path)
        if step.addition is not None:
            return _Prepared(None)
        if step.before is None:
            return _Prepared(atomic.write_temporary(target, step.after or b"", step.mode))
        if step.after is None:
            late_lines.keep(self._root, step.path, step.before)
            return _Prepared(None)
        # What was appended up to now goes into the new file. Anything later is carried over from the old one.
        current = atomic.read_bytes(target) or b""
        is_old_file_kept = late_lines.keep(self._root, step.path, current)
        appended = current[len(step.before) :]
        temporary = atomic.write_temporary(target, step.after + appended, step.mode)
        return _Prepared(temporary, len(current), is_old_file_kept)

    def _write(self, step: FileWrite, prepared: _Prepared) -> None:
        """Take one step: create, append to, replace or delete a file."""
        target = writable_path(self._root, step.path)
        if step.before is None and prepared.temporary:
            try:
                atomic.put_new(prepared.temporary, target)
            except FileExistsError:
                raise ConcurrentWrite from None
            return
        # Agents take no lock, so look once more, as late as possible.
        if not self._is_as_planned(step):
            raise ConcurrentWrite
        addition = step.addition
        if addition is not None:
            atomic.append(target, addition)
            return
        if prepared.temporary:
            if not prepared.is_old_file_kept and target.stat().st_size > prepared.accounted_size:
                raise ConcurrentWrite  # it has gained lines that the rename would lose
            atomic.put_over(prepared.temporary, target)
        else:
            target.unlink()
            atomic.sync_folder(target.parent)
        self._last_replaced = time.monotonic()


def _destinations_first(step: FileWrite) -> tuple[bool, bool]:
    """Sort steps that add text before those that remove it, so that a moved text is always somewhere.

    Among those that add text, new files and appends go before rewrites.
    """
    removes_text = step.after is None or len(step.before or b"") > len(step.after)
    is_rewrite = step.before is not None and step.addition is None
    return removes_text, is_rewrite


def _with_moved_modes(steps: Sequence[FileWrite]) -> list[FileWrite]:
    """Give each new file the mode of the deleted file with the same name, so that a move keeps it."""
    deleted_modes = {step.file_name: step.mode for step in steps if step.after is None}
    result = []
    for step in steps:
        if step.mode is None:
            step = replace(step, mode=deleted_modes.get(step.file_name))
        result.append(step)
    return result


def _new_entry(
    root: Path,
    change: Change,
    steps: Sequence[FileWrite],
    new_folders: tuple[str, ...],
    actor: Actor,
    now: datetime,
    parents: Sequence[str],
) -> AuditEntry:
    entry_id, path = new_entry_name(root, now, change.is_private)
    diffs = []
    for edit, step in zip(change.edits, steps, strict=True):
        if change.purges:  # the diff of a redaction would hold the secret
            diffs.append(replace(edit.diff, hunks=()))
        else:
            diffs.append(replace(edit.diff, mode=step.mode, private=edit.private))
    return AuditEntry(
        id=entry_id,
        time=now,
        actor=str(actor),
        action=change.action,
        summary=change.summary,
        reason=change.reason,
        subjects=change.subjects,
        files=tuple(diffs),
        folders=new_folders,
        overrides=change.overrides,
        undoes=change.undoes,
        parents=tuple(parents),
        path=path,
        confirmed=actor.confirmation,
        scope=change.scope,
        attestations=change.attestations,
        voids=change.voids,
        private_paths=change.private_paths,
        kept=tuple(replace(text.diff, private=text.private, kept=True) for text in change.kept),
    )


def _audit_steps(entry: AuditEntry, sign: Callable[[str], str] | None) -> list[FileWrite]:
    """Return the steps that write an audit entry: its private part, if it has one, and then the entry."""
    from memtui.store.audit.format import render_entry

    shared, private = render_entry(entry, sign)
    steps = []
    if private:
        steps.append(FileWrite(private_path(entry.path), None, private.encode(), 0o600))
    steps.append(FileWrite(entry.path, None, shared.encode(), None if entry.is_shared else 0o600))
    return steps
