"""List the inbox for a person: what is unread, what was tampered with, and the threads."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from enum import StrEnum

from memtui.frozen import frozen
from memtui.layouts.inbox.unread import Recipient, acknowledged_in, unread_messages
from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.change import Mark
from memtui.model.inbox import LONG_AGO, Incident, Message, Priority, Task
from memtui.model.snapshot import Snapshot
from memtui.queries.inbox.earlier_versions import Acks, as_acknowledged, as_committed, is_intact, is_redacted
from memtui.text.display import folded
from memtui.text.regex import Regex

NUMBER = Regex(r"\d+(?:[.,]\d+)*")


@frozen
class InboxRow:
    """A message, with what the audit log and git know about it."""

    message: Message
    acked_in: AuditEntry | None = None
    tampering: str = ""
    """What was done to it and when, such as "edited after it was committed". Empty if nothing was."""
    original: Message | None = None
    """The message before it was edited."""
    is_removed: bool = False
    needs_answer: bool = False
    """It waits for this person's answer. Only `mark_needs_answer` sets it."""

    @property
    def is_unread(self) -> bool:
        return self.acked_in is None

    @property
    def is_alarm(self) -> bool:
        """Whether it is unread and critical, or was critical before it was edited."""
        if not self.is_unread:
            return False
        return any(
            version and version.priority is Priority.CRITICAL for version in (self.message, self.original)
        )

    @property
    def time(self) -> datetime:
        return self.message.time or LONG_AGO


class MessageState(StrEnum):
    UNREAD = "unread"
    ACKED = "acked"
    UNVERIFIED = "unverified"
    TAMPERED = "tampered"


def states_of(row: InboxRow) -> list[MessageState]:
    states = [MessageState.UNREAD if row.is_unread else MessageState.ACKED]
    if not row.message.evidence:
        states.append(MessageState.UNVERIFIED)
    if row.tampering:
        states.append(MessageState.TAMPERED)
    return states


@frozen
class InboxFilter:
    """Which messages to list. An empty field matches every message."""

    sender: str = ""
    priority: Priority | None = None
    day: str = ""
    state: MessageState | None = None
    to: str = ""
    needs_answer: bool = False

    def __str__(self) -> str:
        words = ["needs my answer"] if self.needs_answer else []
        words += [self.state or "", self.priority or "", self.sender, self.to, self.day]
        return ", ".join(filter(None, words))

    def matches(self, row: InboxRow) -> bool:
        message = row.message
        return (
            self.sender.casefold() in ("", message.author.casefold())
            and self.priority in (None, message.priority)
            and self.day in ("", str(day_of(message)))
            and self.state in (None, *states_of(row))
            and (row.needs_answer or not self.needs_answer)
            and (not self.to or Recipient(agent=self.to).gets(message))
        )


def day_of(message: Message) -> date | None:
    """Return the day of a message in UTC, which is how the inbox's files are named."""
    return message.time.astimezone(UTC).date() if message.time else None


def read_inbox(snapshot: Snapshot, asks_git: bool = True) -> list[InboxRow]:
    """Return the messages, alarms first, then the newest. Empty acknowledgements are left out."""
    acks, entries_by_file_name = _read_acks(snapshot.context.audit)
    earlier_versions = list(as_acknowledged(snapshot, acks))
    if asks_git:
        earlier_versions += as_committed(snapshot)
    listed = []
    for row in _rows_with_tampering(snapshot, earlier_versions):
        message = row.message
        # A reply that `inbox ack` wrote is the person's own, so they need not read it.
        written_in = entries_by_file_name.get(message.path.rpartition("/")[2])
        if written_in and message.says_ack and not row.tampering:
            if message.body:
                listed.append(replace(row, acked_in=written_in))
        else:
            listed.append(replace(row, acked_in=_ack_of(row, acks)))
    listed.sort(key=lambda row: (row.is_alarm, row.time, row.message.path, row.message.line), reverse=True)
    return listed


def _read_acks(log: AuditLog) -> tuple[Acks, dict[str, AuditEntry]]:
    """Return the acknowledgements in effect, and the entry that wrote each reply, by its file name."""
    acks: Acks = {}
    entries_by_file_name = {}
    for entry in log.entries:
        subjects = acknowledged_in(entry)
        if not subjects or entry.damage:
            continue
        for file in entry.files:
            entries_by_file_name[file.path.rpartition("/")[2]] = entry
        if not log.is_undone(entry):
            for subject in subjects:
                acks.setdefault(subject.id, []).append((entry, subject))
    return acks, entries_by_file_name


def _rows_with_tampering(
    snapshot: Snapshot, earlier_versions: Iterable[tuple[Message, str]]
) -> list[InboxRow]:
    """Return a row for each message, removed ones too, marked if it differs from an earlier version."""
    rows = {message.id: InboxRow(message) for message in reversed(snapshot.messages)}
    with_repeated_id = [
        InboxRow(message) for message in snapshot.messages if rows[message.id].message is not message
    ]
    for earlier, when in earlier_versions:
        if is_redacted(snapshot, earlier):
            continue
        row = rows.get(earlier.id)
        if row is None:
            verb = "removed" if earlier.has_own_file else "edited or removed"
            rows[earlier.id] = InboxRow(earlier, tampering=f"{verb} {when}", is_removed=True)
        elif not row.tampering and not is_intact(earlier, row.message):
            rows[earlier.id] = replace(row, tampering=f"edited {when}", original=earlier)
    return [*rows.values(), *with_repeated_id]


