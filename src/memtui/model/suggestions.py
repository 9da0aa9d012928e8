"""The proposals that nobody wrote. They are derived at each reading, and never stored."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from memtui.model.change import Mark
from memtui.model.memory import Grounds, Layer, Load, Memory, Proposal, ProposalKind
from memtui.model.snapshot import Setting
from memtui.model.text import counted

_LESSON_KINDS = ("", "lesson", "rule")


def suggestions(
    memories: Iterable[Memory], proposed: Collection[str], setting: Setting
) -> Iterator[Proposal]:
    """`proposed` are the refs of the memories that a written proposal is about."""
    for memory in memories:
        if memory.asks_always and memory.load is not Load.ALWAYS:
            yield _derived(ProposalKind.LOAD, memory, memory.layer)
        if memory.uses and memory.ref not in proposed and (earned := _earned(memory, setting)):
            yield earned


def describe_use(memory: Memory) -> str:
    held = [f"{agent} in {place}" if place else agent for agent, place in memory.witnesses]
    parts = [
        held and f"held for {', '.join(held)}",
        memory.failures and f"failed {counted(memory.failures, 'time')}",
    ]
    return "; ".join(str(part) for part in parts if part)


def _earned(memory: Memory, setting: Setting) -> Proposal | None:
    """Use earns a decision at most: it cannot supply the enforcement that a policy needs."""
    wanted, witnesses = setting.config.evidence, memory.witnesses
    record = setting.audit.record_of(memory)
    is_new = len(witnesses) > (record.count(Mark.WITNESSES) if record else 0)
    if not is_new or memory.doubted or memory.status.is_retired:
        return None
    agents, places = (set(column) for column in zip(*witnesses, strict=True))
    sources = tuple(f"used:{agent}@{place}" if place else f"used:{agent}" for agent, place in witnesses)
    is_lesson = memory.kind in _LESSON_KINDS and memory.layer in (Layer.SCRATCH, Layer.WORKSTREAM)
    if is_lesson and len(agents) >= wanted.agents and len(places - {""}) >= wanted.places:
        return _derived(
            ProposalKind.EARNED, memory, Layer.DECISION, Grounds(sources=sources), describe_use(memory)
        )
    if memory.layer is Layer.SCRATCH and memory.expires:
        days_left = (memory.expires - setting.today).days
        if days_left <= wanted.expiring_days:
            usual = Counter(use.workstream for use in memory.uses if use.workstream and not use.failed)
            grounds = Grounds(max(usual, key=usual.__getitem__, default=""))
            evidence = (
                f"{describe_use(memory)}; its last day {'was' if days_left < 0 else 'is'} {memory.expires}"
            )
            return _derived(ProposalKind.EARNED, memory, Layer.WORKSTREAM, grounds, evidence)
    return None


def _derived(
    kind: ProposalKind, memory: Memory, to: Layer, grounds: Grounds | None = None, evidence: str = ""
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
        grounds=grounds or Grounds(),
        evidence=evidence,
    )
