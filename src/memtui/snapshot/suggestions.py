"""Suggest the proposals that nobody wrote. They are derived each time the store is read, and never stored."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice

from memtui.model.audit import AuditEntry
from memtui.model.audit_names import REJECT
from memtui.model.change import Mark
from memtui.model.layer import BY_REVIEW, Layer, Load, Status
from memtui.model.memory import Memory, is_feedback
from memtui.model.proposal import Justification, Proposal, ProposalKind
from memtui.model.snapshot import StoreContext
from memtui.snapshot.opened_lessons import opened_often
from memtui.snapshot.repeated_facts import ID_PREFIX, Fact, is_stated_in, newest_logs, repeated_facts
from memtui.text.caching import cached_by_text
from memtui.text.display import counted, shorten
from memtui.text.links import links_in
from memtui.text.log_claims import without_asides
from memtui.text.passages import without_bold
from memtui.text.stated_rule import stated_rule
from memtui.text.work_status import OBSOLETE_LABEL

_LESSON_KINDS = ("", "lesson", "rule")

_Reviews = dict[str, tuple[str, str]]


def suggestions(
    memories: Sequence[Memory], proposed: Collection[str], context: StoreContext
) -> Iterator[Proposal]:
    """Yield the suggestions. `proposed` has the refs of the memories that a written proposal is about."""
    reviews = _last_reviews(context)
    candidates = [memory for memory in memories if memory.kind or memory.uses or memory.asks_always]
    yield from _repeated_facts(candidates, memories, reviews, context)
    obsolete_lines = cache(partial(_obsolete_index_lines, memories))
    for memory in candidates:
        if memory.asks_always and memory.load is not Load.ALWAYS:
            yield _suggest(ProposalKind.LOAD, memory, memory.layer)
        if not memory.uses and memory.kind != "lesson":
            continue
        if memory.ref in proposed:
            continue
        earned = _earned_by_use(memory, context)
        if earned:
            yield earned
            continue
        rule = _stated_rule(memory)
        if rule and _needs_review(rule.id, memory, reviews) and not _is_obsolete(memory, obsolete_lines()):
            yield rule


def _needs_review(proposal_id: str, memory: Memory, reviews: _Reviews) -> bool:
    """Tell whether a suggestion was never reviewed, or was rejected and its text has changed since."""
    if proposal_id not in reviews:
        return True
    action, reviewed_hash = reviews[proposal_id]
    return action == REJECT and reviewed_hash != memory.hash


def _last_reviews(context: StoreContext) -> _Reviews:
    """Return, by proposal id, the last approval or rejection and the hash of the text that it saw."""
    return context.audit.replay_in_effect("reviews", {}, _with_reviews)


def _with_reviews(earlier: _Reviews, entries: Sequence[AuditEntry]) -> _Reviews:
    reviews = dict(earlier)
    for entry in entries:
        if entry.meaning.proposal_status:
            for subject in entry.subjects:
                reviews[subject.proposal] = (entry.action, subject.text_sha256)
    return reviews


def _suggest(
    kind: ProposalKind,
    memory: Memory,
    to: Layer,
    justification: Justification | None = None,
    evidence: str = "",
) -> Proposal:
    created = memory.created
    if evidence:  # the suggestion is as old as the last use
        created = max((use.day for use in memory.uses if use.day), default=created)
    return Proposal(
        id=f"{kind}:{memory.id}",
        kind=kind,
        title=memory.title,
        layout=memory.layout,
        path=memory.path,
        text=memory.text,
        to=to,
        subject=memory,
        author=memory.author,
        created=created,
        justification=justification or Justification(),
        evidence=evidence,
    )


# Feedback that states a rule


def _stated_rule(memory: Memory) -> Proposal | None:
    """Suggest a policy if a person's feedback says "always", "never" or the like."""
    if memory.kind != "lesson" or not is_feedback(memory) or memory.layer is not Layer.WORKSTREAM:
        return None
    if memory.status is not Status.ACTIVE or memory.doubted:
        return None
    rule = stated_rule(memory.description, memory.body)
    if not rule:
        return None
    sentence = without_bold(rule)
    justification = Justification(enforced_by=BY_REVIEW)
    evidence = f'a feedback note that states a rule: "{sentence}"'
    proposal = _suggest(ProposalKind.SUGGESTED, memory, Layer.POLICY, justification, evidence)
    return replace(proposal, sentence=sentence)


def _obsolete_index_lines(memories: Sequence[Memory]) -> list[str]:
    indexes = [memory.body for memory in memories if memory.layer is Layer.INDEX and not memory.is_archived]
    return [line for index in indexes for line in _lines_with_obsolete_label(index)]


@cached_by_text(maxsize=16)
def _lines_with_obsolete_label(index: str) -> list[str]:
    return [line for line in index.split("\n") if OBSOLETE_LABEL.search(line)]


def _is_obsolete(memory: Memory, obsolete_lines: Sequence[str]) -> bool:
    """Tell whether its own description, or its line in an index, says that it no longer holds."""
    file_name = memory.path.rpartition("/")[2]
    targets = (link.target for line in obsolete_lines for link in islice(links_in(line), 1))
    is_listed_so = any(target.rpartition("/")[2] == file_name for target in targets)
    return is_listed_so or OBSOLETE_LABEL.search(memory.description) is not None


# Facts that the daily logs repeat


