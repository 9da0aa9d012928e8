"""A proposal: a move or an edit that waits in the queue for a person."""

from dataclasses import replace
from datetime import date
from enum import StrEnum
from functools import cached_property

from memtui.frozen import frozen
from memtui.model.curation import Curation
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.text.content import text_sha256


@frozen
class Justification:
    """What a proposer or a reviewer supplies so that a move passes the gates."""

    workstream: str = ""
    sources: tuple[str, ...] = ()
    why: str = ""
    enforced_by: str = ""
    supersedes: tuple[str, ...] = ()

    def over(self, earlier: "Justification") -> "Justification":
        """Combine with an earlier justification. Lists are joined, and otherwise this one wins."""
        return Justification(
            self.workstream or earlier.workstream,
            tuple(dict.fromkeys(earlier.sources + self.sources)),
            self.why or earlier.why,
            self.enforced_by or earlier.enforced_by,
            tuple(dict.fromkeys(earlier.supersedes + self.supersedes)),
        )


@frozen
class Placement:
    """Where in a layer a memory goes, if more than one place fits."""

    into: str = ""
    section: str = ""
    paths: tuple[str, ...] = ()
    """The files to which a rule applies."""
    line: str = ""
    """If set, only this line is promoted. The memory stays where it is, and the line points to it."""


class ProposalKind(StrEnum):
    MOVE = "move"
    """A file that asks for an existing memory to move."""
    CURATION = "curation"
    """A file that asks for memories or blocks to be archived, moved, merged or shortened."""
    SUBMISSION = "submission"
    """A file in another tool's inbox, which is itself the text to be filed."""
    LOAD = "load"
    """Derived from a memory that asks to be loaded always."""
    EARNED = "earned"
    """Derived from a memory's record of use."""
    SUGGESTED = "suggested"
    """Derived from what a memory says."""
    UNREVIEWED = "unreviewed"
    """Derived from a policy or a decision that was added, edited or removed outside memtui."""
    STATUS = "status"
    """A record that says of itself that it is only proposed."""

    @property
    def is_derived(self) -> bool:
        """Whether memtui works it out, so that it has no file of its own."""
        return self not in (ProposalKind.MOVE, ProposalKind.CURATION, ProposalKind.SUBMISSION)


@frozen
class Approved:
    """A policy or a decision as a person last approved it."""

    id: str
    path: str
    layer: str
    hash: str
    text: str | None
    """The approved text. None if this clone does not have it."""
    follows: str | None = None
    """For an entry, the hash of the one above it, or `none`."""
    entry: str = ""

    @property
    def key(self) -> tuple[str, str, str]:
        return (self.path, self.layer, self.hash)


@frozen
class Proposal:
    id: str
    kind: ProposalKind
    title: str
    layout: str
    path: str
    text: str
    to: Layer | None
    subject: Memory | None = None
    subject_name: str = ""
    subject_sha256: str = ""
    author: str = ""
    created: date | None = None
    justification: Justification = Justification()
    evidence: str = ""
    sentence: str = ""
    """For a suggestion, the one sentence of its memory that it offers."""
    held: bool = False
    error: str = ""
    """Why it cannot be approved as it is, and how to fix that."""
    new_text: str = ""
    """The text that it proposes, if it asks for an edit and not a move."""
    approved: Approved | None = None
    """For an unreviewed change, the approved text. If there is no `subject`, that text was removed."""
    parts: tuple["Proposal", ...] = ()
    """For a file of several texts that was added or removed as a whole, the change to each."""
    curation: Curation | None = None
    """A curation has no `subject`, and its `to` is the highest layer that it changes."""
    run: str = ""
    """The same for all that one run of an agent has proposed."""
    drafted_by: str = ""
    """The program that memtui asked for its text, if any."""

    def about(self, subject: Memory) -> "Proposal":
        """Return the proposal with this memory as its subject. It is cached, since every plan asks again."""
        for linked in self._last_linked:
            if linked.subject is subject:
                return linked
        layer = subject.layer if self.new_text else self.to
        linked = replace(self, subject=subject, title=subject.title, to=layer)
        self._last_linked[:] = [linked]
        return linked

    @cached_property
    def _last_linked(self) -> list["Proposal"]:
        return []

    @property
    def event(self) -> str:
        """For an unreviewed change, what happened to the text: added, edited or removed."""
        if not self.approved:
            return "added"
        return "edited" if self.subject else "removed"

    @property
    def latest(self) -> Memory | Approved:
        """For an unreviewed change, the text as it is, or as it was if it has been removed."""
        text = self.subject or self.approved
        assert text
        return text

    @property
    def each(self) -> tuple["Proposal", ...]:
        """Its parts, or itself if it has none."""
        return self.parts or (self,)

    @cached_property
    def hash(self) -> str:
        """A hash of all that a reviewer reads: the request, and the memory that it moves."""
        own = text_sha256(self.text)
        if self.approved:
            return text_sha256(own + self.approved.hash)
        if self.curation:
            hashes = [cited.memory.hash for cited in self.curation.all_cited if cited.memory]
            return text_sha256(own + "".join(hashes))
        if self.kind is ProposalKind.MOVE and self.subject:
            return text_sha256(own + self.subject.hash)
        return own
