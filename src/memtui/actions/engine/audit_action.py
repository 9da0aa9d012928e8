"""What an action declares about itself: its audit name, whose approval it needs, and how it is undone."""

from dataclasses import KW_ONLY
from enum import Enum, auto

from memtui.frozen import frozen


class NeedsOwner(Enum):
    """When the actor must own the memories that the audit entry names.

    A change to a policy or a decision needs its owner, whatever the action declares.
    """

    ALWAYS = auto()
    TO_UNDO = auto()
    NEVER = auto()


class UndoRule(Enum):
    RESTORE_FILES = auto()
    KEEP_FILES = auto()
    """The entry no longer counts, but what it wrote stays."""
    ONLY_BY_ID = auto()
    """An undo that names no entry skips it."""
    NEVER = auto()


@frozen
class AuditAction:
    name: str
    """It is stored in audit entries, so it must never change."""
    _: KW_ONLY
    other_names: tuple[str, ...] = ()
    """Names that the Outcome may choose instead, such as `unpin` for `pin`."""
    needs_owner: NeedsOwner = NeedsOwner.ALWAYS
    needs_signer: bool = False
    """If the store has signers, one of them must sign the entry even if it changes no policy."""
    undo: UndoRule = UndoRule.RESTORE_FILES
    is_written_by_hand: bool = False
    """The person wrote the new text, so they have reviewed the lines that differ from the old one."""
    approves_what_it_loads: bool = False
    """If it makes a file load as its author meant, that file counts as approved."""
    removes_secret: bool = False
    """Earlier versions of its texts hold a secret, so no line of them may be written or logged again."""

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.other_names)
