"""Failures that a person or a script can act on. Anything else is a bug."""


class MemtuiError(Exception):
    """`code` is the stable name that `--json` prints."""

    code = "error"
    exit_code = 1


class Refused(MemtuiError):
    code = "refused"


class Blocked(Refused):
    """A gate was not met."""

    code = "blocked"


class Stale(Refused):
    """What was reviewed is no longer what is on disk."""

    code = "changed"


class Conflict(Refused):
    """An undo would overwrite a later edit."""

    code = "conflict"


class NotFound(MemtuiError):
    code = "not-found"


class WriteFailed(MemtuiError):
    code = "write-failed"


class GitFailed(MemtuiError):
    code = "git"


class DraftFailed(MemtuiError):
    """The program that drafts gave no answer that can be used."""

    code = "draft-failed"


class UsageError(MemtuiError):
    code = "usage"
    exit_code = 2


class Ambiguous(UsageError):
    code = "ambiguous"


class NoStore(UsageError):
    code = "no-store"


class NothingLoads(NoStore):
    """A folder has memory, but only such as its tool does not load. The health checks can still open it."""

    def __init__(self, message: str, folder: str) -> None:
        super().__init__(message)
        self.folder = folder
