"""Open, update and resolve incidents, and propose the rules that they taught."""

from collections.abc import Collection, Iterable

from memtui.actions.inbox.incidents import OpenIncident, ProposeRule, UpdateIncident
from memtui.model.inbox import Incident, IncidentStatus, Section
from memtui.queries.inbox.incidents import why_rule_not_proposable
from memtui.ui.action import Action, AppScreen, Target, Topic, always
from memtui.ui.availability import needs_memory, needs_row
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.features.inbox.view import InboxView
from memtui.ui.features.inbox.work_items import create_work_item, open_inbox, reveal_work_item
from memtui.ui.forms import REASON
from memtui.ui.view_names import INCIDENTS, MEMORY_VIEWS

_SHORT_LABELS = {Section.WHAT: "Happened", Section.RULE: "Rule"}


def _current_incident(screen: AppScreen) -> Incident:
    incident = screen.get_view(InboxView).incidents.current
    assert incident
    return incident


def _section_fields(sections: Iterable[Section], already_written: Collection[Section] = ()) -> list[Field]:
    fields = []
    for section in sections:
        label = _SHORT_LABELS.get(section, section)
        placeholder = "empty keeps the present text" if section in already_written else ""
        fields.append(Field(section.name.lower(), label, placeholder=placeholder))
    return fields


def _read_sections(values: Values) -> dict[Section, str]:
    return {section: values.get(section.name.lower(), "") for section in Section}


async def open_incident_from(screen: AppScreen, origin: str) -> None:
    """Open an incident from the named message or memory, and go to it."""
    reveal_work_item(screen, await screen.perform("open", OpenIncident(origin=origin)))


async def make_incident_from_memory(screen: AppScreen) -> None:
    assert screen.view.memory
    await open_incident_from(screen, screen.view.memory.ref)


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


def needs_rule_to_propose(screen: AppScreen) -> str:
    return needs_row(screen) or why_rule_not_proposable(screen.snapshot, _current_incident(screen))


async def propose_rule(screen: AppScreen) -> None:
    await screen.perform("propose", ProposeRule(_current_incident(screen).path))


def go_to_incidents(screen: AppScreen) -> None:
    view = open_inbox(screen)
    view.open_pane(view.incidents)


ACTIONS = [
    Action(name="incidents", keys="", description="Go to the incidents",
           group=Topic.MOVE, order=138, run=go_to_incidents),
    Action(name="resolve", keys="a", description="Resolve the incident", footer="resolve",
           group=Topic.WORK, order=70, views=(INCIDENTS,), target=Target.ONE_ROW,
           run=resolve, why_not=needs_open_incident),
    Action(name="propose-rule", keys="p", description="Propose its rule as a lesson", footer="propose rule",
           group=Topic.WORK, order=80, views=(INCIDENTS,), target=Target.ONE_ROW,
           run=propose_rule, why_not=needs_rule_to_propose, writes_at_once=always),
    Action(name="set-incident", keys="", description="Change its status and sections",
           group=Topic.WORK, order=90, views=(INCIDENTS,), target=Target.ONE_ROW,
           run=update_incident, why_not=needs_row),
    Action(name="new-incident", keys="n", description="Open an incident", footer="new",
           group=Topic.WORK, order=100, views=(INCIDENTS,), run=new_incident),
    Action(name="memory-to-incident", keys="", description="Turn it into an incident",
           group=Topic.CHANGE, order=110, views=MEMORY_VIEWS, target=Target.ONE_ROW,
           run=make_incident_from_memory, why_not=needs_memory, writes_at_once=always),
]  # fmt: skip
