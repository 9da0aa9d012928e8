"""Hold proposals for later, where no tool will merge them, and release them again."""

from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.batch import describe_proposals, find_proposals
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import Refused
from memtui.frozen import frozen


@frozen
class Hold(Intent):
    names: tuple[str, ...]
    held: bool = True
    """False to release them."""
    reason: str = ""

    audit = AuditAction("hold", other_names=("release",))

    def stage(self, staging: Staging) -> Outcome:
        written = [
            proposal for proposal in find_proposals(staging, self.names) if not proposal.kind.is_derived
        ]
        proposals = [proposal for proposal in written if proposal.held != self.held]
        if not proposals and self.held:
            raise Refused("there is nothing to hold: it stays where it is until it is approved or rejected")
        if not proposals:
            raise Refused("it is not held")
        for proposal in proposals:
            path = staging.layout(proposal.layout).hold(proposal, self.held, staging.workspace)
            moved = proposal if path == proposal.path else staging.parse(path).proposals[0]
            staging.entry.record_proposal(proposal, moved_to=moved)
        if self.held:
            return Outcome(f"Hold {describe_proposals(proposals)} for later", self.reason)
        return Outcome(f"Release {describe_proposals(proposals)}", self.reason, audit_name="release")
