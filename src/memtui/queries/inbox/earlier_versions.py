"""Find the earlier texts of messages, in the audit log and in git, and compare them with today's."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from memtui.layouts.inbox.new_message import INBOX
from memtui.layouts.inbox.reader import read_work_items
from memtui.model.audit import AuditEntry
from memtui.model.audit_names import REDACT
from memtui.model.change import Subject
from memtui.model.inbox import Message
from memtui.model.snapshot import Snapshot
from memtui.text.content import Text, with_lf
from memtui.text.secrets.redaction import REDACTED

Acks = dict[str, list[tuple[AuditEntry, Subject]]]
"""The acknowledgements of each message, by its id."""


def as_acknowledged(snapshot: Snapshot, acks: Acks) -> Iterator[tuple[Message, str]]:
    """Yield each message that has changed since its first acknowledgement, as it was then."""
    inbox = f"{snapshot.context.config.folder}/{INBOX}/"
    current = {(message.id, message.hash) for message in snapshot.messages}
    for message_id, acks_of_message in acks.items():
        _, subject = acks_of_message[0]
        if (message_id, subject.text_sha256) in current:
            continue
        path = inbox + subject.path.partition(f"/{INBOX}/")[2]
        text = snapshot.context.audit.text_of(subject.text_sha256) or "(its text is private to another clone)"
        work_items = read_work_items(snapshot.context, path, Text(text))
        if work_items and isinstance(work_items[0], Message):
            yield replace(work_items[0], id=message_id), "after it was acknowledged"


def as_committed(snapshot: Snapshot) -> Iterator[tuple[Message, str]]:
    """Yield the committed messages of each inbox file that was later rewritten, oldest first."""
    history = snapshot.context.history
    day_files = {message.path for message in snapshot.messages if not message.has_own_file}
    for rewrite in reversed(history.rewrites(f"{snapshot.context.folder_for(INBOX)}/{INBOX}")):
        if rewrite.only_adds and rewrite.path in day_files:
            continue
        when = "after it was committed"
        if rewrite.by:
            when += f", by {rewrite.by}"
        old_text = history.text_at(rewrite.base, rewrite.path)
        for work_item in read_work_items(snapshot.context, rewrite.path, old_text):
            if isinstance(work_item, Message):
                yield work_item, when


def is_redacted(snapshot: Snapshot, earlier: Message, entries: Iterable[AuditEntry] | None = None) -> bool:
    """Tell whether `memtui redact` took a secret out of a message, and nothing else in it has changed."""
    if entries is None:
        entries = snapshot.context.audit.entries
    redactions = [entry for entry in entries if entry.action == REDACT and not entry.damage]
    if not any(file.path == earlier.path for entry in redactions for file in entry.files):
        return False
    for message in snapshot.messages:
        if message.path == earlier.path and REDACTED in message.text:
            kept_parts = with_lf(message.text).strip().split(REDACTED)
            pattern = ".+".join(map(re.escape, kept_parts))
            if re.fullmatch(pattern, with_lf(earlier.text).strip(), re.DOTALL):
                return True
    return False


def is_intact(earlier: Message, current: Message) -> bool:
    """Tell whether a message is unchanged. One in a day file may have had lines added."""
    if earlier.hash == current.hash:
        return True
    if earlier.has_own_file:
        return False
    return with_lf(current.text).startswith(with_lf(earlier.text).rstrip("\n") + "\n")
