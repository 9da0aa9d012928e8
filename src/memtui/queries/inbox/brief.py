"""Build the morning brief: everything that waits for a person, most urgent first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import groupby

from memtui.model.change import Actor
from memtui.model.inbox import Incident, Priority, Task
from memtui.model.layer import Layer, Status
from memtui.model.lifecycle import days_after
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.inbox.changes_since import RecentChange, RecentChanges, changes_since
from memtui.queries.inbox.incidents import resembles, rule_of, sort_incidents
from memtui.queries.inbox.messages import InboxFilter, InboxRow, MessageState, Thread, read_inbox, threads
from memtui.queries.inbox.tasks import list_tasks
from memtui.queries.lifecycle.differences import Event
from memtui.text.display import counted, elapsed, format_token_count, shorten

_SOON_DAYS = 3
_DATES_ONLY_NOTE = (
    "With no git history and no earlier brief marked as read, this lists only dated additions and changes "
    "made through memtui."
)

Target = Thread | Incident | Proposal | RecentChange | Memory | Profile | Task


@dataclass(frozen=True)
class Line:
    text: str
    target: Target | None = None
    """What the line is about, so that the app can open it."""
    is_urgent: bool = False


@dataclass(frozen=True)
class Part:
    title: str
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class Brief:
    snapshot: Snapshot
    rows: Sequence[InboxRow]
    changes: RecentChanges | None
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
        return [profile for profile in self.snapshot.profiles if profile.tokens > profile.limit]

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
        if self.changes and self.changes.items:
            parts.append(counted(len(self.changes.items), "change"))
        if self.over_budget:
            parts.append("over budget")
        return " · ".join(parts) or "all clear"

    def parts(self) -> list[Part]:
        """Return the parts of the brief that are not empty."""
        tasks = list_tasks(self.snapshot)
        task_lines = tuple(Line(f"[{task.priority}] {task.title} ({task.status})", task) for task in tasks)
        due_lines = tuple(
            Line(f"{event} {day}: {memory.title}", memory) for memory, event, day in self.ending
        )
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
        if status == "resolved":
            status = f"marked resolved, but lacks: {', '.join(incident.lacks_to_resolve)}"
        age = elapsed(incident.time, self.snapshot.context.now)
        notes = [status, age, f"rule: {rule_of(self.snapshot, incident).status}"]
        similar = resembles(self.snapshot, incident)
        if similar:
            most_similar, _ = similar[0]
            notes.append(f'like "{most_similar.title}"')
        return Line(_with_notes(incident.title, notes), incident, is_urgent=bool(similar))

    def _proposal_line(self, proposal: Proposal) -> Line:
        notes = [f"to {proposal.to or '?'}", proposal.author]
        if proposal.created:
            notes.append(f"{self._days_since(proposal.created)} d")
        if proposal.held:
            notes.append("held")
        return Line(_with_notes(proposal.title, notes), proposal, is_urgent=proposal.to is Layer.POLICY)

    def _change_parts(self) -> Iterator[Part]:
        changes = self.changes
        if not changes:
            return
        since = f"since {changes.since:%Y-%m-%d %H:%M}"
        for layer, group in groupby(changes.items, lambda change: change.difference.layer):
            lines = tuple(map(_change_line, group))
            yield Part(f"{layer.capitalize()} changes {since}: {len(lines)}", lines)
        notes = (Line(_DATES_ONLY_NOTE),) if changes.basis == "dates" else ()
        if changes.items:
            yield Part(f"Other changes {since}", notes)
        else:
            yield Part(f"Changes {since}", (Line("None."), *notes))

    def _budget_lines(self) -> Iterator[Line]:
        for profile in self.over_budget or self.snapshot.profiles[:1]:
            text = (
                f"{profile.name}: {format_token_count(profile.tokens)} of {format_token_count(profile.limit)}"
            )
            if profile.tokens > profile.limit:
                text += ", over"
            yield Line(text, profile)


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
    return Line(_with_notes(text, notes), thread, is_urgent)


def _change_line(change: RecentChange) -> Line:
    difference = change.difference
    text = _with_notes(f"{change.who} {difference.event}: {difference.title}", [_where(change), change.how])
    return Line(text, change, is_urgent=difference.layer is Layer.POLICY)


def _where(change: RecentChange) -> str:
    """Say where a changed memory went, or else which workstream it is in."""
    memory, earlier = change.difference.memory, change.difference.was
    if not memory:
        return ""
    if change.difference.event is Event.REMOVED:
        return f"now {memory.status}" if memory.is_archived else f"now in {memory.layer}"
    if earlier and earlier.layer != memory.layer:
        return f"moved from {earlier.layer} to {memory.layer}"
    if memory.workstream.casefold() == change.who.casefold():
        return ""
    return memory.workstream


def _with_notes(text: str, notes: Sequence[str]) -> str:
    joined = "; ".join(note for note in notes if note)
    return f"{text} ({joined})" if joined else text


def make_brief(
    snapshot: Snapshot, actor: Actor, since: datetime | None = None, is_short: bool = False
) -> Brief:
    if is_short:
        return Brief(snapshot, read_inbox(snapshot, asks_git=False), None)
    return Brief(snapshot, read_inbox(snapshot), changes_since(snapshot, actor, since))
