"""An open store. Use one from one thread at a time; its Snapshots can be shared freely.

Planners, gates and health checks are imported by the methods that use them, so that a command which only
reads starts quickly.
"""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import datetime
from functools import cached_property
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Self

from memtui.curator import environment
from memtui.curator.caller import Caller
from memtui.curator.locating import locate
from memtui.curator.reader import StoreReader
from memtui.errors import Blocked, GitFailed
from memtui.frozen import frozen
from memtui.model.audit import AuditEntry
from memtui.model.change import Actor, Check
from memtui.model.finding import Finding
from memtui.model.import_table import Table
from memtui.model.ports import Commit
from memtui.model.proposal import Proposal
from memtui.model.sessions import Sessions
from memtui.model.snapshot import Snapshot
from memtui.snapshot.parsing import Progress
from memtui.snapshot.protected import would_govern
from memtui.store.audit.files import private_logs
from memtui.store.audit_reader import read_log
from memtui.store.config.consent import record_answer
from memtui.store.disk import DiskFiles
from memtui.store.git.checkouts import project_of
from memtui.store.repositories import Repositories
from memtui.store.watch import watch

if TYPE_CHECKING:
    from memtui.actions.engine.plan import Intent, Plan
    from memtui.actions.queue.checklist import QueueItem
    from memtui.curator.commit import CommitPlan
    from memtui.curator.findings import SavedFindings
    from memtui.curator.last_look import LastLook
    from memtui.curator.planning import Planning
    from memtui.queries.changes.rows import Changes

_COMMITS_SHOWN = 5


@frozen
class Applied:
    """A change that was written."""

    plan: "Plan"
    entry: AuditEntry | None
    """None for what an agent adds, which is its own record."""
    commit_failure: str = ""
    """Why git refused the commit that the config asks for. The change is still on disk."""


