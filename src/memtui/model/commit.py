"""One commit of a git repository."""

from datetime import datetime

from memtui.frozen import frozen


@frozen
class Commit:
    sha: str
    time: datetime
    author: str
    subject: str
