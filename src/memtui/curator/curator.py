"""An open store. Use one from one thread at a time; its Snapshots can be shared freely."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path
from threading import Event
from typing import Self

from memtui.actions.approve import Approve
from memtui.actions.plan import Intent, Plan, make_plan
from memtui.actions.queue import QueueItem, build_queue
from memtui.curator import environment
from memtui.curator.commit import CommitPlan, plan_commit
from memtui.insight.health.branch import branch_findings
from memtui.layouts.registry import (
    Progress,
    detect_layouts,
    is_protected,
    read_named,
    read_store,
    with_live_files,
)
from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.change import Actor, Check, Verdict
from memtui.model.config import HOME, STATE
from memtui.model.errors import GitFailed, MemtuiError, NotFound, Refused, Stale, WriteFailed
from memtui.model.memory import Finding, Proposal, Severity
from memtui.model.ports import OWN_REF, Commit
from memtui.model.snapshot import Setting, Snapshot
from memtui.store import journal
from memtui.store.audit_files import AuditReader
from memtui.store.cache import ReadingCache
from memtui.store.config_file import load_config
from memtui.store.disk import DiskFiles
from memtui.store.repositories import Repositories
from memtui.store.surroundings import describe_machine
from memtui.store.trust import DiskTrust
from memtui.store.watch import watch
from memtui.store.writer import MovedOn, Writer

_ATTEMPTS = 8
_COMMITS_SHOWN = 5


@dataclass(frozen=True)
class Applied:
    plan: Plan
    entry: AuditEntry | None
    """None for what an agent adds, which is its own record."""
    commit_failure: str = ""
    """Set if the config asks for a commit, and git refused it. The change stands."""


class Curator:
    def __init__(
        self, root: Path, actor: Actor | None = None, clock: Callable[[], datetime] = environment.now
    ) -> None:
        self.root = root.resolve()
        self._actor = actor
        self._clock = clock
        self._git = Repositories(self.root)
        self._machine = describe_machine(self.root)
        self._writer = Writer(self.root)
        self._audit = AuditReader()
        self._files: DiskFiles | None = None
        self._snapshot: Snapshot | None = None
        self._is_stale = False

    @classmethod
    def open(cls, start: str | Path = ".") -> Self:
        """The store at `start`, or the nearest one above it."""
        return cls(environment.locate(Path(start)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Gives agents a moment to finish appends to the files that were just replaced."""
        self._settle(self._writer.close)

    @cached_property
    def actor(self) -> Actor:
        return self._actor or environment.agent() or self._git.person()

    @property
    def snapshot(self) -> Snapshot:
        return self._snapshot if self._snapshot and not self._is_stale else self.refresh()

    def refresh(self, progress: Progress | None = None) -> Snapshot:
        """Read whatever has changed on disk."""
        return self._read(self._settle(self._writer.settle), progress)

    def _settle(self, settle: Callable[[], None]) -> Sequence[Finding]:
        """A store that cannot be written to can still be read."""
        try:
            settle()
        except MemtuiError as error:
            return [Finding("interrupted", journal.PATH, 1, str(error), Severity.ERROR)]
        return ()

    def _read(self, findings: Sequence[Finding] = (), progress: Progress | None = None) -> Snapshot:
        files = self._files = DiskFiles(self.root, self._files)
        loaded = load_config(files)
        findings = (*findings, *loaded.findings, *journal.rescued(files))
        setting = Setting(
            files,
            self._git,
            loaded.config,
            self._audit.read(files),
            self._clock(),
            self._machine,
            DiskTrust(),
            findings,
            loaded.read_only,
        )
        cache = None if self._snapshot else ReadingCache(self.root)
        self._snapshot, self._is_stale = (
            read_store(with_live_files(setting), self._snapshot, progress, recall=cache),
            False,
        )
        if cache:
            cache.save(self._snapshot)
        return self._snapshot

    def _glance(self, names: Sequence[str] | None) -> Snapshot:
        """For an agent's append, whose cost must not grow with the store."""
        files = DiskFiles(self.root)
        loaded = load_config(files, place_only=True)
        setting = Setting(
            files,
            self._git,
            loaded.config,
            AuditLog(),
            self._clock(),
            self._machine,
            DiskTrust(),
            (),
            loaded.read_only,
        )
        setting = setting if names == () else with_live_files(setting)
        return (
            read_store(setting, recall=ReadingCache(self.root))
            if names is None
            else read_named(setting, names)
        )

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
        layouts = detect_layouts(self._glance(()).setting)
        names = {
            self._machine.spell(Path(form(file)).as_posix()) for form in (os.path.abspath, os.path.realpath)
        }
        return any(is_protected(layouts, name) for name in names)

    def branch(self) -> str:
        return self._git.branch()

    def applying_may_prompt(self, plan: Plan) -> bool:
        """Whether `apply` may need the terminal, to ask for a signing key's passphrase."""
        return bool(plan.change.signers) or (
            self.snapshot.setting.config.commit and self._git.signs_commits()
        )

    def commits(self, path: str) -> Sequence[Commit]:
        return self._git.commits(path, _COMMITS_SHOWN)

    def watch(self, stop: Event) -> Iterator[None]:
        """Yields when the store may have changed. Unlike the rest, it may run on a thread of its own."""

        known: tuple[Snapshot | None, tuple[list[str], list[str]]] = (None, ([], []))

        def places() -> tuple[list[str], list[str]]:
            nonlocal known
            if (snapshot := self._snapshot) and snapshot is not known[0]:
                layouts = detect_layouts(snapshot.setting)
                folders = sorted({HOME, *(folder for layout in layouts for folder in layout.folders)})
                unwatched = {
                    path for path in snapshot.readings if not path.startswith(tuple(f + "/" for f in folders))
                }
                unwatched.add(f".git/refs/notes/{OWN_REF}")
                known = (
                    snapshot,
                    (folders, sorted(unwatched.union(*(layout.single_files for layout in layouts)))),
                )
            return known[1]

        return watch(self.root, places, stop)

    def plan(self, intent: Intent) -> Plan:
        """What `intent` would do. Nothing is written."""
        return make_plan(
            intent,
            self._glance(intent.mentions) if intent.is_unaudited(self.actor) else self.snapshot,
            self.actor,
        )

    def apply(self, shown: Plan) -> Applied:
        """Plan again from the disk, and write if what was ruled on is still what is there."""
        shown.require_clear()
        for _ in range(_ATTEMPTS):
            try:
                return self._append(shown) if shown.intent.is_unaudited(self.actor) else self._apply(shown)
            except MovedOn:
                self._files = None  # a rewrite within one tick of the clock leaves the same stat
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
                    self._git.add_note(*plan.change.note, self.actor)
                else:
                    self._writer.amend(plan.change)
        else:
            plan = self._replan(shown)
            self._writer.append(plan.change)
        self._is_stale = True
        return Applied(plan, None)

    def _apply(self, shown: Plan) -> Applied:
        with self._writer.locked():
            if shown.change.worktree and not (self.root / STATE).exists():
                self._git.check_out_state(shown.change.worktree, self.actor)
            setting = self._read().setting
            plan = self._replan(shown)
            if plan.is_empty and shown.change.worktree:
                return Applied(plan, None)
            signer = partial(self._sign, plan.change.signers) if plan.change.signers else None
            written = self._writer.apply(plan.change, self.actor, setting.now, setting.audit.heads, signer)
            setting = self._read().setting
        entry = setting.audit.by_id.get(written.id, written)
        try:
            if setting.config.commit and self._git.is_repository:
                self.commit(self.plan_commit())
        except GitFailed as error:
            return Applied(plan, entry, str(error))
        return Applied(plan, entry)

    def _sign(self, keys: tuple[str, ...], digest: str) -> str:
        from memtui.store.signing import sign  # late: most stores have no signers

        return sign(digest, keys, self._git.signing_key())

    def check_branch(self, base: str) -> list[Finding]:
        """What this branch does that `base` would not allow."""
        return branch_findings(self.snapshot, base, AuditReader().read)

    def plan_commit(self, reason: str = "") -> CommitPlan:
        if self.actor.is_agent:
            raise Refused(f"only a person may commit; {self.actor.name} is an agent")
        return plan_commit(self._git, self.snapshot.setting.audit, reason)

    def commit(self, plan: CommitPlan) -> str:
        """The new commit's hash; empty if there was nothing to commit."""
        return self._git.commit(plan.files, plan.message) if plan.files else ""
