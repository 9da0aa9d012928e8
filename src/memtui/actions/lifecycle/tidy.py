"""Review many memories in one Change: a tidy, and the closing of a workstream."""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace

from memtui.actions.engine import gates
from memtui.actions.engine.amending import stage_amendment
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.losses import NEEDS_PERSON
from memtui.actions.engine.moving import MoveOptions, stage_move
from memtui.actions.engine.open_proposals import close_proposals
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.safe_subset import split_by_safety
from memtui.actions.engine.staging import Regenerate, Staging
from memtui.actions.lifecycle.archive import record_move, stage_archive
from memtui.actions.lifecycle.dates import stage_dates
from memtui.errors import UsageError
from memtui.frozen import frozen
from memtui.layouts.archiver import Place
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.proposal import Justification
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.renewal import confirmed_dates, extended_dates, pinned_dates
from memtui.queries.lifecycle.tidy import (
    TidyAction,
    TidyItem,
    closing_items,
    day_of_log,
    find_workstream,
    tidy_items,
)
from memtui.queries.lookup import find_memory
from memtui.text.content import line_end
from memtui.text.display import quoted

_MemoriesByAction = Mapping[TidyAction, Sequence[Memory]]


@frozen
class Tidy(Intent):
    choices: Mapping[str, TidyAction] = field(default_factory=dict)
    """By a memory's name, what the person chose instead of the default."""
    options: MoveOptions = field(default_factory=MoveOptions)

    audit = AuditAction("tidy")

    def stage(self, staging: Staging) -> Outcome:
        chosen_refs = {find_memory(staging.base, name).ref for name in self.choices}
        items = [item for item in tidy_items(staging.base) if item.action is not TidyAction.LEAVE]
        defaults = [item for item in items if item.memory.ref not in chosen_refs]
        safe, unsafe = split_by_safety(staging, defaults, _TidyItems)
        for item, loss in unsafe:
            staging.warn(NEEDS_PERSON, f"{quoted(item.memory.title, 60)} is left: {loss}")
        return _TidyItems(safe, self.choices, self.options).stage(staging)


@frozen
class _TidyItems(Intent):
    items: Sequence[TidyItem]
    choices: Mapping[str, TidyAction] = field(default_factory=dict)
    options: MoveOptions = field(default_factory=MoveOptions)

    audit = Tidy.audit

    def stage(self, staging: Staging) -> Outcome:
        staging.regenerate(Regenerate.ALL)
        memories = _sort_by_action(staging.base, self.items, self.choices)
        _stage_actions(staging, memories, self.options, Layer.DECISION)
        summary = f"Tidy: {_format_counts(memories) or 'refresh the index'}"
        return Outcome(summary, self.options.reason, is_automatic=not self.choices)


@frozen
class Close(Intent):
    workstream: str
    choices: Mapping[str, TidyAction] = field(default_factory=dict)
    """By a memory's name, what the person chose instead of the default."""
    options: MoveOptions = field(default_factory=MoveOptions)
    to: Layer = Layer.DECISION

    audit = AuditAction("close")

    def stage(self, staging: Staging) -> Outcome:
        name = find_workstream(staging.base, self.workstream)
        staging.check(gates.owner_gate(staging, Layer.WORKSTREAM, name))
        justification = self.options.justification.over(Justification(sources=(f"workstream:{name}",)))
        memories = _sort_by_action(staging.base, closing_items(staging.base, name), self.choices, name)
        _stage_actions(staging, memories, replace(self.options, justification=justification), self.to)
        summary = f"Close {name}: {_format_counts(memories) or 'nothing is left in it'}"
        return Outcome(summary, self.options.reason, scope=name)


def _sort_by_action(
    snapshot: Snapshot, items: Sequence[TidyItem], choices: Mapping[str, TidyAction], workstream: str = ""
) -> _MemoriesByAction:
    """Group the memories by what is done with them. The person's choices replace the items' defaults."""
    chosen = {item.memory.ref: (item.memory, item.action) for item in items}
    for name, action in choices.items():
        memory = find_memory(snapshot, name)
        if workstream and memory.ref not in chosen:
            raise UsageError(f"{memory.id} is not in the workstream {workstream}")
        chosen[memory.ref] = (memory, action)
    memories: dict[TidyAction, list[Memory]] = {action: [] for action in TidyAction}
    for memory, action in chosen.values():
        memories[action].append(memory)
    del memories[TidyAction.LEAVE]
    return memories


def _stage_actions(
    staging: Staging, memories: _MemoriesByAction, options: MoveOptions, promote_to: Layer
) -> None:
    staging.require_confirmation()
    for action, group in memories.items():
        staging.expect_unchanged(*(memory.hash + action for memory in group))
    for memory in memories[TidyAction.CONFIRM]:
        stage_dates(staging, memory, confirmed_dates(staging.context, memory), memory.title)
    for memory in memories[TidyAction.EXTEND]:
        stage_dates(staging, memory, extended_dates(staging.context, memory), memory.title)
    for memory in memories[TidyAction.PIN]:
        stage_dates(staging, memory, pinned_dates(staging.context, memory), memory.title)
    for memory in memories[TidyAction.FLAG]:
        staging.check(gates.change_gates(staging, memory), memory.title)
        text = staging.archiver(memory).with_doubt(memory, is_doubted=True)
        stage_amendment(staging, memory, text, {})
    for memory in memories[TidyAction.PROMOTE]:
        stage_move(staging, memory, promote_to, options, about=memory.title)
    stage_archive(staging, memories[TidyAction.ARCHIVE])
    _roll_up(staging, memories[TidyAction.ROLL])


def _format_counts(memories: _MemoriesByAction) -> str:
    """Return a text such as "archive 3, roll up 2"."""
    counts = []
    for action, group in memories.items():
        if group:
            verb = "roll up" if action is TidyAction.ROLL else action
            counts.append(f"{verb} {len(group)}")
    return ", ".join(counts)


def _roll_up(staging: Staging, logs: Sequence[Memory]) -> None:
    """Move each daily log, with its header, into its month's file, under a heading that gives its path."""
    moves = []
    for log in sorted(logs, key=lambda log: log.path):
        staging.check(gates.change_gates(staging, log), log.title)
        month = f"{day_of_log(log):%Y-%m}"
        path = staging.archiver(log).month_file(log, month)
        staging.workspace.append(path, f"## {log.path}", f"# Logs of {month}\n")
        content = staging.workspace.content(path)
        text = log.text.removesuffix("\n") + "\n"
        staging.workspace.write(path, content + line_end(content) + text)
        staging.workspace.remove(log)
        close_proposals(staging, log)
        moves.append((log, Place(path)))
    for log, place in moves:
        record_move(staging, log, place)
