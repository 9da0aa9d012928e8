"""Add a task, and change one. Both stamp the dates and add to its log."""

import secrets
from dataclasses import dataclass, field

from memtui.actions.engine import gates
from memtui.actions.engine.origin import quote_origin
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.layouts.inbox.tasks import TASKS, with_log_line
from memtui.model.inbox import Priority, TaskStatus
from memtui.queries.lookup import find_work_item
from memtui.text.content import line_end, with_lf
from memtui.text.display import one_line, quoted
from memtui.text.frontmatter import render_header, set_keys
from memtui.text.splice import append_block, slug


@dataclass(frozen=True)
class AddTask(Intent):
    title: str = ""
    body: str = ""
    role: str = ""
    priority: Priority | None = None
    workstream: str = ""
    origin: str = ""
    """A message or a memory that it cites."""
    nonce: str = field(default_factory=lambda: secrets.token_hex(2))

    open_to_agents = True

    @property
    def mentions(self) -> tuple[str, ...]:
        return (self.origin,) if self.origin else ()

    def stage(self, staging: Staging) -> Outcome:
        origin, now = quote_origin(staging, self.origin), staging.context.now
        title = one_line(self.title or origin.need or origin.title)
        staging.check(gates.given(title, "title", "give it a title"))
        staging.name_workstream(self.workstream)
        keys: dict[str, str | list[str]] = {
            "status": TaskStatus.OPEN.value,
            "priority": (self.priority or origin.priority).value,
            "role": one_line(self.role),
            "workstream": one_line(self.workstream),
            "author": staging.actor.name,
            "created": now.isoformat(timespec="seconds"),
            "sources": list(origin.sources),
        }
        text = render_header(keys) + f"# {title}\n"
        if body := with_lf(self.body or origin.body).strip("\n"):
            text = append_block(text, body, "\n")
        staging.check(gates.secret_gate(text, "the task, line "))
        path = f"{staging.context.folder_for(TASKS)}/{TASKS}/{slug(title, 40)}-{self.nonce}.md"
        task = staging.write_work_item(path, with_log_line(text, now, staging.actor.name, "added"))
        return Outcome("task", f"Add the task {quoted(title)}", created=task.id)


@dataclass(frozen=True)
class SetTask(Intent):
    """What is None stays as it is."""

    name: str
    status: TaskStatus | None = None
    note: str = ""
    role: str | None = None
    priority: Priority | None = None
    workstream: str | None = None

    open_to_agents = is_contested = True

    @property
    def mentions(self) -> tuple[str, ...]:
        return (self.name,)

    def stage(self, staging: Staging) -> Outcome:
        task, actor, now = (
            find_work_item(staging.base.tasks, self.name, "task"),
            staging.actor,
            staging.context.now,
        )
        stamp = now.isoformat(timespec="seconds")
        staging.check(gates.task_gates(task, actor, self.status))
        staging.name_workstream(self.workstream or "")
        wanted = {
            "status": self.status,
            "role": self.role,
            "priority": self.priority,
            "workstream": self.workstream,
        }
        changed = {
            key: one_line(value)
            for key, value in wanted.items()
            if value is not None and value != getattr(task, key)
        }
        keys: dict[str, str | list[str] | None] = {key: value or None for key, value in changed.items()}
        if self.status and "status" in changed:
            keys["ended"] = stamp if self.status.is_end else None
            if self.status in (TaskStatus.CLAIMED, TaskStatus.OPEN):
                is_claim = self.status is TaskStatus.CLAIMED
                keys |= {
                    "claimed_by": actor.name if is_claim else None,
                    "claimed": stamp if is_claim else None,
                }
        what = ", ".join(
            value if key == "status" else f"{key} {value or 'cleared'}" for key, value in changed.items()
        )
        line = " — ".join(filter(None, [what, self.note.strip()]))
        staging.check(gates.given(line, "status", "nothing would change; give a new status, or a note"))
        staging.check(gates.secret_gate(line, "the note, line "))
        text = set_keys(task.text, keys | {"updated": stamp}, line_end(task.text))
        staging.write_work_item(task.path, with_log_line(text, now, actor.name, line))
        return Outcome("task", f"Set the task {quoted(task.title)}: {what or 'a note'}", created=task.id)
