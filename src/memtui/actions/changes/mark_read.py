"""Record in the audit log that a person has seen all that is new."""

from dataclasses import field

from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.frozen import frozen
from memtui.model.snapshot import Snapshot
from memtui.queries.changes.seeing import MARK_READ


@frozen
class MarkRead(Intent):
    """It only adds an audit entry, which other clones read. The curator then moves the person's baseline."""

    shown: Snapshot = field(repr=False)
    """The store as it was shown. What has arrived since then stays new."""
    reason: str = ""

    audit = AuditAction(MARK_READ)

    def stage(self, staging: Staging) -> Outcome:
        return Outcome("Mark all as seen", self.reason)
