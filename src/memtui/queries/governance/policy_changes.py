"""Who changed what governs the agents; and all that has changed in policy since some time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from memtui.errors import NotFound, UsageError
from memtui.model.approvals import EVERYTHING, Approvals
from memtui.model.audit import AuditLog
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.paths import CONFIG_PATH
from memtui.model.ports import Commit
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.differences import Attribution, Difference, Event, SeenMemory
from memtui.snapshot.reading import read_store
from memtui.snapshot.unreviewed import as_approved, governed, unreviewed
from memtui.text.dates import parse_when


def difference_of(change: Proposal) -> Difference:
    old = change.approved
    was = SeenMemory(old.id, old.path, old.layer, old.hash, change.title, old.text) if old else None
    return Difference(
        Event.ADDED if not old else Event.CHANGED if change.subject else Event.REMOVED, was, change.subject
    )


def maker_of(snapshot: Snapshot, change: Proposal) -> str:
    """By git alone: a byline is the writer's own claim."""
    commit = Attribution(snapshot, None).commit_of(difference_of(change))
    if commit:
        return f"{commit.author}, in commit {commit.sha} of {commit.time:%Y-%m-%d}"
    claimed = change.subject.author if change.subject and not change.approved else ""
    return "someone unknown: it is in no commit" + (claimed and f", and is signed {claimed}")


def snapshot_at(snapshot: Snapshot, commit: Commit) -> Snapshot:
    """The shared part of the store as that commit has it, by its own config. Its audit log is not read."""
    context = replace(
        snapshot.context, files=snapshot.context.history.files_at(commit), audit=AuditLog(), findings=()
    )
    config = context.trust.config_of(context.content(CONFIG_PATH) or "")
    return read_store(replace(context, config=replace(config, home_files=False)))


def shared_texts(snapshot: Snapshot) -> list[Memory]:
    """What governs, less what git would never have."""
    texts = governed(snapshot)
    private = snapshot.context.private_files({memory.path for memory in texts})
    return [memory for memory in texts if memory.path not in private]


@dataclass(frozen=True)
class Drift:
    basis: str
    """What the policies are compared with."""
    changes: tuple[Proposal, ...]
    steps: Mapping[str, Sequence[str]]
    """By a change's id, the commits or rulings that touched its file on the way."""


def drift_since(snapshot: Snapshot, since: str) -> Drift:
    """`since` is a git ref or a time. Without git, the texts that were approved by then are the start."""
    context, history = snapshot.context, snapshot.context.history
    commit = history.resolve(since)
    try:
        moment = commit.time if commit else parse_when(since, context.now)
    except ValueError as error:
        raise UsageError(f"{error}; or name a git ref") from None
    commit = commit or history.last_before(moment)
    if commit:
        start = Approvals(context.trust, start=as_approved(governed(snapshot_at(snapshot, commit))))
        basis, now = f"commit {commit.sha} of {commit.time:%Y-%m-%d}", shared_texts(snapshot)
    else:
        first = next(
            (e for e in context.audit.entries if any(s.id == EVERYTHING for s in e.attestations)), None
        )
        if not first:
            raise NotFound("there is no git history, and nothing has been accepted yet; run `memtui accept`")
        earlier = [entry for entry in context.audit.entries if entry is first or entry.time <= moment]
        start = Approvals(context.trust).replay(earlier, context.approved_text)
        basis, now = f"what was approved by {max(moment, first.time):%Y-%m-%d %H:%M}", governed(snapshot)
    changes = tuple(change for change in unreviewed(snapshot, start, now) if change.to is Layer.POLICY)

    def steps(path: str) -> list[str]:
        if commit:
            later = takewhile(
                lambda other: not commit.sha.startswith(other.sha) and other.time >= commit.time,
                history.commits(path, 50),
            )
            return [f"{c.time:%Y-%m-%d} {c.author}: {c.subject}" for c in later][::-1]
        entries = (
            e
            for e in context.audit.entries
            if e.time > moment and any(s.path == path for s in e.attestations)
        )
        return [f"{entry.time:%Y-%m-%d} {entry.actor_name}: {entry.summary}" for entry in entries]

    return Drift(basis, changes, {change.id: steps(change.path) for change in changes})
