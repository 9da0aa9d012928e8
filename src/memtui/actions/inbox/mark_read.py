"""Mark the brief read."""

from dataclasses import dataclass

from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.model.snapshot import Snapshot
from memtui.queries.inbox.changes_since import READ, bookmark_path, format_bookmark


@dataclass(frozen=True)
class MarkRead(Intent):
    shown: Snapshot
    """The store as the brief had it, so that what has arrived since is still news."""
    reason: str = ""

    def stage(self, staging: Staging) -> Outcome:
        staging.workspace.write(
            bookmark_path(staging.actor), format_bookmark(self.shown, staging.context.now)
        )
        return Outcome(READ, "Mark the brief read", self.reason)
