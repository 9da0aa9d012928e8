"""What each tool does. `model/agent_tools.py` has their definitions."""

from collections.abc import Mapping
from typing import Any

from memtui.actions.engine.plan import Intent
from memtui.actions.inbox.incidents import OpenIncident
from memtui.actions.inbox.messages import Send
from memtui.actions.inbox.tasks import SetTask
from memtui.actions.lifecycle.add import Add
from memtui.actions.lifecycle.state_and_log import AppendLog, SetState
from memtui.actions.lifecycle.use import RecordUse
from memtui.actions.queue.propose import Propose
from memtui.curator.curator import Curator
from memtui.errors import UsageError
from memtui.model.agent_tools import TOOLS
from memtui.model.inbox import Priority, Section, TaskStatus
from memtui.model.layer import Layer, Status
from memtui.model.memory import Memory
from memtui.model.proposal import Justification
from memtui.queries.budget.start_up_text import context_of, reader_profile
from memtui.queries.inbox.messages import unread_by
from memtui.queries.inbox.tasks import list_tasks
from memtui.queries.lifecycle.lineage import lineage_of
from memtui.queries.lookup import find_anything
from memtui.queries.queue.outcomes import outcomes
from memtui.queries.search import Searcher
from memtui.text.display import one_line
from memtui.text.secrets.detection import masked_text

_FOUND = 10
_TYPES = {"string": str, "boolean": bool, "integer": int}


class Tools:
    """The curator's actor is the author of all that they write; no argument can say otherwise."""

    def __init__(self, curator: Curator) -> None:
        self._curator, self._agent = curator, curator.actor.name

    def call(self, name: str, arguments: Mapping[str, Any]) -> str:
        schema = next((tool["inputSchema"] for tool in TOOLS if tool["name"] == name), None)
        if not schema:
            raise UsageError(f"there is no tool called {name}")
        known = {
            key: value
            for key, value in arguments.items()
            if key in schema["properties"] and value is not None
        }
        for key, wanted in schema["properties"].items():
            if key not in known and key in schema.get("required", ()):
                raise UsageError(f"{name} needs {key}")
            if key in known and (
                type(known[key]) is not _TYPES[wanted["type"]]
                or known[key] not in wanted.get("enum", [known[key]])
            ):
                raise UsageError(
                    f"{key} must be {' or '.join(wanted.get('enum', ())) or 'of type ' + wanted['type']}"
                )
        ignored = ", ".join(sorted(arguments.keys() - schema["properties"].keys()))
        answer: str = getattr(self, name)(**known)
        return masked_text(answer) + (ignored and f"\n(Not arguments, and ignored: {ignored})")

    def _do(self, intent: Intent) -> str:
        plan = self._curator.plan(intent)
        if plan.existing:
            advice = "Nothing was written. Record a use of it, or propose an edit; or add again with anyway."
            return f"exists: {plan.existing.id}\n{advice}\n\n{plan.existing.text}"
        plan = self._curator.apply(plan).plan
        return "\n".join([f"id: {plan.created}", plan.change.summary, *map(str, plan.warnings)])

    def context(self, workstream: str = "", topic: str = "", max_tokens: int = 0) -> str:
        snapshot = self._curator.refresh()
        profile = reader_profile(snapshot, "", workstream, self._agent)
        return context_of(snapshot, profile, [topic], max_tokens).text or "There is no memory yet."

    def search(self, query: str) -> str:
        snapshot = self._curator.refresh()
        found = sorted(
            Searcher(snapshot.memories).find(query),
            key=lambda memory: memory.status is not Status.ACTIVE,
        )
        lineage = lineage_of(snapshot)

        def row(memory: Memory) -> str:
            successors = ", ".join(later.id for later in lineage.latest(memory))
            state = memory.caution(snapshot.context.today) or memory.status + (
                successors and f" by {successors}"
            )
            return one_line(
                f"{memory.id} [{memory.layer}, {state}] "
                f"{memory.title}{memory.description and ': '}{memory.description}"
            )

        more = [f"and {len(found) - _FOUND} more; add a word"] * (len(found) > _FOUND)
        return "\n".join([*map(row, found[:_FOUND]), *more]) or "Nothing matches."

    def read(self, id: str) -> str:
        snapshot = self._curator.refresh()
        item = find_anything(snapshot, id)
        if not isinstance(item, Memory):
            return item.text
        caution = item.caution(snapshot.context.today)
        return (
            f"[{item.layer}, {item.status}{caution and f', {caution}: verify first'}] "
            f"{item.path}\n{item.text}"
        )

    def add(
        self,
        title: str,
        body: str,
        workstream: str = "",
        kind: str = "",
        source: str = "",
        anyway: bool = False,
    ) -> str:
        return self._do(
            Add(
                title,
                body,
                workstream,
                kind.removeprefix("note"),
                _some(source),
                "",
                anyway,
                held=bool(workstream),
            )
        )

    def set_state(self, workstream: str, body: str) -> str:
        return self._do(SetState(workstream, body))

    def append_log(self, text: str, workstream: str = "") -> str:
        return self._do(AppendLog(text, workstream))

    def propose(
        self,
        id: str,
        why: str,
        to: str = "",
        text: str = "",
        supersedes: str = "",
        workstream: str = "",
        source: str = "",
        enforced_by: str = "",
    ) -> str:
        justification = Justification(workstream, _some(source), why, enforced_by, _some(supersedes))
        return self._do(Propose(id, Layer(to) if to else None, justification, text=text))

    def proposals(self) -> str:
        return (
            "\n".join(map(str, outcomes(self._curator.refresh(), self._agent)[: 3 * _FOUND]))
            or "You have made none."
        )

    def used(self, id: str, workstream: str = "", failed: bool = False, note: str = "") -> str:
        return self._do(RecordUse(id, failed, workstream, note=note))

    def send(
        self,
        text: str,
        priority: str = "normal",
        to: str = "",
        need: str = "",
        evidence: str = "",
        re: str = "",
    ) -> str:
        return self._do(Send(text, Priority(priority), to, need, _some(evidence), _some(re)))

    def inbox(self) -> str:
        rows = (
            f"{m.id} [{m.priority}] {m.author or 'unsigned'}: {one_line(m.body)}"
            + (m.need and f"; need: {one_line(m.need)}")
            for m in unread_by(self._curator.refresh(), self._agent)[: 3 * _FOUND]
        )
        return "\n".join(rows) or "Nothing is unread."

    def open_incident(self, title: str, what: str, cause: str = "", source: str = "") -> str:
        return self._do(OpenIncident(title, "", {Section.WHAT: what, Section.CAUSE: cause}, _some(source)))

    def tasks(self, workstream: str = "", role: str = "") -> str:
        tasks = list_tasks(self._curator.refresh(), False, role, workstream)[: 3 * _FOUND]
        return (
            "\n".join(
                f"{t.id} [{t.priority}, {t.status}{t.claimed_by and ' by '}{t.claimed_by}] {t.title}"
                for t in tasks
            )
            or "No task is open."
        )

    def set_task(self, id: str, status: str, note: str = "") -> str:
        return self._do(SetTask(id, TaskStatus(status), note))


def _some(value: str) -> tuple[str, ...]:
    return (value.strip(),) if value.strip() else ()
