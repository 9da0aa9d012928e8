"""Plan a change; and to apply it, plan it again from the disk and hand it to the writer."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from memtui.actions.engine.plan import Intent, Plan, make_plan
from memtui.curator.caller import Caller
from memtui.curator.reader import StoreReader
from memtui.errors import NotFound, Stale, WriteFailed
from memtui.model.audit import AuditEntry
from memtui.model.change import Change
from memtui.model.paths import AUDIT, AUDIT_ATTRIBUTES, CODEOWNERS, CONFIG_PATH, PROPOSALS, STATE
from memtui.store.audit.files import private_logs, private_path
from memtui.store.repositories import Repositories
from memtui.store.writing.lock import locked
from memtui.store.writing.writer import ConcurrentWrite, Writer

_ATTEMPTS = 8


class Planning:
    def __init__(
        self,
        root: Path,
        caller: Caller,
        reader: StoreReader,
        git: Repositories,
        clock: Callable[[], datetime],
    ) -> None:
        self._root = root
        self._caller = caller
        self._reader = reader
        self._git = git
        self._clock = clock
        self.writer = Writer(root, git)

    def plan(self, intent: Intent) -> Plan:
        actor = self._caller.actor_for(intent.open_to_agents)
        if intent.is_unaudited(actor):
            return make_plan(intent, self._reader.read_partial(intent.items_to_read), actor)
        return make_plan(intent, self._reader.current(), actor)

    def apply(self, shown: Plan) -> tuple[Plan, AuditEntry | None]:
        """Write a plan that was shown. Return it as it was written, with its audit entry if it has one."""
        shown.require_clear()
        actor = self._caller.actor_for(shown.intent.open_to_agents)
        if not actor.is_agent:
            self._caller.require_confirmed()
        for _ in range(_ATTEMPTS):
            try:
                if shown.intent.is_unaudited(actor):
                    return self._apply_unaudited(shown), None
                return self._apply_audited(shown)
            except ConcurrentWrite:
                self._reader.forget_files()
        raise WriteFailed("another program keeps rewriting these files; nothing was written. Try again")

    def _plan_again(self, shown: Plan) -> Plan:
        """Plan the same intent again. Refuse if what the caller reviewed is no longer what is there."""
        try:
            plan = self.plan(shown.intent)
        except NotFound:
            raise Stale("it has gone since it was shown; someone else may have reviewed it") from None
        if plan.reviewed != shown.reviewed:
            raise Stale("it changed after it was shown, so nothing was written; look at it again")
        plan.require_clear()
        return plan

    def _apply_unaudited(self, shown: Plan) -> Plan:
        """Write what is its own record, such as an agent's note. A plain addition needs no lock."""
        if shown.intent.needs_lock:
            with locked(self._root):
                plan = self._plan_again(shown)
                if plan.change.note:
                    author = self._caller.actor_for(shown.intent.open_to_agents)
                    self._git.add_note(*plan.change.note, author)
                else:
                    self.writer.amend(plan.change)
        else:
            plan = self._plan_again(shown)
            self.writer.append(plan.change)
        self._reader.is_stale = True
        return plan

    def _apply_audited(self, shown: Plan) -> tuple[Plan, AuditEntry | None]:
        actor = self._caller.actor
        state_branch = shown.change.worktree
        with locked(self._root, shown.change.is_private):
            if state_branch and not (self._root / STATE).exists():
                self._git.check_out_state(state_branch, actor)
            self._read_before(shown.change)
            plan = self._plan_again(shown)
            if plan.is_empty and state_branch:
                return plan, None  # checking out the branch was all there was to do
            log = self._reader.current().context.audit
            sign = partial(self._sign, plan.change.signers) if plan.change.signers else None
            entry = self.writer.apply(plan.change, actor, self._clock(), log, sign)
            self._read_after(plan.change, entry)
        # The entry as it was read back has its hash and its signature too.
        return plan, self._reader.current().context.audit.by_id.get(entry.id, entry)

    def _read_before(self, change: Change) -> None:
        """Read the disk again. While a watcher reports the rest, only this change's files are checked."""
        paths = {*_paths_behind(change), *private_logs(self._root)}
        if self._reader.is_watched and not change.worktree and self._reader.knows(paths):
            self._reader.read(changed=())
        else:
            self._reader.read()

    def _read_after(self, change: Change, entry: AuditEntry) -> None:
        if change.purges or change.worktree:  # these change more files than their edits name
            self._reader.read()
        else:
            edited = [edit.path for edit in change.edits]
            self._reader.read(changed=[*edited, AUDIT_ATTRIBUTES, entry.path, private_path(entry.path)])

    def _sign(self, keys: tuple[str, ...], digest: str) -> str:
        from memtui.store.audit.signing import sign  # late: most stores have no signers

        return sign(digest, keys, self._git.signing_key())


def _paths_behind(change: Change) -> set[str]:
    """Return the files and folders that a change is about, and those that say who may make it."""
    paths = {CONFIG_PATH, *CODEOWNERS, AUDIT, PROPOSALS}
    for edit in (*change.edits, *change.kept):
        paths.add(edit.path)
    for subject in (*change.subjects, *change.attestations):
        paths.update((subject.path, subject.old_path))
    return paths - {""}
