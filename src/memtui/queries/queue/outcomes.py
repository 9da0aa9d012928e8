"""Find what happened to one author's proposals, and why."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from memtui.frozen import frozen
from memtui.layouts.native.proposals import read_proposal
from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.paths import PROPOSAL_FOLDERS
from memtui.model.proposal import ProposalKind
from memtui.model.snapshot import Snapshot
from memtui.text.content import Text


@frozen
class ProposalOutcome:
    id: str
    title: str
    status: str
    """`waiting`, `held`, `approved`, `rejected`, or `closed` if another change made it pointless."""
    entry: AuditEntry | None = None

    def __str__(self) -> str:
        text = f"{self.title} ({self.id}): {self.status}"
        if self.entry:
            text += f" by {self.entry.actor_name} on {self.entry.time:%Y-%m-%d}"
            if self.entry.reason:
                text += f": {self.entry.reason}"
        return text


def outcomes(snapshot: Snapshot, author: str) -> list[ProposalOutcome]:
    """Return an author's waiting proposals, then the ended ones, newest first. With "", return everyone's."""
    by_id: dict[str, ProposalOutcome] = {}
    for proposal in snapshot.proposals:
        if _is_by(author, proposal.author) and proposal.kind is not ProposalKind.UNREVIEWED:
            status = "held" if proposal.held else "waiting"
            by_id[proposal.id] = ProposalOutcome(proposal.id, proposal.title, status)
    for outcome in _ended_in(snapshot, author, snapshot.context.audit.in_effect):
        by_id.setdefault(outcome.id, outcome)
    return list(by_id.values())


def ended_since(snapshot: Snapshot, author: str, since: datetime) -> list[ProposalOutcome]:
    """Return the author's proposals that ended after that time, newest first."""
    entries = [entry for entry in snapshot.context.audit.in_effect if entry.time > since]
    return _ended_in(snapshot, author, entries)


def _ended_in(snapshot: Snapshot, author: str, entries: Sequence[AuditEntry]) -> list[ProposalOutcome]:
    by_id: dict[str, ProposalOutcome] = {}
    titles = {memory.id: memory.title for memory in snapshot.memories}
    for entry in reversed(entries):
        removed = list(_closed_in(snapshot.context.audit, entry, author, titles))
        # A curation is about no single memory, so only its file has its title.
        known_titles = ChainMap(titles, {outcome.id: outcome.title for outcome in removed})
        for outcome in (*_reviewed_in(entry, author, known_titles), *removed):
            by_id.setdefault(outcome.id, outcome)
    return list(by_id.values())


def _is_by(wanted_author: str, author: str) -> bool:
    return not wanted_author or wanted_author.casefold() == author.casefold()


def _reviewed_in(entry: AuditEntry, author: str, titles: Mapping[str, str]) -> Iterator[ProposalOutcome]:
    """Yield the author's proposals that an audit entry approved or rejected."""
    status = entry.meaning.proposal_status
    if not status:
        return
    for subject in entry.subjects:
        if subject.proposal and subject.author and _is_by(author, subject.author):
            yield ProposalOutcome(subject.proposal, titles.get(subject.id, subject.id), status, entry)


def _closed_in(
    log: AuditLog, entry: AuditEntry, author: str, titles: Mapping[str, str]
) -> Iterator[ProposalOutcome]:
    """Yield the author's proposals whose files an audit entry removed."""
    for diff in entry.files:
        if diff.path.startswith(PROPOSAL_FOLDERS) and diff.verb == "removed":
            [proposal] = read_proposal(diff.path, Text(log.text_of(diff.before_sha256 or "") or "")).proposals
            if _is_by(author, proposal.author):
                title = titles.get(proposal.subject_name, proposal.title)
                yield ProposalOutcome(proposal.id, title, "closed", entry)
