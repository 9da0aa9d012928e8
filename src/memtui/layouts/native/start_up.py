"""The start-up read of a native profile."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from enum import IntEnum, auto

from memtui.layouts.inbox.incidents import INCIDENTS
from memtui.layouts.inbox.new_message import INBOX
from memtui.layouts.inbox.tasks import TASKS
from memtui.layouts.native.index import Index, build_index, grouped
from memtui.layouts.native.memories import INDEX
from memtui.model.audit import AuditEntry
from memtui.model.inbox import ACK, EVERYONE, LONG_AGO, Incident, Message, Section, Task, WorkItem
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.model.profile import LoadedAs, LoadedFile
from memtui.model.snapshot import StoreContext
from memtui.text.content import Text
from memtui.text.dates import find_date
from memtui.text.display import shorten, visible_line

_LISTED = 10


class Importance(IntEnum):
    """Over a limit, the lowest is dropped first."""

    OLD_LOG = auto()
    LOG = auto()
    TASKS = auto()
    MESSAGES = auto()
    RULES = auto()
    LESSON = auto()
    INDEX = auto()
    STATE = auto()


@dataclass(frozen=True)
class Reader:
    workstream: str = ""
    agent: str = ""
    other_workstreams: Collection[str] = ()

    def is_meant(self, message: Message) -> bool:
        """With no name of its own, a reader is shown all that is not for another workstream."""
        named = message.recipients - EVERYONE
        if not named or named & {self.workstream.casefold(), self.agent.casefold()}:
            return True
        return not self.agent and named.isdisjoint(map(str.casefold, self.other_workstreams))


def loaded(memory: Memory, today: date, importance: int = Importance.LESSON) -> LoadedFile:
    if caution := memory.caution(today):
        text = f"({caution}: verify first)\n{memory.text}"
        return LoadedFile.of(memory.path, memory.layer, text, importance=importance)
    size = Text(memory.text).size
    return LoadedFile(memory.path, memory.layer, size, memory.tokens, memory.text, importance=importance)


class StartUp:
    """What all native profiles have in common is worked out once."""

    def __init__(
        self, context: StoreContext, memories: Sequence[Memory], work_items: Sequence[WorkItem], cap: int
    ) -> None:
        self._context, self._work_items, self._cap = context, work_items, cap
        self.groups = grouped(context.config.folder, memories, context.today)
        always, today = Load.ALWAYS, context.today
        candidates = sorted(
            [m for m in memories if m.kind or m.load is always], key=lambda memory: -memory.layer.rank
        )
        self._always = [
            (
                m,
                loaded(
                    m,
                    today,
                    Importance.STATE
                    if m.kind == "state" and m.layer is not Layer.POLICY
                    else Importance.LESSON,
                ),
            )
            for m in candidates
            if m.loads_at_start and m.layer is not Layer.INDEX
        ]
        self._logs = [m for m in candidates if m.kind == "log" and m.load is Load.ON_DEMAND]
        self.workstreams = sorted({group.workstream for group in self.groups} - {""})

    def index(self, workstream: str) -> Index:
        return build_index(
            [g for g in self.groups if not workstream or g.workstream in ("", workstream)], self._cap
        )

    def files(self, index: Index, workstream: str, agent: str) -> Iterator[LoadedFile]:
        context, today, own = self._context, self._context.today, ("", workstream)
        reader = Reader(workstream, agent, {*self.workstreams} - {workstream} if workstream else ())
        always = [(memory, file) for memory, file in self._always if memory.workstream in own]
        yield from (file for _, file in always if file.layer is Layer.POLICY)
        yield LoadedFile.of(
            f"{context.config.folder}/{INDEX}", Layer.INDEX, index.text, importance=Importance.INDEX
        )
        yield from sorted(
            (f for _, f in always if f.layer is not Layer.POLICY),
            key=lambda f: f.importance == Importance.STATE,
        )
        logs = [memory for memory in self._logs if memory.workstream in own]
        for back, importance in ((0, Importance.LOG), (1, Importance.OLD_LOG)):
            day = today - timedelta(days=back)
            yield from (loaded(m, today, importance) for m in logs if (find_date(m.path) or m.created) == day)
        lists = (
            ("Open tasks", TASKS, Importance.TASKS, _tasks(self._work_items, reader)),
            ("Unread messages", INBOX, Importance.MESSAGES, _messages(context, self._work_items, reader)),
            (
                "Rules from incidents",
                INCIDENTS,
                Importance.RULES,
                _rules(self._work_items, [memory for memory, _ in always]),
            ),
        )
        for title, name, importance, lines in lists:
            if lines:
                folder = context.folder_for(name)
                more = [f"and {len(lines) - _LISTED} more in {folder}/{name}/"] * (len(lines) > _LISTED)
                text = f"## {title}\n" + "".join(f"- {visible_line(one)}\n" for one in lines[:_LISTED] + more)
                yield LoadedFile.of(
                    f"{folder}/{name}/",
                    Layer.SCRATCH,
                    text,
                    note=title.lower(),
                    role=LoadedAs.SUMMARY,
                    importance=importance,
                )


def _tasks(work_items: Sequence[WorkItem], reader: Reader) -> list[str]:
    own = reader.workstream.casefold()
    tasks = [t for t in work_items if isinstance(t, Task) and not t.status.is_end]
    return [
        f"[{task.priority}] {task.title} ({task.id}, {task.status}"
        + (task.claimed_by and f" by {task.claimed_by}")
        + ")"
        for task in sorted(tasks, key=lambda task: (task.priority.rank, task.time or LONG_AGO))
        if not own or task.workstream.casefold() in ("", own)
    ]


def unread_messages(context: StoreContext, work_items: Sequence[WorkItem], reader: Reader) -> list[Message]:
    """The most urgent first, each alarm once. A person's answer is shown for two days."""
    messages = [
        work_item
        for work_item in work_items
        if isinstance(work_item, Message) and work_item.body and not work_item.is_stray
    ]
    acks = {s.id: entry for entry in context.audit.in_effect if entry.action == ACK for s in entry.subjects}
    read = {m.id for m in messages if m.id in acks and _is_settled(context, m, acks[m.id], reader)}
    for message in (work_item for work_item in work_items if isinstance(work_item, Message)):
        if reader.agent and message.author.casefold() == reader.agent.casefold():
            read.update([message.id, *message.replies_to])
    recent = context.now - timedelta(days=2)
    newest: dict[tuple[str, str], Message] = {}
    for message in sorted(messages, key=lambda message: message.time or LONG_AGO, reverse=True):
        is_current = not message.says_ack or (message.time or LONG_AGO) > recent
        if message.id not in read and is_current and reader.is_meant(message):
            newest.setdefault((message.author, re.sub(r"\d+", "0", message.title)), message)
    return sorted(newest.values(), key=lambda message: message.priority.rank)