def _ack_of(row: InboxRow, acks: Acks) -> AuditEntry | None:
    """Return the entry that acknowledged this text of the message, and its tampering if it has any."""
    mark = tampering_mark(row)
    for entry, subject in acks.get(row.message.id, ()):
        covers_tampering = not mark or subject.marks.get(Mark.TAMPERING) == mark
        if covers_tampering and subject.text_sha256 == row.message.hash:
            return entry
    return None


def tampering_mark(row: InboxRow) -> str:
    """Return the mark that an acknowledgement records for a message that was tampered with, or ""."""
    if row.is_removed:
        return "removed"
    return "edited" if row.tampering else ""


@frozen
class Thread:
    """A message with its repeats, newest first, and the replies to any of them, oldest first."""

    copies: tuple[InboxRow, ...]
    replies: tuple[InboxRow, ...] = ()
    repeats: tuple[Message, ...] = ()
    """Every time that it came, oldest first: the copies, and those that a filter or another thread has."""

    @property
    def head(self) -> InboxRow:
        return self.copies[0]

    @property
    def rows(self) -> tuple[InboxRow, ...]:
        return self.copies + self.replies

    @property
    def unread(self) -> list[InboxRow]:
        return [row for row in self.rows if row.is_unread]

    @property
    def needs_answer(self) -> bool:
        return any(row.needs_answer for row in self.rows)


def threads(rows: Sequence[InboxRow], wanted: InboxFilter | None = None) -> list[Thread]:
    """Group messages with their repeats and replies. Threads with an alarm come first, then the newest."""
    by_id = {row.message.id: row for row in rows}
    roots = []
    replies_by_root: dict[str, list[InboxRow]] = {}
    for row in rows:
        root = _root_of(row, by_id)
        if root is row:
            roots.append(row)
        else:
            replies_by_root.setdefault(root.message.id, []).append(row)
    repeats: dict[object, list[Message]] = {}
    groups: dict[tuple[object, bool], list[InboxRow]] = {}
    for root in roots:
        key = _repeat_key(root)
        repeats.setdefault(key, []).append(root.message)
        members = [root, *replies_by_root.get(root.message.id, ())]
        if not wanted or any(map(wanted.matches, members)):
            groups.setdefault((key, root.is_unread), []).append(root)
    result = []
    for (key, _), copies in groups.items():
        replies = [reply for copy in copies for reply in replies_by_root.get(copy.message.id, ())]
        replies.sort(key=lambda reply: reply.time)
        result.append(Thread(tuple(copies), tuple(replies), tuple(sorted(repeats[key], key=_time_order))))
    return sorted(result, key=_alarm_and_time, reverse=True)


def _time_order(message: Message) -> tuple[datetime, str, int]:
    return message.time or LONG_AGO, message.path, message.line


def _repeat_key(row: InboxRow) -> object:
    """Return what repeats have in common: sender, recipients, priority, and words apart from numbers."""
    message = row.message
    words = NUMBER.sub("0", folded(message.body[:2000]))
    tampered_id = message.id if row.tampering else ""  # a tampered message is never a repeat
    return message.author, message.to, message.priority, words, tampered_id


def with_repeats(rows: Sequence[InboxRow], message: Message) -> list[Thread]:
    """Return the thread that has this message, and the one that has its other repeats, read or unread."""
    all_threads = threads(rows)
    for thread in all_threads:
        if any(row.message.id == message.id for row in thread.rows):
            return [other for other in all_threads if other.repeats[0] is thread.repeats[0]]
    return []


def _alarm_and_time(thread: Thread) -> tuple[bool, datetime]:
    return any(row.is_alarm for row in thread.rows), max(row.time for row in thread.rows)


def _root_of(row: InboxRow, by_id: dict[str, InboxRow]) -> InboxRow:
    """Return the first message of a thread. If the replies form a loop, each message is its own root."""
    seen = {row.message.id}
    root = row
    while True:
        parents = [by_id[name] for name in root.message.replies_to if name in by_id]
        if not parents:
            return root
        root = parents[0]
        if root.message.id in seen:
            return row
        seen.add(root.message.id)


def created_from(snapshot: Snapshot, messages: Iterable[Message]) -> list[tuple[str, str]]:
    """Return the kind and the title of each incident, task or memory that cites one of the messages."""
    sources = {message.source for message in messages}
    work_items: list[Incident | Task] = [*snapshot.incidents, *snapshot.tasks]
    created = [(item.noun, item.title) for item in work_items if sources.intersection(item.sources)]
    for memory in snapshot.memories:
        if sources.intersection(memory.sources):
            created.append((str(memory.layer), memory.title))
    return created


def unread_by(snapshot: Snapshot, agent: str) -> list[Message]:
    """Return the messages to this agent or to everyone, except those that it sent or has answered."""
    return unread_messages(snapshot.context, snapshot.work_items, Recipient(agent=agent))


def as_read_by(snapshot: Snapshot, rows: Sequence[InboxRow], agent: str) -> list[InboxRow]:
    """Return the rows as an agent sees them. What a person has acknowledged may still be unread for it."""
    unread_ids = {message.id for message in unread_by(snapshot, agent) if not message.says_ack}
    return [replace(row, acked_in=None) if row.message.id in unread_ids else row for row in rows]
