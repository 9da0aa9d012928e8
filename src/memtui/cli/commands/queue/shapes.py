"""What `--json` prints for a proposal."""

from collections.abc import Sequence

from memtui.cli.shapes import Shape, checklist_shape
from memtui.model.change import Check
from memtui.model.proposal import Proposal, ProposalKind
from memtui.queries.queue.condensing import proposed_tokens


def proposal_shape(proposal: Proposal, checks: Sequence[Check]) -> Shape:
    return {
        "id": proposal.id,
        "title": proposal.title,
        "to": proposal.to,
        "hash": proposal.hash,
        **checklist_shape(checks),
        "kind": proposal.kind,
        "subject": proposal.subject.id if proposal.subject else None,
        "path": proposal.path,
        "author": proposal.author or None,
        "tokens": proposed_tokens(proposal),
        "created": proposal.created,
        "held": proposal.held,
        "event": proposal.event if proposal.kind is ProposalKind.UNREVIEWED else None,
        "sentence": proposal.sentence or None,
        "evidence": proposal.evidence or None,
        "why": proposal.justification.why or None,
        "drafted_by": proposal.drafted_by or None,
        "curation": _curation_shape(proposal),
    }


def _curation_shape(proposal: Proposal) -> Shape | None:
    curation = proposal.curation
    if not curation:
        return None
    return {
        "action": curation.action,
        "subjects": [cited.id for cited in curation.cited],
        "text": proposal.new_text or None,
        "place": curation.destination.describe() or None,
        "claim": curation.claim,
        "keeps": curation.counterpart.id if curation.counterpart else None,
    }
