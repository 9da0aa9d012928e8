"""Open, update and resolve incidents, and adopt the rules that they taught."""

from collections.abc import Collection, Iterable

from memtui.actions.engine.plan import Intent
from memtui.actions.inbox.incident_rule import (
    ProposeRule,
    default_enforcement,
    default_rule_layer,
    promote_rule,
    why_second_reviewer,
)
from memtui.actions.inbox.incidents import OpenIncident, UpdateIncident
from memtui.model.inbox import Incident, IncidentStatus, Section
from memtui.model.layer import Layer
from memtui.queries.inbox.incidents import RuleStatus, rule_of, why_rule_cannot_rise
from memtui.ui.action import AppScreen
from memtui.ui.availability import needs_row
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.features.inbox.view import InboxView
from memtui.ui.features.inbox.work_items import create_work_item, open_inbox, reveal_work_item
from memtui.ui.forms import REASON, layer_field, move_fields, move_options

_SHORT_LABELS = {Section.WHAT: "Happened", Section.RULE: "Rule"}
_PLACEHOLDERS = {
    Section.CAUSE: "why it happened",
    Section.FIX: "what was done about it; optional",
    Section.RULE: "what agents must do from now on",
}
_NOW = "now"
_LATER = "later, in the queue"


def _current_incident(screen: AppScreen) -> Incident:
    incident = screen.get_view(InboxView).incidents.current
    assert incident
    return incident


def _section_fields(sections: Iterable[Section], already_written: Collection[Section] = ()) -> list[Field]:
    fields = []
    for section in sections:
        label = _SHORT_LABELS.get(section, section)
        placeholder = (
            "empty keeps the present text" if section in already_written else _PLACEHOLDERS.get(section, "")
        )
        fields.append(Field(section.name.lower(), label, placeholder=placeholder))
    return fields


def _read_sections(values: Values) -> dict[Section, str]:
    return {section: values.get(section.name.lower(), "") for section in Section}


async def make_incident_from_memory(screen: AppScreen) -> None:
    assert screen.view.memory
    reveal_work_item(screen, await screen.perform("open", OpenIncident(origin=screen.view.memory.ref)))


async def new_incident(screen: AppScreen) -> None:
    def build(values: Values) -> OpenIncident:
        return OpenIncident(values["title"], sections=_read_sections(values))

    await create_work_item(screen, build, _section_fields(Section))


async def update_incident(screen: AppScreen) -> None:
    incident = _current_incident(screen)
    fields = [
        Field("status", "Status", value=incident.status, options=list(IncidentStatus)),
        *_section_fields(Section, already_written=incident.sections),
        Field("recheck", "Recheck", only_if_asked=True),
    ]

    def build(values: Values) -> UpdateIncident:
        status = IncidentStatus(values["status"])
        return UpdateIncident(
            incident.path, status, sections=_read_sections(values), recheck=values["recheck"]
        )

    await screen.review("save", build, fields)


def needs_open_incident(screen: AppScreen) -> str:
    reason = needs_row(screen)
    if reason:
        return reason
    return "" if _current_incident(screen).is_open else "it is resolved already"


async def resolve(screen: AppScreen) -> None:
    incident = _current_incident(screen)
    fields = [
        *_section_fields(section for section in incident.missing if section is not Section.WHAT),
        Field("recheck", "Recheck", placeholder="how you know that the check passes now"),
        REASON,
    ]

    def build(values: Values) -> UpdateIncident:
        return UpdateIncident(
            incident.path,
            status=IncidentStatus.RESOLVED,
            sections=_read_sections(values),
            recheck=values["recheck"],
            reason=values["reason"],
        )

    await screen.review("resolve", build, fields)


def needs_rule_to_raise(screen: AppScreen) -> str:
    return needs_row(screen) or why_rule_cannot_rise(screen.snapshot, _current_incident(screen))


async def make_rule(screen: AppScreen) -> None:
    """Ask for what the incident lacks, and raise its rule by one step."""
    snapshot, incident = screen.snapshot, _current_incident(screen)
    actor = screen.backend.curator.actor
    rule = rule_of(snapshot, incident)
    fields = []
    if rule.status is RuleStatus.NOWHERE:
        fields += _section_fields(section for section in incident.missing if section is not Section.WHAT)
        if default_rule_layer(snapshot, incident) is Layer.DECISION:
            fields.append(layer_field([Layer.DECISION, Layer.POLICY]))
    if not rule.proposal and not why_second_reviewer(snapshot, actor, Layer.DECISION):
        fields.append(Field("when", "Approve", options=(_NOW, _LATER)))
    fields += move_fields(snapshot, "" if rule.proposal else default_enforcement(snapshot))

    def build(values: Values) -> Intent:
        to = Layer(values["to"]) if "to" in values else None
        if to is Layer.DECISION:  # only a policy is enforced
            values = {**values, "enforced_by": ""}
        return promote_rule(
            snapshot,
            actor,
            incident,
            _read_sections(values),
            to=to,
            options=move_options(values),
            only_propose=values.get("when") == _LATER,
            is_shown=True,
        )

    await screen.review("approve" if rule.proposal else "save the rule", build, fields)


def needs_no_rule(screen: AppScreen) -> str:
    reason = needs_row(screen)
    if reason:
        return reason
    status = rule_of(screen.snapshot, _current_incident(screen)).status
    return "" if status is RuleStatus.NOWHERE else f"its rule is already in the store ({status})"


async def propose_rule(screen: AppScreen) -> None:
    incident = _current_incident(screen)
    missing = [section for section in incident.missing if section in (Section.CAUSE, Section.RULE)]
    if not missing:
        await screen.perform("propose", ProposeRule(incident.path))
        return

    def build(values: Values) -> ProposeRule:
        return ProposeRule(incident.path, sections=_read_sections(values))

    await screen.review("propose", build, _section_fields(missing))


def toggle_without_rule(screen: AppScreen) -> None:
    view = screen.get_view(InboxView)
    view.incidents.hides_those_with_rule = not view.incidents.hides_those_with_rule
    view.rebuild()


def go_to_incidents(screen: AppScreen) -> None:
    view = open_inbox(screen)
    view.open_pane(view.incidents)