class Curator:
    def __init__(
        self, root: Path, actor: Actor | None = None, clock: Callable[[], datetime] = environment.now
    ) -> None:
        self.root = root.resolve()
        self._clock = clock
        self._git = Repositories(self.root)
        self._caller = Caller(self._git, actor)
        self._reader = StoreReader(self.root, self._git, clock)
        self._planning: Planning | None = None

    @classmethod
    def open(cls, start: str | Path = ".") -> Self:
        """Open the store at `start`, or the nearest one above it."""
        return cls(locate(Path(start)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Give agents a moment to finish appending to the files that were just replaced."""
        if self._planning:
            self._planning.writer.wait_for_late_lines()
        self._reader.recover()

    # Who is calling

    @property
    def actor(self) -> Actor:
        return self._caller.actor

    @property
    def needs_person_confirmed(self) -> bool:
        """Whether the caller may be an agent with a terminal. Nothing is written until they are asked."""
        return self._caller.must_confirm

    def actor_for(self, intent: "Intent") -> Actor:
        """Return the actor in whose name `intent` would be planned and applied."""
        return self._caller.actor_for(intent.open_to_agents)

    def confirm_person(self) -> None:
        """Note that the caller said on the terminal that they are a person. Audit entries record it."""
        self._caller.has_confirmed = True

    def require_person(self) -> None:
        self._caller.require_person()

    def require_confirmed(self) -> None:
        self._caller.require_confirmed()

    def allow_folder(self, folder: Path, is_allowed: bool = True) -> None:
        """Record in the person's own settings whether this clone may use a folder outside the project."""
        self._caller.require_person()
        self._caller.require_confirmed()
        for name in _names_of(folder):
            record_answer(project_of(self.root), name, is_allowed)
        self._reader.is_stale = True

    # Reading

    @property
    def snapshot(self) -> Snapshot:
        return self._reader.current()

    def refresh(self, progress: Progress | None = None, changed: Collection[str] | None = None) -> Snapshot:
        """Read whatever has changed on disk. With `changed`, from a watcher, no other file is looked at."""
        return self._reader.refresh(progress, changed)

    def read_for_start_up(self) -> Snapshot:
        """Read the store for an agent's start-up text. It has no suggestion and no unreviewed change."""
        return self._reader.read_for_start_up()

    def save_cache(self) -> None:
        """Write the parse cache to disk. Call it after a refresh with progress, which does not."""
        self._reader.save_cache()

    def learn_sessions(self, sessions: Sessions) -> Snapshot:
        """Let the queue and `fit` draw on what `read_sessions` has found, from now on."""
        known = self._reader.sessions
        if sessions == known or not (sessions.all or known.all):
            return self.snapshot
        self._reader.sessions = sessions
        return self.refresh(changed=())

    def knows(self, paths: Collection[str]) -> bool:
        """Tell whether the Snapshot has these files and folders as they are on disk."""
        return self._reader.knows(paths)

    def watch(self, stop: Event) -> Iterator[set[str] | None]:
        """Yield the files that changed, or None if that is not known. It may run on its own thread."""
        self._reader.is_watched = True
        return watch(self.root, self._reader.paths_to_watch, stop)

    def queue(self) -> list["QueueItem"]:
        """List the proposals that wait for review."""
        from memtui.actions.queue.checklist import build_queue

        return build_queue(self.snapshot, self.actor)

    def checklist(self, proposal: Proposal) -> Sequence[Check]:
        """Return the checks that a person would meet on approving it. An agent may ask too."""
        return self.checklists([proposal])[0]

    def checklists(self, proposals: Sequence[Proposal]) -> list[Sequence[Check]]:
        from memtui.actions.queue.checklist import full_checklists

        return full_checklists(self.snapshot, self.actor, proposals)

    def findings(self, rules: Collection[str] = (), dismissed: bool = False) -> list[Finding]:
        """Run the default health check, or the rules named in `rules`."""
        from memtui.queries.health.rules import findings_of

        saved = self.recall_findings()
        findings = findings_of(self.snapshot, rules, dismissed)
        saved.save()
        return findings

    def recall_findings(self) -> "SavedFindings":
        """Take from the cache what the checks found in the same files, so that they need not run again."""
        from memtui.curator.findings import SavedFindings

        return SavedFindings(self.root, self.snapshot, self._reader.files)

    @cached_property
    def last_look(self) -> "LastLook":
        """What the caller has seen of the store, and what is new to them."""
        from memtui.curator.last_look import LastLook

        return LastLook(self.root, self.actor, self._git)

    def keep_changes(self, changes: "Changes", keys: Collection[str]) -> str:
        """Take rows off the person's list of changes. Return the name of the step, to take it back by."""
        self._caller.require_person()
        self._caller.require_confirmed()
        return self.last_look.keep(changes, keys, self._clock())

    def protects(self, file: Path, new_text: str = "", old_text: str | None = None) -> bool:
        """Tell whether only a person may make that write, by the file's name or by where its links lead.

        `new_text` takes the place of `old_text`, or if that is None, of the whole file.
        """
        context = self._reader.bare_context()
        paths = {context.machine.to_store_path(name.as_posix()) for name in _names_of(file)}
        return any(would_govern(context, path, new_text, old_text) for path in paths)

    @staticmethod
    def read_table(path: Path, table: str = "", key: str = "", content: str = "") -> Table:
        """Read a SQLite, CSV or JSON Lines file, to be imported."""
        from memtui.store.import_tables import read_table

        return read_table(path, table, key, content)

    # Changing

    def plan(self, intent: "Intent") -> "Plan":
        """Work out what `intent` would do. Nothing is written."""
        return self._load_planning().plan(intent)

    def apply(self, shown: "Plan") -> Applied:
        """Plan again from the disk, and write if what was reviewed is still what is there."""
        before = None if shown.intent.is_unaudited(self.actor_for(shown.intent)) else self.snapshot
        plan, entry = self._load_planning().apply(shown)
        if before and entry:
            self.last_look.note_own_change(before, plan, entry)
        if entry and entry.is_shared and self.snapshot.context.config.commit and self._git.is_repository:
            try:
                self.commit(self.plan_commit())
            except (Blocked, GitFailed) as error:
                return Applied(plan, entry, str(error))
        return Applied(plan, entry)

    def applying_may_prompt(self, plan: "Plan") -> bool:
        """Tell whether `apply` may need the terminal, to ask for a signing key's passphrase."""
        if plan.change.signers:
            return True
        return self.snapshot.context.config.commit and self._git.signs_commits()

    def _load_planning(self) -> "Planning":
        from memtui.curator.planning import Planning

        if not self._planning:
            self._planning = Planning(self.root, self._caller, self._reader, self._git, self._clock)
        return self._planning

    # Git

    def branch(self) -> str:
        return self._git.branch()

    def commits(self, path: str) -> Sequence[Commit]:
        """List the last few commits that touch a file."""
        return self._git.commits(path, _COMMITS_SHOWN)

    def check_branch(self, base: str, is_committing: bool = False) -> list[Finding]:
        """Report what this branch does that `base` would not allow. A commit must have its approvals."""
        from memtui.queries.health.branch import branch_findings

        return branch_findings(self.snapshot, base, read_log, is_committing)

    def verify_log(self) -> list[Finding]:
        """Report the audit entries that were edited or are missing. Each is read again from its file."""
        from memtui.queries.governance.audit_log import verify_log

        return list(verify_log(read_log(DiskFiles(self.root), private_logs(self.root))))

    def plan_commit(self, reason: str = "") -> "CommitPlan":
        """Work out which files a commit would take, and its message. Nothing is written."""
        from memtui.curator.commit import plan_commit, refuse_secrets

        self._caller.require_person()
        plan = plan_commit(self._git, self.snapshot.context, reason)
        refuse_secrets(plan, self._git, DiskFiles(self.root))
        return plan

    def commit(self, plan: "CommitPlan") -> str:
        """Make the commit and return its hash, or "" if there was nothing to commit."""
        from memtui.curator.commit import refuse_secrets

        self._caller.require_confirmed()
        # A file may have gained a secret since the plan was shown.
        refuse_secrets(plan, self._git, DiskFiles(self.root))
        if not plan.files:
            return ""
        return self._git.commit(plan.files, plan.message)


def _names_of(path: Path) -> set[Path]:
    """Return the absolute path as it is written, and the one to which its links lead."""
    return {Path(os.path.abspath(path)), Path(os.path.realpath(path))}
