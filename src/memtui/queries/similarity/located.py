"""Read the statements of memories with their places, and find those that contradict each other there."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached

from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.queries.similarity.agreement import Difference, contradiction, match_keys
from memtui.queries.similarity.settings import Setting, setting_of, settings_apart
from memtui.queries.similarity.statements import (
    Role,
    Statement,
    first_line_of_body,
    has_exception,
    parse_statement,
)
from memtui.text.blocks.tree import Kind
from memtui.text.passages import Passage, passages_of
from memtui.text.regex import Regex
from memtui.text.rules import is_byline

# A sentence takes about 2 KB once it is indexed, and no agent reads this much of one memory.
_MAX_CHARACTERS_READ = 2**20
MAX_SENTENCE_LENGTH = 400
_STATEMENTS_CACHED = 8000
_MAX_MATCHES = 20
_MOST_VALUES_OF_A_SETTING = 3
_FEWEST_STEMS_TO_STAND_ALONE = 3
_SHOWS_A_CASE = Regex(r"\W*(?:before|after|bad|good|wrong|right|old|new|(?:in)?correct)\W*:", re.IGNORECASE)
_POINTER = Regex(r"[-*+] \[[^\]]*\]\(")
# One that has its line to itself and another item below it, so that no other text depends on it
_POINTER_IN_LIST = Regex(r"\n[-*+] \[[^\]\n]*\]\(.*+(?=\n[-*+] )")
_STEP = Regex(r"\s*(?:\d+[.)] |[-*+] \[[ xX]\]|\W*Step \d)")
_NUMBERED_HEADING = Regex(r"\W*\d+(?:[a-z]?[.)]|(?:\.\d+)+)\W* ")  # a chapter: it states nothing
_PROSE = (Kind.PARAGRAPH, Kind.ITEM)


class LocatedStatement(NamedTuple):
    memory: Memory
    line: int
    statement: Statement
    passage: Passage
    setting: Setting


def prose_of(body: str) -> Iterator[tuple[Passage, str]]:
    """Yield each sentence with its passage. Code, headings, tables and bylines are left out."""
    for passage in passages_of(body[:_MAX_CHARACTERS_READ]):
        if passage.kind in _PROSE:
            yield from ((passage, each.text) for each in passage.sentences if not is_byline(each.text))


def text_with_statements(body: str) -> str:
    """Return as much of a text as is read, with its lists of pointers blanked. They state nothing."""
    return _POINTER_IN_LIST.sub("\n", body[:_MAX_CHARACTERS_READ])


def first_sentence_of(memory: Memory) -> str:
    """Return a memory's first sentence, or ""."""
    return next((text for _, text in prose_of(memory.body)), "")


def statements_in(memory: Memory) -> Iterator[LocatedStatement]:
    """Yield what a memory orders or states. Its title counts, since a short note may say it only there."""
    first_line = first_line_of_body(memory)
    for offset, statement, passage, setting in _statements_of(memory.body):
        yield LocatedStatement(memory, first_line + offset, statement, passage, setting)


@cached(LRUCache(_STATEMENTS_CACHED, getsizeof=lambda statements: 1 + len(statements)), lock=Lock())
def _statements_of(body: str) -> list[tuple[int, Statement, Passage, Setting]]:
    readable = text_with_statements(body)
    sentences = list(prose_of(readable))
    for first in passages_of(readable)[:1]:
        if first.kind is Kind.SECTION and not _NUMBERED_HEADING.match(first.text):
            sentences += [(first, title.text) for title in first.sentences]
    statements = []
    for passage, text in sentences:
        setting = setting_of(passage.headings, passage.lead_in)
        if not setting.is_in_force or len(text) > MAX_SENTENCE_LENGTH or text.rstrip("*").endswith(":"):
            continue
        if _SHOWS_A_CASE.match(passage.sentences[0].text) or _POINTER.match(passage.text):
            continue
        is_forbidden = passage.kind is Kind.ITEM and (setting.forbids or text.startswith("❌"))
        statement = parse_statement(text, is_forbidden)
        if statement.clauses:
            statements.append((_line_of(text, passage), statement, passage, setting))
    return statements


def _line_of(sentence: str, passage: Passage) -> int:
    """Return the line on which a sentence starts. A passage may wrap over many."""
    lines = passage.text.split("\n")
    for offset in range(len(lines) - 1, 0, -1):
        if sentence in " ".join(" ".join(lines[offset:]).split()):
            return passage.start + offset
    return passage.start


