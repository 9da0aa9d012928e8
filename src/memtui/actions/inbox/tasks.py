"""Add a task, or change one. Both set its dates and add a line to its log."""

import secrets
from collections.abc import Iterator
from dataclasses import field

from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction, NeedsOwner
from memtui.actions.engine.origin import quote_origin
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.frozen import frozen
from memtui.layouts.inbox.tasks import TASKS, with_log_line
from memtui.model.change import Actor, Check
from memtui.model.inbox import Priority, Task, TaskStatus
from memtui.queries.lookup import find_work_item
from memtui.text.content import line_end, with_lf
from memtui.text.display import one_line, quoted
from memtui.text.frontmatter import render_header, set_keys
from memtui.text.splice import append_block, slug


@frozen
class AddTask(Intent):
    title: str = ""
    body: str = ""
    role: str = ""
    priority: Priority | None = None
    workstream: str = ""
    origin: str = ""
    """A message or a memory that it cites."""
    nonce: str = field(default_factory=lambda: secrets.token_hex(2))

    audit = AuditAction("task", needs_owner=NeedsOwner.NEVER)
    open_to_agents = True

    @property
    def items_to_read(self) -> tuple[str, ...]:
        return (self.origin,) if self.origin else ()

    def stage(self, staging: Staging) -> Outcome:
        origin = quote_origin(staging, self.origin)
        now = staging.context.now
        title = one_line(self.title or origin.need or origin.title)
        staging.check(gates.required(title, "title", "give it a title"))
        staging.note_workstream(self.workstream)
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
        body = with_lf(self.body or origin.body).strip("\n")
        if body:
            text = append_block(text, body, "\n")
        staging.check(gates.secret_gate(text, "the task, line "))
        path = self.path_in(staging, title)
        task = staging.write_work_item(path, with_log_line(text, now, staging.actor.name, "added"))
        return Outcome(f"Add the task {quoted(title)}", created=task.id)

    def path_in(self, staging: Staging, title: str) -> str:
        return f"{staging.context.folder_for(TASKS)}/{TASKS}/{slug(title, 40)}-{self.nonce}.md"


@frozen
class SetTask(Intent):
    """Change a task. What is None stays as it is."""

    name: str
    status: TaskStatus | None = None
    note: str = ""
    role: str | None = None
    priority: Priority | None = None
    workstream: str | None = None

    audit = AuditAction("task", needs_owner=NeedsOwner.NEVER)
    open_to_agents = True
    needs_lock = True

    @property
    def items_to_read(self) -> tuple[str, ...]:
        return (self.name,)

    def stage(self, staging: Staging) -> Outcome:
        task = find_work_item(staging.base.tasks, self.name, "task")
        if self.status:
            staging.check(_status_gates(task, staging.actor, self.status))
        staging.note_workstream(self.workstream or "")
        changes = self._changes(task)
        what = ", ".join(_describe_change(key, value) for key, value in changes.items())
        log_line = " — ".join(part for part in (what, self.note.strip()) if part)
        staging.check(
            gates.required(log_line, "status", "nothing would change; give a new status, or a note")
        )
        staging.check(gates.secret_gate(log_line, "the note, line "))

        now = staging.context.now
        timestamp = now.isoformat(timespec="seconds")
        keys = {key: value or None for key, value in changes.items()}
        if self.status and "status" in changes:
            keys |= _status_keys(self.status, staging.actor, timestamp)
        keys["updated"] = timestamp
        text = set_keys(task.text, keys, line_end(task.text))
        staging.write_work_item(task.path, with_log_line(text, now, staging.actor.name, log_line))
        return Outcome(f"Set the task {quoted(task.title)}: {what or 'a note'}", created=task.id)

    def _changes(self, task: Task) -> dict[str, str]:
        """Return the header keys that get another value."""
        values = {
            "status": (task.status, self.status),
            "role": (task.role, self.role),
            "priority": (task.priority, self.priority),
            "workstream": (task.workstream, self.workstream),
        }
        return {key: one_line(new) for key, (old, new) in values.items() if new is not None and new != old}


def _describe_change(key: str, value: str) -> str:
    return value if key == "status" else f"{key} {value or 'cleared'}"


def _status_keys(status: TaskStatus, actor: Actor, timestamp: str) -> dict[str, str | None]:
    """Return the other header keys that change with the status. None removes a key."""
    keys = {"ended": timestamp if status.is_end else None}
    if status is TaskStatus.CLAIMED:
        keys |= {"claimed_by": actor.name, "claimed": timestamp}
    elif status is TaskStatus.OPEN:
        keys |= {"claimed_by": None, "claimed": None}
    return keys


def _status_gates(task: Task, actor: Actor, status: TaskStatus) -> Iterator[Check]:
    """Block a second claim, and an agent that would change another's task or reopen one that has ended."""
    is_claimed = task.status is TaskStatus.CLAIMED
    claimant = task.claimed_by
    if is_claimed and not claimant:
        claimant = "someone"
    belongs_to_another = not task.status.is_end and claimant not in ("", actor.name)
    if status is TaskStatus.CLAIMED and (is_claimed or belongs_to_another):
        yield gates.blocked("claim", f"{claimant} has claimed it already")
    elif actor.is_agent and belongs_to_another:
        yield gates.blocked(
            "claim", f"{claimant} has claimed it; only they, or a person, may change its status"
        )
    elif actor.is_agent and task.status.is_end:
        yield gates.blocked("status", f"it has ended as {task.status}; only a person may reopen it")
