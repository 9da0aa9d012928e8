"""How a memory stands, given what lies outside its own file: the audit log, its uses and the clock."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from datetime import date
from typing import Any

from memtui.model.audit import AuditRecord
from memtui.model.change import NEVER, Mark
from memtui.model.layer import Load, Status
from memtui.model.lifecycle import days_after
from memtui.model.memory import Memory, Use
from memtui.model.snapshot import StoreContext


def with_derived_state(
    memories: Iterable[Memory],
    uses: Iterable[Use],
    context: StoreContext,
    layouts_with_dates: Collection[str],
) -> tuple[Memory, ...]:
    """`layouts_with_dates` are the layouts whose files hold their own dates."""
    uses_by_id: dict[str, list[Use]] = {}
    for use in uses:
        uses_by_id.setdefault(use.memory, []).append(use)
    recorded = {path for path, _ in context.audit.records}

    def derived(memory: Memory) -> Memory:
        record = context.audit.record_of(memory)
        if memory.asks_always and (memory.path, memory.id) in context.audit.agreed_always:
            memory = replace(memory, load=Load.ALWAYS)
        if record and record.marks and memory.layout not in layouts_with_dates:
            memory = _with_marks(memory, record, context.today)
        if (due := _due(memory, context)) != memory.due:
            memory = replace(memory, due=due)
        own = [
            use for name in sorted(record.ids if record else [memory.id]) for use in uses_by_id.get(name, ())
        ]
        if own:
            memory = replace(memory, uses=tuple(sorted(own, key=lambda use: use.id)))
            memory = replace(memory, doubted=_is_doubted(memory, record, context))
        return memory

    return tuple(
        [
            derived(m) if m.path in recorded or m.id in uses_by_id or m.review or m.kind == "state" else m
            for m in memories
        ]
    )


def _with_marks(memory: Memory, record: AuditRecord, today: date) -> Memory:
    marks = record.marks
    dates: dict[str, Any] = {
        mark.value: _day(marks, mark) for mark in (Mark.VERIFIED, Mark.REVIEW, Mark.EXPIRES) if mark in marks
    }
    sources = tuple(dict.fromkeys([*memory.sources, *filter(None, marks.get(Mark.SOURCES, "").split("\n"))]))
    memory = replace(
        memory, sources=sources, enforced_by=memory.enforced_by or marks.get(Mark.ENFORCED_BY, "")
    )
    memory = replace(memory, pinned=marks.get(Mark.EXPIRES) == NEVER, **dates)
    if record.successors and memory.status is Status.ARCHIVED:
        return replace(memory, status=Status.SUPERSEDED)
    if memory.status is Status.ACTIVE and memory.expires and memory.expires < today:
        return replace(memory, status=Status.EXPIRED)  # its own tool goes on loading it
    return memory


def _day(marks: Mapping[str, str], mark: Mark) -> date | None:
    try:
        return date.fromisoformat(marks[mark])
    except ValueError:
        return None


def _due(memory: Memory, context: StoreContext) -> date | None:
    if memory.review or memory.kind != "state":
        return memory.review
    known = [day for day in (memory.verified, memory.created) if day]
    return days_after(max(known), context.config.lifecycle.state_days) if known else None


def _is_doubted(memory: Memory, record: AuditRecord | None, context: StoreContext) -> bool:
    """A confirmation notes how many failures it saw, so the order of events on one day is not in doubt."""
    unseen = memory.failures - (record.count(Mark.FAILURES) if record else 0)
    recent = sum(use.failed and (use.day or date.max) >= (memory.verified or date.min) for use in memory.uses)
    return not memory.is_archived and min(unseen, recent) >= context.config.evidence.failures
