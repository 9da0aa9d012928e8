"""Find blocks that one reader gets twice: a rule in two lists, or a section that was pasted again."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from typing import NamedTuple

from memtui.model.finding import Finding, Repair
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.queries.health.check_context import CheckContext
from memtui.queries.health.copies import are_in_separate_documents, can_drop_blocks, is_repeated_on_purpose
from memtui.queries.health.sample_files import is_dump
from memtui.queries.reach.contents import passages_of_memory, rule_sentences
from memtui.queries.reach.together import loads_whenever
from memtui.queries.similarity.agreement import meaning_of_rule
from memtui.queries.similarity.located import is_step
from memtui.queries.similarity.settings import setting_of, settings_apart
from memtui.queries.similarity.statements import parse_statement
from memtui.text.blocks.tree import CODE_KINDS, PROSE_KINDS, Kind
from memtui.text.display import counted, quoted
from memtui.text.passages import Passage, words_of
from memtui.text.rules import is_byline
from memtui.text.terms import numbers_of

_FEWEST_WORDS_OF_A_RULE = 3
_FEWEST_WORDS_IN_POLICY = 12
_FEWEST_WORDS = 25
_SHORTEST_LINE = 20
_MOST_ORIGINALS_TRIED = 20


class _Place(NamedTuple):
    """One of a memory's passages."""

    memory: Memory
    passages: Sequence[Passage]
    position: int

    @property
    def passage(self) -> Passage:
        return self.passages[self.position]

    def kind_at(self, offset: int) -> Kind | None:
        position = self.position + offset
        return self.passages[position].kind if 0 <= position < len(self.passages) else None


def repeated_blocks(check: CheckContext, skipped_refs: Collection[str]) -> Iterator[Finding]:
    """Yield a finding for each run of blocks that is also in an earlier place, or in a more important one."""
    memories = [memory for memory in check.in_use if memory.ref not in skipped_refs and not is_dump(memory)]
    memories.sort(key=lambda memory: (not memory.loads_at_start, -memory.layer.rank))
    memories = _memories_that_may_repeat(memories)
    places_by_key: dict[Hashable, list[_Place]] = defaultdict(list)
    for memory in memories:
        passages = passages_of_memory(check.snapshot, memory)
        position = 0
        while position < len(passages):
            copy = _Place(memory, passages, position)
            earlier = places_by_key[_key(copy.passage)]
            found = _first_repeat(check, earlier[-_MOST_ORIGINALS_TRIED:], copy)
            if found:
                original, length = found
                yield _finding(check, original, copy, length)
                position += length
            else:
                earlier.append(copy)
                position += 1


def _memories_that_may_repeat(memories: Sequence[Memory]) -> list[Memory]:
    """Leave out each note with no line that is in it twice, or in text that loads. Parsing is slow."""
    loaded = {memory.ref for memory in memories if memory.loads_at_start or memory.layer is Layer.POLICY}
    loaded_lines = {line for memory in memories if memory.ref in loaded for line in _long_lines(memory)}
    kept = []
    for memory in memories:
        lines = _long_lines(memory)
        has_repeat = len(set(lines)) < len(lines) or not loaded_lines.isdisjoint(lines)
        if has_repeat or memory.is_entry or memory.ref in loaded:
            kept.append(memory)
    return kept


def _long_lines(memory: Memory) -> list[str]:
    return [line.strip("-* ") for line in memory.body.splitlines() if len(line) >= _SHORTEST_LINE]


def _key(passage: Passage) -> Hashable:
    """Return what two passages share if they say the same. A rule of one sentence may be reworded."""
    if passage.kind is Kind.ITEM and len(passage.sentences) == 1:
        meaning = meaning_of_rule(passage.sentences[0].text)
        if meaning:
            return meaning
    return tuple(sentence.key for sentence in passage.sentences)


def _first_repeat(check: CheckContext, earlier: Sequence[_Place], copy: _Place) -> tuple[_Place, int] | None:
    """Return the place that the copy repeats, and for how many passages."""
    for original in earlier:
        length = _shared_length(original, copy)
        if _is_worth_reporting(original, copy, length) and _are_read_twice(
            check, original.memory, copy.memory
        ):
            return original, length
    return None


def _shared_length(original: _Place, copy: _Place) -> int:
    most = min(len(place.passages) - place.position for place in (original, copy))
    if original.memory is copy.memory:
        most = min(most, copy.position - original.position)
    length = 0
    while length < most:
        if _key(original.passages[original.position + length]) != _key(copy.passages[copy.position + length]):
            break
        length += 1
    # Two tables may well share some rows.
    if any(place.kind_at(length) is Kind.ROW for place in (original, copy)):
        while length and copy.kind_at(length - 1) is Kind.ROW:
            length -= 1
    # A heading or a lead-in at the end belongs to what follows it, which differs.
    while length and _introduces(copy.passages[copy.position + length - 1]):
        length -= 1
    return length


def _introduces(passage: Passage) -> bool:
    return passage.kind in (Kind.SECTION, Kind.TABLE) or passage.text.rstrip("*_ \r").endswith((":", "："))


