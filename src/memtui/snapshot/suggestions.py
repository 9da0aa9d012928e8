"""The proposals that nobody wrote. They are derived at each reading, and never stored."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache

from memtui.model.audit_names import REJECT
from memtui.model.change import Mark
from memtui.model.layer import BY_REVIEW, Layer, Load, Status
from memtui.model.memory import Memory, is_feedback
from memtui.model.proposal import Justification, Proposal, ProposalKind
from memtui.model.snapshot import StoreContext
from memtui.text.content import split_lines, text_sha256
from memtui.text.display import counted, folded, one_line, shorten

_LESSON_KINDS = ("", "lesson", "rule")
_RULE_WORD = re.compile(r"\b(?:always|never|must|do not|don't|avoid)\b", re.IGNORECASE)
_TIME = re.compile(r"\b\d\d?:\d\d(?::\d\d)?Z?")
_DAYS_REPEATED, _FEWEST_WORDS = 3, 4


def suggestions(
    memories: Sequence[Memory], proposed: Collection[str], context: StoreContext
) -> Iterator[Proposal]:
    """`proposed` are the refs of the memories that a written proposal is about."""
    ruled = {
        s.proposal: (e.action, s.text_sha256)
        for e in context.audit.in_effect
        for s in e.subjects
        if e.meaning.proposal_status
    }
    candidates = [memory for memory in memories if memory.kind or memory.uses or memory.asks_always]
    yield from (proposal for proposal in _repeated_facts(candidates, memories) if proposal.id not in ruled)
    for memory in candidates:
        if memory.asks_always and memory.load is not Load.ALWAYS:
            yield _derived(ProposalKind.LOAD, memory, memory.layer)
        if memory.uses and memory.ref not in proposed and (earned := _earned(memory, context)):
            yield earned
        elif memory.kind == "lesson" and memory.ref not in proposed and (stated := _stated_rule(memory)):
            action, seen = ruled.get(stated.id, (REJECT, ""))
            if action == REJECT and seen != memory.hash:
                yield stated


def _stated_rule(memory: Memory) -> Proposal | None:
    if (
        not is_feedback(memory)
        or memory.layer is not Layer.WORKSTREAM
        or memory.status is not Status.ACTIVE
        or memory.doubted
    ):
        return None
    opening = f"{memory.description}\n{memory.body[:600]}"
    said = next((part for part in re.split(r"(?<=[.!?])\s|\n", opening) if _RULE_WORD.search(part)), "")
    evidence = f'a feedback note that states a rule: "{shorten(one_line(said).strip("#-* "), 120)}"'
    return (
        _derived(ProposalKind.SUGGESTED, memory, Layer.POLICY, Justification(enforced_by=BY_REVIEW), evidence)
        if said
        else None
    )


def _key(line: str) -> str:
    """The same for two lines that differ only in small words, their order, or a time of day."""
    words = {
        word[:6]
        for word in re.findall(r"\w+", folded(_TIME.sub("", line)))
        if len(word) > 3 or word[0].isdigit() or not word.isascii()
    }
    return " ".join(sorted(words)) if len(words) >= _FEWEST_WORDS else ""


@lru_cache(maxsize=4096)
def _statements(text: str, skipped: int) -> dict[str, tuple[int, str]]:
    lines = list(enumerate(split_lines(text), 1))[skipped:]
    return {
        key: (n, line)
        for n, line in lines
        if len(line) < 400 and line[0] not in "#|`<>" and (key := _key(line))
    }


def _repeated_facts(logs: Sequence[Memory], memories: Sequence[Memory]) -> Iterator[Proposal]:
    sightings: dict[str, dict[date, tuple[Memory, int, str]]] = {}
    for log in logs:
        if (
            log.kind == "log"
            and log.created
            and not log.is_archived
            and log.path.endswith(f"{log.created}.md")
        ):
            for key, (number, line) in _statements(
                log.text, log.text.count("\n") - log.body.count("\n")
            ).items():
                sightings.setdefault(key, {})[log.created] = (log, number, line)
    repeated = {key: days for key, days in sightings.items() if len(days) >= _DAYS_REPEATED}
    lasting = (
        m
        for m in (memories if repeated else ())
        if m.layer.rank > Layer.WORKSTREAM.rank and not m.is_archived
    )
    known = {key for memory in lasting for key in _statements(memory.text, 0)}
    for key in sorted(repeated.keys() - known):
        log, number, line = repeated[key][max(repeated[key])]
        fact = _TIME.sub("", line.strip().lstrip("-*+ ")).strip(" :—-")
        name, days = f"repeated-{text_sha256(key)[:10]}", sorted(repeated[key])
        subject = replace(
            log,
            id=name,
            title=shorten(fact, 80).rstrip("."),
            text=line.removesuffix("\n") + "\n",
            body=fact,
            kind="fact",
            line=number,
            line_count=1,
            is_fixed_in_place=True,
            own_provenance=True,
            other_keys={},
        )
        evidence = f"noted on {len(days)} days, from {days[0]} to {days[-1]}"
        yield _derived(
            ProposalKind.SUGGESTED,
            subject,
            Layer.DECISION,
            Justification(why=f"It was {evidence}."),
            evidence,
        )


def describe_use(memory: Memory) -> str:
    held = [f"{agent} in {place}" if place else agent for agent, place in memory.witnesses]
    parts = [
        held and f"held for {', '.join(held)}",
        memory.failures and f"failed {counted(memory.failures, 'time')}",
    ]
    return "; ".join(str(part) for part in parts if part)


def _earned(memory: Memory, context: StoreContext) -> Proposal | None:
    """Use earns a decision at most: it cannot supply the enforcement that a policy needs."""
    wanted, witnesses = context.config.evidence, memory.witnesses
    record = context.audit.record_of(memory)
    is_new = len(witnesses) > (record.count(Mark.WITNESSES) if record else 0)
    if not is_new or memory.doubted or memory.status.is_retired:
        return None
    agents, places = (set(column) for column in zip(*witnesses, strict=True))
    sources = tuple(f"used:{agent}@{place}" if place else f"used:{agent}" for agent, place in witnesses)
    is_lesson = memory.kind in _LESSON_KINDS and memory.layer in (Layer.SCRATCH, Layer.WORKSTREAM)
    if is_lesson and len(agents) >= wanted.agents and len(places - {""}) >= wanted.places:
        return _derived(
            ProposalKind.EARNED, memory, Layer.DECISION, Justification(sources=sources), describe_use(memory)
        )
    if memory.layer is Layer.SCRATCH and memory.expires:
        days_left = (memory.expires - context.today).days
        if days_left <= wanted.expiring_days:
            usual = Counter(use.workstream for use in memory.uses if use.workstream and not use.failed)
            justification = Justification(max(usual, key=usual.__getitem__, default=""))
            evidence = (
                f"{describe_use(memory)}; its last day {'was' if days_left < 0 else 'is'} {memory.expires}"
            )
            return _derived(ProposalKind.EARNED, memory, Layer.WORKSTREAM, justification, evidence)
    return None


def _derived(
    kind: ProposalKind,
    memory: Memory,
    to: Layer,
    justification: Justification | None = None,
    evidence: str = "",
) -> Proposal:
    used_on = [use.day for use in memory.uses if use.day and evidence]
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
        created=max(used_on, default=memory.created),
        justification=justification or Justification(),
        evidence=evidence,
    )
