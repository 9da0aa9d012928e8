"""Mark the brief read."""

from dataclasses import dataclass

from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.model.snapshot import Snapshot
from memtui.queries.inbox.changes_since import READ, bookmark_path, format_bookmark


@dataclass(frozen=True)
class MarkRead(Intent):
    shown: Snapshot
    """The store as the brief showed it. What has arrived since then stays unread."""
    reason: str = ""

    audit = AuditAction(READ)

    def stage(self, staging: Staging) -> Outcome:
        bookmark = format_bookmark(self.shown, staging.context.now)
        staging.workspace.write(bookmark_path(staging.actor), bookmark)
        return Outcome("Mark the brief read", self.reason)