def _repeated_facts(
    candidates: Sequence[Memory],
    memories: Sequence[Memory],
    reviews: _Reviews,
    context: StoreContext,
) -> Iterator[Proposal]:
    """Suggest a decision for each fact that is in several daily logs, and in no decision or policy."""
    prefix = f"{ProposalKind.SUGGESTED}:{ID_PREFIX}"
    hashes = [digest for name, (_, digest) in reviews.items() if name.startswith(prefix)]
    reviewed_texts = tuple(filter(None, map(context.audit.text_of, hashes)))
    facts = repeated_facts(newest_logs(candidates), reviewed_texts)
    if not facts:
        return
    logs = {memory.path: memory for memory in candidates}
    settled = [
        memory for memory in memories if memory.layer.rank > Layer.WORKSTREAM.rank and not memory.is_archived
    ]
    for fact in facts:
        proposal = _suggest_fact(fact, logs[fact.path])
        if proposal.id not in reviews and not any(is_stated_in(fact, memory) for memory in settled):
            yield proposal


def _suggest_fact(fact: Fact, log: Memory) -> Proposal:
    sentence = without_bold(fact.claim.text)
    if sentence.startswith(("the ", "a ", "an ", "our ")):  # any other first word may be a name
        sentence = sentence[0].upper() + sentence[1:]
    subject = replace(
        log,
        id=fact.id,
        title=shorten(without_asides(sentence), 80).rstrip("."),
        text=f"{sentence}\n",
        body=sentence,
        kind="fact",
        line=fact.line,
        line_count=1,
        is_fixed_in_place=True,
        own_provenance=True,
        other_keys={},
    )
    evidence = f"noted on {len(fact.days)} days, from {fact.days[0]} to {fact.days[-1]}"
    justification = Justification(why=f"It was {evidence}.")
    proposal = _suggest(ProposalKind.SUGGESTED, subject, Layer.DECISION, justification, evidence)
    return replace(proposal, sentence=sentence)


# Memories that have worked for agents


def describe_use(memory: Memory) -> str:
    """Summarise its uses: "worked for kim in api, lee; failed 1 time"."""
    parts = []
    witnesses = [f"{agent} in {place}" if place else agent for agent, place in memory.witnesses]
    if witnesses:
        parts.append(f"worked for {', '.join(witnesses)}")
    if memory.failures:
        parts.append(f"failed {counted(memory.failures, 'time')}")
    return "; ".join(parts)


def _earned_by_use(memory: Memory, context: StoreContext) -> Proposal | None:
    """Suggest a promotion if the memory has worked for someone new since it was last reviewed."""
    if not memory.uses or memory.doubted or memory.status.is_retired:
        return None
    record = context.audit.record_of(memory)
    reviewed_witnesses = record.count(Mark.WITNESSES) if record else 0
    if len(memory.witnesses) <= reviewed_witnesses:
        return None
    return _proven_lesson(memory, context) or _useful_scratch(memory, context)


def _proven_lesson(memory: Memory, context: StoreContext) -> Proposal | None:
    """Suggest a decision if a lesson has worked for enough agents in enough places.

    Use never earns a policy, because it cannot supply the enforcement that a policy needs.
    """
    if memory.kind not in _LESSON_KINDS or memory.layer not in (Layer.SCRATCH, Layer.WORKSTREAM):
        return None
    needed, witnesses = context.config.evidence, memory.witnesses
    agents = {agent for agent, _ in witnesses}
    places = {place for _, place in witnesses if place}
    if len(agents) < needed.agents or len(places) < needed.places:
        return None
    sources = tuple(f"used:{agent}@{place}" if place else f"used:{agent}" for agent, place in witnesses)
    justification = Justification(sources=sources)
    return _suggest(ProposalKind.EARNED, memory, Layer.DECISION, justification, describe_use(memory))


def _useful_scratch(memory: Memory, context: StoreContext) -> Proposal | None:
    """Suggest that a scratch note which is about to expire moves to the workstream that used it most."""
    if memory.layer is not Layer.SCRATCH or not memory.expires:
        return None
    days_left = (memory.expires - context.today).days
    if days_left > context.config.evidence.expiring_days:
        return None
    use_counts = Counter(use.workstream for use in memory.uses if use.workstream and not use.failed)
    workstream = max(use_counts, key=lambda name: use_counts[name], default="")
    verb = "was" if days_left < 0 else "is"
    evidence = f"{describe_use(memory)}; its last day {verb} {memory.expires}"
    return _suggest(ProposalKind.EARNED, memory, Layer.WORKSTREAM, Justification(workstream), evidence)


def opened_lessons(
    memories: Sequence[Memory], in_queue: Sequence[Proposal], context: StoreContext
) -> Iterator[Proposal]:
    """Suggest a decision for each lesson that sessions often open, and that is not in the queue yet."""
    if not context.sessions.all:
        return
    reviews = _last_reviews(context)
    waiting = {proposal.subject.ref for proposal in in_queue if proposal.subject}
    for memory in memories:
        evidence = opened_often(memory, context)
        if not evidence or memory.ref in waiting:
            continue
        proposal = _suggest(ProposalKind.EARNED, memory, Layer.DECISION, evidence=evidence)
        # The audit log holds no count, so only a new text brings a rejected lesson back.
        if _needs_review(proposal.id, memory, reviews):
            yield proposal
