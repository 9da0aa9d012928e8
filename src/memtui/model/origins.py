"""What git knows of when a file or a line was written, and by whom."""

from collections.abc import Sequence
from datetime import datetime

from memtui.frozen import frozen


@frozen
class Origin:
    """The commit in which a text was written."""

    sha: str
    time: datetime
    authors: tuple[str, ...]
    """Its author and its co-authors. Empty if git knows only who merged the text."""
    is_cut_off: bool = False
    """Git can read no further back in this clone, so the text may be older, and by someone else."""


@frozen
class FileHistory:
    """A committed file's first and last commit, across renames."""

    first: Origin
    last: Origin
    has_uncommitted_changes: bool = False
    problem: str = ""
    """What git could not read in a partial clone."""


@frozen
class Blame:
    """The origin of each line of a text."""

    lines: Sequence[Origin | None] = ()
    """None for a line that is not committed. Empty if the file is not."""
    problem: str = ""
    """What git could not read in a partial clone."""
