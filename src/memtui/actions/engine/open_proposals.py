"""Keep the written proposals in step with what a person does to their memories."""

from collections.abc import Iterator

from memtui.actions.engine.staging import Staging
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.proposal import Proposal, ProposalKind
from memtui.text.content import line_end
from memtui.text.frontmatter import set_keys


def _open_on(staging: Staging, memory: Memory) -> Iterator[Proposal]:
    for proposal in staging.base.proposals:
        subject = proposal.subject
        is_about = subject and (subject.id, subject.path) == (memory.id, memory.path)
        if is_about and proposal.kind is ProposalKind.MOVE and staging.workspace.exists(proposal.path):
            yield proposal


def close_proposals(staging: Staging, memory: Memory) -> None:
    for proposal in _open_on(staging, memory):
        staging.workspace.put(proposal.path, None)


def carry_proposals(staging: Staging, old: Memory, new: Memory, granted: Layer | None = None) -> None:
    """Close the requests that a person's change has granted, and point the others at the new text."""
    for proposal in _open_on(staging, old):
        to, content = proposal.to, staging.workspace.content(proposal.path)
        is_granted = granted and to and (to is granted or old.layer.rank < to.rank < granted.rank)
        if is_granted and not proposal.justification.supersedes and not proposal.new_text:
            staging.workspace.put(proposal.path, None)
        elif not old.is_fixed_in_place or not granted:
            # A text that had changed since it was proposed must still be read again.
            is_current = proposal.subject_sha256 in ("", old.hash) and not proposal.new_text
            keys = {"subject": new.id} | ({"subject_sha256": new.hash} if is_current else {})
            staging.workspace.write(proposal.path, set_keys(content, keys, line_end(content)))
