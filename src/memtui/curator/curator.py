"""An open store. Use one from one thread at a time; its Snapshots can be shared freely."""

import os
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path
from threading import Event
from typing import Self

from memtui.actions.engine.gates import HOW_TO_PROPOSE, require_person
from memtui.actions.engine.plan import Intent, Plan, make_plan
from memtui.actions.queue.approve import Approve
from memtui.actions.queue.checklist import QueueItem, build_queue
from memtui.curator import environment
from memtui.curator.commit import CommitPlan, plan_commit, refuse_secrets
from memtui.curator.locating import locate
from memtui.curator.reader import StoreReader
from memtui.errors import Blocked, GitFailed, MemtuiError, NotFound, Refused, Stale, WriteFailed
from memtui.layouts.registry import detect_layouts
from memtui.model.audit import AuditEntry
from memtui.model.change import Actor, Check, Verdict
from memtui.model.finding import Finding, Severity
from memtui.model.import_table import Table
from memtui.model.paths import AUDIT, CODEOWNERS, CONFIG_PATH, PROPOSALS, STATE
from memtui.model.ports import Commit
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.health.branch import branch_findings
from memtui.snapshot.reading import Progress, is_protected
from memtui.store.audit.files import AuditReader, private_path
from memtui.store.config.consent import record_answer
from memtui.store.disk import DiskFiles
from memtui.store.git.checkouts import project_of
from memtui.store.git.with_state import Repositories
from memtui.store.watch import watch
from memtui.store.writing import journal
from memtui.store.writing.writer import ConcurrentWrite, Writer

_ATTEMPTS = 8
_FRESH_SECONDS = 10
_COMMITS_SHOWN = 5


@dataclass(frozen=True)
class Applied:
    plan: Plan
    entry: AuditEntry | None
    """None for what an agent adds, which is its own record."""
    commit_failure: str = ""
    """Set if the config asks for a commit, and it was refused. The change stands."""


