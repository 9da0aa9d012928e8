"""Find memories that say the same thing."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from memtui.model.finding import Finding
from memtui.model.layer import Layer, Status
from memtui.model.memory import Memory
from memtui.queries.health.check_context import CheckContext, finding_about, location_of
from memtui.queries.health.claims.mentions import is_skill
from memtui.queries.health.copies import are_in_separate_documents, can_replace, is_repeated_on_purpose
from memtui.queries.health.health_rule import HealthRule
from memtui.queries.health.repeated_blocks import repeated_blocks
from memtui.queries.health.sample_files import is_dump
from memtui.queries.reach.together import are_read_together
from memtui.queries.similarity.duplicates import find_duplicates
from memtui.queries.similarity.located import LocatedStatement, first_sentence_of, prose_of
from memtui.queries.similarity.rules_in_force import rules_in_force
from memtui.queries.similarity.settings import setting_of
from memtui.text.display import counted, quoted
from memtui.text.passages import words_of
from memtui.text.regex import Regex
from memtui.text.terms import numbers_of, terms_of

_SHORT_NOTE_SENTENCES = 3
_SHORT_NOTE_CHARACTERS = 600
_PLACEHOLDER = Regex(r"\s*#.*\n\s*(?:[-*] )?[*_]?(?:\[.*\]|<.*>|\(.*\)|TBD\b.*|TODO\b.*)[*_]?\s*")
_SHORT_FIELD = Regex(r"[^:]{1,30}:\S* (?:\S+ +){0,2}\S*\d\S*\s*")


def duplicates(check: CheckContext) -> Iterator[Finding]:
    """Yield a finding for each copy of a memory or of some blocks. A text is reported only once."""
    copies = list(_copied_memories(check))
    reported = {finding.subject for finding in copies}
    copies += [finding for finding in _notes_that_a_rule_says(check) if finding.subject not in reported]
    yield from copies
    yield from repeated_blocks(check, skipped_refs={finding.subject for finding in copies})


def _copied_memories(check: CheckContext) -> Iterator[Finding]:
    """Yield one finding for each copy. All the copies of one text have the same cause."""
    findings: dict[str, list[tuple[int, Finding]]] = defaultdict(list)
    memories = [
        memory for memory in check.current if not is_dump(memory) and not _is_only_a_title_block(memory)
    ]
    first_of_family: dict[str, Memory] = {}
    for original, copy, score in find_duplicates(memories):
        if original.status is Status.EXPIRED and copy.status is Status.ACTIVE:
            original, copy = copy, original
        if not is_repeated_on_purpose(check, original, copy):
            first = first_of_family.setdefault(copy.ref, first_of_family.get(original.ref, original))
            finding = _copy_finding(check, original, copy, score)
            cause = _copied_folder(original, copy) or f"copies of {location_of(first)}"
            findings[copy.ref].append((score, replace(finding, cause=cause)))
    for of_one_copy in findings.values():
        _, best = max(of_one_copy, key=lambda pair: (pair[1].is_fixable, pair[1].is_default, pair[0]))
        yield best


def _is_only_a_title_block(memory: Memory) -> bool:
    """Tell whether it is just a file's title and a few fields, such as a date and a version."""
    if not memory.is_entry or memory.line != 1 or not memory.text.startswith("# "):
        return False
    return all(_SHORT_FIELD.fullmatch(line) for line in memory.text.splitlines()[1:] if line.strip("- \r"))


def _copied_folder(original: Memory, copy: Memory) -> str:
    """Name the two folders, if the copy has the same path in one as the original has in the other."""
    first, second = (memory.path.split("/") for memory in (original, copy))
    if first == second or first[-1] != second[-1] or (is_skill(copy) and first[-2:] != second[-2:]):
        return ""
    depth = 2 if is_skill(copy) else 1
    folders = sorted("/".join(parts[:-depth]) or "." for parts in (first, second))
    return f"the same text in {folders[0]}/ and {folders[1]}/"


def _is_installed_twice(original: Memory, copy: Memory) -> bool:
    """Tell whether it is one skill in the folders of two tools. Each tool needs its own."""
    return is_skill(copy) and bool(_copied_folder(original, copy))