def _is_settled(context: StoreContext, message: Message, ack: AuditEntry, reader: Reader) -> bool:
    """Tell whether a person's acknowledgement ends a message for this reader.

    It ends one that was for that person, or for nobody by name. An agent that it names has it until it
    answers. Other readers may never answer, so they have it for as long as a state stays fresh.
    """
    if reader.agent.casefold() in message.recipients:
        return False
    if message.recipients <= {ack.actor_name.casefold(), ack.actor_email}:
        return True
    return context.now - ack.time > timedelta(days=context.config.lifecycle.state_days)


def _messages(context: StoreContext, work_items: Sequence[WorkItem], reader: Reader) -> list[str]:
    return [
        f"[{m.priority}] {m.author or 'unsigned'}{m.to and ' to '}{m.to}: {m.title}"
        + (m.need and f"; need: {shorten(m.need, 100)}")
        + f" ({m.id})"
        for m in unread_messages(context, work_items, reader)
    ]


def _rules(work_items: Sequence[WorkItem], always: Sequence[Memory]) -> list[str]:
    """One that has become a memory which loads is not said twice."""
    cited = {source for memory in always for source in memory.sources}
    incidents = [i for i in work_items if isinstance(i, Incident) and Section.RULE in i.sections]
    return [
        f"{shorten(incident.sections[Section.RULE], 400)} ({incident.source})"
        for incident in sorted(incidents, key=lambda incident: incident.time or LONG_AGO, reverse=True)
        if incident.source not in cited
    ]
