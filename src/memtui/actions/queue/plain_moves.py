"""Approve a run of proposals that have no bearing on each other, without reading the store after each."""

from memtui.actions.engine.moving import BegunMove, MoveOptions, begin_move, finish_move
from memtui.actions.engine.staging import Staging
from memtui.model.layer import Layer
from memtui.model.proposal import Proposal, ProposalKind


class PlainMoves:
    def __init__(self, staging: Staging, options: MoveOptions) -> None:
        self._staging = staging
        self._options = options
        self._begun: list[BegunMove] = []
        self._paths_to_leave: set[str] = set()

    def can_take(self, proposal: Proposal) -> bool:
        """Tell whether it asks only for a move, and no earlier approval has touched its files."""
        memory = proposal.subject
        if proposal.kind not in (ProposalKind.MOVE, ProposalKind.SUBMISSION) or not memory or not proposal.to:
            return False
        if proposal.error or proposal.new_text or proposal.sentence:
            return False
        if memory.supersedes or proposal.justification.supersedes or self._options.justification.supersedes:
            return False
        touched = self._staging.workspace.touched
        return not any(
            path in touched or path in self._paths_to_leave for path in (proposal.path, memory.path)
        )

    def begin(self, proposal: Proposal, to: Layer, about: str) -> None:
        assert proposal.subject
        if proposal.kind is ProposalKind.MOVE:
            self._staging.workspace.put(proposal.path, None)
        move = begin_move(self._staging, proposal.subject, to, self._options, proposal, about)
        if move:
            self._begun.append(move)
            self._paths_to_leave.add(proposal.subject.path)

    def finish(self) -> None:
        for move in self._begun:
            finish_move(self._staging, move)
        self._begun = []
