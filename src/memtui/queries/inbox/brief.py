"""The morning brief: all that waits for a lead, most urgent first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import groupby

from memtui.model.change import Actor
from memtui.model.inbox import Incident, Priority, Task
from memtui.model.layer import Status
from memtui.model.lifecycle import days_after
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.inbox.changes_since import RecentChange, RecentChanges, changes_since
from memtui.queries.inbox.incidents import in_order, resembles, rule_of
from memtui.queries.inbox.messages import InboxFilter, InboxRow, MessageState, Thread, read_inbox, threads
from memtui.queries.inbox.tasks import list_tasks
from memtui.text.display import counted, elapsed, rounded, shorten

SOON_DAYS = 3
_BLIND_SPOT = "With no mark and no git, only dated additions and memtui's own changes can be seen."

Target = Thread | Incident | Proposal | RecentChange | Memory | Profile | Task


@dataclass(frozen=True)
class Line:
    text: str
    target: Target | None = None
    is_urgent: bool = False


@dataclass(frozen=True)
class Part:
    title: str
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class Brief:
    snapshot: Snapshot
    mails: Sequence[InboxRow]
    news: RecentChanges | None
    """None in a short brief, which asks nothing of git."""

    @property
    def unread(self) -> list[InboxRow]:
        return sorted(
            (mail for mail in self.mails if mail.is_unread), key=lambda mail: mail.message.priority.rank
        )

    @property
    def incidents(self) -> list[Incident]:
        return [incident for incident in in_order(self.snapshot.incidents) if incident.is_open]

    @property
    def proposals(self) -> list[Proposal]:
        """Oldest first."""
        return sorted(self.snapshot.proposals, key=lambda proposal: proposal.created or date.max)

    @property
    def oldest_days(self) -> int | None:
        days = [proposal.created for proposal in self.proposals if proposal.created]
        return max(0, (self.snapshot.context.today - days[0]).days) if days else None

    @property
    def ending(self) -> list[tuple[Memory, str, date]]:
        """What expires or falls due within days, or is overdue for review; soonest first."""
        horizon = days_after(self.snapshot.context.today, SOON_DAYS)
        dated = (
            (memory, event, day)
            for memory in self.snapshot.memories
            for event, day in (("expires", memory.expires), ("review", memory.due))
            if memory.status is Status.ACTIVE and day and day <= horizon
        )
        return sorted(dated, key=lambda ending: ending[2])

    @property
    def over_budget(self) -> list[Profile]:
        return [profile for profile in self.snapshot.profiles if profile.tokens > profile.limit]

    @property
    def headline(self) -> str:
        critical = sum(mail.is_alarm for mail in self.mails)
        oldest = f" (oldest {self.oldest_days} d)" if self.oldest_days else ""
        parts = {
            f"{len(self.unread)} unread" + (f" ({critical} critical)" if critical else ""): self.unread,
            counted(len(self.incidents), "incident"): self.incidents,
            counted(len(self.proposals), "proposal") + oldest: self.proposals,
            counted(len(self.news.items) if self.news else 0, "change"): self.news and self.news.items,
            "over budget": self.over_budget,
        }
        return " · ".join(words for words, things in parts.items() if things) or "all clear"

    def parts(self) -> list[Part]:
        """Those that have something to say."""
        tasks = list_tasks(self.snapshot)
        parts = [
            Part(f"Unread messages: {len(self.unread)}", tuple(self._messages())),
            Part(f"Open incidents: {len(self.incidents)}", tuple(map(self._incident, self.incidents))),
            Part(f"Pending proposals: {len(self.proposals)}", tuple(map(self._proposal, self.proposals))),
            *self._changes(),
            Part(
                "Expiring or due",
                tuple(Line(f"{event} {day}: {m.title}", m) for m, event, day in self.ending),
            ),
            Part(
                f"Open tasks: {len(tasks)}",
                tuple(Line(f"[{t.priority}] {t.title} ({t.status})", t) for t in tasks),
            ),
            Part("Budget, in estimated tokens", tuple(self._budget())),
        ]
        return [part for part in parts if part.lines]

    def _messages(self) -> Iterator[Line]:
        waiting = threads(self.mails, InboxFilter(state=MessageState.UNREAD))
        for thread in sorted(waiting, key=lambda t: min(mail.message.priority.rank for mail in t.unread)):
            mail = min(thread.unread, key=lambda mail: mail.message.priority.rank)
            message, count = mail.message, len(thread.unread)
            notes = [f"×{count}" * (count > 1), "unverified" * (not message.evidence), mail.tampering]
            said = f"[{message.priority}] {message.author or 'unsigned'}: {shorten(message.title, 120)}"
            yield Line(
                _noted(said, notes), thread, message.priority is Priority.CRITICAL or bool(mail.tampering)
            )

    def _incident(self, incident: Incident) -> Line:
        repeats = [f'like "{other.title}"' for other, _ in resembles(self.snapshot, incident)[:1]]
        lacks = ", ".join(incident.lacks_to_resolve)
        status = f"marked resolved, but lacks: {lacks}" if incident.status == "resolved" else incident.status
        notes = [
            status,
            elapsed(incident.time, self.snapshot.context.now),
            f"rule: {rule_of(self.snapshot, incident).status}",
        ]
        return Line(_noted(incident.title, notes + repeats), incident, bool(repeats))

    def _proposal(self, proposal: Proposal) -> Line:
        days = (self.snapshot.context.today - proposal.created).days if proposal.created else None
        notes = [
            f"to {proposal.to or '?'}",
            proposal.author,
            "" if days is None else f"{max(0, days)} d",
            "held" * proposal.held,
        ]
        return Line(_noted(proposal.title, notes), proposal, proposal.to == "policy")

    def _changes(self) -> Iterator[Part]:
        if not self.news:
            return
        since = f"since {self.news.since:%Y-%m-%d %H:%M}"
        for layer, group in groupby(self.news.items, lambda item: item.difference.layer):
            lines = tuple(
                Line(
                    _noted(f"{i.who} {i.difference.event}: {i.difference.title}", [_where(i), i.how]),
                    i,
                    layer == "policy",
                )
                for i in group
            )
            yield Part(f"{layer.capitalize()} changes {since}: {len(lines)}", lines)
        remarks = ["None."] * (not self.news.items) + [_BLIND_SPOT] * (self.news.basis == "dates")
        yield Part(f"{'Other changes' if self.news.items else 'Changes'} {since}", tuple(map(Line, remarks)))

    def _budget(self) -> Iterator[Line]:
        for profile in self.over_budget or self.snapshot.profiles[:1]:
            is_over = profile.tokens > profile.limit
            yield Line(
                f"{profile.name}: {rounded(profile.tokens)} of {rounded(profile.limit)}{', over' * is_over}",
                profile,
            )


def _where(item: RecentChange) -> str:
    difference = item.difference
    memory, was = difference.memory, difference.was
    if memory and difference.event == "removed":
        return f"now {memory.status}" if memory.is_archived else f"now in {memory.layer}"
    if memory and was and was.layer != memory.layer:
        return f"moved from {was.layer} to {memory.layer}"
    return memory.workstream if memory and memory.workstream.casefold() != item.who.casefold() else ""


def _noted(text: str, notes: Sequence[str]) -> str:
    said = "; ".join(filter(None, notes))
    return text + (said and f" ({said})")


def make_brief(
    snapshot: Snapshot, actor: Actor, since: datetime | None = None, is_short: bool = False
) -> Brief:
    return Brief(
        snapshot,
        read_inbox(snapshot, not is_short),
        None if is_short else changes_since(snapshot, actor, since),
    )
