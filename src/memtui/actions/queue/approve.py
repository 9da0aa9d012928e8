"""Approve proposals, into the layer that they ask for or into another one."""

from collections.abc import Iterator, Sequence
from dataclasses import field, replace

from memtui.actions.engine import gates, layer_gates, warnings
from memtui.actions.engine.amending import fitted
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.batch import describe_proposals, find_proposals, label
from memtui.actions.engine.moving import MoveOptions
from memtui.actions.engine.omissions import about_inventions, about_omissions
from memtui.actions.engine.open_proposals import update_proposals
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.governance.accept import stage_accept
from memtui.actions.lifecycle.succession import stage_move_and_supersede
from memtui.actions.queue.curation import about_earlier_rejection, overlap_gate, stage_curation
from memtui.actions.queue.plain_moves import PlainMoves
from memtui.actions.queue.suggested_sentence import stage_sentence
from memtui.errors import UsageError
from memtui.frozen import frozen
from memtui.model.audit_names import APPROVE
from memtui.model.change import Check
from memtui.model.curation import Cited
from memtui.model.layer import Layer
from memtui.model.memory import Memory, highest_layer
from memtui.model.proposal import Justification, Placement, Proposal, ProposalKind
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.loosening import loosenings
from memtui.queries.lifecycle.availability import why_not_in_use
from memtui.queries.lifecycle.lineage import lineage_of
from memtui.queries.lookup import find_memory, find_proposal
from memtui.queries.queue.condensing import tokens_saved, why_only_whole
from memtui.text.diff import keep_line_ends
from memtui.text.display import counted

LONG = "long"
"""The name of the warning that suggests condensing."""


