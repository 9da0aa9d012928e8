"""One entry of the audit log."""

from datetime import datetime
from functools import cached_property

from memtui.frozen import frozen
from memtui.model.audit_names import MEANINGS, ORDINARY, UNDO, Meaning
from memtui.model.change import Subject
from memtui.model.paths import AUDIT, BOOKMARKS
from memtui.text.diff import FileDiff

PRIVATE_NAME = "private:"
"""The prefix of the name that stands in for a private file in the shared log."""
_SHARED_FOLDER = AUDIT + "/"


@frozen
class AuditEntry:
    id: str
    time: datetime
    actor: str
    action: str
    summary: str
    reason: str = ""
    subjects: tuple[Subject, ...] = ()
    files: tuple[FileDiff, ...] = ()
    """They hold only the lines that the entry stores. `AuditLog.diffs` has moved text and context too."""
    folders: tuple[str, ...] = ()
    """The folders that the change created."""
    overrides: tuple[str, ...] = ()
    undoes: str = ""
    parents: tuple[str, ...] = ()
    hash: str = ""
    path: str = ""
    damage: str = ""
    """What was edited, if the entry no longer matches its hash."""
    redacted: tuple[str, ...] = ()
    """The digests of this entry's parts that a redaction has removed."""
    voids: tuple[str, ...] = ()
    """For a redaction, the digests of the parts that it removed from other entries."""
    scope: str = ""
    """The workstream that was reviewed or closed as a whole."""
    kept: tuple[FileDiff, ...] = ()
    """Texts that were reviewed, and that the entry stores though no file changed."""
    private_paths: frozenset[str] = frozenset()
    attestations: tuple[Subject, ...] = ()
    """One for each policy or decision that it makes, changes or retires. See `model/approvals.py`."""
    signature: str = ""
    confirmed: str = ""
    """Set if the actor might have been an agent, and said on a terminal that they were not."""

    @property
    def meaning(self) -> Meaning:
        return MEANINGS.get(self.action, ORDINARY)

    @property
    def is_undo(self) -> bool:
        return self.action == UNDO

    @property
    def is_shared(self) -> bool:
        """False for a change to private files alone, whose entry is not in the repository."""
        return self.path.startswith(_SHARED_FOLDER)

    @cached_property
    def text_hashes(self) -> tuple[str, ...]:
        """The hashes of the texts that it changed or kept, before and after."""
        diffs = self.files + self.kept
        return tuple(sha for diff in diffs for sha in (diff.before_sha256, diff.after_sha256) if sha)

    @property
    def actor_email(self) -> str:
        return self.actor.rpartition(" <")[2].removesuffix(">").casefold()

    @property
    def actor_name(self) -> str:
        return self.actor.partition(" <")[0]

    @property
    def has_private_text(self) -> bool:
        paths = {*self.private_paths, *(diff.path for diff in self.files + self.kept if diff.private)}
        return any(not path.startswith(BOOKMARKS) for path in paths)

    @property
    def public_names(self) -> list[str]:
        return [subject.path for subject in self.subjects if subject.path not in self.private_paths]

    @property
    def public_summary(self) -> str:
        """The summary that may be shared. The real one quotes a title, which may be private."""
        if not self.has_private_text:
            return self.summary
        return f"{self.action.capitalize()} {next(iter(self.public_names), 'a private memory')}"

    def concerns(self, names: set[str]) -> bool:
        """Tell whether one of its subjects has, had or was proposed under one of these ids."""
        for subject in self.subjects:
            for name in (subject.id, subject.old_id, subject.proposal):
                if name and name in names:
                    return True
        return False