def clashes_among(
    memories: Iterable[Memory],
) -> Iterator[tuple[LocatedStatement, LocatedStatement, Difference]]:
    """Yield each statement with an earlier one that it contradicts, and how the two differ."""
    places: dict[Statement, list[LocatedStatement]] = defaultdict(list)
    for memory in memories:
        for located in statements_in(memory):
            places[located.statement].append(located)
    series = _series_in(places)
    by_key: dict[frozenset[str], list[Statement]] = defaultdict(list)
    for statement in places:
        keys = match_keys(statement)
        for earlier in dict.fromkeys(other for key in keys for other in by_key[key][:_MAX_MATCHES]):
            difference = contradiction(statement, earlier)
            if not difference or (difference is Difference.NUMBER and statement.stems in series):
                continue
            for located, other in product(places[statement], places[earlier][:_MAX_MATCHES]):
                difference = clash(located, other)
                if difference:
                    yield located, other, difference
        for key in keys:
            by_key[key].append(statement)


def _series_in(statements: Iterable[Statement]) -> set[frozenset[str]]:
    """Return the wordings that come with many different numbers. They list cases, or keep a record."""
    numbers: dict[frozenset[str], set[tuple[str, ...]]] = defaultdict(set)
    for statement in statements:
        numbers[statement.stems].add(tuple(number.stem for number in statement.clauses[0].numbers))
    return {stems for stems, values in numbers.items() if len(values) > _MOST_VALUES_OF_A_SETTING}


def clash(first: LocatedStatement, second: LocatedStatement) -> Difference | None:
    """Return how two statements contradict each other, if nothing around them lets both hold."""
    difference = contradiction(first.statement, second.statement)
    if not difference or not _are_about_one_case(first, second):
        return None
    if _are_steps(first, second):
        return None
    if difference is Difference.NEGATION:
        return difference
    if _leans_on_passage(first) or _leans_on_passage(second):
        return None
    first_place, second_place = ((each.passage.headings, each.passage.lead_in) for each in (first, second))
    is_one_list = first.memory is second.memory and first_place == second_place
    has_remark = " — " in first.statement.text or " — " in second.statement.text
    if is_one_list and has_remark and difference is not Difference.NUMBER:  # it offers several ways
        return None
    return difference


def _are_steps(first: LocatedStatement, second: LocatedStatement) -> bool:
    """Tell whether they are steps of one procedure, which may turn a thing off and then on again."""
    if first.memory is not second.memory or first.statement.is_absolute or second.statement.is_absolute:
        return False
    return is_step(first.passage.text) and is_step(second.passage.text)


def is_step(text: str) -> bool:
    """Tell whether a block is numbered, or has a checkbox."""
    return bool(_STEP.match(text))


def _leans_on_passage(located: LocatedStatement) -> bool:
    """Tell whether a sentence such as "Install with `x`" has its subject in the one before it."""
    if located.passage.sentences[0].text == located.statement.text:
        return False
    clause = located.statement.clauses[0]
    return len(clause.stems - clause.stems_as(Role.CHOICE)) < 2


def _is_in_section_of_note(located: LocatedStatement) -> bool:
    """There a sentence leaves its subject to the headings."""
    return located.memory.layer is not Layer.POLICY and len(located.passage.headings) > 1


def _binds_every_case(rule: LocatedStatement, note: LocatedStatement) -> bool:
    """A note cannot make an exception to the "never" or "always" of a policy."""
    is_above = rule.memory.layer is Layer.POLICY and note.memory.layer is not Layer.POLICY
    return is_above and rule.statement.is_absolute and not rule.setting.cases


def _are_about_one_case(first: LocatedStatement, second: LocatedStatement) -> bool:
    if (
        first.passage == second.passage
        or has_exception(first.passage.text)
        or has_exception(second.passage.text)
    ):
        return False
    said = first.statement.stems | second.statement.stems
    first_setting, second_setting = settings_apart(first.passage, second.passage)
    if first_setting.cases - said != second_setting.cases - said:
        return _binds_every_case(first, second) or _binds_every_case(second, first)
    first_subjects, second_subjects = first_setting.subjects - said, second_setting.subjects - said
    if first_subjects == second_subjects:
        return True
    # The sections of one text, and the lists below two lead-ins, are mostly there to tell cases apart.
    are_side_by_side = first.memory.path == second.memory.path and not first.memory.created
    are_deep_in_two_notes = all(_is_in_section_of_note(each) for each in (first, second))
    if are_side_by_side or are_deep_in_two_notes or (first.passage.lead_in and second.passage.lead_in):
        return not (first_subjects - second_subjects and second_subjects - first_subjects)
    if Layer.POLICY in (first.memory.layer, second.memory.layer):
        return True
    return len(first.statement.stems & second.statement.stems) >= _FEWEST_STEMS_TO_STAND_ALONE