@frozen
class Approve(Intent):
    names: tuple[str, ...]
    options: MoveOptions = field(default_factory=MoveOptions)
    to: Layer | None = None
    """The layer to file it in, if that is not the one that it asks for."""
    expect: tuple[str, ...] = ()
    """The hash of each proposal as it was reviewed."""
    is_shown: bool = False
    """The person will see this plan before it is applied, so they need not give a hash."""
    keeps_other: bool = False
    """Of the two passages of a claim, keep the one that it would archive."""

    audit = AuditAction(APPROVE)

    def stage(self, staging: Staging) -> Outcome:
        proposals = self._find_and_check(staging)
        overlaps = list(overlap_gate(staging.base, proposals))
        staging.check(overlaps)
        layers = [] if overlaps else self._stage_all(staging, proposals)
        staging.advise(_about_length(staging, proposals, self.to))
        is_in_effect_already = all(proposal.kind is ProposalKind.UNREVIEWED for proposal in proposals)
        if Layer.POLICY in layers and not is_in_effect_already:
            staging.require_confirmation()
        return Outcome(
            self._summary(proposals, layers),
            self.options.reason or _reason_of_curation(proposals),
            is_automatic=self._is_as_suggested(proposals),
        )

    def _find_and_check(self, staging: Staging) -> list[Proposal]:
        proposals = find_proposals(staging, self.names)
        if self.keeps_other:
            proposals = [_keeping_the_other(proposal) for proposal in proposals]
        ids = (find_proposal(staging.base, name).id for name in self.names)
        expected_hashes = dict(zip(ids, self.expect, strict=False))
        for proposal in proposals:
            expected = expected_hashes.get(proposal.id, proposal.hash if self.is_shown else "")
            staging.check(_proposal_gates(proposal, expected), label(proposal, proposals))
        return proposals

    def _is_as_suggested(self, proposals: Sequence[Proposal]) -> bool:
        """Tell whether these are all memtui's own suggestions, and the person has not redirected them."""
        options = self.options
        is_redirected = (
            self.to or options.load or options.placement != Placement() or options.justification.supersedes
        )
        suggested = (ProposalKind.EARNED, ProposalKind.SUGGESTED)
        return not is_redirected and all(proposal.kind in suggested for proposal in proposals)

    def _stage_all(self, staging: Staging, proposals: Sequence[Proposal]) -> list[Layer]:
        """Stage the approvals in order, and return the layers that their memories end up in."""
        layers: list[Layer | None] = []
        plain_moves = PlainMoves(staging, self.options)
        for proposal in proposals:
            about = label(proposal, proposals)
            to = self.to or proposal.to
            if to and proposal.to and not proposal.kind.is_derived:
                staging.check(gates.self_approval_gate(staging, proposal.author, to), about)
            if to and plain_moves.can_take(proposal):
                plain_moves.begin(proposal, to, about)
                layers.append(to)
            else:
                plain_moves.finish()
                layers.append(self._stage_proposal(staging, proposal, about))
        plain_moves.finish()
        return [layer for layer in layers if layer]

    def _stage_proposal(self, staging: Staging, proposal: Proposal, about: str) -> Layer | None:
        """Stage one approval, and return the layer that its memory ends up in."""
        if proposal.kind is ProposalKind.UNREVIEWED:
            stage_accept(staging, proposal, about)
            return proposal.to
        if proposal.kind is ProposalKind.CURATION:
            return self._stage_curation(staging, proposal, about)
        # An earlier approval in the batch may have moved this one's memory, or granted it already.
        snapshot = staging.snapshot()
        current = next((other for other in snapshot.proposals if other.id == proposal.id), None)
        if not current or not current.subject or not current.to or current.error:
            return None
        if current.new_text:
            _stage_edit(staging, current, current.subject, about)
            return current.subject.layer
        return self._stage_move(staging, snapshot, current, current.subject, about)

    def _stage_curation(self, staging: Staging, proposal: Proposal, about: str) -> Layer | None:
        if self.to or self.options.justification.supersedes:
            raise UsageError(f"{proposal.id} can only be approved as it is; edit it, or reject it")
        if proposal.error:
            return None
        staging.advise(about_earlier_rejection(staging.base, proposal), about)
        stage_curation(staging, proposal, self.options, about)
        staging.workspace.put(proposal.path, None)
        staging.entry.record_proposal(proposal)
        return proposal.to

    def _route(
        self, staging: Staging, snapshot: Snapshot, proposal: Proposal, about: str
    ) -> tuple[Layer, list[Memory]]:
        """Return the layer that a proposal goes to, and the memories that it supersedes there."""
        olds, not_found = _asks_to_supersede(snapshot, proposal)
        staging.check(not_found, about)
        olds += [find_memory(snapshot, name) for name in self.options.justification.supersedes]
        olds = list({old.ref: old for old in olds}.values())
        to = self.to or _destination(proposal, olds)
        higher = [old for old in olds if old.layer.rank > to.rank]
        if higher:
            staging.warn("supersedes", f"{higher[0].id} is in a higher layer, and stays in use", about)
        olds = [old for old in olds if old not in higher]
        staging.expect_unchanged(*(old.hash for old in olds))
        return to, olds

    def _stage_move(
        self, staging: Staging, snapshot: Snapshot, proposal: Proposal, memory: Memory, about: str
    ) -> Layer:
        to, olds = self._route(staging, snapshot, proposal, about)
        if proposal.kind is ProposalKind.LOAD and to is proposal.to and not olds:
            _stage_always_load(staging, proposal, memory, about)
            return to
        if proposal.kind is ProposalKind.STATUS and to is proposal.to:
            accepted = self._accept_record(staging, memory, about)
            if not olds:
                staging.entry.record(accepted, memory, proposal)
                return to
            memory = accepted
        if proposal.sentence and to.rank >= Layer.DECISION.rank and not self.options.placement.line:
            stage_sentence(staging, proposal, to, self.options, olds, about)
            return to
        if proposal.kind is ProposalKind.MOVE:
            staging.workspace.put(proposal.path, None)
        stage_move_and_supersede(staging, memory, to, self.options, olds, proposal, about)
        return to

    def _accept_record(self, staging: Staging, record: Memory, about: str) -> Memory:
        """Accept a record whose status is "proposed". It is in its layer, but has passed no gate yet."""
        justification = self.options.justification_over(Justification())
        from_below = replace(record, layer=Layer.WORKSTREAM)
        checks = layer_gates.move_gates(staging, from_below, record.layer, justification)
        staging.check(self.options.apply_override(checks), about)
        staging.check(warnings.about_text(staging.base, record), about)
        text = staging.layout(record.layout).with_review_result(record, is_accepted=True)
        return staging.memory_at(staging.rewrite(record, text))

    def _summary(self, proposals: list[Proposal], layers: list[Layer]) -> str:
        what = describe_proposals(proposals)
        first = proposals[0]
        if first.kind is ProposalKind.UNREVIEWED and len(proposals) == 1:
            return f"Accept that {what} was {first.event}"
        if first.curation and len(proposals) == 1:
            return f"Approve: {first.curation.title}"
        if first.new_text and len(proposals) == 1:
            return f"Approve an edit of {what}"
        if self.to and self.to is not first.to:
            return f"File {what} in {self.to} instead"
        if len(proposals) > 1 or not layers:
            return f"Approve {what}"
        if first.kind is ProposalKind.LOAD:
            return f"Let {what} always load"
        return f"Approve {what} as {layers[0]}"


def _proposal_gates(proposal: Proposal, expected_hash: str) -> Iterator[Check]:
    """Block a proposal that cannot be read, or whose text has changed since it was written or reviewed."""
    if proposal.error:
        yield gates.blocked("unreadable", proposal.error)
    yield from gates.hash_gate(proposal.hash, expected_hash)
    for memory in _edited_since(proposal):
        message = f"{memory.path} was edited after it was proposed; read it as it is now"
        if expected_hash:
            yield gates.warning(gates.CHANGED, message)
        else:
            yield gates.blocked(gates.CHANGED, message, needs="expect")


