"""Reduce sentences to their word stems, to match those that say the same or the opposite."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from rapidfuzz import fuzz
from rapidfuzz.utils import default_process

from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.text.outline import Outline

# A sentence takes about 2 KB once it is indexed, and no agent reads this much of one memory.
_MAX_CHARACTERS_READ = 2**20


def _set_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\s[—–]\s")
_TOKEN = re.compile(r"v?\d+(?:[.,]\d+)*|[^\W\d_][^\W_]*(?:['’]t)?")
_LABEL = re.compile(
    r"^(?:\s*(?:[>*+-]|\d+[.)]|\[.\]) )*\s*(?:(?:\*\*)?(?:what|"
    r"why|decision|rule|how to apply)(?::\*\*|\*\*:|:))?",
    re.I,
)
_NOT_A_STATEMENT = re.compile(
    r"\s*(?:#|\||[-* ]*\*\*(?:by|author|date|status|issue|pr|branch|requested by)\b)", re.I
)
_NEGATIONS = _set_of("never not no don't doesn't cannot can't mustn't shouldn't isn't avoid without ")
_STOP_WORDS = _set_of(
    "a an the to of in on for and or is are be it its this that we you our your with as at by via do does "
    "always must may can should will shall please all any "
)
_REPORT = re.compile(
    r"^\W*(?:\w+ed\b|[\w ]{1,24}:)|\b(?:run|phase|cycle|step|wave|sprint|round|batch|option) \d|\d of \d|://|#\d|\d{4}-\d\d|\b(?:pass(?:ed|es|ing)|failed|added|created|wrote|fixed|merged|updated|was|were|total|tests)\b",
    re.I,
)
_CHOICE = re.compile(
    r"\b(?:use[sd]?|prefer|default|runs? (?:on|with)|stored? in|hosted|deploy\w*|is|are|goes|go)\b", re.I
)
_RULE_WORD = re.compile(
    r"\b(?:always|never|must|should|do not|don['’]t|cannot|avoid|(?:is|are|does|may) ?n[o'’]t)\b", re.I
)
_IN_BRACKETS = re.compile(r"\([^()]*\)")
_STATUS_OR_LIST_INTRO = re.compile(r"^[❌✅⚠]|:\W*$")
_STEM_LENGTH = 5
_MIN_STEMS = 2
_MIN_STEMS_TO_IGNORE_ONE = 6
_MIN_REPEAT_WORDS = 6
_MIN_REPEAT_SCORE = 92
_MAX_MATCHES_PER_KEY = 20


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    """One sentence, reduced to the parts that are compared."""

    text: str
    stems: frozenset[str]
    is_negated: bool
    numbers: tuple[str, ...]
    names: frozenset[str]
    """The stems of the words that are capitalised or written as code."""
    is_report: bool
    """It tells what happened once, so another number or name does not contradict it."""
    is_rule: bool
    """It has a word such as "always" or "must", so its negation contradicts it."""

    def clash(self, other: "Statement") -> str:
        """Return how two matched statements contradict each other, or "".

        Statements that differ in more than one way are taken to be about different things.
        """
        differences = []
        if self.is_negated != other.is_negated:
            differences.append("a negation")
        if self.numbers and other.numbers and sorted(self.numbers) != sorted(other.numbers):
            differences.append("a number")
        if self.stems - other.stems and other.stems - self.stems:
            differences.append("a name")
        if len(differences) != 1:
            return ""
        if differences == ["a negation"]:
            is_contradiction = self.is_rule or other.is_rule
        else:
            is_contradiction = not self.is_report and not other.is_report
        return differences[0] if is_contradiction else ""


@lru_cache(maxsize=2**17)
def parse_statement(sentence: str) -> Statement:
    stems = set()
    names = set()
    numbers = []
    negations = 0
    outside_brackets = _IN_BRACKETS.sub("", sentence).casefold().replace("’", "'")
    code = " ".join(sentence.split("`")[1::2])
    for position, token in enumerate(_TOKEN.findall(sentence)):
        word = token.casefold().replace("’", "'")
        ends_in_digit = word[-1].isdigit()
        if ends_in_digit and word.lstrip("v")[0].isdigit():
            numbers.append(word.lstrip("v").replace(",", ""))
        elif word in _NEGATIONS:
            if word in outside_brackets:
                negations += 1
        elif word not in _STOP_WORDS:
            stem = word.removesuffix("s")[:_STEM_LENGTH]
            if ends_in_digit and len(word) > _STEM_LENGTH:
                stem += word[-1]  # python2 is not python3
            stems.add(stem)
            if (position > 0 and token[0].isupper()) or (code and token in code):
                names.add(stem)
    return Statement(
        sentence,
        stems=frozenset(stems),
        is_negated=negations % 2 == 1,
        numbers=tuple(numbers),
        names=frozenset(names),
        is_report=bool(_REPORT.search(sentence)),
        is_rule=bool(_RULE_WORD.search(outside_brackets)) and not _STATUS_OR_LIST_INTRO.search(sentence),
    )


@lru_cache(maxsize=2**17)
def sentences(body: str) -> tuple[tuple[int, str], ...]:
    """Return each sentence with its line, counted from 0. Code, headings, tables and bylines are left out."""
    body = body[:_MAX_CHARACTERS_READ]
    fenced_lines = Outline(body).fenced if "```" in body or "~~~" in body else ()
    result: list[tuple[int, str]] = []
    for index, line in enumerate(body.split("\n")):
        if len(line) > 8 and not _NOT_A_STATEMENT.match(line) and index not in fenced_lines:
            parts = _SENTENCE_END.split(_LABEL.sub("", line).strip())
            result += [(index, part) for part in parts if 8 < len(part) < 400]
    return tuple(result)


def first_sentence_of(memory: Memory) -> str:
    """Return a memory's first sentence, or ""."""
    return next((text for _, text in sentences(memory.body)), "")


