"""Choose the kind of proposal for what the verb or the tool `propose` was given."""

from memtui.actions.engine.plan import Intent
from memtui.actions.queue.propose import Propose
from memtui.errors import UsageError
from memtui.model.curation import CurationAction
from memtui.model.destination import Destination
from memtui.model.proposal import Justification


def proposal_for(
    names: tuple[str, ...],
    action: CurationAction | None,
    destination: Destination,
    text: str,
    justification: Justification,
) -> Intent:
    if action is None and destination != Destination(to=destination.to):
        action = CurationAction.MOVE
    if action is not None:
        # Late: it imports every planner that a curation may need, and a promotion needs none.
        from memtui.actions.queue.propose_curation import CurationRequest, ProposeCuration

        return ProposeCuration((CurationRequest(action, names, justification, text, destination),))
    if len(names) != 1:
        raise UsageError(f"name one memory, or give an action: {', '.join(CurationAction)}")
    return Propose(names[0], destination.to, justification, text=text)