class Curator:
    def __init__(
        self, root: Path, actor: Actor | None = None, clock: Callable[[], datetime] = environment.now
    ) -> None:
        self.root = root.resolve()
        self._actor = actor
        self._clock = clock
        self._git = Repositories(self.root)
        self._reader = StoreReader(self.root, self._git, clock)
        self._writer = Writer(self.root)
        self._is_confirmed = False
        self._is_watched = False
        self._last_planned: tuple[Plan, Snapshot, float] | None = None

    @classmethod
    def open(cls, start: str | Path = ".") -> Self:
        """The store at `start`, or the nearest one above it."""
        return cls(locate(Path(start)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Gives agents a moment to finish appends to the files that were just replaced."""
        self._settle(self._writer.close)

    @cached_property
    def actor(self) -> Actor:
        if self._actor:
            return self._actor
        client = environment.possible_agent()
        if client:
            return replace(self._git.person(), client_variable=client.variable)
        return environment.agent() or self._git.person()

    @property
    def needs_person_confirmed(self) -> bool:
        """Whether the caller may be an agent with a terminal. Nothing is written until they are asked."""
        return not self.actor.is_agent and bool(self.actor.client_variable) and not self._is_confirmed

    def actor_for(self, intent: Intent) -> Actor:
        """Return who does it. What an agent may do needs no question, so in doubt it is the agent's."""
        client = environment.possible_agent()
        if client and self.needs_person_confirmed and intent.open_to_agents:
            return Actor(client.name, is_agent=True, client_variable=client.variable)
        return self.actor

    def confirm_person(self) -> None:
        """Note that the caller said on the terminal that they are a person. Audit entries record it."""
        self._is_confirmed = True

    def require_confirmed(self) -> None:
        if self.needs_person_confirmed:
            raise Refused(
                f"{self.actor.client_variable} is set, so this may be an agent, and nobody has said on the "
                f"terminal that they are a person; nothing was changed.\n{HOW_TO_PROPOSE}"
            )

    def allow_folder(self, folder: Path, is_allowed: bool = True) -> None:
        """Record in the person's own settings whether this clone may use a folder outside the project."""
        require_person(self.actor)
        self.require_confirmed()
        for form in {os.path.abspath(folder), os.path.realpath(folder)}:
            record_answer(project_of(self.root), Path(form), is_allowed)
        self._reader.is_stale = True

    @property
    def snapshot(self) -> Snapshot:
        return self.refresh() if self._reader.is_stale or not self._reader.snapshot else self._reader.snapshot

    def refresh(self, progress: Progress | None = None, changed: Collection[str] | None = None) -> Snapshot:
        """Read whatever has changed on disk. `changed`, from a watcher, spares a look at the rest."""
        return self._reader.read(self._settle(self._writer.settle), progress, changed)

    def _settle(self, settle: Callable[[], None]) -> Sequence[Finding]:
        """A store that cannot be written to can still be read."""
        try:
            settle()
        except MemtuiError as error:
            return [Finding("interrupted", journal.PATH, 1, str(error), Severity.ERROR)]
        return ()

    def save_cache(self) -> None:
        """After a refresh that reported its progress."""
        self._reader.save_cache()

    def queue(self) -> list[QueueItem]:
        return build_queue(self.snapshot, self.actor)

    def checklist(self, proposal: Proposal) -> Sequence[Check]:
        """What approving it as it stands would meet. An agent may ask too."""
        try:
            return make_plan(
                Approve((proposal.id,)), self.snapshot, replace(self.actor, is_agent=False)
            ).checks
        except MemtuiError as error:
            return [Check("unreadable", Verdict.BLOCKED, str(error))]

    def protects(self, file: Path) -> bool:
        """Whether only a person may change that file, by its name or by where its links lead."""
        context = self._reader.read_partial(()).context
        layouts = detect_layouts(context)
        names = {
            context.machine.to_store_path(Path(form(file)).as_posix())
            for form in (os.path.abspath, os.path.realpath)
        }
        return any(is_protected(layouts, name) for name in names)

    @staticmethod
    def read_table(path: Path, table: str = "", key: str = "", content: str = "") -> Table:
        """Read a SQLite, CSV or JSON Lines file, to be imported."""
        from memtui.store.import_tables import read_table  # late: few runs import a table

        return read_table(path, table, key, content)

    def branch(self) -> str:
        return self._git.branch()

    def applying_may_prompt(self, plan: Plan) -> bool:
        """Whether `apply` may need the terminal, to ask for a signing key's passphrase."""
        return bool(plan.change.signers) or (
            self.snapshot.context.config.commit and self._git.signs_commits()
        )

    def commits(self, path: str) -> Sequence[Commit]:
        return self._git.commits(path, _COMMITS_SHOWN)

    def watch(self, stop: Event) -> Iterator[set[str] | None]:
        """Yields the files that changed, if known. Unlike the rest, it may run on its own thread."""
        self._is_watched = True
        return watch(self.root, self._reader.places, stop)

    def plan(self, intent: Intent) -> Plan:
        """What `intent` would do. Nothing is written."""
        actor = self.actor_for(intent)
        snapshot = self._reader.read_partial(intent.mentions) if intent.is_unaudited(actor) else self.snapshot
        self._last_planned = (make_plan(intent, snapshot, actor), snapshot, time.monotonic())
        return self._last_planned[0]

    def apply(self, shown: Plan) -> Applied:
        """Plan again from the disk, and write if what was ruled on is still what is there."""
        shown.require_clear()
        actor = self.actor_for(shown.intent)
        if not actor.is_agent:
            self.require_confirmed()
        for _ in range(_ATTEMPTS):
            try:
                return self._append(shown) if shown.intent.is_unaudited(actor) else self._apply(shown)
            except ConcurrentWrite:
                self._reader.distrust_times()
        raise WriteFailed("another program keeps rewriting these files; nothing was written. Try again")

    def _replan(self, shown: Plan) -> Plan:
        try:
            plan = self.plan(shown.intent)
        except NotFound:
            raise Stale("it has gone since it was shown; someone else may have ruled on it") from None
        if plan.reviewed != shown.reviewed:
            raise Stale("it changed after it was shown, so nothing was written; look at it again")
        plan.require_clear()
        return plan

    def _append(self, shown: Plan) -> Applied:
        if shown.intent.is_contested:
            with self._writer.locked():
                plan = self._replan(shown)
                if plan.change.note:
                    self._git.add_note(*plan.change.note, self.actor_for(shown.intent))
                else:
                    self._writer.amend(plan.change)
        else:
            plan = self._replan(shown)
            self._writer.append(plan.change)
        self._reader.is_stale = True
        return Applied(plan, None)

    def _apply(self, shown: Plan) -> Applied:
        with self._writer.locked():
            if shown.change.worktree and not (self.root / STATE).exists():
                self._git.check_out_state(shown.change.worktree, self.actor)
            plan = self._up_to_date(shown)
            context = self.snapshot.context
            if plan.is_empty and shown.change.worktree:
                return Applied(plan, None)
            signer = partial(self._sign, plan.change.signers) if plan.change.signers else None
            written = self._writer.apply(plan.change, self.actor, self._clock(), context.audit.heads, signer)
            written_paths = [
                *(edit.path for edit in plan.change.edits),
                written.path,
                private_path(written.path),
            ]
            context = self._reader.read(
                changed=None if plan.change.purges or plan.change.worktree else written_paths
            ).context
        entry = context.audit.by_id.get(written.id, written)
        try:
            if context.config.commit and self._git.is_repository:
                self.commit(self.plan_commit())
        except (Blocked, GitFailed) as error:
            return Applied(plan, entry, str(error))
        return Applied(plan, entry)

    def _up_to_date(self, shown: Plan) -> Plan:
        """A plan that was made a moment ago, from what is still on disk, need not be made again."""
        is_undisturbed = self._is_undisturbed(shown)
        if is_undisturbed and self._last_planned:
            plan, snapshot, made = self._last_planned
            is_fresh = (
                time.monotonic() - made < _FRESH_SECONDS and snapshot.context.today == self._clock().date()
            )
            if plan is shown and snapshot is self._reader.snapshot and is_fresh:
                return shown
        self._reader.read(changed=() if is_undisturbed else None)
        return self._replan(shown)

    def _is_undisturbed(self, shown: Plan) -> bool:
        """While a watcher reports the rest, only the log and what the plan is about must be as they were."""
        if not self._is_watched or shown.change.worktree:
            return False
        paths = {CONFIG_PATH, *CODEOWNERS, *(edit.path for edit in (*shown.change.edits, *shown.change.kept))}
        paths |= {
            path
            for subject in (*shown.change.subjects, *shown.change.attestations)
            for path in (subject.path, subject.old_path)
            if path
        }
        return self.knows([*paths, AUDIT, PROPOSALS])

    def knows(self, paths: Collection[str]) -> bool:
        """Whether the Snapshot has these files and folders as they are on disk."""
        return self._reader.knows(paths)

    def findings(self, rules: Collection[str] = (), dismissed: bool = False) -> list[Finding]:
        return self._reader.findings(self.snapshot, rules, dismissed)

    def _sign(self, keys: tuple[str, ...], digest: str) -> str:
        from memtui.store.audit.signing import sign  # late: most stores have no signers

        return sign(digest, keys, self._git.signing_key())

    def check_branch(self, base: str) -> list[Finding]:
        """What this branch does that `base` would not allow."""
        return branch_findings(self.snapshot, base, AuditReader().read)

    def plan_commit(self, reason: str = "") -> CommitPlan:
        require_person(self.actor)
        plan = plan_commit(self._git, self.snapshot.context, reason)
        refuse_secrets(plan, self._git, DiskFiles(self.root))
        return plan

    def commit(self, plan: CommitPlan) -> str:
        """The new commit's hash; empty if there was nothing to commit."""
        self.require_confirmed()
        # A file may have gained a secret since the plan was shown.
        refuse_secrets(plan, self._git, DiskFiles(self.root))
        return self._git.commit(plan.files, plan.message) if plan.files else ""
