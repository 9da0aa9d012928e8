"""The lists of open tasks, unread messages and rules from incidents that an agent gets at start-up."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from memtui.layouts.importance import Importance
from memtui.layouts.inbox.incidents import INCIDENTS
from memtui.layouts.inbox.new_message import INBOX
from memtui.layouts.inbox.tasks import TASKS
from memtui.layouts.inbox.unread import Recipient, unread_messages
from memtui.model.inbox import LONG_AGO, Incident, Message, Section, Task, WorkItem
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.profile import LoadedAs, LoadedFile, Profile
from memtui.model.snapshot import StoreContext
from memtui.text.display import shorten, visible_line

_MOST_LISTED = 10


class WorkSummaries:
    """Adds the three lists to profiles. `memories` and `workstreams` are those of the profiles' layout."""

    def __init__(
        self,
        context: StoreContext,
        work_items: Sequence[WorkItem],
        memories: Sequence[Memory],
        workstreams: Collection[str],
    ) -> None:
        self._context = context
        self._work_items = work_items
        self._memories = memories
        self._workstreams = workstreams

    def add_to(self, profile: Profile, agent: str = "") -> Profile:
        """Return the profile with the lists after its own files, and before its tool definitions."""
        workstream = next(iter(profile.workstreams or ()), "")
        others = set(self._workstreams) - {workstream} if workstream else set()
        summaries = self._summaries(Recipient(workstream, agent, others))
        texts = [file for file in profile.files if file.role is not LoadedAs.TOOLS]
        tools = [file for file in profile.files if file.role is LoadedAs.TOOLS]
        return replace(profile, files=(*texts, *summaries, *tools))

    def _summaries(self, recipient: Recipient) -> Iterator[LoadedFile]:
        if tasks := self._open_tasks(recipient.workstream):
            yield self._summary("Open tasks", TASKS, Importance.TASKS, [_task_line(task) for task in tasks])
        if messages := unread_messages(self._context, self._work_items, recipient):
            lines = [_message_line(message) for message in messages]
            yield self._summary("Unread messages", INBOX, Importance.MESSAGES, lines)
        if rules := self._rule_lines(recipient.workstream):
            yield self._summary("Rules from incidents", INCIDENTS, Importance.RULES, rules)

    def _summary(self, title: str, folder_name: str, importance: Importance, lines: list[str]) -> LoadedFile:
        folder = f"{self._context.folder_for(folder_name)}/{folder_name}/"
        listed = lines[:_MOST_LISTED]
        if len(lines) > _MOST_LISTED:
            listed.append(f"and {len(lines) - _MOST_LISTED} more in {folder}")
        text = f"## {title}\n" + "".join(f"- {visible_line(line)}\n" for line in listed)
        return LoadedFile.of(
            folder, Layer.SCRATCH, text, note=title.lower(), role=LoadedAs.SUMMARY, importance=importance
        )

    def _open_tasks(self, workstream: str) -> list[Task]:
        tasks = [task for task in self._work_items if isinstance(task, Task) and not task.status.is_end]
        if workstream:
            tasks = [task for task in tasks if task.workstream.casefold() in ("", workstream.casefold())]
        return sorted(tasks, key=lambda task: (task.priority.rank, task.time or LONG_AGO))

    def _rule_lines(self, workstream: str) -> list[str]:
        """List the incidents' rules, newest first, less those that have become a memory which loads."""
        incidents = [work_item for work_item in self._work_items if isinstance(work_item, Incident)]
        incidents.sort(key=lambda incident: incident.time or LONG_AGO, reverse=True)
        lines = []
        for incident in incidents:
            if Section.RULE in incident.sections and not self._is_cited(incident, workstream):
                lines.append(f"{shorten(incident.sections[Section.RULE], 400)} ({incident.source})")
        return lines

    def _is_cited(self, incident: Incident, workstream: str) -> bool:
        return ("", incident.source) in self._citations or (workstream, incident.source) in self._citations

    @cached_property
    def _citations(self) -> set[tuple[str, str]]:
        """The workstream and each source of every memory that loads at start-up."""
        loading = [memory for memory in self._memories if memory.sources and memory.loads_at_start]
        return {(memory.workstream, source) for memory in loading for source in memory.sources}


def _task_line(task: Task) -> str:
    status = f"{task.status} by {task.claimed_by}" if task.claimed_by else task.status
    return f"[{task.priority}] {task.title} ({task.id}, {status})"


def _message_line(message: Message) -> str:
    line = f"[{message.priority}] {message.author or 'unsigned'}"
    if message.to:
        line += f" to {message.to}"
    line += f": {message.title}"
    if message.need:
        line += f"; need: {shorten(message.need, 100)}"
    return f"{line} ({message.id})"
