"""The inbox as a person reads it: what is unread, what was tampered with, threads and repeats."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from enum import StrEnum

from memtui.layouts.inbox.new_message import INBOX
from memtui.layouts.inbox.reader import read_work_items
from memtui.layouts.inbox.unread import Recipient, unread_messages
from memtui.model.audit import AuditEntry
from memtui.model.audit_names import REDACT
from memtui.model.change import Mark, Subject
from memtui.model.inbox import ACK, LONG_AGO, Incident, Message, Priority, Task
from memtui.model.snapshot import Snapshot
from memtui.text.content import Text, with_lf
from memtui.text.display import folded
from memtui.text.secrets.redaction import REDACTED


@dataclass(frozen=True)
class InboxRow:
    message: Message
    acked_in: AuditEntry | None = None
    tampering: str = ""
    """What was done to it, and after what."""
    original: Message | None = None
    """As it was before it was edited."""
    is_removed: bool = False

    @property
    def is_unread(self) -> bool:
        return self.acked_in is None

    @property
    def is_alarm(self) -> bool:
        """It stays one if its priority was edited down."""
        return self.is_unread and Priority.CRITICAL in (
            self.message.priority,
            self.original and self.original.priority,
        )

    @property
    def time(self) -> datetime:
        return self.message.time or LONG_AGO


class MessageState(StrEnum):
    UNREAD = "unread"
    ACKED = "acked"
    UNVERIFIED = "unverified"
    TAMPERED = "tampered"


def states_of(mail: InboxRow) -> list[MessageState]:
    holds = (mail.is_unread, not mail.is_unread, not mail.message.evidence, bool(mail.tampering))
    return [state for state, is_so in zip(MessageState, holds, strict=True) if is_so]


@dataclass(frozen=True)
class InboxFilter:
    """An empty field lets everything through."""

    sender: str = ""
    priority: Priority | None = None
    day: str = ""
    state: MessageState | None = None
    to: str = ""

    def admits(self, mail: InboxRow) -> bool:
        message = mail.message
        return (
            self.sender.casefold() in ("", message.author.casefold())
            and self.priority in (None, message.priority)
            and self.day in ("", str(day_of(message)))
            and self.state in (None, *states_of(mail))
            and (not self.to or Recipient(agent=self.to).gets(message))
        )


def day_of(message: Message) -> date | None:
    """In UTC, as the inbox's own files are named."""
    return message.time.astimezone(UTC).date() if message.time else None


def read_inbox(snapshot: Snapshot, asks_git: bool = True) -> list[InboxRow]:
    """Unread critical first, then the newest. A bare acknowledgement is not listed."""
    acks: dict[str, list[tuple[AuditEntry, Subject]]] = {}
    sent_in: dict[str, AuditEntry] = {}
    for entry in snapshot.context.audit.entries:
        if entry.action == ACK and not entry.damage:
            sent_in |= {file.path.rpartition("/")[2]: entry for file in entry.files}
            for subject in () if snapshot.context.audit.is_undone(entry) else entry.subjects:
                acks.setdefault(subject.id, []).append((entry, subject))
    mails = {message.id: InboxRow(message) for message in reversed(snapshot.messages)}
    twins = [InboxRow(m) for m in snapshot.messages if mails[m.id].message is not m]
    for was, when in (*_as_acked(snapshot, acks), *(_as_committed(snapshot) if asks_git else ())):
        now = mails.get(was.id)
        if is_redacted(snapshot, was):
            continue
        if now is None:
            mails[was.id] = InboxRow(
                was, None, f"removed {when}" if was.has_own_file else f"edited or removed {when}", None, True
            )
        elif not now.tampering and not is_intact(was, now.message):
            mails[was.id] = replace(now, tampering=f"edited {when}", original=was)
    listed = []
    for mail in (*mails.values(), *twins):
        message = mail.message
        own_entry = (
            sent_in.get(message.path.rpartition("/")[2]) if message.says_ack and not mail.tampering else None
        )
        if not own_entry or message.body:
            listed.append(replace(mail, acked_in=own_entry or _settling(mail, acks.get(message.id, ()))))
    listed.sort(key=lambda mail: (mail.time, mail.message.path, mail.message.line), reverse=True)
    return sorted(listed, key=lambda mail: not mail.is_alarm)


def is_redacted(snapshot: Snapshot, was: Message, entries: Iterable[AuditEntry] | None = None) -> bool:
    """Whether a `redact` took a secret out of it, and it is otherwise as it was."""
    redactions = (
        e
        for e in (snapshot.context.audit.entries if entries is None else entries)
        if e.action == REDACT and not e.damage
    )
    if not any(file.path == was.path for entry in redactions for file in entry.files):
        return False
    texts = (with_lf(m.text).strip() for m in snapshot.messages if m.path == was.path and REDACTED in m.text)
    patterns = (".+".join(map(re.escape, text.split(REDACTED))) for text in texts)
    return any(re.fullmatch(pattern, with_lf(was.text).strip(), re.DOTALL) for pattern in patterns)


def is_intact(was: Message, now: Message) -> bool:
    """A message in a day file is written a line at a time, so it may have grown since."""
    return was.hash == now.hash or (
        not was.has_own_file and with_lf(now.text).startswith(with_lf(was.text).rstrip("\n") + "\n")
    )


