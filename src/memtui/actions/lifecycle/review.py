"""An owner's review: take back what an agent did, and mark the workstream reviewed."""

from dataclasses import dataclass, replace

from memtui.actions.engine import gates
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle.archive import stage_archive, stage_restore
from memtui.actions.lifecycle.edit import Rewrite
from memtui.errors import NotFound, Refused
from memtui.model.layer import Layer
from memtui.queries.lifecycle.differences import Difference, Event
from memtui.queries.lifecycle.review import MARK, review_of
from memtui.queries.lookup import find_memory
from memtui.text.display import counted, quoted


@dataclass(frozen=True)
class MarkReviewed(Intent):
    workstream: str
    reason: str = ""
    expect: str = ""
    """The review's hash, as it was shown."""

    def stage(self, staging: Staging) -> Outcome:
        review = review_of(staging.base, self.workstream)
        staging.scope = review.workstream
        staging.reviewed.append(review.hash)
        staging.needs_confirmation = True
        staging.check(gates.pin_gate(review.hash, self.expect))
        staging.check(
            gates.owner_gate(staging.base.context, staging.actor, Layer.WORKSTREAM, review.workstream)
        )
        for memory in staging.base.members(review.workstream):
            staging.record(memory, memory)
            staging.keep(memory)
        summary = f"Mark {review.workstream} reviewed, with {counted(len(review.changes), 'change')}"
        return Outcome(MARK, summary, self.reason)


@dataclass(frozen=True)
class Revert(Intent):
    """Make one memory what it was at its workstream's last review. One that is new goes to the archive."""

    workstream: str
    name: str
    reason: str = ""

    def _find(self, staging: Staging) -> Difference:
        changes = review_of(staging.base, self.workstream).changes
        found = [d for d in changes if self.name in (d.id, d.was and d.was.path, d.id.rpartition("#")[2])]
        if len(found) != 1:
            ref = find_memory(staging.base, self.name).ref
            found = [change for change in changes if change.memory and change.memory.ref == ref]
        if not found:
            raise NotFound(f"{self.name} has not changed since the last review of {self.workstream}")
        return found[0]

    def stage(self, staging: Staging) -> Outcome:
        change = self._find(staging)
        memory, was = change.memory, change.was
        outcome = Outcome("revert", f"Revert {quoted(change.title)}", self.reason)
        staging.needs_confirmation = True
        staging.reviewed.append(memory.hash if memory else change.id)
        if memory and change.event is Event.ADDED:
            stage_archive(staging, [memory])
            return replace(outcome, summary=f"{outcome.summary}: it is new, so it is archived")
        if memory and change.event is Event.REMOVED:
            if not memory.is_archived:
                raise Refused(f"it has moved to {memory.path}; move it back, or undo that change")
            stage_restore(staging, memory)
        elif change.before is None or was is None:
            raise Refused("its reviewed text is private to the clone in which it was reviewed")
        elif memory:
            Rewrite(memory.ref, change.before).stage(staging)
        else:
            layout = next((layout for layout in staging.layouts if layout.claims(was.path)), None)
            if not layout:
                raise Refused(f"{was.path} is no longer part of the store")
            restored = staging.memory_at(
                layout.archiver.reinstate(was.path, change.before, staging.workspace)
            )
            staging.check(gates.change_gates(staging, restored))
            staging.record(restored)
        return outcome
