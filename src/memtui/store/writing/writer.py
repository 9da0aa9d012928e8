"""The one write path: lock, check, journal, write, audit."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from memtui.errors import Refused, WriteFailed
from memtui.model.change import Actor, Change, Edit
from memtui.model.paths import LOCAL
from memtui.store.mounts import located
from memtui.store.writing import atomic, journal, late_lines
from memtui.store.writing.journal import FileWrite

if TYPE_CHECKING:
    from memtui.model.audit import AuditEntry

LOCK_TIMEOUT = 15


class ConcurrentWrite(Exception):
    """A file is not as the plan expected. Nothing was written; plan again."""


class _Ready(NamedTuple):
    temporary: Path | None
    size: int = 0
    """How much of the old file it accounts for."""
    is_kept: bool = False
    """Whether lines that reach the old file late will be carried over."""


class Writer:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._last_replaced = 0.0

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other reviewers out, and first settles whatever an earlier write left."""
        from filelock import FileLock, Timeout  # late: an agent's append takes no lock

        with _explained(self._root):
            try:
                with FileLock(atomic.local_folder(self._root) / "lock", timeout=LOCK_TIMEOUT):
                    journal.recover(self._root)
                    late_lines.carry_over(self._root)
                    yield
            except Timeout:
                raise WriteFailed(
                    f"another memtui holds {LOCAL}/lock; try again when it has finished"
                ) from None

    def settle(self) -> None:
        """Recover from a crash, and carry over late lines. It writes nothing if there is neither."""
        if os.path.lexists(self._root / journal.PATH) or late_lines.are_waiting(self._root):
            with self.locked():
                pass

    def wait_for_late_lines(self) -> None:
        """Give agents a moment to finish appending to the last file that was replaced."""
        time.sleep(max(0, self._last_replaced + late_lines.DELAY - time.monotonic()))

    def apply(
        self,
        change: Change,
        actor: Actor,
        now: datetime,
        parents: Sequence[str],
        sign: Callable[[str], str] | None = None,
    ) -> "AuditEntry":
        """A person's Change, whole or not at all. The caller holds the lock."""
        # Late: an agent's append is its own record.
        from memtui.model.audit import AuditEntry
        from memtui.store.audit.files import new_entry_name, private_path
        from memtui.store.audit.format import render_entry
        from memtui.store.writing.purge import purge_local

        steps = [self._step(edit) for edit in change.edits]
        if not all(map(self._is_as_planned, steps)):
            raise ConcurrentWrite
        folders = self._missing_folders([step.path for step in steps if step.after is not None])
        name, path = new_entry_name(now)
        files = (
            replace(edit.diff, hunks=())
            if change.purges
            else replace(edit.diff, mode=step.mode, private=edit.private)
            for edit, step in zip(change.edits, steps, strict=True)
        )
        entry = AuditEntry(
            name,
            now,
            str(actor),
            change.action,
            change.summary,
            change.reason,
            change.subjects,
            tuple(files),
            folders,
            change.overrides,
            change.undoes,
            tuple(parents),
            path=path,
            confirmed=actor.confirmation,
            scope=change.scope,
            attestations=change.attestations,
            voids=change.voids,
            private_paths=change.private_paths,
            kept=tuple(replace(text.diff, private=text.private, kept=True) for text in change.kept),
        )
        shared, private = map(str.encode, render_entry(entry, sign))
        # Destinations before sources, so that at no moment is a text in neither.
        steps = sorted(self._with_modes(steps), key=_riskiness)
        if private:
            steps.append(FileWrite(private_path(path), None, private, 0o600))
        steps.append(FileWrite(path, None, shared))
        self._run(steps, folders)
        journal.prune(self._root, change.prune)
        with suppress(OSError):  # the change stands, and the next start tries again
            late_lines.carry_over(self._root)
        if change.purges:
            purge_local(self._root, change.purges)
        return entry

    def append(self, change: Change) -> None:
        """An agent's addition. It is its own record, and waits for no reviewer."""
        steps = [self._step(edit) for edit in change.edits]
        if any(step.before is not None and step.addition is None for step in steps):
            raise Refused("an agent may only add to a store")
        with _explained(self._root):
            if any(step.path.startswith(LOCAL + "/") for step in steps):
                atomic.local_folder(self._root)
            for step in steps:
                self._write(step, self._prepare(step))

    def amend(self, change: Change) -> None:
        """An agent's rewrite of one file that keeps its own log. The caller holds the lock."""
        [edit] = change.edits
        step = self._step(edit)
        self._write(step, self._prepare(step))
        late_lines.carry_over(self._root)

    def _step(self, edit: Edit) -> FileWrite:
        target = atomic.writable_path(self._root, edit.path)
        if edit.after is None and located(self._root, edit.path).is_symlink():
            raise Refused(
                f"{edit.path} is a link, and moving it would break it; move the file that it points to"
            )
        if edit.before and edit.after and not os.access(target, os.W_OK):
            raise WriteFailed(
                f"{edit.path} is read-only. Nothing was changed; make it writable, and try again"
            )
        before, after = (text.encode() if text else None for text in (edit.before, edit.after))
        return FileWrite(edit.path, before, after, edit.mode if before is None else atomic.mode_of(target))

    def _with_modes(self, steps: list[FileWrite]) -> list[FileWrite]:
        """A file that moves keeps its mode."""
        modes = {step.path.rpartition("/")[2]: step.mode for step in steps if step.after is None}
        return [
            replace(step, mode=modes.get(step.path.rpartition("/")[2])) if step.mode is None else step
            for step in steps
        ]

    def _is_as_planned(self, step: FileWrite) -> bool:
        """Lines appended since the plan was made do not count: they are carried over."""
        current = atomic.read_bytes(atomic.writable_path(self._root, step.path))
        if current is None or step.before is None or step.after is None:
            return current == step.before
        return current.startswith(step.before)

    def _missing_folders(self, paths: Sequence[str]) -> tuple[str, ...]:
        parents = {parent for path in paths for parent in Path(path).parents}
        return tuple(
            sorted(
                folder.as_posix()
                for folder in parents
                if folder != Path("~") and not located(self._root, folder.as_posix()).exists()
            )
        )

    def _run(self, steps: Sequence[FileWrite], folders: Sequence[str]) -> None:
        """All that needs room is made ready first, so that a full disk stops it before it starts."""
        journal.begin(self._root, steps, folders)
        begun = 0
        try:
            for step, ready in zip(steps, [self._prepare(step) for step in steps], strict=True):
                begun += 1
                self._write(step, ready)
        except BaseException as error:
            journal.sweep(self._root, steps)
            journal.revert(self._root, steps[: max(0, begun - isinstance(error, ConcurrentWrite))], folders)
            journal.clear(self._root)
            raise
        journal.clear(self._root)

    def _prepare(self, step: FileWrite) -> _Ready:
        target = atomic.writable_path(self._root, step.path)
        if step.addition is not None:
            return _Ready(None)
        if step.before is None:
            return _Ready(atomic.write_temporary(target, step.after or b"", step.mode))
        if step.after is None:
            late_lines.keep(self._root, step.path, step.before)
            return _Ready(None)
        current = atomic.read_bytes(target) or b""
        is_kept = late_lines.keep(self._root, step.path, current)
        gained = current[len(step.before) :]
        return _Ready(atomic.write_temporary(target, step.after + gained, step.mode), len(current), is_kept)

    def _write(self, step: FileWrite, ready: _Ready) -> None:
        target = atomic.writable_path(self._root, step.path)
        if step.before is None and ready.temporary:
            try:
                atomic.put_new(ready.temporary, target)
            except FileExistsError:
                raise ConcurrentWrite from None
            return
        if not self._is_as_planned(step):
            raise ConcurrentWrite
        if (addition := step.addition) is not None:
            atomic.append(target, addition)
            return
        if ready.temporary and not ready.is_kept and target.stat().st_size > ready.size:
            raise ConcurrentWrite  # it has grown, and the old file could not be kept
        if ready.temporary:
            atomic.put_over(ready.temporary, target)
        else:
            target.unlink()
            atomic.sync_folder(target.parent)
        self._last_replaced = time.monotonic()


def _riskiness(step: FileWrite) -> tuple[bool, bool]:
    is_trim = step.after is None or len(step.before or b"") > len(step.after)
    return is_trim, step.before is not None and step.addition is None


@contextmanager
def _explained(root: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        place = Path(error.filename2 or error.filename or root)
        if place.name.endswith(atomic.TEMPORARY_SUFFIX):
            place = place.parent
        shown = place.relative_to(root).as_posix() if place.is_relative_to(root) else place
        outcome = (
            "The next start will finish putting it back"
            if os.path.exists(root / journal.PATH)
            else "Nothing was changed"
        )
        mend = "check the permissions and the free space, and try again"
        raise WriteFailed(f"cannot write {shown}: {error.strerror}. {outcome}; {mend}") from error
