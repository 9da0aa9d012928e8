"""Find who made an unreviewed change, and list the policy changes since a commit or a time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from memtui.errors import NotFound
from memtui.frozen import frozen
from memtui.model.approvals import EVERYTHING, Approvals
from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.paths import CONFIG_PATH
from memtui.model.ports import Commit
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.differences import Attribution, Difference, Event, SeenMemory
from memtui.queries.period_start import start_of
from memtui.snapshot.governed import as_approved, governed
from memtui.snapshot.reading import read_store
from memtui.snapshot.unreviewed import unreviewed


def describe_author(snapshot: Snapshot, change: Proposal) -> str:
    """Say who made an unreviewed change. Only git is trusted, since anyone can write any byline."""
    commit = Attribution(snapshot, None).commit_of(_as_difference(change))
    if commit:
        return f"{commit.author}, in commit {commit.sha} of {commit.time:%Y-%m-%d}"
    unknown = "someone unknown: it is in no commit"
    if change.subject and change.subject.author and not change.approved:
        return f"{unknown}, and is signed {change.subject.author}"
    return unknown


def _as_difference(change: Proposal) -> Difference:
    approved = change.approved
    if not approved:
        return Difference(Event.ADDED, None, change.subject)
    before = SeenMemory(
        id=approved.id,
        path=approved.path,
        layer=approved.layer,
        hash=approved.hash,
        title=change.title,
        text=approved.text,
    )
    return Difference(Event.CHANGED if change.subject else Event.REMOVED, before, change.subject)


def snapshot_at(snapshot: Snapshot, commit: Commit) -> Snapshot:
    """Read the shared part of the store at a commit, with that commit's config and no audit log."""
    files = snapshot.context.history.files_at(commit)
    context = replace(snapshot.context, files=files, audit=AuditLog(), findings=())
    config = context.trust.config_of(context.content(CONFIG_PATH) or "")
    return read_store(replace(context, config=replace(config, home_files=False)))


def shared_texts(snapshot: Snapshot) -> list[Memory]:
    """Return the texts whose changes need review, except private ones, which git never has."""
    texts = governed(snapshot)
    private = snapshot.context.private_files({memory.path for memory in texts})
    return [memory for memory in texts if memory.path not in private]


@frozen
class Drift:
    """How the policies have changed since some earlier point."""

    basis: str
    """What the policies are compared with."""
    changes: tuple[Proposal, ...]
    steps: Mapping[str, Sequence[str]]
    """For each change's id, the commits or audit entries that touched its file since then."""


def drift_since(snapshot: Snapshot, since: str) -> Drift:
    """Return the policy changes since a git ref or a time. Without git, the audit log is used."""
    time, commit = start_of(snapshot, since)
    if commit:
        return _drift_since_commit(snapshot, commit)
    return _drift_in_audit_log(snapshot, time)


def _drift_since_commit(snapshot: Snapshot, commit: Commit) -> Drift:
    start = Approvals(snapshot.context.trust, start=as_approved(governed(snapshot_at(snapshot, commit))))
    changes = _policy_changes(snapshot, start, shared_texts(snapshot))
    steps = {change.id: _commits_after(snapshot, commit, change.path) for change in changes}
    return Drift(f"commit {commit.sha} of {commit.time:%Y-%m-%d}", changes, steps)


def _commits_after(snapshot: Snapshot, start: Commit, path: str) -> list[str]:
    """Describe the commits to a file after `start`, oldest first."""
    lines = []
    for commit in snapshot.context.history.commits(path, 50):
        if start.sha.startswith(commit.sha) or commit.time < start.time:
            break
        lines.append(f"{commit.time:%Y-%m-%d} {commit.author}: {commit.subject}")
    return lines[::-1]


def _drift_in_audit_log(snapshot: Snapshot, since: datetime) -> Drift:
    context = snapshot.context
    entries = context.audit.entries
    baseline = next((entry for entry in entries if _accepts_everything(entry)), None)
    if not baseline:
        raise NotFound("there is no git history, and nothing has been accepted yet; run `memtui accept`")
    earlier = [entry for entry in entries if entry is baseline or entry.time <= since]
    later = [entry for entry in entries if entry.time > since]
    start = Approvals(context.trust, assumed=context.assumed).replay(earlier, context.approved_text)
    changes = _policy_changes(snapshot, start, governed(snapshot))
    steps = {change.id: _approvals_of(change.path, later) for change in changes}
    return Drift(f"what was approved by {max(since, baseline.time):%Y-%m-%d %H:%M}", changes, steps)


def _accepts_everything(entry: AuditEntry) -> bool:
    return any(subject.id == EVERYTHING for subject in entry.attestations)


def _approvals_of(path: str, entries: Sequence[AuditEntry]) -> list[str]:
    return [
        f"{entry.time:%Y-%m-%d} {entry.actor_name}: {entry.summary}"
        for entry in entries
        if any(subject.path == path for subject in entry.attestations)
    ]


def _policy_changes(snapshot: Snapshot, start: Approvals, texts: list[Memory]) -> tuple[Proposal, ...]:
    return tuple(change for change in unreviewed(snapshot, start, texts) if change.to is Layer.POLICY)
