"""Find the questions and requests that wait for a person's answer."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from memtui.model.change import Actor
from memtui.model.inbox import EVERYONE, Message
from memtui.model.snapshot import Snapshot
from memtui.queries.inbox.messages import InboxRow, Thread, threads
from memtui.text.regex import Regex

_ANY_PERSON = frozenset({"human", "humans", "person", "lead", "owner", "user", "maintainer", "operator"})
_CODE = Regex(r"```.*?```|`[^`\n]*`", re.DOTALL)
_QUESTION = Regex(r"[\w)\]\"'”]\?+[*_]*(?:\s|$)|？")
_REQUEST = Regex(
    r"(?:^|[.!:;]\s+)(?:please|(?:can|could|would) you|may i)\b"
    r"|\b(?:needs?|(?:waiting|waits) (?:for|on)|awaiting) your\b",
    re.IGNORECASE | re.MULTILINE,
)
_NO_NEED = Regex(r"\W*(?:none|nothing|no action(?: needed)?|n/a|fyi)?\W*", re.IGNORECASE)


def mark_needs_answer(snapshot: Snapshot, rows: Sequence[InboxRow], person: Actor) -> list[InboxRow]:
    """Return the rows, with `needs_answer` set on those that wait for this person."""
    waiting = {row.message.id for row in rows if _asks(row.message, person) and not row.is_removed}
    if not waiting:
        return list(rows)
    # A person who has read a message, and sees it tracked as an incident or a task, has dealt with it.
    tracked = {source for item in snapshot.incidents for source in item.sources}
    tracked |= {source for item in snapshot.tasks for source in item.sources}
    conversations: dict[str, list[Thread]] = {}
    for thread in threads(rows):
        conversations.setdefault(thread.repeats[0].id, []).append(thread)
    for conversation in conversations.values():
        members = [row for thread in conversation for row in thread.rows]
        replies = [row for thread in conversation for row in thread.replies]
        is_tracked = any(row.message.source in tracked for row in members if not row.is_unread)
        for row in members:
            if (is_tracked and not row.is_unread) or _is_answered(row, replies, person):
                waiting.discard(row.message.id)
    return [replace(row, needs_answer=True) if row.message.id in waiting else row for row in rows]


def _asks(message: Message, person: Actor) -> bool:
    if message.says_ack or message.is_stray or _is_from(message, person):
        return False
    if message.recipients and message.recipients.isdisjoint(_names_of(person) | EVERYONE):
        return False
    if not _NO_NEED.fullmatch(message.need):
        return True
    text = _CODE.sub("code", message.body[:4000])
    return bool(_QUESTION.search(text) or _REQUEST.search(text))


def _names_of(person: Actor) -> set[str]:
    """Return the names by which a message may be addressed to the person."""
    name, email = person.name.casefold(), person.email.casefold()
    return {name, name.partition(" ")[0], email, email.partition("@")[0], *_ANY_PERSON} - {""}


def _is_from(message: Message, person: Actor) -> bool:
    return message.author.casefold() == person.name.casefold()


def _is_answered(question: InboxRow, replies: Collection[InboxRow], person: Actor) -> bool:
    """Tell whether someone else has replied since. No agent can answer in place of a named person."""
    asked = question.message
    is_for_person = not asked.recipients.isdisjoint(_names_of(person))
    for reply in replies:
        message = reply.message
        is_later = reply.time > question.time or asked.id in message.replies_to
        if not message.body or not is_later or message.author.casefold() == asked.author.casefold():
            continue
        if message.says_ack:
            if not reply.is_unread:  # else no audit entry vouches for it
                return True
        elif _is_from(message, person) or not is_for_person:
            return True
    return False
