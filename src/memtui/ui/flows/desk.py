"""Act on messages, incidents and tasks."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from memtui.actions.engine.plan import Intent
from memtui.actions.inbox.incidents import OpenIncident, ProposeRule, UpdateIncident
from memtui.actions.inbox.messages import Acknowledge, Send
from memtui.actions.inbox.tasks import AddTask, SetTask
from memtui.actions.lifecycle.add import Add
from memtui.model.inbox import Incident, IncidentStatus, Priority, Section, Task, TaskStatus
from memtui.queries.inbox.messages import InboxRow
from memtui.text.display import counted
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.flows.rulings import REASON

if TYPE_CHECKING:
    from memtui.ui.main_screen import MainScreen


_PRIORITIES = [priority.value for priority in Priority]
_KEEP = "as it is"


def announce_alarms(screen: "MainScreen", before: Sequence[InboxRow], after: Sequence[InboxRow]) -> None:
    known = {mail.message.id for mail in before if mail.is_alarm}
    if new := [mail.message for mail in after if mail.is_alarm and mail.message.id not in known]:
        more = f" (and {counted(len(new) - 1, 'more message')})" if new[1:] else ""
        screen.alarm(f"Critical, from {new[0].author or 'an unsigned line'}: {new[0].title}{more}")


async def acknowledge(screen: "MainScreen") -> None:
    rows = screen.inbox_view.rows
    position, names = rows.cursor, tuple(mail.message.id for thread in rows.chosen for mail in thread.unread)
    await screen.perform("acknowledge", Acknowledge(names))
    unread = [i for i, row in enumerate(rows.rows) if getattr(row, "unread", None)]
    rows.move_to(next((i for i in unread if i >= position), unread[-1] if unread else position))


async def reply(screen: "MainScreen") -> None:
    thread = screen.inbox_view.rows.current
    assert thread
    names = tuple(mail.message.id for mail in (thread.head, *thread.unread))
    await screen.review("reply", lambda values: Acknowledge(names, values["text"]), [Field("text", "Reply")])


async def send(screen: "MainScreen") -> None:
    fields = [
        Field("text", "Message"),
        Field("priority", "Priority", Priority.NORMAL, options=_PRIORITIES),
        Field("to", "To", placeholder="everyone", suggestions=screen.snapshot.authors),
        Field("need", "Need", placeholder="what the reader should do"),
        Field("evidence", "Evidence", placeholder="a log, a commit, a link"),
    ]
    await screen.review(
        "send",
        lambda v: Send(v["text"], Priority(v["priority"]), v["to"], v["need"], (v["evidence"],)),
        fields,
    )


def _origin(screen: "MainScreen") -> str:
    if screen.view is screen.inbox_view and (thread := screen.inbox_view.rows.current):
        return thread.head.message.id
    assert screen.view.memory
    return screen.view.memory.ref


async def make_incident(screen: "MainScreen") -> None:
    if applied := await screen.perform("open", OpenIncident(origin=_origin(screen))):
        screen.open_view(screen.incidents_view)
        screen.incidents_view.rows.select(applied.plan.change.subjects[0].path)


async def make_task(screen: "MainScreen") -> None:
    await screen.perform("add", AddTask(origin=_origin(screen)))


async def make_note(screen: "MainScreen") -> None:
    await screen.perform("save", Add("", origin=_origin(screen), anyway=True))


def _section_fields(sections: Sequence[Section], incident: Incident | None = None) -> list[Field]:
    written = incident.sections if incident else {}
    labels = {Section.WHAT: "Happened", Section.RULE: "Rule"}
    return [Field(s.name.lower(), labels.get(s, s), placeholder=_KEEP * (s in written)) for s in sections]


def _sections(values: Values) -> dict[Section, str]:
    return {section: values.get(section.name.lower(), "") for section in Section}


async def _create(screen: "MainScreen", build: Callable[[Values], Intent], fields: Sequence[Field]) -> None:
    if applied := await screen.review("save", build, [Field("title", "Title"), *fields]):
        screen.view.rows.select(applied.plan.change.subjects[0].path)


async def new_incident(screen: "MainScreen") -> None:
    await _create(
        screen, lambda v: OpenIncident(v["title"], "", _sections(v)), _section_fields(list(Section))
    )


def _incident(screen: "MainScreen") -> Incident:
    assert screen.incidents_view.rows.current
    return screen.incidents_view.rows.current


async def update_incident(screen: "MainScreen") -> None:
    incident = _incident(screen)
    fields = [
        Field("status", "Status", incident.status, options=list(IncidentStatus)),
        *_section_fields(list(Section), incident),
        Field("recheck", "Recheck", only_if_asked=True),
    ]
    await screen.review(
        "save",
        lambda v: UpdateIncident(incident.path, IncidentStatus(v["status"]), _sections(v), v["recheck"]),
        fields,
    )


async def resolve(screen: "MainScreen") -> None:
    incident = _incident(screen)
    fields = [
        *_section_fields([section for section in incident.missing if section is not Section.WHAT]),
        Field("recheck", "Recheck", placeholder="how you know that the check passes now"),
        REASON,
    ]

    def build(values: Values) -> UpdateIncident:
        return UpdateIncident(
            incident.path,
            IncidentStatus.RESOLVED,
            _sections(values),
            values["recheck"],
            reason=values["reason"],
        )

    await screen.review("resolve", build, fields)


async def propose_rule(screen: "MainScreen") -> None:
    await screen.perform("propose", ProposeRule(_incident(screen).path))


def _task_fields(screen: "MainScreen", task: Task | None) -> list[Field]:
    return [
        Field("priority", "Priority", task.priority if task else Priority.NORMAL, options=_PRIORITIES),
        Field("role", "Role", task.role if task else "", "anyone"),
        Field(
            "workstream",
            "Workstream",
            task.workstream if task else "",
            suggestions=screen.snapshot.workstreams,
        ),
    ]


async def new_task(screen: "MainScreen") -> None:
    fields = [*_task_fields(screen, None), Field("body", "Text")]
    await _create(
        screen,
        lambda v: AddTask(v["title"], v["body"], v["role"], Priority(v["priority"]), v["workstream"]),
        fields,
    )


async def set_task(screen: "MainScreen") -> None:
    task = screen.view.rows.current
    assert isinstance(task, Task)
    fields = [
        Field("status", "Status", task.status, options=list(TaskStatus)),
        Field("note", "Note"),
        *_task_fields(screen, task),
    ]

    def build(values: Values) -> SetTask:
        status = None if values["status"] == task.status else TaskStatus(values["status"])
        return SetTask(
            task.path,
            status,
            values["note"],
            values["role"],
            Priority(values["priority"]),
            values["workstream"],
        )

    await screen.review("save", build, fields)
