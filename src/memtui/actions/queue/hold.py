"""Leave proposals for later, where no tool will merge them, and bring them back."""

from dataclasses import dataclass

from memtui.actions.engine.plan import Intent, Outcome, named
from memtui.actions.engine.staging import Staging
from memtui.actions.queue.approve import find_proposals
from memtui.errors import Refused


@dataclass(frozen=True)
class Hold(Intent):
    names: tuple[str, ...]
    held: bool = True
    reason: str = ""

    def stage(self, staging: Staging) -> Outcome:
        proposals = find_proposals(staging, self.names)
        staging.needs_confirmation = len(proposals) > 1
        movable = [p for p in proposals if p.held != self.held and not p.kind.is_derived]
        if not movable and self.held:
            raise Refused("there is nothing to hold: it waits where it is until someone rules on it")
        if not movable:
            raise Refused("it is not held")
        for proposal in movable:
            path = staging.layout(proposal.layout).hold(proposal, self.held, staging.workspace)
            staging.record_proposal(proposal, path)
        what = named([proposal.title for proposal in movable], "proposal")
        if self.held:
            return Outcome("hold", f"Hold {what} for later", self.reason)
        return Outcome("release", f"Release {what}", self.reason)
