"""Find the steps that slim a file of decisions, state or history."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from memtui.layouts.archiver import ReadPointer
from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.slimming.division import Division, divide_note
from memtui.queries.budget.slimming.step import Reason, Step, Way
from memtui.queries.budget.slimming.units import (
    MARGIN,
    file_archiver,
    is_introduction,
    saving_with_pointer,
    sections_of,
    why_it_stays,
)
from memtui.queries.budget.weights import DOCUMENT_TITLE
from memtui.queries.evidence.dates import Source, dates_of
from memtui.queries.lifecycle.lineage import lineage_of
from memtui.queries.reach.contents import passages_of_memory, rules_of
from memtui.queries.reach.routes import reach_of
from memtui.queries.similarity.duplicates import find_duplicates
from memtui.snapshot.blocks import block_tree, with_marks
from memtui.text.blocks.tree import Kind
from memtui.text.dates import find_date
from memtui.text.display import counted, shorten
from memtui.text.outline import plain
from memtui.text.passages import passages_of
from memtui.text.read_pointers import has_pointer
from memtui.text.tokens import estimate_tokens
from memtui.text.work_status import is_finished, is_negative_result, is_open

EARLIER = "Earlier entries"
_UNDATED = "undated"
_OWN_FILE_TOKENS = 300
"""A smaller entry shares its file and its pointer with others."""
_LEAST_SAVING = 40
_LONG_INTRODUCTION_TOKENS = 600


def note_steps(snapshot: Snapshot, path: str, memories: Sequence[Memory]) -> Iterator[Step]:
    finder = _StepFinder(snapshot, path, memories)
    for memory in memories:
        if not why_it_stays(memory):
            yield from finder.steps_in(memory)


def _age_and_use(snapshot: Snapshot, memory: Memory) -> str:
    day = memory.verified or memory.created
    age = f"{_days_since(day, snapshot.context.today)} old" if day else _UNDATED
    if memory.doubted:
        return f"{age}, doubted"
    return f"{age}, {counted(len(memory.witnesses), 'use')}" if memory.witnesses else age


def _days_since(day: date, today: date) -> str:
    return counted(max(0, (today - day).days), "day")


def git_days_of(snapshot: Snapshot, steps: Sequence[Step]) -> dict[str, date]:
    """Ask git when each undated note was last changed. A policy or an index is not ordered by age."""
    notes = [step.memory for step in steps if step.memory.layer not in (Layer.POLICY, Layer.INDEX)]
    undated = [note for note in notes if not note.verified and not note.created]
    days = {}
    for ref, dates in dates_of(snapshot, undated).items():
        if dates.changed and dates.changed.source is Source.GIT:
            days[ref] = dates.changed.day
    return days


def with_git_day(step: Step, day: date | None, today: date) -> Step:
    if not day:
        return step
    age = f"changed {_days_since(day, today)} ago"
    return replace(step, git_day=day, why=step.why.replace(_UNDATED, age))


class _StepFinder:
    def __init__(self, snapshot: Snapshot, path: str, memories: Sequence[Memory]) -> None:
        self._snapshot = snapshot
        self._path = path
        self._archiver = file_archiver(snapshot, memories[0])
        self._originals = {copy.ref: (original, score) for original, copy, score in find_duplicates(memories)}
        self._newest = max((memory.created or date.min for memory in memories), default=date.min)

    def steps_in(self, memory: Memory) -> Iterator[Step]:
        why = self._why_retired(memory)
        if why and not memory.is_essential:
            savings = {Way.ARCHIVE: max(0, memory.tokens - MARGIN)}
            yield Step(memory=memory, path=self._path, reason=Reason.REPEAT, why=why, savings=savings)
        elif self._can_leave_whole(memory):
            yield self._whole_file_step(memory)
        else:
            units = list(self._units_of(memory))
            newest = max([self._newest, *(unit.created or date.min for unit in units)])
            yield from filter(None, (self._step(unit, newest) for unit in units))

    def _why_retired(self, memory: Memory) -> str:
        for successor in lineage_of(self._snapshot).successors(memory):
            if not successor.status.is_retired:
                return f'superseded by "{shorten(successor.title, 50)}"'
        if memory.status is Status.EXPIRED:
            return f"expired on {memory.expires}"
        return "superseded" if memory.status is Status.SUPERSEDED else ""

    def _can_leave_whole(self, memory: Memory) -> bool:
        if memory.is_entry or memory.is_essential or rules_of(self._snapshot, memory):
            return False
        return self._has_load_key(memory) or memory.is_fixed_in_place

    def _has_load_key(self, memory: Memory) -> bool:
        return memory.loads_at_start and self._archiver.with_load(memory, Load.ON_DEMAND) is not None

    def _whole_file_step(self, memory: Memory) -> Step:
        ways = [Way.ON_DEMAND, Way.ARCHIVE] if self._has_load_key(memory) else [Way.ARCHIVE]
        reason, why = self._reason(memory, date.min)
        savings = dict.fromkeys(ways, max(0, estimate_tokens(memory.body) - MARGIN))
        return Step(memory=memory, path=self._path, reason=reason, why=why, savings=savings)

    def _units_of(self, memory: Memory) -> Iterator[Memory]:
        """Yield what can move. The start of a file says what it is for, so it stays unless it is long."""
        if memory.is_entry and not is_introduction(memory):
            yield from sections_of(self._snapshot, memory, lambda _: True)
            return
        blocks = [node.block for node in block_tree(memory)]
        loose = [block for block in blocks if block.shape not in (Kind.SECTION, Kind.REGION, Kind.COMMENT)]
        if sum(block.tokens for block in loose) > _LONG_INTRODUCTION_TOKENS:
            marked = (with_marks(self._snapshot, block) for block in loose[1:])
            yield from (block for block in marked if not why_it_stays(block))
        yield from sections_of(self._snapshot, memory, lambda unit: unit.is_block)

    def _step(self, memory: Memory, newest: date) -> Step | None:
        destination = self._archiver.on_demand_path(memory, memory.title)
        is_small = memory.tokens < _OWN_FILE_TOKENS
        if memory.is_fixed_in_place or (
            is_small and (has_pointer(memory.text) or self._is_needed_heading(memory))
        ):
            return None
        division = divide_note(self._snapshot, memory)
        reason, why = self._reason(memory, newest)
        is_shared = _shares_pointer(memory, division)
        savings = {}
        # An undated heading names a subject, and an agent must know which subjects the pointer leads to.
        is_subject = memory.text.startswith("#") and not _has_own_date(memory)
        keeps_title = is_shared and (reason.keeps_title or is_subject) and not division.stays
        if destination and is_shared:
            left = division.stays or (memory.title if keeps_title else "")
            savings[Way.ON_DEMAND] = memory.tokens - estimate_tokens(left) - 2 * MARGIN
        elif destination:
            pointer = ReadPointer(destination, stays=division.stays)
            savings[Way.ON_DEMAND] = saving_with_pointer(self._archiver, memory, pointer)
        least_saving = 1 if is_shared and not division.stays else _LEAST_SAVING
        if savings.get(Way.ON_DEMAND, 0) < least_saving:
            savings = {}
        if not division.has_rules:
            savings[Way.ARCHIVE] = max(0, memory.tokens - MARGIN)
        if not savings:
            return None
        return Step(
            memory=memory,
            path=self._path,
            reason=Reason.REST if reason is Reason.REPEAT and Way.ON_DEMAND not in savings else reason,
            why=why,
            savings=savings,
            destination="" if is_shared else destination,
            shared_title=self._shared_title(memory) if is_shared else "",
            stays=division.stays,
            titles=(memory.title,) if keeps_title else (),
        )

    def _is_needed_heading(self, memory: Memory) -> bool:
        """Tell whether it is a heading that the file needs: one that is empty, or has entries below it."""
        passages = passages_of_memory(self._snapshot, memory)
        if all(passage.kind in (Kind.SECTION, Kind.COMMENT) for passage in passages):
            return True
        end = memory.line - 1 + (memory.line_count or 0)
        content = reach_of(self._snapshot).graph.content(memory.path)
        following = next((passage for passage in passages_of(content) if passage.start >= end), None)
        if not following or following.kind is not Kind.SECTION or passages[0].kind is not Kind.SECTION:
            return False
        return len(following.headings) > len(passages[0].headings)

    def _shared_title(self, memory: Memory) -> str:
        """Dated entries are a history. Others share a pointer with those under the same heading."""
        if _has_own_date(memory):
            return EARLIER
        headings = passages_of_memory(self._snapshot, memory)[0].headings
        subject = plain(headings[-1]) if headings else self._path.rpartition("/")[2].removesuffix(".md")
        return f"More on {shorten(subject, 40)}"

    def _reason(self, memory: Memory, newest: date) -> tuple[Reason, str]:
        title = memory.title
        facts = _age_and_use(self._snapshot, memory)
        if memory.ref in self._originals:
            original, score = self._originals[memory.ref]
            place = f"{original.path}:{original.line}"
            return Reason.REPEAT, f'a duplicate: {score}% like "{shorten(original.title, 50)}" ({place})'
        if is_negative_result(title, "" if is_finished(title) else memory.text):
            return Reason.TRIED, f"a negative result, {facts}"
        if is_open(title):
            return Reason.OPEN, f"open work, {facts}"
        document = DOCUMENT_TITLE.search(title) if memory.tokens >= _OWN_FILE_TOKENS else None
        if document:
            return Reason.FINISHED, f"a large document ({document[1].lower()}), {facts}"
        if is_finished(title):
            return Reason.FINISHED, f"finished work, {facts}"
        if memory.layer is not Layer.DECISION and memory.is_entry and (memory.created or date.max) < newest:
            return Reason.OLD_STATE, f"an older section, {facts}"
        return Reason.REST, facts


def _has_own_date(memory: Memory) -> bool:
    """Tell whether it is an entry of a history: its first line has a date, or it is signed."""
    is_signed = not memory.is_block and bool(memory.author)
    return is_signed or find_date(memory.text.partition("\n")[0]) is not None


def _shares_pointer(memory: Memory, division: Division) -> bool:
    """Tell whether it goes to a shared file. A section that is large, or leaves text behind, does not."""
    if not memory.text.lstrip().startswith("#"):
        return True
    return memory.tokens < _OWN_FILE_TOKENS and not division.stays and not division.has_rules
