"""Which messages an agent has yet to read."""

import re
from collections.abc import Collection, Sequence
from datetime import timedelta

from memtui.frozen import frozen
from memtui.model.audit import AuditEntry
from memtui.model.change import Subject
from memtui.model.inbox import ACK, EVERYONE, INCIDENT, LONG_AGO, Message, WorkItem
from memtui.model.snapshot import StoreContext

_ACK_SHOWN_FOR = timedelta(days=2)


@frozen
class Recipient:
    """The agent that reads. It may be known by its workstream, by its name, by both or by neither."""

    workstream: str = ""
    agent: str = ""
    other_workstreams: Collection[str] = ()

    def gets(self, message: Message) -> bool:
        """Tell whether the message is for it. With no name, it gets all that is not another workstream's."""
        addressed = message.recipients - EVERYONE
        if not addressed or addressed & {self.workstream.casefold(), self.agent.casefold()}:
            return True
        return not self.agent and addressed.isdisjoint(map(str.casefold, self.other_workstreams))


def unread_messages(
    context: StoreContext, work_items: Sequence[WorkItem], recipient: Recipient
) -> list[Message]:
    """List the unread messages, most urgent first. Of an alarm that repeats, only the newest is listed."""
    messages = [work_item for work_item in work_items if isinstance(work_item, Message)]
    read_ids = _read_ids(context, messages, recipient)
    newest: dict[tuple[str, str], Message] = {}
    for message in sorted(messages, key=lambda message: message.time or LONG_AGO, reverse=True):
        if not message.body or message.is_stray or message.id in read_ids:
            continue
        is_old_ack = message.says_ack and (message.time or LONG_AGO) <= context.now - _ACK_SHOWN_FOR
        if not is_old_ack and recipient.gets(message):
            title_without_numbers = re.sub(r"\d+", "0", message.title)
            newest.setdefault((message.author, title_without_numbers), message)
    return sorted(newest.values(), key=lambda message: message.priority.rank)


def acknowledged_in(entry: AuditEntry) -> list[Subject]:
    """Return the messages that an audit entry marks as read."""
    if entry.action not in (ACK, INCIDENT):
        return []
    return [subject for subject in entry.subjects if entry.action == ACK or subject.layer == Message.noun]


def _read_ids(context: StoreContext, messages: Sequence[Message], recipient: Recipient) -> set[str]:
    """Return the ids of the messages that the recipient wrote or answered, or that a person has settled."""
    acks = {}
    for entry in context.audit.in_effect:
        acks.update({subject.id: entry for subject in acknowledged_in(entry)})
    read_ids = set()
    for message in messages:
        if message.id in acks and _is_settled(context, message, acks[message.id], recipient):
            read_ids.add(message.id)
        if recipient.agent and message.author.casefold() == recipient.agent.casefold():
            read_ids.update([message.id, *message.replies_to])
    return read_ids


def _is_settled(context: StoreContext, message: Message, ack: AuditEntry, recipient: Recipient) -> bool:
    """Tell whether a person's acknowledgement ends a message for this recipient.

    It ends one that was for that person, or for nobody by name. An agent that the message names has it until
    it answers. Other agents may never answer, so they have it for as long as a state stays fresh.
    """
    if recipient.agent.casefold() in message.recipients:
        return False
    if message.recipients <= {ack.actor_name.casefold(), ack.actor_email}:
        return True
    return context.now - ack.time > timedelta(days=context.config.lifecycle.state_days)
