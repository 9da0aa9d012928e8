"""Find how far an incident's rule has got, its messages, and the earlier incidents like it."""

import re
from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from weakref import WeakKeyDictionary

from memtui.frozen import frozen
from memtui.model.change import Mark
from memtui.model.inbox import LONG_AGO, Incident, Message, Section
from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import Memory, enforcement_path
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.similarity.scores import contains_phrase, overlap
from memtui.snapshot.profiles import NATIVE
from memtui.text.display import one_line
from memtui.text.frontmatter import read_header
from memtui.text.outline import plain

LONGEST_RULE_TITLE = 90
NOT_LOADED = "no agent reads it until you run `memtui init`"
_MIN_SIMILARITY = 40


class RuleStatus(StrEnum):
    """Where the rule that an incident asks for is written down, from weakest to strongest."""

    NOWHERE = "nowhere"
    PROPOSED = "proposed"
    DECISION = "decision"
    ADVISORY = "advisory policy"
    ENFORCED = "enforced policy"


@frozen
class IncidentRule:
    status: RuleStatus
    memory: Memory | None = None
    proposal: Proposal | None = None
    is_unloaded: bool = False

    @property
    def is_in_force(self) -> bool:
        return self.status not in (RuleStatus.NOWHERE, RuleStatus.PROPOSED) and not self.is_unloaded


_RULES: WeakKeyDictionary[Snapshot, dict[tuple[str, str], IncidentRule]] = WeakKeyDictionary()


def sort_incidents(incidents: list[Incident]) -> list[Incident]:
    """Sort the open incidents first, then the newest first."""
    return sorted(incidents, key=lambda incident: (incident.is_open, incident.time or LONG_AGO), reverse=True)


def rule_of(snapshot: Snapshot, incident: Incident) -> IncidentRule:
    """Return the strongest memory or proposal that cites the incident, or has its rule word for word."""
    known = _RULES.setdefault(snapshot, {})
    key = (incident.path, incident.hash)
    if key not in known:
        known[key] = _find_rule(snapshot, incident)
    return known[key]


def _find_rule(snapshot: Snapshot, incident: Incident) -> IncidentRule:
    wording = incident.sections.get(Section.RULE, "")

    def has_rule(memory: Memory) -> bool:
        return _cites(snapshot, memory, incident) or contains_phrase(memory.folded_text, wording)

    layers = (Layer.POLICY, Layer.DECISION)
    rules = [IncidentRule(RuleStatus.NOWHERE)]
    for memory in snapshot.memories:
        if memory.layer in layers and memory.status is Status.ACTIVE and has_rule(memory):
            rules.append(
                IncidentRule(_status_of(snapshot, memory), memory, is_unloaded=is_unloaded(snapshot, memory))
            )
    for proposal in snapshot.proposals:
        cites_incident = incident.source in proposal.justification.sources
        if proposal.subject and (cites_incident or has_rule(proposal.subject)):
            rules.append(IncidentRule(RuleStatus.PROPOSED, proposal.subject, proposal))
    return max(rules, key=lambda rule: (rule.is_in_force, list(RuleStatus).index(rule.status)))


def is_unloaded(snapshot: Snapshot, memory: Memory) -> bool:
    """Tell whether it is in memtui's own folder, which no agent reads until `init`."""
    return memory.layout == NATIVE and not snapshot.context.config.names_folder


def _cites(snapshot: Snapshot, memory: Memory, incident: Incident) -> bool:
    """Tell whether a memory cites the incident, and still has the text that the citation was for.

    A section of an instruction file has its sources only in the audit log, which outlasts the rule.
    """
    if incident.source not in memory.sources:
        return False
    words = re.findall(r"\w{4,}", incident.sections.get(Section.RULE, "").casefold())
    kept_words = [word for word in words if word in memory.folded_text]
    if incident.source in memory.text or 3 * len(kept_words) >= 2 * len(words):
        return True
    for entry in snapshot.context.audit.in_effect:
        for subject in entry.subjects:
            if incident.source in subject.marks.get(Mark.SOURCES, "").splitlines():
                return subject.text_sha256 == memory.hash
    return False


def _status_of(snapshot: Snapshot, memory: Memory) -> RuleStatus:
    if memory.layer is Layer.DECISION:
        return RuleStatus.DECISION
    path = enforcement_path(memory.enforced_by)
    if path and snapshot.context.files.exists(path):
        return RuleStatus.ENFORCED
    return RuleStatus.ADVISORY


def linked_messages(snapshot: Snapshot, incident: Incident) -> list[Message]:
    """Return the messages that the incident cites, those that cite it, and the replies to both."""
    names = {incident.id, incident.source}
    sources = set(incident.sources)
    linked = [
        message
        for message in snapshot.messages
        if message.source in sources or names.intersection(message.evidence + message.replies_to)
    ]
    linked_ids = {message.id for message in linked}
    replies = [
        message
        for message in snapshot.messages
        if message.id not in linked_ids and message.body and linked_ids.intersection(message.replies_to)
    ]
    return sorted(linked + replies, key=lambda message: message.time or LONG_AGO)


def open_incident_about(snapshot: Snapshot, messages: Sequence[Message]) -> Incident | None:
    """Return the open incident that one of the messages belongs to, if there is one."""
    ids = {message.id for message in messages}
    for incident in sort_incidents(snapshot.incidents):
        if incident.is_open and any(linked.id in ids for linked in linked_messages(snapshot, incident)):
            return incident
    return None


def resembles(snapshot: Snapshot, incident: Incident) -> list[tuple[Incident, int]]:
    """Return the earlier incidents with a similar title, story or cause, and how similar in percent."""
    similar = []
    for other in snapshot.incidents:
        if _time_order(other) < _time_order(incident):
            score = max(map(overlap, _compared_texts(incident), _compared_texts(other)))
            if score >= _MIN_SIMILARITY:
                similar.append((other, score))
    return sorted(similar, key=lambda pair: -pair[1])


def _time_order(incident: Incident) -> tuple[datetime, bool, str]:
    return incident.time or LONG_AGO, incident.is_open, incident.id


def _compared_texts(incident: Incident) -> tuple[str, str, str]:
    story = incident.sections.get(Section.WHAT, "")
    cause = incident.sections.get(Section.CAUSE, "")
    return incident.title, f"{incident.title} {story}", cause


def why_rule_cannot_rise(snapshot: Snapshot, incident: Incident) -> str:
    """Say why there is no next step for the incident's rule, or return ""."""
    rule = rule_of(snapshot, incident)
    if rule.status not in (RuleStatus.ADVISORY, RuleStatus.ENFORCED):
        return ""
    if rule.is_unloaded:
        return f"its rule is written, but {NOT_LOADED}"
    return f"its rule is in force already, as an {rule.status}"


def rule_title(incident: Incident) -> str:
    """Return the first sentence of the incident's rule, as a title. It is empty if there is no rule."""
    text = one_line(plain(incident.sections.get(Section.RULE, "")).lstrip("#->* "))
    return re.split(r"(?<=[.!?])\s", text)[0].rstrip(".")


def incident_as_memory(incident: Incident) -> Memory:
    """Return the incident as a note with no layout, so that it can be condensed as any other."""
    title = rule_title(incident)
    return Memory(
        id=incident.source,
        title=title if 0 < len(title) <= LONGEST_RULE_TITLE else incident.title,
        layer=Layer.SCRATCH,
        layout="",
        path=incident.path,
        text=incident.text,
        body=incident.text[read_header(incident.text).body_start :],
        load=Load.ON_DEMAND,
        author=incident.author,
        kind="lesson",
        sources=(incident.source,),
    )
