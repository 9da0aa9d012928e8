"""An owner's review: take back what an agent did, and mark the workstream reviewed."""

from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle.archive import stage_archive, stage_restore
from memtui.actions.lifecycle.edit import Rewrite
from memtui.errors import NotFound, Refused
from memtui.frozen import frozen
from memtui.model.layer import Layer
from memtui.queries.lifecycle.differences import Difference, Event
from memtui.queries.lifecycle.review import review_of
from memtui.queries.lifecycle.review_marks import MARK
from memtui.queries.lookup import find_memory
from memtui.text.display import counted, quoted


@frozen
class MarkReviewed(Intent):
    workstream: str
    reason: str = ""
    expect: str = ""
    """The review's hash, as it was shown."""

    audit = AuditAction(MARK)

    def stage(self, staging: Staging) -> Outcome:
        review = review_of(staging.base, self.workstream)
        staging.expect_unchanged(review.hash)
        staging.require_confirmation()
        staging.check(gates.hash_gate(review.hash, self.expect))
        staging.check(gates.owner_gate(staging, Layer.WORKSTREAM, review.workstream))
        for memory in staging.base.members(review.workstream):
            staging.entry.record(memory, memory)
            staging.entry.keep(memory)
        summary = f"Mark {review.workstream} reviewed, with {counted(len(review.changes), 'change')}"
        return Outcome(summary, self.reason, scope=review.workstream)


@frozen
class Revert(Intent):
    """Put one memory back as it was at its workstream's last review. A new one goes to the archive."""

    workstream: str
    name: str
    reason: str = ""

    audit = AuditAction("revert")

    def stage(self, staging: Staging) -> Outcome:
        change = self._find_change(staging)
        memory = change.memory
        staging.require_confirmation()
        staging.expect_unchanged(memory.hash if memory else change.id)
        summary = f"Revert {quoted(change.title)}"
        if memory and change.event is Event.ADDED:
            stage_archive(staging, [memory])
            summary += ": it is new, so it is archived"
        elif memory and change.event is Event.REMOVED:
            if not memory.is_archived:
                raise Refused(f"it has moved to {memory.path}; move it back, or undo that change")
            stage_restore(staging, memory)
        elif change.before is None or change.was is None:
            raise Refused("its reviewed text is private to the clone in which it was reviewed")
        elif memory:
            Rewrite(memory.ref, change.before).stage(staging)
        else:
            _write_again(staging, change.was.path, change.before)
        return Outcome(summary, self.reason)

    def _find_change(self, staging: Staging) -> Difference:
        changes = review_of(staging.base, self.workstream).changes
        matches = [change for change in changes if self.name in _names_of(change)]
        if len(matches) != 1:
            ref = find_memory(staging.base, self.name).ref
            matches = [change for change in changes if change.memory and change.memory.ref == ref]
        if not matches:
            raise NotFound(f"{self.name} has not changed since the last review of {self.workstream}")
        return matches[0]


def _names_of(change: Difference) -> list[str]:
    """Return the names of a change's memory. They also work for one that has been deleted."""
    names = [change.id, change.id.rpartition("#")[2]]
    if change.was:
        names.append(change.was.path)
    return names


def _write_again(staging: Staging, path: str, text: str) -> None:
    layout = staging.layout_for(path)
    if not layout:
        raise Refused(f"{path} is no longer part of the store")
    restored = staging.memory_at(layout.archiver.reinstate(path, text, staging.workspace))
    staging.check(gates.change_gates(staging, restored))
    staging.entry.record(restored)