def _is_worth_reporting(original: _Place, copy: _Place, length: int) -> bool:
    run = copy.passages[copy.position : copy.position + length]
    prose = [passage for passage in run if passage.kind in PROSE_KINDS and not passage.is_generated]
    sentences = [sentence.text for passage in prose for sentence in passage.sentences]
    words = sum(len(text.split()) for text in sentences if not is_byline(text))
    if copy.passage.kind in (Kind.ROW, *CODE_KINDS):  # it belongs to what stands above it
        return False
    if len(sentences) == 1 and sentences[0].startswith("See "):  # each place may need the pointer
        return False
    if not words or words_of(original.passage.lead_in) != words_of(copy.passage.lead_in):
        return False
    first, second = (setting_of(place.passage.headings, "") for place in (original, copy))
    if first.forbids != second.forbids or not second.is_in_force:
        return False
    first, second = settings_apart(original.passage, copy.passage)
    if first.cases != second.cases:
        return False
    if words >= _FEWEST_WORDS:
        return True
    # Two procedures, or sections for two cases, may well share a step.
    if _is_in_procedure(copy) or _numbers_above(original) != _numbers_above(copy):
        return False
    if _are_for_two_cases(original, copy) or copy.memory.layer is not Layer.POLICY:
        return False
    is_rule = any(rule_sentences(passage, copy.memory) for passage in prose)
    if copy.passage.lead_in:  # the list may tell a story
        is_rule = is_rule and any(
            clause.is_rule for text in sentences for clause in parse_statement(text).clauses
        )
    return words >= (_FEWEST_WORDS_OF_A_RULE if is_rule else _FEWEST_WORDS_IN_POLICY)


def _are_for_two_cases(original: _Place, copy: _Place) -> bool:
    """Tell whether the headings of each name a subject that those of the other do not."""
    first, second = settings_apart(original.passage, copy.passage)
    return bool(first.subjects - second.subjects and second.subjects - first.subjects)


def _is_in_procedure(place: _Place) -> bool:
    """Tell whether it is a step, a part of one, or a remark on the command above it."""
    passage = place.passage
    is_remark = passage.kind is Kind.PARAGRAPH and place.kind_at(-1) in CODE_KINDS
    return is_remark or is_step(passage.text) or is_step(passage.lead_in)


def _numbers_above(place: _Place) -> frozenset[str]:
    """Return the number of the step or the day that its heading names. A chapter's number does not count."""
    heading = "".join(place.passage.headings[-1:])
    return numbers_of(heading.lstrip("0123456789. "))


def _are_read_twice(check: CheckContext, original: Memory, copy: Memory) -> bool:
    if original is copy:
        return True
    return not is_repeated_on_purpose(check, original, copy) and loads_whenever(
        check.snapshot, original, copy
    )


def _empties_its_list(copy: _Place, length: int) -> bool:
    """Tell whether the line that introduces these blocks would be left with nothing below it."""
    above = copy.passages[copy.position - 1] if copy.position else None
    if not above or above.kind is not Kind.PARAGRAPH or not _introduces(above):
        return False
    return copy.kind_at(length) is not copy.passage.kind


def _finding(check: CheckContext, original: _Place, copy: _Place, length: int) -> Finding:
    kept, repeated = (place.passages[place.position : place.position + length] for place in (original, copy))
    lines = range(repeated[0].start, repeated[-1].end)
    first_sentence = next(passage for passage in repeated if passage.kind in PROSE_KINDS).sentences[0].text
    what = quoted(first_sentence, 90)
    if length > 1:
        what = f"the text with {what} ({counted(len(lines), 'line')})"
    repair = None
    advice = "keep it in one place"
    # Without this copy, the code next to it would have lost its explanation.
    is_beside_code = repeated[0].kind is not Kind.SECTION and (
        copy.kind_at(-1) in CODE_KINDS or copy.kind_at(length) in CODE_KINDS
    )
    leaves_a_gap = is_beside_code or _empties_its_list(copy, length)
    if not leaves_a_gap and can_drop_blocks(check, original.memory, kept, copy.memory, repeated):
        repair = Repair(
            label="Remove this copy, since every reader keeps the other", removed_lines=tuple(lines)
        )
        advice = "the fix removes this copy"
    path = original.memory.path
    place = f"{path}:{kept[0].start + 1}"
    if length == 1 and kept[0].sentences[0].key != repeated[0].sentences[0].key:
        place += f", as {quoted(kept[0].sentences[0].text, 90)}"
    return Finding(
        "duplicate",
        copy.memory.path,
        lines.start + 1,
        f"{what} is also at {place}; {advice}",
        is_fixable=bool(repair),
        repair=repair,
        cause=f"said twice in {path}" if path == copy.memory.path else f"copied from {path}",
        is_default=not _may_be_meant(original, copy) and _is_long_or_a_rule(repeated),
    )


def _is_long_or_a_rule(passages: Sequence[Passage]) -> bool:
    """A short description is often repeated on purpose, as a motto or a summary."""
    sentences = [sentence.text for passage in passages for sentence in passage.sentences]
    if sum(len(text.split()) for text in sentences) >= 2 * _FEWEST_WORDS:
        return True
    return any(clause.is_rule for text in sentences for clause in parse_statement(text).clauses)


def _may_be_meant(original: _Place, copy: _Place) -> bool:
    if original.memory.path == copy.memory.path:
        return _are_for_two_cases(original, copy)
    return are_in_separate_documents(original.memory, copy.memory)
