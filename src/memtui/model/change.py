"""A Change: planned, shown, then applied whole or not at all."""

from collections.abc import Mapping
from dataclasses import field, replace
from enum import StrEnum
from functools import cached_property

from memtui.frozen import frozen
from memtui.text.content import Text, split_lines
from memtui.text.diff import FileDiff, diff_file
from memtui.text.secrets.detection import masked_text
from memtui.text.secrets.redaction import REDACTED as REDACTED, Redaction


@frozen
class Actor:
    """The person or agent who makes a change."""

    name: str
    email: str = ""
    is_agent: bool = False
    client_variable: str = ""
    """An agent client's variable that was set: why it is taken for an agent, or why a person was asked."""
    run: str = field(default="", compare=False)
    """For an agent, an id that stays the same through one session, if that can be told."""

    @property
    def confirmation(self) -> str:
        """The note in the audit entry for a person who was asked whether they are one."""
        return f"on a terminal, with {self.client_variable} set" if self.client_variable else ""

    def __str__(self) -> str:
        return f"{self.name} <{self.email}>" if self.email else self.name


def why_asked(client_variable: str) -> str:
    """Say why a caller on a terminal is asked whether they are a person."""
    return (
        f"{client_variable} is set, so this may be an agent's terminal. An agent must answer no. "
        "The audit log records a yes."
    )


@frozen
class Edit:
    """One file, as it is expected to be and as it will be. None means that there is no file."""

    path: str
    before: Text | None
    after: Text | None
    mode: int | None = None
    """The permissions of a file that is created."""
    private: bool = False
    """Its diff must stay out of the shared audit log."""

    @cached_property
    def diff(self) -> FileDiff:
        return diff_file(self.path, self.before, self.after, self.mode)


class Mark(StrEnum):
    """A fact about a memory that the audit log keeps, because its own file has no place for it."""

    VERIFIED = "verified"
    REVIEW = "review"
    EXPIRES = "expires"
    ENFORCED_BY = "enforced_by"
    SOURCES = "sources"
    FAILURES = "failures"
    """The number of recorded failures at the time when it was confirmed."""
    WITNESSES = "witnesses"
    """The number of (agent, place) pairs that had used it when its suggestion was reviewed."""
    TAMPERING = "tampering"
    """A message was acknowledged in the knowledge that it had been edited or removed."""
    REPLACED = "replaced"
    REPLACES = "replaces"
    """A superseded subject and its successors in the same entry have the same number in these two."""
    RETIRED = "retired"
    """A person took the text out of use. It holds a digest of the words, by which the text is known again."""
    STAYS = "stays"
    """The digests of a retired text's sentences that are still in its file, or in its successor."""
    ELSEWHERE = "elsewhere"
    """The same for those that are still in another file."""
    ALIKE = "alike"
    """The same for those that are still in use in other words."""
    SHORT_FORM = "short_form"
    """It is the short form in which a proposal was approved."""


NO_MARK = "none"
NEVER = "never"


@frozen
class Subject:
    """A memory or a proposal that a Change is about, as it will be afterwards."""

    id: str
    path: str
    layer: str
    text_sha256: str
    always: bool = False
    """A person agreed that it loads always."""
    old_id: str = ""
    old_path: str = ""
    old_layer: str = ""
    proposal: str = ""
    author: str = ""
    """Who proposed it."""
    marks: Mapping[str, str] = field(default_factory=dict)
    """Facts about it that its own file has no place for. See `Mark`."""


@frozen
class Change:
    """All that one action writes, with what its audit entry records."""

    action: str
    summary: str
    edits: tuple[Edit, ...]
    subjects: tuple[Subject, ...] = ()
    reason: str = ""
    overrides: tuple[str, ...] = ()
    undoes: str = ""
    prune: tuple[str, ...] = ()
    """Folders to remove if they end up empty."""
    scope: str = ""
    """The workstream that is reviewed or closed as a whole."""
    private_paths: frozenset[str] = frozenset()
    """Files whose very names must stay out of the shared audit log."""
    is_private: bool = False
    """It concerns private files alone, so the shared audit log gets no entry."""
    kept: tuple[Edit, ...] = ()
    """Texts that were reviewed. They are stored in the audit entry, and written to no file."""
    attestations: tuple[Subject, ...] = ()
    signers: tuple[str, ...] = ()
    """Public keys. The entry must be signed with one of them."""
    voids: tuple[str, ...] = ()
    """The digests of the parts of audit entries that a redaction removes, so that the log still verifies."""
    purges: Redaction = field(default_factory=Redaction, repr=False)
    """Secrets of which no copy may stay."""
    worktree: str = ""
    """A state branch to check out first."""
    note: tuple[str, str] | None = None
    """A commit, and the git note to add to it."""


class Verdict(StrEnum):
    MET = "met"
    BLOCKED = "blocked"
    OVERRIDDEN = "overridden"
    WARNING = "warning"

    @property
    def glyph(self) -> str:
        return {"met": "✓", "blocked": "✗", "overridden": "!", "warning": "⚠"}[self.value]


@frozen
class Check:
    """One line of a reviewer's checklist."""

    name: str
    verdict: Verdict
    message: str
    needs: str = ""
    """What the reviewer can supply for it: a field of Justification, `reason` or `expect`."""
    overridable: bool = False
    about: str = ""
    """The title of the item that it is about, if the Change has several."""
    lacks: tuple[tuple[str, str], ...] = ()
    """The kind and the whole text of each thing that a rewrite leaves out. The message may cut them short."""
    cause: str = ""
    """For a warning that comes from the store and not from the text, what it has in common with others."""

    def __str__(self) -> str:
        line = f"{self.name}: {self.message}"
        return f"{self.about}: {line}" if self.about else line


def masked_diff(edit: Edit) -> FileDiff:
    """Mask what only the rest of the file shows to be a secret. `masked_text` finds the others."""
    hunks = edit.diff.hunks or ()
    # Only a table's heading can be further from its secret than a hunk reaches.
    first_lines = [next(hunk.marked_lines())[1] for hunk in hunks]
    if not any("|" in line for line in first_lines):
        return edit.diff
    old, new = (split_lines(masked_text(text.content)) if text else [] for text in (edit.before, edit.after))
    masked = []
    for hunk in hunks:
        old_end = hunk.old_start + len(hunk.removed)
        masked.append(
            replace(
                hunk,
                above=tuple(old[hunk.old_start - len(hunk.above) : hunk.old_start]),
                removed=tuple(old[hunk.old_start : old_end]),
                added=tuple(new[hunk.new_start : hunk.new_start + len(hunk.added)]),
                below=tuple(old[old_end : old_end + len(hunk.below)]),
            )
        )
    return replace(edit.diff, hunks=tuple(masked))


def shows_secret(edit: Edit) -> bool:
    """Tell whether the edit's diff holds a secret, or what may be part of one."""
    return masked_text(masked_diff(edit).unified()) != edit.diff.unified()
