"""Send, acknowledge and answer messages. Each of these only adds a file."""

import secrets
from collections.abc import Iterable
from dataclasses import field

from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction, NeedsOwner, UndoRule
from memtui.actions.engine.batch import title_or_count
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import Refused
from memtui.frozen import frozen
from memtui.layouts.inbox.new_message import INBOX, format_message, message_id, message_path
from memtui.model.change import Mark
from memtui.model.inbox import ACK, Priority, title_of
from memtui.queries.inbox.messages import InboxRow, read_inbox, tampering_mark
from memtui.queries.lookup import find_work_item
from memtui.text.display import quoted


@frozen
class Send(Intent):
    text: str
    priority: Priority = Priority.NORMAL
    to: str = ""
    need: str = ""
    evidence: tuple[str, ...] = ()
    replies_to: tuple[str, ...] = ()
    nonce: str = field(default_factory=lambda: secrets.token_hex(6))

    audit = AuditAction("send", needs_owner=NeedsOwner.NEVER)
    open_to_agents = True
    skips_audit = True

    def stage(self, staging: Staging) -> Outcome:
        staging.check(gates.required(self.text, "text", "say something"))
        return Outcome(f"Send {quoted(title_of(self.text))}", created=self.write(staging))

    def write(self, staging: Staging, says_ack: bool = False) -> str:
        """Write the message's file, and return its id."""
        now = staging.context.now
        path = message_path(staging.context.folder_for(INBOX), now, self.nonce)
        text = format_message(
            staging.actor.name,
            now,
            self.text,
            self.priority,
            self.to,
            self.need,
            self.evidence,
            self.replies_to,
            says_ack,
        )
        staging.check(gates.secret_gate(text, "the message, line "))
        staging.workspace.write(path, text)
        return message_id(path)


@frozen
class Acknowledge(Intent):
    """Acknowledge messages. A person's reply is an acknowledgement with a text."""

    names: tuple[str, ...]
    reply: str | None = None
    reason: str = ""
    nonce: str = field(default_factory=lambda: secrets.token_hex(6))

    # The inbox only grows. After an undo the message stays, but no longer counts as an acknowledgement.
    audit = AuditAction(ACK, undo=UndoRule.KEEP_FILES)

    def stage(self, staging: Staging) -> Outcome:
        rows = self._find_rows(staging)
        if self.reply is None:
            rows = [row for row in rows if row.is_unread]
        else:
            staging.check(gates.required(self.reply, "text", "say something"))
        if not rows:
            raise Refused("there is nothing unread to acknowledge")
        record_as_read(staging, rows)
        messages = [row.message for row in rows]
        senders = dict.fromkeys(message.author for message in messages if message.author)
        ids = dict.fromkeys(message.id for message in messages)
        answer = Send(self.reply or "", to=", ".join(senders), replies_to=tuple(ids), nonce=self.nonce)
        answer.write(staging, says_ack=True)
        verb = "Acknowledge" if self.reply is None else "Reply to"
        titles = [message.title for message in messages]
        return Outcome(f"{verb} {title_or_count(titles, 'message')}", self.reason)

    def _find_rows(self, staging: Staging) -> list[InboxRow]:
        """Find the named messages. Several rows can have one id, and then all of them are meant."""
        rows = read_inbox(staging.base)
        rows_by_id: dict[str, list[InboxRow]] = {}
        for row in rows:
            rows_by_id.setdefault(row.message.id, []).append(row)
        messages = [row.message for row in rows]
        ids = [
            name if name in rows_by_id else find_work_item(messages, name, "message").id
            for name in self.names
        ]
        return [row for found_id in dict.fromkeys(ids) for row in rows_by_id[found_id]]


def record_as_read(staging: Staging, rows: Iterable[InboxRow]) -> None:
    """Name the messages in the audit entry, with the text that the person has read."""
    for row in rows:
        staging.expect_unchanged(row.message.hash + tampering_mark(row))
        staging.entry.record_work_item(row.message, {Mark.TAMPERING: tampering_mark(row)})
        staging.entry.keep(row.message)
