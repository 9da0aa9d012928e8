"""One fact with two homes, and two that cannot both be true."""

from collections.abc import Iterator

from memtui.model.finding import Finding
from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import Memory
from memtui.queries.budget.ceilings import word_count
from memtui.queries.health.check_context import CheckContext, about
from memtui.queries.similarity.duplicates import TITLE_MATTERS, twins
from memtui.queries.similarity.statements import Statements, lead_of, rules_in_force, sentences, statements_in
from memtui.text.display import quoted

_SHORT_NOTE = 3


def place_of(memory: Memory, line: int = 0) -> str:
    return f"{memory.path}:{line or memory.line}"


def _may_repeat(survey: CheckContext, first: Memory, second: Memory) -> bool:
    """On purpose, or as another rule's affair."""
    is_doubled = first.path == second.path and first.text == second.text
    is_stranded = any(memory.is_entry and memory.load is Load.NEVER for memory in (first, second))
    is_source = any(
        f"file:{one.path}" in other.sources
        for one, other in ((first, second), (second, first))
        if one.is_fixed_in_place
    )
    is_replaced = Status.SUPERSEDED in (first.status, second.status)
    return (
        is_doubled
        or is_stranded
        or is_source
        or is_replaced
        or (first.is_essential and second.is_essential)
        or survey.are_apart(first, second)
    )


def duplicates(survey: CheckContext) -> Iterator[Finding]:
    paired = set()
    for kept, extra, score in twins(survey.kept):
        if kept.status is Status.EXPIRED and extra.status is Status.ACTIVE:
            kept, extra = extra, kept
        if not _may_repeat(survey, kept, extra):
            paired.add(extra.ref)
            known = Statements([kept])
            is_telling = word_count(extra) > TITLE_MATTERS + len(extra.title.split())
            agrees = is_telling and not any(
                any(known.clashes(said.statement)) for said in statements_in(extra)
            )
            is_safe = (
                agrees
                and kept.status is Status.ACTIVE
                and kept.layer.rank >= extra.layer.rank
                and not extra.is_fixed_in_place
            )
            message = f"{score}% like {quoted(kept.title)} ({place_of(kept)}); merge them"
            yield about(extra, "duplicate", message, is_fixable=is_safe, other=kept.ref)
    for memory in survey.live:
        is_one_point = memory.kind == "lesson" or (
            len(memory.body) < 600 and len(sentences(memory.body)) <= _SHORT_NOTE
        )
        if (
            is_one_point
            and not memory.is_entry
            and memory.layer is not Layer.POLICY
            and memory.ref not in paired
        ):
            repeats = rules_in_force(survey.snapshot).repeat_of(lead_of(memory))
            said = next((s for s in repeats if s.memory.layer.rank > memory.layer.rank), None)
            if said and not _may_repeat(survey, said.memory, memory):
                message = (
                    f"{place_of(said.memory, said.line)} already says "
                    f"{quoted(said.statement.text)}; keep one home"
                )
                yield about(memory, "duplicate", message, other=said.memory.ref)


def conflicts(survey: CheckContext) -> Iterator[Finding]:
    """A state is overwritten as things change, so it is not held to what others say."""
    ranked = sorted((m for m in survey.live if m.kind != "state"), key=lambda memory: -memory.layer.rank)
    known, seen = Statements(ranked), set()
    for own in known:
        for other, kind in known.clashes(own.statement):
            higher, lower = sorted((own, other), key=lambda s: (-s.memory.layer.rank, s.memory.path, s.line))
            pair = (higher.memory.ref, lower.memory.ref)
            is_diary = higher.memory.path == lower.memory.path and lower.memory.layer is Layer.WORKSTREAM
            if (
                pair in seen
                or pair[0] == pair[1]
                or (is_diary and kind == "a number")
                or survey.are_apart(higher.memory, lower.memory)
            ):
                continue
            seen.add(pair)
            wins = higher.memory.layer is not lower.memory.layer
            verdict = f"the {higher.memory.layer} wins" if wins else "neither wins; supersede one"
            theirs = f"{quoted(higher.statement.text, 90)} ({place_of(higher.memory, higher.line)})"
            message = f"{quoted(lower.statement.text, 90)} differs in {kind} from {theirs}; {verdict}"
            yield about(
                lower.memory, "conflict", message, lower.line - lower.memory.line, other=higher.memory.ref
            )
