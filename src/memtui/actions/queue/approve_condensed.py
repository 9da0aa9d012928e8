"""Approve a short form of proposals, and keep their whole texts on demand."""

from collections.abc import Sequence

from memtui.actions.engine import gates
from memtui.actions.engine.batch import describe_memories, describe_proposals, label
from memtui.actions.engine.plan import Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle import succession
from memtui.actions.queue.approve import Approve
from memtui.actions.queue.condense import stage_short_form
from memtui.actions.queue.originals import Original
from memtui.errors import Refused
from memtui.frozen import frozen
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.proposal import Proposal, ProposalKind
from memtui.queries.lifecycle.short_form import ShortForm
from memtui.queries.queue.condensing import why_only_whole


@frozen
class ApproveCondensed(Approve):
    form: ShortForm | None = None
    """One short form for them all. With None, each gets the one that memtui suggests."""

    def stage(self, staging: Staging) -> Outcome:
        proposals = self._find_and_check(staging)
        layers: set[Layer | None]
        if self.form or len(proposals) == 1:
            layers = {self._stage_together(staging, proposals)}
        else:
            layers = {self._stage_in_batch(staging, each, label(each, proposals)) for each in proposals}
        staging.require_confirmation()
        where = f" as {layers.pop()}" if len(layers) == 1 and None not in layers else ""
        return Outcome(f"Approve {describe_proposals(proposals)}{where}, condensed", self.options.reason)

    def _stage_in_batch(self, staging: Staging, proposal: Proposal, about: str) -> Layer | None:
        objection = why_only_whole(proposal, self.to)
        if objection:
            staging.warn("whole", f"it is approved as it is, because {objection}", about)
            return self._stage_proposal(staging, proposal, about)
        if proposal.kind is ProposalKind.SUBMISSION:
            return self._stage_together(staging, [proposal], about)
        # An earlier approval in the batch may have changed this one's memory.
        current = [other for other in staging.snapshot().proposals if other.id == proposal.id]
        return self._stage_together(staging, current[:1], about) if current else None

    def _stage_together(self, staging: Staging, proposals: Sequence[Proposal], about: str = "") -> Layer:
        """Stage one short form for these proposals, and return its layer."""
        layers = []
        olds: dict[str, Memory] = {}
        for proposal in proposals:
            objection = why_only_whole(proposal, self.to)
            if objection:
                raise Refused(f"{proposal.id} cannot be condensed: {objection}")
            layer, its_olds = self._route(staging, staging.base, proposal, about)
            layers.append(layer)
            olds |= {old.ref: old for old in its_olds}
        to = max(layers, key=lambda layer: layer.rank)

        originals = self._originals(staging, proposals, to, about)
        replacing = list(olds.values())
        may_supersede = succession.check_successor(staging, replacing, originals[0].memory, to)
        if not may_supersede or not succession.check_archivable(staging, replacing):
            return to
        short = stage_short_form(staging, originals, self.form, to, self.options, replacing, about)
        if short and replacing:
            staging.warn("supersedes", f"{describe_memories(replacing)} will be archived", about)
            succession.link_successors(staging, replacing, [short])
        return to

    def _originals(
        self, staging: Staging, proposals: Sequence[Proposal], to: Layer, about: str
    ) -> list[Original]:
        originals: dict[str, Original] = {}
        for proposal in proposals:
            memory = proposal.subject
            assert memory
            own_about = label(proposal, proposals) or about
            if not proposal.kind.is_derived:
                staging.check(gates.self_approval_gate(staging, proposal.author, to), own_about)
            if memory.ref in originals:  # two proposals ask for the same memory
                if proposal.kind is ProposalKind.MOVE:
                    staging.workspace.put(proposal.path, None)
                staging.entry.record(memory, proposal=proposal)
                continue
            if proposal.kind is ProposalKind.STATUS:
                memory = self._accept_record(staging, memory, own_about)
            originals[memory.ref] = Original(memory, proposal)
        return list(originals.values())
