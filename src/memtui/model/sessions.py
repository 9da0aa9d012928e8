"""How often the agents' sessions on this machine opened each note. None of it may be written to a store."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from datetime import date, datetime, time
from functools import cached_property

from memtui.frozen import frozen
from memtui.model.memory import Memory
from memtui.model.transcripts import Access, may_be_note
from memtui.text.display import counted


@frozen
class AgentSession:
    """One conversation with a client, with its subagents."""

    id: str
    client: str
    start: datetime
    end: datetime


Visits = Mapping[AgentSession, datetime]
"""When each session last did one thing to one note."""


@frozen(kw_only=True)
class NoteUse:
    """How often sessions opened one note."""

    opened: Visits
    sessions: int
    """How many sessions could have opened it."""
    since: date | None
    """The day from which sessions are counted, if earlier ones are left out."""
    writers: frozenset[AgentSession]
    """The sessions that created or edited it."""
    is_of_file: bool
    """The note is a part of a file, and transcripts only tell of whole files."""

    @property
    def last_opened(self) -> date | None:
        return _day(max(self.opened.values())) if self.opened else None

    @property
    def reading_days(self) -> list[date]:
        """The day of each session that opened it and did not write to it."""
        return [_day(moment) for session, moment in self.opened.items() if session not in self.writers]

    def __str__(self) -> str:
        if not self.sessions:
            return f"no session to count since {self.since or 'it was written'}"
        text = f"opened in {len(self.opened)} of {counted(self.sessions, 'session')}"
        if self.is_of_file:
            text = f"its file was {text}"
        if self.since:
            text += f" since {self.since}"
        if self.last_opened:
            text += f", last on {self.last_opened}"
        return text


@frozen
class Authorship:
    """The session that wrote a note. If only the note's header names it, its client and day are unknown."""

    session: str
    client: str = ""
    day: date | None = None

    def __str__(self) -> str:
        if not self.client:
            return f"{self.session}, says its header"
        return f"{self.session} ({self.client}, {self.day})"


@frozen(kw_only=True)
class Sessions:
    """The sessions that worked in one project."""

    all: Sequence[AgentSession] = ()
    visits: Mapping[tuple[Access, str], Visits] = field(default_factory=dict)
    """By what was done, and to which store path or id."""
    written: Mapping[str, date] = field(default_factory=dict)
    """The first day on which each file is known to have existed."""
    own_folders: Mapping[str, str] = field(default_factory=dict)
    """For each folder whose notes only one client is told of, that client."""
    gap: str = "unknown: no transcripts of this project were read"
    """What to say if there are no sessions."""

    def use_of(self, memory: Memory) -> NoteUse | None:
        """Count a memory's use. Return None if it has no count, or there are no sessions."""
        if not self.all or not _has_count(memory):
            return None
        if memory.is_block:
            use = self.use_of(memory.holder)
            return replace(use, is_of_file=True) if use else None
        opened = dict(self._visits(Access.OPENED, memory.path))
        for session, moment in self._visits(Access.SHOWN, memory.id).items():
            opened[session] = max(moment, opened.get(session, moment))
        created = self._visits(Access.CREATED, memory.path)
        edited = self._visits(Access.EDITED, memory.path)
        if memory.is_entry and memory.created:
            start: datetime | None = _midnight(memory.created)
            opened = {session: moment for session, moment in opened.items() if _day(moment) >= memory.created}
        else:
            start = self._first_sign_of(memory, created, [*opened.values(), *edited.values()])

        client = self._only_client_of(memory.path)
        ends = self._ends_by_client.get(client, [])
        too_early = bisect_left(ends, start) if start else 0
        count = len(ends) - too_early
        for session in opened.keys() | created.keys():
            is_counted = client in ("", session.client) and (not start or session.end >= start)
            if session in opened and not is_counted:
                count += 1
            elif session not in opened and is_counted:
                count -= 1  # it wrote the note, so it had no need to open it
        return NoteUse(
            opened=opened,
            sessions=count,
            since=_day(start) if start and too_early else None,
            writers=frozenset([*created, *edited]),
            is_of_file=memory.is_entry,
        )

    def describe(self, memory: Memory) -> str:
        """Say how often a memory was opened, or why that is not known. Return "" if it has no count."""
        if not _has_count(memory):
            return ""
        return str(self.use_of(memory) or self.gap)

    def rank(self, memory: Memory) -> tuple[int, int]:
        """Return a key that puts the least used first. Of equals, that is the one passed over most often."""
        use = self.use_of(memory)
        return (len(use.opened), -use.sessions) if use else (0, 0)

    def fraction(self, memory: Memory) -> str:
        """Return a memory's count for a row, such as "4/31", or "" if it has none."""
        use = self.use_of(memory)
        return f"{len(use.opened)}/{use.sessions}" if use and use.sessions else ""

    def facts(self, memory: Memory) -> dict[str, str]:
        """Return what a page about a memory says of its use, by label."""
        return {"use": self.describe(memory), "from session": str(self.writer_of(memory) or "")}

    def writer_of(self, memory: Memory) -> Authorship | None:
        """Return the session that created a memory's file, or else the one that its header names."""
        if memory.is_entry:
            return None
        created = self._visits(Access.CREATED, memory.path)
        if created:
            session = min(created, key=created.__getitem__)
            return Authorship(session.id, session.client, _day(created[session]))
        named = self._by_id.get(memory.origin_session)
        if named:
            moment = self._visits(Access.EDITED, memory.path).get(named, named.start)
            return Authorship(named.id, named.client, _day(moment))
        return Authorship(memory.origin_session) if memory.origin_session else None

    def _first_sign_of(self, memory: Memory, created: Visits, others: Sequence[datetime]) -> datetime | None:
        """Return when a memory's file came to exist, or None if nothing says."""
        signs = list(created.values())
        day = self.written.get(memory.path, memory.created)
        if day and not any(_day(moment) == day for moment in signs):
            signs.append(_midnight(day))
        if memory.origin_session in self._by_id and not created:
            signs.append(self._by_id[memory.origin_session].start)
        return min([*signs, *others]) if signs else None

    def _visits(self, access: Access, name: str) -> Visits:
        return self.visits.get((access, name), {})

    def _only_client_of(self, path: str) -> str:
        for folder, client in self.own_folders.items():
            if f"/{folder.strip('/')}/" in f"/{path}":
                return client
        return ""

    @cached_property
    def _by_id(self) -> Mapping[str, AgentSession]:
        return {session.id: session for session in self.all}

    @cached_property
    def _ends_by_client(self) -> Mapping[str, Sequence[datetime]]:
        """When each client's sessions ended, in order. Those of all clients are under ""."""
        ends: dict[str, list[datetime]] = {}
        for session in sorted(self.all, key=lambda session: session.end):
            ends.setdefault("", []).append(session.end)
            ends.setdefault(session.client, []).append(session.end)
        return ends


def _has_count(memory: Memory) -> bool:
    """Tell whether its use is counted. An agent need not open what loads at start, so that is not."""
    holder = memory.holder
    return not holder.loads_at_start and not holder.is_archived and may_be_note(holder.path)


def _day(moment: datetime) -> date:
    return moment.astimezone().date()


def _midnight(day: date) -> datetime:
    # A header may give any year, and the time zones of some systems begin in 1970.
    day = min(max(day, date(2000, 1, 1)), date(3000, 1, 1))
    return datetime.combine(day, time.min).astimezone()