def _edited_since(proposal: Proposal) -> list[Memory]:
    cited: Sequence[Cited] = ()
    if proposal.curation:
        cited = proposal.curation.all_cited
    elif proposal.kind is ProposalKind.MOVE:
        cited = [Cited(proposal.subject_name, proposal.subject_sha256, proposal.subject)]
    return [each.memory for each in cited if each.memory and each.sha256 not in ("", each.memory.hash)]


def _keeping_the_other(proposal: Proposal) -> Proposal:
    if not proposal.curation or not proposal.curation.counterpart:
        raise UsageError(f"{proposal.id} is not about two passages, so there is no other one to keep")
    return replace(proposal, curation=proposal.curation.keeping_the_other())


def _reason_of_curation(proposals: Sequence[Proposal]) -> str:
    """Return the proposer's why, so that the log says why a text was retired."""
    first, *others = proposals
    return first.justification.why if first.curation and not others else ""


def _about_length(staging: Staging, proposals: Sequence[Proposal], to: Layer | None) -> Iterator[Check]:
    """Suggest condensing the long proposals that agents would load at every start."""
    loaded = {old.ref for old, new in staging.staged.moves if new.loads_at_start}
    savings = []
    for proposal in proposals:
        memory = proposal.subject
        will_load = memory is not None and (memory.ref in loaded or proposal.kind is ProposalKind.LOAD)
        if memory and will_load and not proposal.sentence and not why_only_whole(proposal, to):
            savings.append(tokens_saved(memory))
    long_count = len([saving for saving in savings if saving])
    if long_count:
        what = "it" if len(proposals) == 1 else counted(long_count, "long proposal")
        message = f"condense {what} to save about {sum(savings):,} tokens at every start"
        yield gates.warning(LONG, f"{message} (approve --condense)")


def _stage_edit(staging: Staging, proposal: Proposal, old: Memory, about: str) -> None:
    text = proposal.new_text
    staging.check(gates.change_gates(staging, old, why_not_in_use(old)), about)
    staging.check(gates.secret_gate(text, "the proposed text, line "), about)
    staging.check(warnings.about_text(staging.base, replace(old, text=text, body=text)), about)
    for message in loosenings(old.text, text):
        staging.warn("loosens", message, about)
    staging.advise(about_omissions([old], [text]), about)
    staging.advise(about_inventions([old], [text]), about)
    staging.workspace.put(proposal.path, None)
    edited = staging.memory_at(staging.rewrite(old, keep_line_ends(old.text, fitted(old, text))))
    if not old.is_block:
        staging.attest(edited)
    staging.entry.record(edited, old, proposal)
    update_proposals(staging, old, edited)


def _stage_always_load(staging: Staging, proposal: Proposal, memory: Memory, about: str) -> None:
    """Agree that a memory loads at every start. Only the audit log records that."""
    staging.check(gates.secret_gate(memory.text, f"{memory.path}:"), about)
    staging.check(gates.change_gates(staging, memory), about)
    staging.check(warnings.about_text(staging.base, memory), about)
    staging.entry.record(memory, proposal=proposal, agree_always=True)


def _asks_to_supersede(snapshot: Snapshot, proposal: Proposal) -> tuple[list[Memory], list[Check]]:
    """Return the memories in use that a proposal would supersede, and a warning for each unclear name."""
    memory = proposal.subject
    if not memory or proposal.new_text or proposal.kind in (ProposalKind.LOAD, ProposalKind.UNREVIEWED):
        return [], []
    names = list(proposal.justification.supersedes)
    names += [link.name for link in memory.supersedes if not link.in_part]
    olds = []
    unclear = []
    for name in dict.fromkeys(names):
        matches = lineage_of(snapshot).named(name, memory, in_use=True)
        if len(matches) != 1:
            problem = f"could be any of {len(matches)} memories" if matches else "was not found"
            unclear.append(gates.warning("supersedes", f'"{name}" {problem}, so it is left as it is'))
        elif not matches[0].is_archived:
            olds.append(matches[0])
    return olds, unclear


def _destination(proposal: Proposal, olds: Sequence[Memory]) -> Layer:
    """Return the layer that a proposal goes to. A successor goes at least as high as what it replaces."""
    assert proposal.to
    if olds and highest_layer(olds).rank > proposal.to.rank:
        return highest_layer(olds)
    return proposal.to


def superseded_by(snapshot: Snapshot, proposal: Proposal) -> list[Memory]:
    """Return the memories in use that approving a proposal would supersede."""
    olds, _ = _asks_to_supersede(snapshot, proposal)
    return olds


def with_real_destination(snapshot: Snapshot, proposal: Proposal) -> Proposal:
    """Return the proposal with the layer that approval would put it in, which may be higher than it asks."""
    olds = superseded_by(snapshot, proposal)
    if olds and proposal.to:
        return replace(proposal, to=_destination(proposal, olds))
    return proposal
