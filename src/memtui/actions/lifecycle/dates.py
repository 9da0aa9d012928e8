"""Say that a memory is still true, and set when it expires or needs another look."""

import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from memtui.actions.engine import gates
from memtui.actions.engine.batch import find_memories, label, titles
from memtui.actions.engine.open_proposals import carry_proposals
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import UsageError
from memtui.model.change import NEVER, NO_MARK, Mark
from memtui.model.layer import Layer
from memtui.model.lifecycle import days_after
from memtui.model.memory import Memory
from memtui.model.snapshot import StoreContext
from memtui.queries.lifecycle.availability import why_not_in_use
from memtui.text.dates import parse_date

Dates = Mapping[Mark, str | None]
"""None clears a date."""


def _lease(context: StoreContext, memory: Memory) -> int:
    lifecycle = context.config.lifecycle
    return lifecycle.scratch_days if memory.layer is Layer.SCRATCH else lifecycle.review_days


def confirmation(context: StoreContext, memory: Memory) -> Dates:
    """A review that was due comes round again after the same interval, and what had expired is renewed."""
    today = context.today
    dates: dict[Mark, str | None] = {Mark.VERIFIED: str(today)}
    if memory.review and memory.review <= today:
        since = memory.verified or memory.created or memory.review
        interval = max((memory.review - since).days, 0) or context.config.lifecycle.review_days
        dates[Mark.REVIEW] = None if memory.kind == "state" else str(days_after(today, interval))
    if memory.expires and memory.expires <= today:
        dates[Mark.EXPIRES] = str(days_after(today, _lease(context, memory)))
    return dates


def extension(context: StoreContext, memory: Memory, days: int = 0) -> Dates:
    """Whichever comes first is put off: its expiry, or its review."""
    expires_first = memory.expires and memory.expires <= (memory.due or date.max)
    has_no_end = not memory.expires and not memory.due and memory.layer is Layer.SCRATCH and not memory.pinned
    mark, day = (Mark.EXPIRES, memory.expires) if expires_first or has_no_end else (Mark.REVIEW, memory.due)
    return {mark: str(days_after(max(day or context.today, context.today), days or _lease(context, memory)))}


def pinning(context: StoreContext, memory: Memory, pinned: bool = True) -> Dates:
    if pinned or memory.layer is not Layer.SCRATCH:
        return {Mark.EXPIRES: NEVER if pinned else None}
    return {Mark.EXPIRES: str(days_after(context.today, _lease(context, memory)))}


def stage_dates(staging: Staging, memory: Memory, dates: Dates, about: str = "") -> None:
    objection = why_not_in_use(memory)
    staging.check(gates.change_gates(staging, memory, objection), about)
    if objection:
        return
    archiver = staging.layout(memory.layout).archiver
    marks = {} if archiver.stores_dates else {mark: value or NO_MARK for mark, value in dates.items()}
    text = archiver.with_dates(memory, dates)
    if Mark.VERIFIED in dates:
        text = archiver.with_doubt(replace(memory, text=text), False)
        marks |= {Mark.FAILURES: str(memory.failures)} if memory.failures else {}
    stage_amendment(staging, memory, text, marks)


def stage_amendment(staging: Staging, memory: Memory, text: str, marks: Mapping[Mark, str]) -> None:
    amended = memory if text == memory.text else staging.memory_at(staging.rewrite(memory, text))
    staging.record(amended, memory, marks=marks)
    if amended is not memory:
        carry_proposals(staging, memory, amended)


@dataclass(frozen=True)
class _DateRuling(Intent):
    names: tuple[str, ...]
    reason: str = ""

    @abstractmethod
    def _dates(self, context: StoreContext, memory: Memory) -> Dates: ...

    @abstractmethod
    def _describe(self, what: str, dates: Sequence[Dates]) -> tuple[str, str]:
        """The action and the summary."""

    def stage(self, staging: Staging) -> Outcome:
        memories = find_memories(staging, self.names)
        dates = [self._dates(staging.context, memory) for memory in memories]
        for memory, own in zip(memories, dates, strict=True):
            stage_dates(staging, memory, own, label(memory, memories))
            staging.needs_confirmation |= memory.layer is Layer.POLICY and own.get(Mark.EXPIRES) not in (
                None,
                NEVER,
            )
        return Outcome(*self._describe(titles(memories), dates), self.reason)


def _spelt(dates: Sequence[Dates]) -> str:
    alike = all(own == dates[0] for own in dates)
    return (
        ": " + ", ".join(f"{mark} {value or 'cleared'}" for mark, value in dates[0].items()) if alike else ""
    )


@dataclass(frozen=True)
class Confirm(_DateRuling):
    def _dates(self, context: StoreContext, memory: Memory) -> Dates:
        return confirmation(context, memory)

    def _describe(self, what: str, dates: Sequence[Dates]) -> tuple[str, str]:
        return "confirm", f"Confirm {what} as still true"


@dataclass(frozen=True)
class Extend(_DateRuling):
    days: int = 0

    def _dates(self, context: StoreContext, memory: Memory) -> Dates:
        return extension(context, memory, self.days)

    def _describe(self, what: str, dates: Sequence[Dates]) -> tuple[str, str]:
        return "extend", f"Extend {what}{_spelt(dates)}"


@dataclass(frozen=True)
class Pin(_DateRuling):
    pinned: bool = True

    def _dates(self, context: StoreContext, memory: Memory) -> Dates:
        return pinning(context, memory, self.pinned)

    def _describe(self, what: str, dates: Sequence[Dates]) -> tuple[str, str]:
        return ("pin", f"Pin {what}") if self.pinned else ("unpin", f"Unpin {what}")


@dataclass(frozen=True)
class Schedule(_DateRuling):
    """Each is a date, a number of days from today, or `none`. An empty one is left as it is."""

    expires: str = ""
    review: str = ""

    def _dates(self, context: StoreContext, memory: Memory) -> Dates:
        typed = {Mark.EXPIRES: self.expires.strip(), Mark.REVIEW: self.review.strip()}
        return {mark: _typed_date(context.today, mark, text) for mark, text in typed.items() if text}

    def stage(self, staging: Staging) -> Outcome:
        staging.check(
            gates.given(
                self.expires + self.review, "expires", "give a date to expire on, or to be reviewed on"
            )
        )
        return super().stage(staging)

    def _describe(self, what: str, dates: Sequence[Dates]) -> tuple[str, str]:
        return "schedule", f"Set the dates of {what}{_spelt(dates)}".removesuffix(": ")


def _typed_date(today: date, mark: Mark, text: str) -> str | None:
    if text.lower() in (NEVER, NO_MARK):
        return NEVER if (mark, text.lower()) == (Mark.EXPIRES, NEVER) else None
    if found := re.fullmatch(r"\+?(\d{1,5}) ?(?:d|days?)?", text):
        return str(days_after(today, int(found[1])))
    try:
        return str(parse_date(text))
    except ValueError as error:
        raise UsageError(f"{mark}: {error}") from None
