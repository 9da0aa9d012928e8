"""Where an incident's rule stands, and which earlier incidents it repeats."""

from dataclasses import dataclass
from enum import StrEnum

from memtui.model.inbox import LONG_AGO, Incident, Message, Section
from memtui.model.layer import Layer, Status
from memtui.model.memory import Memory, enforcement_path
from memtui.model.snapshot import Snapshot
from memtui.queries.similarity.scores import overlap, says

_RESEMBLES = 40


class RuleStatus(StrEnum):
    NOWHERE = "nowhere"
    PROPOSED = "proposed"
    DECISION = "decision"
    ADVISORY = "advisory policy"
    ENFORCED = "enforced policy"


@dataclass(frozen=True)
class IncidentRule:
    status: RuleStatus
    memory: Memory | None = None


def in_order(incidents: list[Incident]) -> list[Incident]:
    """Open ones first, then the newest."""
    return sorted(incidents, key=lambda incident: (incident.is_open, incident.time or LONG_AGO), reverse=True)


def rule_of(snapshot: Snapshot, incident: Incident) -> IncidentRule:
    """The best standing of any memory that cites the incident, or has its rule word for word."""
    wording = incident.sections.get(Section.RULE, "")

    def is_its(memory: Memory) -> bool:
        return incident.source in memory.sources or says(memory.folded_text, wording)

    rules = [
        IncidentRule(_standing(snapshot, memory), memory)
        for memory in snapshot.memories
        if memory.status is Status.ACTIVE and memory.layer is not Layer.INDEX and is_its(memory)
    ]
    rules += [
        IncidentRule(RuleStatus.PROPOSED, proposal.subject)
        for proposal in snapshot.proposals
        if proposal.subject
        and (is_its(proposal.subject) or incident.source in proposal.justification.sources)
    ]
    best = max(
        rules, key=lambda rule: list(RuleStatus).index(rule.status), default=IncidentRule(RuleStatus.NOWHERE)
    )
    return IncidentRule(RuleStatus.NOWHERE) if best.status is RuleStatus.NOWHERE else best


def _standing(snapshot: Snapshot, memory: Memory) -> RuleStatus:
    if memory.layer is Layer.POLICY:
        path = enforcement_path(memory.enforced_by)
        return RuleStatus.ENFORCED if path and snapshot.context.files.exists(path) else RuleStatus.ADVISORY
    return RuleStatus.DECISION if memory.layer is Layer.DECISION else RuleStatus.NOWHERE


def linked_messages(snapshot: Snapshot, incident: Incident) -> list[Message]:
    """Those that it cites, those that cite it, and the replies to either."""
    names = {incident.id, incident.source}
    linked = [
        m
        for m in snapshot.messages
        if m.source in incident.sources or not names.isdisjoint(m.evidence + m.replies_to)
    ]
    ids = {message.id for message in linked}
    linked += [
        m for m in snapshot.messages if m.id not in ids and m.body and not ids.isdisjoint(m.replies_to)
    ]
    return sorted(linked, key=lambda message: message.time or LONG_AGO)


def resembles(snapshot: Snapshot, incident: Incident) -> list[tuple[Incident, int]]:
    """Earlier incidents with a like title, story or cause, with the likeness in percent."""

    def age(other: Incident) -> tuple[object, ...]:
        return (other.time or LONG_AGO, other.is_open, other.id)

    def likeness(other: Incident) -> int:
        return max(map(overlap, _facets(incident), _facets(other)))

    earlier = ((other, likeness(other)) for other in snapshot.incidents if age(other) < age(incident))
    return sorted((pair for pair in earlier if pair[1] >= _RESEMBLES), key=lambda pair: -pair[1])


def _facets(incident: Incident) -> tuple[str, ...]:
    story, cause = (incident.sections.get(section, "") for section in (Section.WHAT, Section.CAUSE))
    return incident.title, f"{incident.title} {story}", cause


def why_rule_not_proposable(snapshot: Snapshot, incident: Incident) -> str:
    """Say why the incident's rule cannot be proposed, or return ""."""
    missing = [section.lower() for section in incident.missing if section in (Section.RULE, Section.CAUSE)]
    if missing:
        return f"a lesson is a rule and its why; write the incident's {' and '.join(missing)} first"
    status = rule_of(snapshot, incident).status
    if status is RuleStatus.NOWHERE:
        return ""
    return f"its rule is already in the store ({status})"
