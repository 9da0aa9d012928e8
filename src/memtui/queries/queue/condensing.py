"""Tell how large a proposal is, and whether it can be condensed or filed lower instead."""

from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.proposal import Proposal, ProposalKind
from memtui.queries.lifecycle.availability import why_not_condensable
from memtui.queries.lifecycle.short_form import suggest_short_form
from memtui.text.tokens import estimate_tokens

LONG_TOKENS = 400
"""From this size on, condensing is the suggested way to approve."""
_TOKENS_OF_BYLINE_AND_LINK = 45


def why_only_whole(proposal: Proposal, to: Layer | None = None) -> str:
    """Say why a proposal cannot be approved as a short form in that layer, or return ""."""
    if proposal.kind is ProposalKind.UNREVIEWED:
        return "it is in effect already"
    if proposal.curation:
        return f"it asks to {proposal.curation.action} text, and not to promote any"
    if proposal.new_text:
        return "it is an edit"
    if proposal.error or not proposal.subject or not proposal.to:
        return proposal.error or "it cannot be read"
    to = to or proposal.to
    if proposal.kind is ProposalKind.STATUS and to is not Layer.POLICY:
        return "a decision record is read on demand already; its short form can be a policy (--to policy)"
    return why_not_condensable(proposal.subject, to)


def why_not_lower(proposal: Proposal) -> str:
    """Say why a proposal cannot be approved into a lower layer, or return ""."""
    if proposal.curation:
        return "it asks for no promotion"
    if not proposal.to or proposal.to.rank <= Layer.SCRATCH.rank or proposal.kind is ProposalKind.UNREVIEWED:
        return "there is no layer below the one that it asks for"
    return ""


def proposed_tokens(proposal: Proposal) -> int:
    """Estimate the size of the text that approval is about. For an unreviewed removal, that is 0."""
    if proposal.new_text or proposal.sentence:
        return estimate_tokens(proposal.new_text or proposal.sentence)
    if proposal.curation:
        return sum(memory.tokens for memory in proposal.curation.subjects)
    if proposal.parts:
        return sum(proposed_tokens(part) for part in proposal.parts)
    return proposal.subject.tokens if proposal.subject else 0


def short_form_tokens(memory: Memory) -> int:
    return estimate_tokens(suggest_short_form([memory]).text) + _TOKENS_OF_BYLINE_AND_LINK


def tokens_saved(memory: Memory) -> int:
    """Estimate what the suggested short form of a long memory saves. Return 0 if it is not worth it."""
    if memory.tokens < LONG_TOKENS:
        return 0
    saved = memory.tokens - short_form_tokens(memory)
    return saved if 2 * saved >= memory.tokens else 0