def _settling(mail: InboxRow, acks: Sequence[tuple[AuditEntry, Subject]]) -> AuditEntry | None:
    wanted = tampering_mark(mail)
    matching = (
        e
        for e, s in acks
        if s.text_sha256 == mail.message.hash and wanted in ("", s.marks.get(Mark.TAMPERING))
    )
    return next(matching, None)


def tampering_mark(mail: InboxRow) -> str:
    return "removed" if mail.is_removed else "edited" if mail.tampering else ""


def _as_acked(
    snapshot: Snapshot, acks: dict[str, list[tuple[AuditEntry, Subject]]]
) -> Iterator[tuple[Message, str]]:
    log = snapshot.context.audit
    inbox, hashes = f"{snapshot.context.config.folder}/{INBOX}/", {(m.id, m.hash) for m in snapshot.messages}
    for name, ((_, subject), *_) in acks.items():
        if (name, subject.text_sha256) not in hashes:
            path, text = inbox + subject.path.partition(f"/{INBOX}/")[2], log.text_of(subject.text_sha256)
            work_items = read_work_items(
                snapshot.context, path, Text(text or "(its text is private to another clone)")
            )
            if work_items and isinstance(work_items[0], Message):
                yield replace(work_items[0], id=name), "after it was acknowledged"


def _as_committed(snapshot: Snapshot) -> Iterator[tuple[Message, str]]:
    """Oldest first, so that an edited message is compared with its first text."""
    history = snapshot.context.history
    day_files = {message.path for message in snapshot.messages if not message.has_own_file}
    for rewrite in reversed(history.rewrites(f"{snapshot.context.folder_for(INBOX)}/{INBOX}")):
        if not (rewrite.only_adds and rewrite.path in day_files):
            work_items = read_work_items(
                snapshot.context, rewrite.path, history.text_at(rewrite.base, rewrite.path)
            )
            when = "after it was committed" + (rewrite.by and f", by {rewrite.by}")
            yield from ((work_item, when) for work_item in work_items if isinstance(work_item, Message))


@dataclass(frozen=True)
class Thread:
    """A message with its repeats, newest first, and the replies to any of them, oldest first."""

    copies: tuple[InboxRow, ...]
    replies: tuple[InboxRow, ...] = ()

    @property
    def head(self) -> InboxRow:
        return self.copies[0]

    @property
    def mails(self) -> tuple[InboxRow, ...]:
        return self.copies + self.replies

    @property
    def unread(self) -> list[InboxRow]:
        return [mail for mail in self.mails if mail.is_unread]


def threads(mails: Sequence[InboxRow], wanted: InboxFilter | None = None) -> list[Thread]:
    """A repeat has the same words, numbers aside, and the same sender, priority and state."""
    by_id = {mail.message.id: mail for mail in mails}
    replies: dict[str, list[InboxRow]] = {}
    roots: list[InboxRow] = []
    for mail in mails:
        root = _root(mail, by_id)
        (roots if root is mail else replies.setdefault(root.message.id, [])).append(mail)
    groups: dict[object, list[InboxRow]] = {}
    for root in roots:
        message = root.message
        if not wanted or any(map(wanted.admits, [root, *replies.get(message.id, ())])):
            words = re.sub(r"\d+", "0", folded(message.body[:2000]))
            key = (message.author, message.priority, words, root.is_unread, root.tampering and message.id)
            groups.setdefault(key, []).append(root)
    found = [
        Thread(
            tuple(copies),
            tuple(_oldest_first(r for copy in copies for r in replies.get(copy.message.id, ()))),
        )
        for copies in groups.values()
    ]
    return sorted(
        found, key=lambda t: (any(m.is_alarm for m in t.mails), max(m.time for m in t.mails)), reverse=True
    )


def _oldest_first(mails: Iterable[InboxRow]) -> list[InboxRow]:
    return sorted(mails, key=lambda mail: mail.time)


def _root(mail: InboxRow, by_id: dict[str, InboxRow]) -> InboxRow:
    """Messages that reply to each other in a circle are each their own."""
    seen, root = {mail.message.id}, mail
    while parent := next((by_id[name] for name in root.message.replies_to if name in by_id), None):
        if parent.message.id in seen:
            return mail
        seen.add(parent.message.id)
        root = parent
    return root


def created_from(snapshot: Snapshot, messages: Iterable[Message]) -> list[tuple[str, str]]:
    """The kind and the title of each incident, task or memory that cites one of them."""
    cited = {message.source for message in messages}
    work_items: list[Incident | Task] = [*snapshot.incidents, *snapshot.tasks]
    made = [
        (work_item.noun, work_item.title)
        for work_item in work_items
        if not cited.isdisjoint(work_item.sources)
    ]
    return made + [(str(m.layer), m.title) for m in snapshot.memories if not cited.isdisjoint(m.sources)]


def unread_by(snapshot: Snapshot, agent: str) -> list[Message]:
    """What is for this agent or for all, less its own, and those that it has answered."""
    return unread_messages(snapshot.context, snapshot.work_items, Recipient(agent=agent))


def as_read_by(snapshot: Snapshot, mails: Sequence[InboxRow], agent: str) -> list[InboxRow]:
    """Return the mail as an agent has it: what a person has acknowledged may still be unread for it."""
    waiting = {message.id for message in unread_by(snapshot, agent) if not message.says_ack}
    return [replace(mail, acked_in=None) if mail.message.id in waiting else mail for mail in mails]
