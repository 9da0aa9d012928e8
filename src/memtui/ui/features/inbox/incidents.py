"""The Incidents tab: open, update and resolve incidents, and propose the rules that they taught."""

from collections.abc import Collection, Iterable, Sequence

from rich.console import RenderableType
from rich.text import Text

from memtui.actions.inbox.incidents import OpenIncident, ProposeRule, UpdateIncident
from memtui.model.inbox import Incident, IncidentStatus, Section
from memtui.queries.inbox.incidents import sort_incidents, why_rule_not_proposable
from memtui.ui.action import Action, AppScreen, Target, Topic, always
from memtui.ui.availability import needs_memory, needs_row
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.features.inbox.work_items import WorkItemView, create_work_item
from memtui.ui.forms import REASON
from memtui.ui.render.inbox import incident_page, incident_row
from memtui.ui.view import with_headings
from memtui.ui.view_names import INCIDENTS, MEMORY_VIEWS
from memtui.ui.widgets.row_list import Group

_SHORT_LABELS = {Section.WHAT: "Happened", Section.RULE: "Rule"}


class IncidentsView(WorkItemView[Incident]):
    label = INCIDENTS
    legend = "● open  ◐ mitigated  ✓ resolved"

    @property
    def badge(self) -> str:
        open_count = sum(incident.is_open for incident in self.rows.items)
        return str(open_count or "")

    @property
    def subject(self) -> object:
        return self.rows.chosen

    def draw_row(self, item: Incident) -> tuple[Text, Text]:
        return incident_row(self.snapshot, item)

    def build_rows(self) -> Sequence[Incident | Group]:
        incidents = sort_incidents(self.snapshot.incidents)
        self.rows.set_title(f"Incidents {len(incidents)}")
        self.rows.empty_text = "No incidents. Press n to open one, or I on a message, a log or a note."
        return with_headings(incidents, lambda incident: "open" if incident.is_open else "resolved")

    def detail_page(self, item: Incident) -> Iterable[RenderableType]:
        return incident_page(self.snapshot, item)


def _current_incident(screen: AppScreen) -> Incident:
    incident = screen.get_view(IncidentsView).rows.current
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
    applied = await screen.perform("open", OpenIncident(origin=origin))
    if applied:
        view = screen.get_view(IncidentsView)
        screen.open_view(view)
        view.rows.select(applied.plan.change.subjects[0].path)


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


ACTIONS = [
    Action(name="resolve", keys="R", description="Resolve the incident", footer="resolve",
           group=Topic.WORK, order=70, views=(INCIDENTS,), target=Target.ONE_ROW,
           run=resolve, why_not=needs_open_incident),
    Action(name="propose-rule", keys="p", description="Propose its rule as a lesson", footer="propose rule",
           group=Topic.WORK, order=80, views=(INCIDENTS,), target=Target.ONE_ROW,
           run=propose_rule, why_not=needs_rule_to_propose, writes_at_once=always),
    Action(name="set-incident", keys="S", description="Change its status and sections", footer="update",
           group=Topic.WORK, order=90, views=(INCIDENTS,), target=Target.ONE_ROW,
           run=update_incident, why_not=needs_row),
    Action(name="new-incident", keys="n", description="Open an incident", footer="new",
           group=Topic.WORK, order=100, views=(INCIDENTS,), run=new_incident),
    Action(name="memory-to-incident", keys="I", description="Turn it into an incident",
           group=Topic.CHANGE, order=110, views=MEMORY_VIEWS, target=Target.ONE_ROW,
           run=make_incident_from_memory, why_not=needs_memory, writes_at_once=always),
]  # fmt: skip
