"""Propose that memories or blocks be archived, moved, merged or shortened."""

from collections.abc import Sequence
from dataclasses import field, replace

from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction, NeedsOwner
from memtui.actions.engine.batch import find_memories, title_or_count
from memtui.actions.engine.moving import MoveOptions
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.queue.curation import share_text, stage_curation
from memtui.actions.queue.propose import new_proposal_id, write_proposal
from memtui.errors import Refused, UsageError
from memtui.frozen import frozen
from memtui.layouts.native.proposals import HeaderKeys, curation_keys
from memtui.model.change import Check, Verdict
from memtui.model.curation import Cited, Claim, Curation, CurationAction
from memtui.model.destination import Destination
from memtui.model.memory import Memory
from memtui.model.proposal import Justification, Proposal
from memtui.queries.governance.content_checks import find_secret
from memtui.queries.lookup import find_memory
from memtui.text.content import text_sha256, with_lf

_FOR_THE_REVIEWER = ("owner", "signature", "self-approval")
_REVIEWER_SUPPLIES = ("why", "sources", "enforced_by", "reason")


class AlreadyProposed(Refused):
    """The same curation is waiting in the queue."""


@frozen
class CurationRequest:
    action: CurationAction
    names: tuple[str, ...]
    justification: Justification
    """Its `why` is the reason for the change, and is required."""
    text: str = ""
    destination: Destination = field(default_factory=Destination)
    claim: Claim | None = None
    keeps: str = ""
    """With a claim, the name of the passage that stays."""
    expect: tuple[str, ...] = ()
    """The hashes that `names` had when `text` was begun."""
    id: str = field(default_factory=new_proposal_id)


@frozen
class ProposeCuration(Intent):
    requests: tuple[CurationRequest, ...]
    run: str = ""
    """The group that they join. By default it is that of the agent's session, or else of its day."""
    drafted_by: str = ""

    audit = AuditAction("propose", needs_owner=NeedsOwner.NEVER)
    open_to_agents = True

    @property
    def items_to_read(self) -> None:
        """Read the whole store, as a curation is tried out before it is filed."""

    def stage(self, staging: Staging) -> Outcome:
        titles = [self._stage_request(staging, request) for request in self.requests]
        if self.drafted_by:
            staging.note_foreign_text(self.drafted_by)
        what = titles[0] if len(titles) == 1 else title_or_count(titles, "change")
        return Outcome(f"Propose: {what}", created=self.requests[0].id)

    def _stage_request(self, staging: Staging, request: CurationRequest) -> str:
        curation = _find_curation(staging, request)
        _require_sense(request, curation)
        text = with_lf(request.text).rstrip("\n") + "\n" if request.text.strip() else ""
        _require_new(staging, curation, text)
        about = curation.title if len(self.requests) > 1 else ""
        staging.check(gates.required(request.justification.why, "why", "say why"), about)

        keys: HeaderKeys = {"summary": _summary(curation), **curation_keys(curation)}
        keys |= {"run": self._run(staging), "drafted_by": self.drafted_by}
        named = [cited.memory for cited in curation.all_cited if cited.memory]
        written = write_proposal(staging, request.id, keys, named, request.justification, text)
        staging.check(_try_out(staging, replace(written, curation=curation)), about)
        staging.entry.record_proposal(written)
        return curation.title

    def _run(self, staging: Staging) -> str:
        actor = staging.actor
        run = self.run or actor.run
        if run or not actor.is_agent:
            return run
        return f"r-{text_sha256(f'{actor.name} {staging.context.today}')[:8]}"


def _summary(curation: Curation) -> str:
    """Return a title that outlasts the texts, so that the author can be told what was decided."""
    # The title may hold part of a secret, which the secret gate would not recognise.
    return "" if find_secret(curation.subjects[0].text) else curation.title


def _cite(memory: Memory) -> Cited:
    return Cited(memory.id, memory.hash, memory)


def _find_curation(staging: Staging, request: CurationRequest) -> Curation:
    cited = tuple(_cite(memory) for memory in find_memories(staging, request.names, request.expect))
    counterpart = _cite(find_memory(staging.base, request.keeps)) if request.keeps else None
    return Curation(request.action, cited, request.destination, request.claim, counterpart)


def _require_sense(request: CurationRequest, curation: Curation) -> None:
    action = request.action
    if not curation.cited:
        raise UsageError(f"name what to {action}")
    if action is CurationAction.MERGE and len(curation.cited) < 2:
        raise UsageError("name at least two memories or blocks to merge")
    if action is CurationAction.ARCHIVE and request.text.strip():
        raise UsageError("to archive takes no new text; to replace the text, shorten it")
    if action is not CurationAction.MOVE and request.destination != Destination():
        raise UsageError(f"to {action} takes no place; only a move does")
    if request.justification.supersedes:
        raise UsageError(f"to {action} replaces no other memory; merge them, or leave the action out")
    if curation.kept and share_text([curation.kept], curation.subjects):
        raise UsageError("the passage that stays is part of the one that goes")


def _require_new(staging: Staging, curation: Curation, text: str) -> None:
    """Refuse what is waiting already, so that an agent's second review does not double the queue."""
    same = [curation_keys(curation)]
    if curation.counterpart:
        same.append(curation_keys(curation.keeping_the_other()))
    for other in staging.base.proposals:
        if other.curation and curation_keys(other.curation) in same and other.new_text == text:
            raise AlreadyProposed(f"that is proposed already, as {other.id}")


def _try_out(staging: Staging, proposal: Proposal) -> Sequence[Check]:
    """Return what approving it would meet, so that its author hears now of what cannot work."""
    trial = Staging(staging.base, replace(staging.actor, is_agent=False))
    stage_curation(trial, proposal, MoveOptions())
    checks = []
    for check in trial.staged.checks:
        if check.verdict is Verdict.MET or check.name in _FOR_THE_REVIEWER:
            continue
        can_wait = check.needs in _REVIEWER_SUPPLIES
        checks.append(replace(check, verdict=Verdict.WARNING, needs="") if can_wait else check)
    return checks
