"""Ask for a draft of some memories, and turn a model's answer into proposals."""

from collections import Counter
from collections.abc import Sequence

from memtui.actions.engine.batch import find_memories
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle.supersede import starting_text
from memtui.actions.queue.propose_curation import AlreadyProposed, CurationRequest, ProposeCuration
from memtui.errors import MemtuiError, Refused
from memtui.frozen import frozen
from memtui.model.change import Actor, Verdict
from memtui.model.curation import CurationAction
from memtui.model.drafting import Drafted, DraftKind, DraftRequest
from memtui.model.memory import Memory
from memtui.model.proposal import Justification
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.hooks import hook_of
from memtui.queries.budget.profiles import requested_profile
from memtui.queries.drafting.claims import BadClaim, FoundClaim, Passages, read_claims
from memtui.queries.drafting.requests import rewrite_request
from memtui.queries.lifecycle.availability import why_not_in_use
from memtui.text.display import counted

_MOST_CLAIMS = 50


def successor_request(snapshot: Snapshot, actor: Actor, names: Sequence[str]) -> DraftRequest:
    """Ask to shorten one memory, block or hook, or to merge several."""
    memories = find_memories(Staging(snapshot, actor), names)
    for memory in memories:
        objection = why_not_in_use(memory)
        if objection:
            raise Refused(f"{memory.id} cannot be drafted: {objection}")
    hook = hook_of(snapshot, memories[0]) if len(memories) == 1 else None
    if hook:
        return rewrite_request(snapshot, DraftKind.HOOK, memories, [hook.text])
    kind = DraftKind.MERGE if len(memories) > 1 else DraftKind.SHORTEN
    return rewrite_request(snapshot, kind, memories, [starting_text([memory]) for memory in memories])


def condense_request(snapshot: Snapshot, originals: Sequence[Memory]) -> DraftRequest:
    texts = [starting_text([memory]) for memory in originals]
    return rewrite_request(snapshot, DraftKind.CONDENSE, originals, texts)


def proposal_of(request: DraftRequest, drafted: Drafted, why: str, run: str) -> ProposeCuration:
    """Propose the answer to a `successor_request`. It is refused if a memory has changed since."""
    action = CurationAction.MERGE if request.kind is DraftKind.MERGE else CurationAction.SHORTEN
    curation = CurationRequest(
        action,
        names=tuple(memory.ref for memory in request.memories),
        justification=Justification(why=why.strip() or f"A model was asked to {action} this"),
        text=drafted.text,
        expect=tuple(memory.hash for memory in request.memories),
    )
    return ProposeCuration((curation,), run, drafted.by)


@frozen
class Review:
    """What is left of a model's claims once they are checked."""

    proposal: ProposeCuration | None
    dropped: Counter[str]
    """How many claims were dropped, by the reason."""

    @property
    def requests(self) -> tuple[CurationRequest, ...]:
        return self.proposal.requests if self.proposal else ()

    @property
    def summary(self) -> str:
        if not self.requests and not self.dropped:
            return "The model reported no contradiction and no repeat."
        summary = f"{counted(len(self.requests), 'claim')} filed in the queue"
        if self.dropped:
            reasons = "; ".join(f"{reason}: {count}" for reason, count in self.dropped.most_common())
            summary += f", {self.dropped.total():,} dropped ({reasons})"
        return summary + "."


def check_review(snapshot: Snapshot, actor: Actor, profile: str, drafted: Drafted, run: str) -> Review:
    """Keep each claim that quotes the store and could be filed by itself."""
    passages = Passages(snapshot, requested_profile(snapshot, profile))
    claims = read_claims(drafted.text)
    dropped = Counter({f"after the first {_MOST_CLAIMS}": len(claims) - _MOST_CLAIMS})
    requests: dict[frozenset[str], CurationRequest] = {}
    for claim in claims[:_MOST_CLAIMS]:
        try:
            found = passages.find_claim(claim)
            pair = frozenset([found.goes.ref, found.stays.ref])
            if pair in requests:
                raise BadClaim("claimed twice")
            requests[pair] = _tried_request(snapshot, actor, found)
        except BadClaim as error:
            dropped[str(error)] += 1
    proposal = ProposeCuration(tuple(requests.values()), run, drafted.by) if requests else None
    return Review(proposal, +dropped)


def _tried_request(snapshot: Snapshot, actor: Actor, found: FoundClaim) -> CurationRequest:
    request = CurationRequest(
        CurationAction.ARCHIVE,
        names=(found.goes.ref,),
        justification=Justification(why=found.why),
        claim=found.kind,
        keeps=found.stays.ref,
    )
    trial = Staging(snapshot, actor)
    try:
        ProposeCuration((request,)).stage(trial)
    except AlreadyProposed:
        raise BadClaim("in the queue already") from None
    except MemtuiError:
        raise BadClaim("the passage cannot be archived") from None
    if any(check.verdict is Verdict.BLOCKED for check in trial.staged.checks):
        raise BadClaim("the passage cannot be archived")
    return request
