"""What became of one author's proposals, and why."""

from dataclasses import dataclass

from memtui.layouts.native.proposals import read_proposal
from memtui.model.audit import AuditEntry
from memtui.model.paths import PROPOSAL_FOLDERS
from memtui.model.proposal import ProposalKind
from memtui.model.snapshot import Snapshot
from memtui.text.content import Text


@dataclass(frozen=True)
class ProposalOutcome:
    id: str
    title: str
    status: str
    """`waiting`, `held`, `approved`, `rejected`; or `closed`, by a change that made it moot."""
    entry: AuditEntry | None = None

    def __str__(self) -> str:
        entry = self.entry
        ruling = (
            f" by {entry.actor_name} on {entry.time:%Y-%m-%d}" + (entry.reason and f": {entry.reason}")
            if entry
            else ""
        )
        return f"{self.title} ({self.id}): {self.status}{ruling}"


def outcomes(snapshot: Snapshot, author: str) -> list[ProposalOutcome]:
    """Those that wait, then the newest ruling first. With no author, everyone's."""

    def is_theirs(name: str) -> bool:
        return author.casefold() in ("", name.casefold())

    found = {
        p.id: ProposalOutcome(p.id, p.title, "held" if p.held else "waiting")
        for p in snapshot.proposals
        if is_theirs(p.author) and p.kind is not ProposalKind.UNREVIEWED
    }
    titles = {memory.id: memory.title for memory in snapshot.memories}
    for entry in reversed(snapshot.context.audit.in_effect):
        for subject in entry.subjects if entry.meaning.proposal_status else ():
            if subject.proposal and subject.author and is_theirs(subject.author):
                found.setdefault(
                    subject.proposal,
                    ProposalOutcome(
                        subject.proposal,
                        titles.get(subject.id, subject.id),
                        entry.meaning.proposal_status,
                        entry,
                    ),
                )
        for diff in entry.files:
            if diff.path.startswith(PROPOSAL_FOLDERS) and diff.verb == "removed":
                [was] = read_proposal(diff.path, Text(diff.whole_text or "")).proposals
                if is_theirs(was.author):
                    found.setdefault(
                        was.id,
                        ProposalOutcome(was.id, titles.get(was.subject_name, was.title), "closed", entry),
                    )
    return list(found.values())
