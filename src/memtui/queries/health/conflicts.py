"""Find rules and stated facts that contradict each other."""

from collections.abc import Iterator
from dataclasses import replace

from memtui.model.finding import Finding
from memtui.model.layer import Layer
from memtui.queries.health.banned_commands import banned_commands
from memtui.queries.health.check_context import CheckContext, finding_about, location_of
from memtui.queries.health.health_rule import HealthRule
from memtui.queries.health.mirror_pairs import are_mirrors
from memtui.queries.health.sample_files import is_dump
from memtui.queries.reach.together import are_read_together, is_narrower
from memtui.queries.similarity.agreement import Difference
from memtui.queries.similarity.located import LocatedStatement, clashes_among
from memtui.queries.similarity.shortlist import worth_comparing
from memtui.text.blocks.tree import Kind
from memtui.text.display import quoted_apart
from memtui.text.links import links_in
from memtui.text.read_pointers import points_to
from memtui.text.regex import Regex

_PERMITS = Regex(r"\b(?:allowed|permitted|fine|okay|OK|forbidden|[Ww]e)\b")
_QUOTE_LENGTH = 120
_SHORT_NOTE_CHARACTERS = 1000


def conflicts(check: CheckContext) -> Iterator[Finding]:
    yield from _opposed_sentences(check)
    yield from banned_commands(check)


def _opposed_sentences(check: CheckContext) -> Iterator[Finding]:
    """Yield a finding for each sentence that contradicts one in a higher layer, or an earlier one."""
    # A state is overwritten as things change, so it may differ from what the others say.
    memories = [memory for memory in check.in_use if memory.kind != "state" and not is_dump(memory)]
    memories += [index for index in check.indexes if not check.layouts[index.layout].is_generated(index.path)]
    memories = worth_comparing(memories)
    reported_lines = set()
    reported_pairs = set()
    clashes = clashes_among(sorted(memories, key=lambda memory: -memory.layer.rank))
    # A line is reported once, so what is sure comes first.
    for first, second, difference in sorted(clashes, key=lambda clash: clash[2] is Difference.NAME):
        higher, lower = sorted((first, second), key=_highest_layer_first)
        line = (lower.memory.path, lower.line)
        if line in reported_lines or _may_differ(check, higher, lower):
            continue
        finding = _conflict_finding(higher, lower, difference)
        pair = (finding.subject, finding.other)
        # The id comes from the two memories, so a further finding about them goes by its line.
        if pair in reported_pairs or finding.subject == finding.other:
            finding = replace(finding, subject="", other="")
        reported_lines.add(line)
        reported_pairs.add(pair)
        yield finding


def _highest_layer_first(located: LocatedStatement) -> tuple[int, str, int]:
    return -located.memory.layer.rank, located.memory.path, located.line


def _may_differ(check: CheckContext, higher: LocatedStatement, lower: LocatedStatement) -> bool:
    first, second = higher.memory, lower.memory
    if _is_index_entry(higher) or _is_index_entry(lower):
        return True  # stale-index-line compares it with its own note
    if first.ref == second.ref:
        # A note tells how things went, so its end may correct its start.
        return (
            not first.loads_at_start
            and first.layer is not Layer.POLICY
            and higher.passage.headings != lower.passage.headings
        )
    if points_to(first.text, second.path) or points_to(second.text, first.path):
        return True  # a short form and its original
    if are_mirrors(check.snapshot, first.path, second.path):
        return True  # mirror-drift reports it
    if not are_read_together(check.snapshot, first, second):
        return True
    # A rule for one folder or one task may be an exception, unless the general rule allows none.
    for narrow, wide in ((higher, lower), (lower, higher)):
        if is_narrower(check.snapshot, narrow.memory, wide.memory) and not wide.statement.is_absolute:
            return True
    return False


def _is_index_entry(located: LocatedStatement) -> bool:
    return located.memory.layer is Layer.INDEX and any(links_in(located.passage.text))


def _conflict_finding(higher: LocatedStatement, lower: LocatedStatement, difference: Difference) -> Finding:
    if higher.memory.layer is lower.memory.layer:
        advice = "neither wins, so edit or remove the one that is wrong"
    else:
        advice = f"the {higher.memory.layer} wins, so edit this line, or change the {higher.memory.layer}"
    said, other = quoted_apart(lower.statement.text, higher.statement.text, _QUOTE_LENGTH)
    place = location_of(higher.memory, higher.line)
    return finding_about(
        lower.memory,
        "conflict",
        f"{said} {difference.value} {other} ({place}); {advice}",
        lower.line - lower.memory.line,
        other=higher.memory.ref,
        cause=f"contradicts {place}",
        is_default=_is_sure(higher, lower, difference) and _are_general(higher, lower),
    )


def _is_sure(first: LocatedStatement, second: LocatedStatement, difference: Difference) -> bool:
    """Two names may both hold, and a description of a thing does not contradict a rule against using it."""
    if difference is not Difference.NEGATION:
        return difference is not Difference.NAME
    statements = (first.statement, second.statement)
    descriptions = [
        statement
        for statement in statements
        if not any(clause.is_rule for clause in statement.clauses) and not _PERMITS.search(statement.text)
    ]
    return len(descriptions) != 1


def _are_general(higher: LocatedStatement, lower: LocatedStatement) -> bool:
    """Tell whether both are meant for every case. A sentence deep in a long note is mostly about one."""
    if higher.memory.layer is Layer.POLICY and higher.statement.is_absolute:
        return True
    return _stands_alone(higher) and _stands_alone(lower)


def _stands_alone(located: LocatedStatement) -> bool:
    memory = located.memory
    if memory.layer in (Layer.POLICY, Layer.INDEX):
        return True
    if memory.is_entry and not memory.loads_at_start:  # a section of some longer document
        return False
    return located.passage.kind is Kind.SECTION or len(memory.body) < _SHORT_NOTE_CHARACTERS


RULES = [
    HealthRule(
        name="conflict",
        order=150,
        why="The agent follows whichever it read last.",
        finder=conflicts,
    ),
]
