"""List what people have archived, superseded or rejected. The archives have the text; the log says who."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from textwrap import dedent

from memtui.layouts.native.proposals import read_proposal
from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.audit_names import REJECT
from memtui.model.change import NO_MARK, Mark, Subject
from memtui.model.memory import Memory
from memtui.model.paths import PROPOSAL_FOLDERS
from memtui.model.proposal import Proposal, ProposalKind
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.conflicting_reviews import KEPT, opposite_verdicts
from memtui.text.content import Text, with_lf
from memtui.text.frontmatter import read_header
from memtui.text.regex import Regex
from memtui.text.same_words import digest_of, words_in

ALL = "all"
"""In a mark, it stands for every sentence."""
ARCHIVED, SUPERSEDED, REJECTED = "archived", "superseded", "rejected"

# The line that an archive adds to a text
_SUCCESSOR_LINE = Regex(r"^\W*superseded by\b.*\n?", re.IGNORECASE | re.MULTILINE)
# Entries with no RETIRED mark, as release 5b53baa wrote them, count only if a person named the memory.
_CHOSEN_BY_NAME = ("archive", "supersede", "approve")


@dataclass(eq=False)
class Retirement:
    """One text that a person took out of use. Its sentences are named by their digests."""

    entry: AuditEntry
    subject: Subject
    body: str = ""
    """Empty if neither an archive nor the log has the text any more."""
    copy: Memory | None = None
    """The text in its archive."""
    proposal: Proposal | None = None
    """The rejected request for a move or an edit."""
    kept: set[str] = field(default_factory=set)
    """The sentences that a person has chosen to keep since."""

    @property
    def how(self) -> str:
        if self.entry.action == REJECT:
            return REJECTED
        return SUPERSEDED if self._pair else ARCHIVED

    @property
    def path(self) -> str:
        """The file that it was taken from."""
        return self.subject.old_path or self.subject.path

    @cached_property
    def name(self) -> str:
        """The name under which the log records that a person kept it."""
        return digest_of([f"{self.entry.id} {self.subject.text_sha256}".encode()])

    @property
    def is_marked(self) -> bool:
        """Whether its entry says which of its sentences stayed in use."""
        return Mark.RETIRED in self.subject.marks

    @cached_property
    def digest(self) -> str:
        """The digest of all its words, as they were in use."""
        return self.subject.marks.get(Mark.RETIRED) or digest_of(words_in(self.text))

    @cached_property
    def text(self) -> str:
        return dedent(_SUCCESSOR_LINE.sub("", with_lf(self.body)))

    @property
    def is_edit(self) -> bool:
        """Whether only a change to a memory was rejected, and not the memory."""
        is_unreviewed = self.subject.proposal.startswith(f"{ProposalKind.UNREVIEWED}:")
        return self.proposal is not None or (is_unreviewed and not self.subject.old_path and not self.copy)

    @property
    def _pair(self) -> str:
        """The number that links it to its successors in the audit entry, or "" if it has none."""
        number = self.subject.marks.get(Mark.REPLACED, "")
        return "" if number == NO_MARK else number

    @cached_property
    def successors(self) -> list[Subject]:
        if not self._pair:
            return []
        return [other for other in self.entry.subjects if other.marks.get(Mark.REPLACES) == self._pair]

    @cached_property
    def near_paths(self) -> Collection[str]:
        """Its own file and those of its successors, where it is most likely to come back."""
        return {self.path, *(successor.path for successor in self.successors)}

    @cached_property
    def _marked(self) -> Mapping[str, Collection[str]]:
        return {mark: set(value.split()) for mark, value in self.subject.marks.items()}

    def has_mark(self, mark: Mark, sentence: str) -> bool:
        digests = self._marked.get(mark, ())
        return ALL in digests or sentence in digests

    def is_kept(self, sentence: str = ALL) -> bool:
        return ALL in self.kept or sentence in self.kept

    def removed_lines(self, path: str) -> str:
        """Return what its entry says that it took out of a file."""
        hunks = [hunk for diff in self.entry.files if diff.path == path for hunk in diff.hunks or ()]
        return "\n".join("".join(hunk.removed) for hunk in hunks)


def retirements_in(snapshot: Snapshot) -> list[Retirement]:
    """List the retirements that still hold, newest first."""
    log = snapshot.context.audit
    retirements = _replay(log)
    archives = _Archives(snapshot)
    for retirement in retirements:
        retirement.copy = archives.copy_of(retirement.subject)
        if retirement.copy:
            retirement.body = retirement.copy.body
        else:
            _read_from_log(retirement, log)
    return [
        retirement
        for retirement in reversed(retirements)
        if retirement.is_marked or retirement.copy or retirement.how == REJECTED
    ]


def _replay(log: AuditLog) -> list[Retirement]:
    disputed = {(verdicts.rejection.id, verdicts.subject.proposal) for verdicts in opposite_verdicts(log)}
    by_text: dict[tuple[str, str], Retirement] = {}
    by_place: dict[tuple[str, str], tuple[str, str]] = {}
    kept: dict[str, set[str]] = {}
    for entry in log.in_effect:
        for subject in entry.subjects:
            if subject.layer == KEPT:
                kept.setdefault(subject.text_sha256, set()).update(subject.marks.get(Mark.STAYS, "").split())
            elif subject.marks.get(Mark.REPLACED) == NO_MARK:  # it is restored
                place = (subject.old_path or subject.path, subject.old_id or subject.id)
                if place in by_place:
                    by_text.pop(by_place.pop(place), None)
            elif _retires(entry, subject) and (entry.id, subject.proposal) not in disputed:
                by_text[entry.id, subject.text_sha256] = Retirement(entry, subject)
                by_place[subject.path, subject.id] = (entry.id, subject.text_sha256)
    if kept:  # a name is a hash, so it is worked out only if it is needed
        for retirement in by_text.values():
            retirement.kept = kept.get(retirement.name, set())
    return list(by_text.values())


def _retires(entry: AuditEntry, subject: Subject) -> bool:
    if Mark.RETIRED in subject.marks:
        return True
    if entry.action == REJECT:
        return bool(subject.proposal) and not subject.proposal.startswith(f"{ProposalKind.UNREVIEWED}:")
    # If two entries had one title, the id of each ends in its hash. The other entry is still in use.
    had_twin = subject.text_sha256[:8] in subject.old_id
    return entry.action in _CHOSEN_BY_NAME and bool(subject.old_path) and not had_twin


def _read_from_log(retirement: Retirement, log: AuditLog) -> None:
    subject = retirement.subject
    if retirement.how == REJECTED:
        retirement.proposal = next(_removed_proposals(log, retirement.entry, subject.proposal), None)
    if retirement.proposal:
        retirement.body = retirement.proposal.new_text if retirement.is_marked else ""
    elif retirement.is_edit:
        retirement.body = retirement.removed_lines(subject.path)
    elif retirement.is_marked or not subject.layer or subject.proposal == subject.id:
        text = log.text_of(subject.text_sha256) or ""
        retirement.body = text[read_header(text).body_start :]


def _removed_proposals(log: AuditLog, entry: AuditEntry, name: str) -> Iterator[Proposal]:
    for diff in entry.files:
        if posixpath.basename(diff.path) == f"{name}.md" and diff.path.startswith(PROPOSAL_FOLDERS):
            text = diff.whole_text or log.text_of(diff.before_sha256 or "")
            if text:
                yield from _proposals_in(diff.path, text)


@lru_cache(maxsize=2**12)
def _proposals_in(path: str, text: str) -> Sequence[Proposal]:
    """Parse a rejected request once, though every plan asks for it."""
    return read_proposal(path, Text(text)).proposals


class _Archives:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def copy_of(self, subject: Subject) -> Memory | None:
        """Find the archived text, even if its tool has since moved it to another archive."""
        by_id = self._by_id.get((subject.path, subject.id))
        if by_id or not subject.old_path:
            return by_id
        return self._by_hash.get(subject.text_sha256)

    @cached_property
    def _archived(self) -> Sequence[Memory]:
        return [memory for memory in self._snapshot.memories if memory.is_archived]

    @cached_property
    def _by_id(self) -> Mapping[tuple[str, str], Memory]:
        return {(memory.path, memory.id): memory for memory in self._archived}

    @cached_property
    def _by_hash(self) -> Mapping[str, Memory]:
        return {memory.hash: memory for memory in self._archived}
