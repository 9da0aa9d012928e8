"""Keep the proposal files up to date with what a person does to their memories."""

from collections.abc import Iterator

from memtui.actions.engine.staging import Staging
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.proposal import Proposal, ProposalKind
from memtui.text.content import line_end
from memtui.text.frontmatter import set_keys


def close_proposals(staging: Staging, memory: Memory) -> None:
    """Remove the proposals that have no point once this memory is archived."""
    for proposal in _proposals_about(staging, memory):
        staging.workspace.put(proposal.path, None)
    for proposal in staging.base.proposals:
        curation = proposal.curation
        if curation and [subject.ref for subject in curation.subjects] == [memory.ref]:
            staging.workspace.put(proposal.path, None)


def update_proposals(staging: Staging, old: Memory, new: Memory, moved_to: Layer | None = None) -> None:
    """Close the proposals that a person's move has granted, and point the others at the new memory."""
    for proposal in _proposals_about(staging, old):
        if moved_to and _is_granted(proposal, old.layer, moved_to):
            staging.workspace.put(proposal.path, None)
            continue
        if moved_to and old.is_fixed_in_place:  # it was copied, so the proposal is still about `old`
            continue
        keys = {"subject": new.id}
        # A text that had changed since it was proposed keeps the old hash, so that it must be read again.
        if proposal.subject_sha256 in ("", old.hash) and not proposal.new_text:
            keys["subject_sha256"] = new.hash
        content = staging.workspace.content(proposal.path)
        staging.workspace.write(proposal.path, set_keys(content, keys, line_end(content)))


def granted_proposal(staging: Staging, memory: Memory, to: Layer) -> Proposal | None:
    """Return a proposal or a suggestion that asks for no more than this memory in that layer."""
    kinds = (ProposalKind.MOVE, ProposalKind.EARNED, ProposalKind.SUGGESTED)
    for proposal in staging.base.proposals:
        is_about = proposal.subject is not None and proposal.subject.ref == memory.ref
        if is_about and proposal.kind in kinds and _is_granted(proposal, memory.layer, to):
            return proposal
    return None


def _proposals_about(staging: Staging, memory: Memory) -> Iterator[Proposal]:
    for proposal in staging.base.proposals_by_subject_path.get(memory.path, ()):
        is_about = proposal.subject and proposal.subject.id == memory.id
        if is_about and proposal.kind is ProposalKind.MOVE and staging.workspace.exists(proposal.path):
            yield proposal


def _is_granted(proposal: Proposal, moved_from: Layer, moved_to: Layer) -> bool:
    """Tell whether the proposal asks only for a move to this layer, or to one on the way."""
    if not proposal.to or proposal.justification.supersedes or proposal.new_text:
        return False
    return proposal.to is moved_to or moved_from.rank < proposal.to.rank < moved_to.rank