def _copy_finding(check: CheckContext, original: Memory, copy: Memory, score: int) -> Finding:
    is_fixable = can_replace(check, original, copy)
    advice = "the fix archives this copy, which adds nothing" if is_fixable else _how_to_merge(original, copy)
    may_be_meant = (
        _is_installed_twice(original, copy)
        or _are_for_two_cases(check, original, copy)
        or _may_follow_a_template(original, copy)
        or (copy.layer is Layer.POLICY and not (original.loads_at_start and copy.loads_at_start))
    )
    return finding_about(
        copy,
        "duplicate",
        f"{score}% like {quoted(original.title)} ({location_of(original)}); {advice}",
        is_fixable=is_fixable,
        other=original.ref,
        is_default=is_fixable or not may_be_meant,
    )


def _may_follow_a_template(original: Memory, copy: Memory) -> bool:
    """Tell whether they are placeholders, or sections of two documents that may each need their own."""
    if _PLACEHOLDER.fullmatch(copy.body):
        return True
    if not copy.is_entry or copy.path == original.path:
        return False
    is_filled_in = copy.layer is Layer.WORKSTREAM and bool(_own_sentences(copy, original))
    return is_filled_in or are_in_separate_documents(original, copy)


def _own_sentences(memory: Memory, other: Memory) -> list[str]:
    known = {words_of(sentence) for _, sentence in prose_of(other.body)}
    return [sentence for _, sentence in prose_of(memory.body) if words_of(sentence) not in known]


def _how_to_merge(original: Memory, copy: Memory) -> str:
    own = _own_sentences(copy, original)
    if not own:
        return "keep it in one place"
    more = f", and {counted(len(own) - 1, 'more sentence')}" if len(own) > 1 else ""
    return f"only this one says {quoted(own[0])}{more}; merge them"


def _are_for_two_cases(check: CheckContext, first: Memory, second: Memory) -> bool:
    """Tell whether they follow one pattern for two subjects, or for files that no task needs together."""
    if _has_own_subject(first, second) and _has_own_subject(second, first):
        return True
    # Two skills are never loaded together, but an agent has to choose between them.
    return not is_skill(second) and not are_read_together(check.snapshot, first, second)


def _has_own_subject(memory: Memory, other: Memory) -> bool:
    """Tell whether its title names something that its text is about, and that the other never names."""
    subjects = setting_of((memory.title,), "").subjects | numbers_of(memory.title)
    if subjects and not (memory.is_entry and memory.layer is Layer.POLICY):  # there, a heading is enough
        subjects &= _stems_and_numbers("\n".join(sentence for _, sentence in prose_of(memory.body)))
    return bool(subjects) and bool(subjects - _stems_and_numbers(f"{other.title}\n{other.body}"))


def _stems_and_numbers(text: str) -> frozenset[str]:
    return frozenset(term.stem for term in terms_of(text) if term.stem)


def _notes_that_a_rule_says(check: CheckContext) -> Iterator[Finding]:
    if rules_in_force(check.snapshot).is_empty:
        return
    for memory in filter(_is_note_with_one_point, check.in_use):
        higher = _same_statement_in_higher_layer(check, memory)
        if higher and not is_repeated_on_purpose(check, higher.memory, memory):
            location = location_of(higher.memory, higher.line)
            said, rule = quoted(first_sentence_of(memory)), quoted(higher.statement.text)
            message = f"it says {said}, and {location} already says {rule}; keep it in one place"
            cause = f"copied from {higher.memory.path}"
            yield finding_about(
                memory,
                "duplicate",
                message,
                other=higher.memory.ref,
                cause=cause,
                is_default=len(memory.body) < _SHORT_NOTE_CHARACTERS,  # a long one adds the details
            )


def _is_note_with_one_point(memory: Memory) -> bool:
    if memory.is_entry or memory.layer is Layer.POLICY:
        return False
    if memory.kind == "lesson":
        return True
    return (
        len(memory.body) < _SHORT_NOTE_CHARACTERS
        and len(list(prose_of(memory.body))) <= _SHORT_NOTE_SENTENCES
    )


def _same_statement_in_higher_layer(check: CheckContext, memory: Memory) -> LocatedStatement | None:
    for located in rules_in_force(check.snapshot).repeat_of(first_sentence_of(memory)):
        if located.memory.layer.rank > memory.layer.rank:
            return located
    return None


RULES = [
    HealthRule(
        name="duplicate",
        order=240,
        why="When one copy is corrected, the other stays wrong.",
        finder=duplicates,
        fix_label="Merge them: archive the copy, which adds nothing",
    ),
]
