"""Find what a policy file need not load at every start: reference, procedures, and rules for some paths."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from memtui.layouts.archiver import ReadPointer
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.globs import suggested_globs
from memtui.queries.budget.slimming.division import Division, divide_policy, divide_procedure
from memtui.queries.budget.slimming.step import Reason, Step, Way
from memtui.queries.budget.slimming.units import (
    MARGIN,
    file_archiver,
    is_introduction,
    saving_with_pointer,
    sections_of,
)
from memtui.queries.lifecycle.places import places_for, scoped_path, scoped_place, text_to_move
from memtui.queries.reach.contents import passages_of_memory, rule_sentences
from memtui.text.blocks.tree import Kind
from memtui.text.passages import Passage
from memtui.text.tasks import task_named_by
from memtui.text.tokens import estimate_tokens

_LEAST_SAVING = 40
_LARGE_SECTION_TOKENS = 800


def policy_steps(snapshot: Snapshot, path: str, memories: Sequence[Memory]) -> Iterator[Step]:
    for memory in memories:
        for unit in sections_of(snapshot, memory, partial(_is_one_unit, snapshot)):
            step = _scoped_step(snapshot, path, unit) or _on_demand_step(snapshot, path, unit)
            if step:
                yield step


def _is_one_unit(snapshot: Snapshot, memory: Memory) -> bool:
    """A file's introduction stays. A section is divided if it is large, or a part has a place of its own."""
    if is_introduction(memory):
        return False
    if task_named_by(memory.title) or _globs_of(snapshot, memory):
        return True
    inner = list(sections_of(snapshot, memory.holder, lambda block: _is_below(block, memory)))
    if any(task_named_by(block.title) or _globs_of(snapshot, block) for block in inner):
        return False
    return memory.tokens <= _LARGE_SECTION_TOKENS or 2 * sum(block.tokens for block in inner) < memory.tokens


def _is_below(block: Memory, memory: Memory) -> bool:
    return block.line in memory.entry_lines[1:]


def _globs_of(snapshot: Snapshot, memory: Memory) -> tuple[str, ...]:
    if "/" not in memory.text and "*." not in memory.text:
        return ()
    return suggested_globs(snapshot, text_to_move([memory]))


def _scoped_step(snapshot: Snapshot, path: str, memory: Memory) -> Step | None:
    globs = _globs_of(snapshot, memory)
    place = scoped_place(places_for(snapshot, [memory]), memory) if globs else ""
    if not place or memory.tokens < _LEAST_SAVING:
        return None
    is_private = snapshot.context.is_private
    if is_private(scoped_path(snapshot, place, memory.title, globs)) != is_private(path):
        return None  # private text must stay private, and shared text shared
    # Only one tool reads a scoped rule, so the file's other readers need a pointer.
    readers = {profile.layout for profile in snapshot.profiles if profile.loads(memory.path)}
    saving = memory.tokens - MARGIN
    if not all(map(place.startswith, readers)):
        archiver = file_archiver(snapshot, memory)
        similar_path = archiver.on_demand_path(memory, memory.title)  # the rule's own path is not known yet
        pointer = ReadPointer(similar_path, when=f"you work on {', '.join(globs)}")
        saving = saving_with_pointer(archiver, memory, pointer) - MARGIN
    if saving < _LEAST_SAVING // 2:
        return None
    passages = passages_of_memory(snapshot, memory)
    return Step(
        memory=memory,
        path=path,
        reason=Reason.SCOPED,
        why=f"it concerns only {', '.join(globs)}",
        savings={Way.SCOPED: saving},
        globs=globs,
        rules_leaving=sum(bool(rule_sentences(passage, memory)) for passage in passages),
    )


def _on_demand_step(snapshot: Snapshot, path: str, memory: Memory) -> Step | None:
    archiver = file_archiver(snapshot, memory)
    destination = archiver.on_demand_path(memory, memory.title)
    if not destination or memory.is_fixed_in_place:
        return None
    task = task_named_by(memory.title)
    division = divide_procedure(snapshot, memory) if task else divide_policy(snapshot, memory)
    contents = _contents_of(division)
    when = task or (f"you need the {contents}" if division.stays else "")
    saving = saving_with_pointer(archiver, memory, ReadPointer(destination, when=when, stays=division.stays))
    if saving < _LEAST_SAVING:
        return None
    return Step(
        memory=memory,
        path=path,
        reason=Reason.PROCEDURE if task or division.rules_leaving else Reason.REFERENCE,
        why=f"needed only when {task}" if task else f"{contents} that most tasks do not need",
        savings={Way.ON_DEMAND: saving},
        destination=destination,
        stays=division.stays,
        # A procedure must read whole. Any other rule is kept in one place, so that no copy can drift.
        goes="" if task or not division.stays else division.goes,
        when=when,
        rules_leaving=division.rules_leaving,
    )


def _contents_of(division: Division) -> str:
    """Say in a word what most of the leaving text is."""
    weights: Counter[str] = Counter()
    for passage in division.leaving:
        weights[_word_for(passage)] += estimate_tokens(passage.text)
    return max(weights, key=weights.__getitem__, default="details")


def _word_for(passage: Passage) -> str:
    if passage.kind is Kind.PARAGRAPH:
        return "background"
    if passage.kind not in (Kind.FENCE, Kind.CODE):
        return "details"
    if "├──" in passage.text:
        return "file tree"
    is_shell = re.match(r"\s*[`~]{3,}\s*(?:ba|z)?sh|\s*[`~]{3,}\s*(?:shell|console)", passage.text)
    return "commands" if is_shell else "examples"
