"""Send a message, and acknowledge or answer some. Each only ever adds a file."""

import secrets
from dataclasses import dataclass, field

from memtui.actions.engine import gates
from memtui.actions.engine.plan import Intent, Outcome, named
from memtui.actions.engine.staging import Staging
from memtui.errors import Refused
from memtui.layouts.inbox.new_message import INBOX, format_message, message_id, message_path
from memtui.model.change import Mark
from memtui.model.inbox import ACK, Priority, title_of
from memtui.queries.inbox.messages import InboxRow, read_inbox, tampering_mark
from memtui.queries.lookup import find_work_item
from memtui.text.display import quoted


@dataclass(frozen=True)
class Send(Intent):
    text: str
    priority: Priority = Priority.NORMAL
    to: str = ""
    need: str = ""
    evidence: tuple[str, ...] = ()
    replies_to: tuple[str, ...] = ()
    nonce: str = field(default_factory=lambda: secrets.token_hex(6))

    open_to_agents = is_own_record = True

    def stage(self, staging: Staging) -> Outcome:
        staging.check(gates.given(self.text, "text", "say something"))
        name = self.write(staging)
        return Outcome("send", f"Send {quoted(title_of(self.text))}", created=name)

    def write(self, staging: Staging, says_ack: bool = False) -> str:
        """Returns its id."""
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


@dataclass(frozen=True)
class Acknowledge(Intent):
    """A person's reply is an acknowledgement with words in it."""

    names: tuple[str, ...]
    reply: str | None = None
    reason: str = ""
    nonce: str = field(default_factory=lambda: secrets.token_hex(6))

    def stage(self, staging: Staging) -> Outcome:
        mails = read_inbox(staging.base)
        by_id: dict[str, list[InboxRow]] = {}
        for mail in mails:
            by_id.setdefault(mail.message.id, []).append(mail)
        messages = [mail.message for mail in mails]
        ids = dict.fromkeys(
            n if n in by_id else find_work_item(messages, n, "message").id for n in self.names
        )
        chosen = [mail for name in ids for mail in by_id[name] if mail.is_unread or self.reply is not None]
        if not chosen:
            raise Refused("there is nothing unread to acknowledge")
        if self.reply is not None:
            staging.check(gates.given(self.reply, "text", "say something"))
        for mail in chosen:
            staging.reviewed.append(mail.message.hash + tampering_mark(mail))
            staging.record_work_item(mail.message, {Mark.TAMPERING: tampering_mark(mail)})
            staging.keep(mail.message)
        senders = ", ".join(dict.fromkeys(filter(None, (mail.message.author for mail in chosen))))
        answered = tuple(dict.fromkeys(mail.message.id for mail in chosen))
        Send(self.reply or "", to=senders, replies_to=answered, nonce=self.nonce).write(
            staging, says_ack=True
        )
        what = named([mail.message.title for mail in chosen], "message")
        return Outcome(ACK, f"{'Acknowledge' if self.reply is None else 'Reply to'} {what}", self.reason)
