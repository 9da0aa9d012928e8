"""The store as it was at the start of a period."""

from collections.abc import Mapping
from dataclasses import field
from datetime import datetime
from enum import StrEnum

from memtui.frozen import frozen
from memtui.text.content import Text


class Basis(StrEnum):
    """How the earlier state is known."""

    MARK = "mark"
    """From the person's private baseline."""
    GIT = "git"
    DATES = "dates"
    """Only from the dates in the memories and the times of their files."""


@frozen(kw_only=True)
class Earlier:
    time: datetime
    basis: Basis
    commit: str = ""
    """The commit that was checked out then, if that is known."""
    texts: Mapping[str, Text | None] = field(default_factory=dict)
    """Each file that is different now, as it was then. None if it was not there."""
    touched: frozenset[str] = frozenset()
    """The files that were written since, but whose earlier text is not known."""
    kept: frozenset[str] = frozenset()
    """The keys of changes that the person has kept, and that `texts` still shows."""
    gap: str = ""
    """What could not be found out, and why."""
    is_assumed: bool = False
    """The person has never gone through the changes, so the start of the period is memtui's choice."""
    is_last_look: bool = False
    """False for a period that was typed."""
    person: str = ""
    """Whose baseline it is, as the audit log names them. Their own edits are in `texts` already."""