def first_line_of_body(memory: Memory) -> int:
    return memory.line + memory.text.count("\n") - memory.body.count("\n")


class LocatedStatement(NamedTuple):
    memory: Memory
    line: int
    statement: Statement


def statements_in(memory: Memory) -> Iterator[LocatedStatement]:
    first_line = first_line_of_body(memory)
    for offset, text in sentences(memory.body):
        yield LocatedStatement(memory, first_line + offset, parse_statement(text))


@lru_cache(maxsize=2**17)
def _match_keys(statement: Statement) -> tuple[frozenset[str], ...]:
    """Return the keys that a statement is filed under. Two statements match if they share a key."""
    stems = statement.stems
    if len(stems) < _MIN_STEMS:
        return ()
    keys = [stems]
    if len(stems) > _MIN_STEMS and statement.names and _CHOICE.search(statement.text):
        # With a placeholder for the name, "use Redis for the queue" matches "use Kafka for the queue".
        keys += [(stems - {name}) | {"@"} for name in statement.names]
    return tuple(keys)


class StatementIndex:
    """The sentences of some memories. A repeated sentence is kept only for the first memory that has it."""

    def __init__(self, memories: Iterable[Memory]) -> None:
        self._by_text: dict[str, LocatedStatement] = {}
        self._by_key: dict[frozenset[str], list[LocatedStatement]] = {}
        for memory in memories:
            first_line = first_line_of_body(memory)
            for offset, text in sentences(memory.body):
                if text not in self._by_text:
                    located = LocatedStatement(memory, first_line + offset, parse_statement(text))
                    self._by_text[text] = located
                    for key in _match_keys(located.statement):
                        self._by_key.setdefault(key, []).append(located)

    def __iter__(self) -> Iterator[LocatedStatement]:
        return iter(self._by_text.values())

    def clashes(self, statement: Statement) -> Iterator[tuple[LocatedStatement, str]]:
        """Yield each sentence that contradicts a statement, and how it differs."""
        keys = list(_match_keys(statement))
        if len(statement.stems) >= _MIN_STEMS_TO_IGNORE_ONE:
            keys += [statement.stems - {stem} for stem in statement.stems]
        for key in keys:
            for located in self._by_key.get(key, ())[:_MAX_MATCHES_PER_KEY]:
                difference = statement.clash(located.statement)
                if difference:
                    yield located, difference

    @cached_property
    def _by_stem(self) -> dict[str, list[LocatedStatement]]:
        by_stem: defaultdict[str, list[LocatedStatement]] = defaultdict(list)
        for located in self:
            for stem in located.statement.stems:
                by_stem[stem].append(located)
        return by_stem

    def repeat_of(self, sentence: str) -> Iterator[LocatedStatement]:
        """Yield the sentences that say all that this one says."""
        statement = parse_statement(sentence)
        words = default_process(sentence)
        if len(set(words.split())) < _MIN_REPEAT_WORDS or len(statement.stems) <= _MIN_STEMS:
            return
        with_rarest_stem = min((self._by_stem.get(stem, []) for stem in sorted(statement.stems)), key=len)
        for located in with_rarest_stem:
            other = located.statement
            if (
                len(statement.stems & other.stems) >= 0.85 * len(statement.stems)
                and set(statement.numbers) <= set(other.numbers)
                and statement.is_negated == other.is_negated
                and fuzz.token_set_ratio(words, default_process(other.text)) >= _MIN_REPEAT_SCORE
            ):
                yield located


_RULES_IN_FORCE: WeakKeyDictionary[Snapshot, StatementIndex] = WeakKeyDictionary()


def rules_in_force(snapshot: Snapshot) -> StatementIndex:
    """Return the sentences of the policies and decisions that are in use."""
    if snapshot not in _RULES_IN_FORCE:
        decisions = [
            memory
            for memory in snapshot.memories
            if memory.layer is Layer.DECISION
            and memory.status is Status.ACTIVE
            and memory.load is not Load.NEVER
        ]
        _RULES_IN_FORCE[snapshot] = StatementIndex([*snapshot.policies, *decisions])
    return _RULES_IN_FORCE[snapshot]
