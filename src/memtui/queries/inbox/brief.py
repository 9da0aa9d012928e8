"""Build the morning brief: everything that waits for a person, most urgent first."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby

from memtui.frozen import frozen
from memtui.model.inbox import Incident, IncidentStatus, Priority
from memtui.model.layer import Layer, Status
from memtui.model.lifecycle import days_after
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.changes.rows import ChangeRow, Changes
from memtui.queries.changes.wording import describe_event
from memtui.queries.inbox.incidents import resembles, rule_of, sort_incidents
from memtui.queries.inbox.messages import InboxFilter, InboxRow, MessageState, Thread, read_inbox, threads
from memtui.queries.inbox.tasks import list_tasks
from memtui.queries.lifecycle.differences import UNKNOWN
from memtui.text.display import counted, elapsed, format_token_count, shorten

_SOON_DAYS = 3


@frozen
class Line:
    text: str
    is_urgent: bool = False


@frozen
class Part:
    title: str
    lines: tuple[Line, ...]


@frozen
class Brief:
    snapshot: Snapshot
    rows: Sequence[InboxRow]
    changes: Changes | None
    """None in a short brief, which does not ask git."""

    @property
    def unread(self) -> list[InboxRow]:
        return sorted((row for row in self.rows if row.is_unread), key=_urgency)

    @property
    def incidents(self) -> list[Incident]:
        return [incident for incident in sort_incidents(self.snapshot.incidents) if incident.is_open]

    @property
    def proposals(self) -> list[Proposal]:
        """The waiting proposals, oldest first."""
        return sorted(self.snapshot.proposals, key=lambda proposal: proposal.created or date.max)

    @property
    def oldest_days(self) -> int | None:
        """How many days the oldest proposal has waited."""
        days = [proposal.created for proposal in self.snapshot.proposals if proposal.created]
        return self._days_since(min(days)) if days else None

    @property
    def ending(self) -> list[tuple[Memory, str, date]]:
        """The memories that expire or are due for review within a few days, soonest first."""
        last_day = days_after(self.snapshot.context.today, _SOON_DAYS)
        events = []
        for memory in self.snapshot.memories:
            for event, day in (("expires", memory.expires), ("review", memory.due)):
                if memory.status is Status.ACTIVE and day and day <= last_day:
                    events.append((memory, event, day))
        return sorted(events, key=lambda event: event[2])

    @property
    def over_budget(self) -> list[Profile]:
        return [profile for profile in self.snapshot.profiles if profile.is_over_limit]

    @property
    def headline(self) -> str:
        parts = []
        if self.unread:
            critical = sum(row.is_alarm for row in self.rows)
            detail = f" ({critical} critical)" if critical else ""
            parts.append(f"{len(self.unread)} unread{detail}")
        if self.incidents:
            parts.append(counted(len(self.incidents), "incident"))
        if self.proposals:
            detail = f" (oldest {self.oldest_days} d)" if self.oldest_days else ""
            parts.append(counted(len(self.proposals), "proposal") + detail)
        if self.changes and self.changes.rows:
            parts.append(counted(len(self.changes.rows), "change"))
        if self.over_budget:
            parts.append("over budget")
        return " · ".join(parts) or "all clear"

    def parts(self) -> list[Part]:
        """Return the parts of the brief that are not empty."""
        tasks = list_tasks(self.snapshot)
        task_lines = tuple(Line(f"[{task.priority}] {task.title} ({task.status})") for task in tasks)
        due_lines = tuple(Line(f"{event} {day}: {memory.title}") for memory, event, day in self.ending)
        parts = [
            Part(f"Unread messages: {len(self.unread)}", tuple(self._message_lines())),
            Part(f"Open incidents: {len(self.incidents)}", tuple(map(self._incident_line, self.incidents))),
            Part(
                f"Pending proposals: {len(self.proposals)}", tuple(map(self._proposal_line, self.proposals))
            ),
            *self._change_parts(),
            Part("Expiring or due", due_lines),
            Part(f"Open tasks: {len(tasks)}", task_lines),
            Part("Budget, in estimated tokens", tuple(self._budget_lines())),
        ]
        return [part for part in parts if part.lines]

    def _days_since(self, day: date) -> int:
        return max(0, (self.snapshot.context.today - day).days)

    def _message_lines(self) -> list[Line]:
        unread_threads = threads(self.rows, InboxFilter(state=MessageState.UNREAD))
        unread_threads.sort(key=lambda thread: min(map(_urgency, thread.unread)))
        return [_thread_line(thread) for thread in unread_threads]

    def _incident_line(self, incident: Incident) -> Line:
        status = str(incident.status)
        if incident.status is IncidentStatus.RESOLVED:
            status = f"marked resolved, but lacks: {', '.join(incident.lacks_to_resolve)}"
        age = elapsed(incident.time, self.snapshot.context.now)
        notes = [status, age, f"rule: {rule_of(self.snapshot, incident).status}"]
        similar = resembles(self.snapshot, incident)
        if similar:
            most_similar, _ = similar[0]
            notes.append(f'like "{most_similar.title}"')
        return Line(_with_notes(incident.title, notes), is_urgent=bool(similar))

    def _proposal_line(self, proposal: Proposal) -> Line:
        notes = [f"to {proposal.to or '?'}", proposal.author]
        if proposal.created:
            notes.append(f"{self._days_since(proposal.created)} d")
        if proposal.held:
            notes.append("held")
        return Line(_with_notes(proposal.title, notes), is_urgent=proposal.to is Layer.POLICY)

    def _change_parts(self) -> Iterator[Part]:
        changes = self.changes
        if not changes:
            return
        since = f"since {changes.earlier.time:%Y-%m-%d %H:%M}"
        for name, group in groupby(changes.rows, _part_of):
            lines = tuple(map(_change_line, group))
            yield Part(f"{name} {since}: {len(lines)}", lines)
        notes = (Line(changes.earlier.gap),) if changes.earlier.gap else ()
        if changes.rows:
            yield Part(f"Other changes {since}", notes)
        else:
            yield Part(f"Changes {since}", (Line("None."), *notes))

    def _budget_lines(self) -> Iterator[Line]:
        for profile in self.over_budget or self.snapshot.profiles[:1]:
            size = f"{format_token_count(profile.tokens)} of {format_token_count(profile.limit)}"
            ending = ", over" if self.over_budget else ""
            yield Line(f"{profile.name}: {size}{ending}")


def _urgency(row: InboxRow) -> int:
    """Return a sort key that puts the most urgent message first."""
    return row.message.priority.rank


def _thread_line(thread: Thread) -> Line:
    row = min(thread.unread, key=_urgency)
    message = row.message
    notes = []
    if len(thread.unread) > 1:
        notes.append(f"×{len(thread.unread)}")
    if not message.evidence:
        notes.append("unverified")
    notes.append(row.tampering)
    text = f"[{message.priority}] {message.author or 'unsigned'}: {shorten(message.title, 120)}"
    is_urgent = message.priority is Priority.CRITICAL or bool(row.tampering)
    return Line(_with_notes(text, notes), is_urgent)


def _part_of(row: ChangeRow) -> str:
    if row.returned:
        return "Retired texts that are back"
    if row.lost:
        return "Rules lost"
    return f"{row.layer.capitalize()} changes"


def _change_line(row: ChangeRow) -> Line:
    who = row.by.who or UNKNOWN
    event = describe_event(row)
    notes = [row.by.how]
    if event != row.happening:
        notes.insert(0, event)
    elif row.workstream.casefold() != who.casefold():
        notes.insert(0, row.workstream)
    is_urgent = row.layer is Layer.POLICY or bool(row.lost or row.returned)
    return Line(_with_notes(f"{who} {row.happening}: {row.title}", notes), is_urgent)


def _with_notes(text: str, notes: Sequence[str]) -> str:
    joined = "; ".join(note for note in notes if note)
    return f"{text} ({joined})" if joined else text


def make_brief(snapshot: Snapshot, changes: Changes | None) -> Brief:
    """Make the brief. With no changes it is the short one, which does not ask git."""
    return Brief(snapshot, read_inbox(snapshot, asks_git=changes is not None), changes)
