"""Confirm that a memory is still true, and set when it expires or is due for a review."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from memtui.actions.engine import gates
from memtui.actions.engine.amending import stage_amendment
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.batch import describe_memories, find_memories, label
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import UsageError
from memtui.frozen import frozen
from memtui.model.change import NEVER, NO_MARK, Mark
from memtui.model.layer import Layer
from memtui.model.lifecycle import days_after
from memtui.model.memory import Memory
from memtui.queries.lifecycle.availability import why_not_in_use
from memtui.queries.lifecycle.renewal import Dates, confirmed_dates, extended_dates, pinned_dates
from memtui.text.dates import parse_date


@frozen
class Confirm(Intent):
    names: tuple[str, ...]
    reason: str = ""

    audit = AuditAction("confirm")

    def stage(self, staging: Staging) -> Outcome:
        memories = find_memories(staging, self.names)
        _stage_all(staging, memories, [confirmed_dates(staging.context, memory) for memory in memories])
        return Outcome(f"Confirm {describe_memories(memories)} as still true", self.reason)


@frozen
class Extend(Intent):
    names: tuple[str, ...]
    reason: str = ""
    days: int = 0

    audit = AuditAction("extend")

    def stage(self, staging: Staging) -> Outcome:
        memories = find_memories(staging, self.names)
        dates = [extended_dates(staging.context, memory, self.days) for memory in memories]
        _stage_all(staging, memories, dates)
        return Outcome(f"Extend {describe_memories(memories)}{_format_dates(dates)}", self.reason)


@frozen
class Pin(Intent):
    names: tuple[str, ...]
    reason: str = ""
    pinned: bool = True

    audit = AuditAction("pin", other_names=("unpin",))

    def stage(self, staging: Staging) -> Outcome:
        memories = find_memories(staging, self.names)
        dates = [pinned_dates(staging.context, memory, self.pinned) for memory in memories]
        _stage_all(staging, memories, dates)
        if self.pinned:
            return Outcome(f"Pin {describe_memories(memories)}", self.reason)
        return Outcome(f"Unpin {describe_memories(memories)}", self.reason, audit_name="unpin")


@frozen
class Schedule(Intent):
    """Set dates as typed: a date, a number of days from today, or `none`. An empty one stays as it is."""

    names: tuple[str, ...]
    reason: str = ""
    expires: str = ""
    review: str = ""
    pinned: bool | None = None
    """Whether to pin or unpin them too. A typed expiry wins."""

    audit = AuditAction("schedule")

    def stage(self, staging: Staging) -> Outcome:
        if self.pinned is None:
            request = "give a date to expire on, or to be reviewed on"
            staging.check(gates.required(self.expires + self.review, "expires", request))
        memories = find_memories(staging, self.names)
        typed = {Mark.EXPIRES: self.expires.strip(), Mark.REVIEW: self.review.strip()}
        dates = {
            mark: _parse_typed(text, mark, staging.context.today) for mark, text in typed.items() if text
        }
        dates_of_each = [{**self._pin_dates(staging, memory), **dates} for memory in memories]
        _stage_all(staging, memories, dates_of_each)
        summary = f"Set the dates of {describe_memories(memories)}{_format_dates(dates_of_each)}"
        return Outcome(summary, self.reason)

    def _pin_dates(self, staging: Staging, memory: Memory) -> Dates:
        return {} if self.pinned is None else pinned_dates(staging.context, memory, self.pinned)


def _stage_all(staging: Staging, memories: Sequence[Memory], dates_of_each: Sequence[Dates]) -> None:
    for memory, dates in zip(memories, dates_of_each, strict=True):
        stage_dates(staging, memory, dates, label(memory, memories))
        will_expire = dates.get(Mark.EXPIRES) not in (None, NEVER)
        if memory.layer is Layer.POLICY and will_expire:
            staging.require_confirmation()


def stage_dates(staging: Staging, memory: Memory, dates: Dates, about: str = "") -> None:
    """Write the dates in the memory's file. If its layout has no place for them, the audit log keeps them."""
    objection = why_not_in_use(memory)
    staging.check(gates.change_gates(staging, memory, objection), about)
    if objection:
        return
    archiver = staging.archiver(memory)
    marks = {}
    if not archiver.stores_dates:
        marks = {mark: value or NO_MARK for mark, value in dates.items()}
    text = archiver.with_dates(memory, dates)
    if Mark.VERIFIED in dates:
        text = archiver.with_doubt(replace(memory, text=text), is_doubted=False)
        if memory.failures:
            marks[Mark.FAILURES] = str(memory.failures)
    stage_amendment(staging, memory, text, marks)


def _format_dates(dates_of_each: Sequence[Dates]) -> str:
    """Return the end of a summary, such as ": expires 2030-07-01". It is empty if the dates differ."""
    first = dates_of_each[0]
    if not first or any(dates != first for dates in dates_of_each):
        return ""
    return ": " + ", ".join(f"{mark} {value or 'cleared'}" for mark, value in first.items())


def _parse_typed(text: str, mark: Mark, today: date) -> str | None:
    if mark is Mark.EXPIRES and text.lower() == NEVER:
        return NEVER
    if text.lower() in (NEVER, NO_MARK):
        return None
    days = re.fullmatch(r"\+?(\d{1,5}) ?(?:d|days?)?", text)
    if days:
        return str(days_after(today, int(days[1])))
    try:
        return str(parse_date(text))
    except ValueError as error:
        raise UsageError(f"{mark}: {error}") from None
