"""Sentences, reduced so that two which say the same, or the opposite, can be matched."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple
from weakref import WeakKeyDictionary

from rapidfuzz import fuzz
from rapidfuzz.utils import default_process

from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.text.outline import Outline

# A sentence takes about 2 KB once it is indexed, and no agent reads this much of one memory.
_LONGEST_READ = 2**20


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
_SMALL_WORDS = _set_of(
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
_FIRM = re.compile(
    r"\b(?:always|never|must|should|do not|don['’]t|cannot|avoid|(?:is|are|does|may) ?n[o'’]t)\b", re.I
)
_ASIDE = re.compile(r"\([^()]*\)")
_STEM, _FEWEST_STEMS, _ROOM_FOR_A_STRAY = 5, 2, 6
_SAYS, _FEWEST_WORDS = 92, 6


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    text: str
    stems: frozenset[str]
    is_negated: bool
    numbers: tuple[str, ...]
    names: frozenset[str]
    """The stems of what is capitalised or written as code."""
    is_report: bool
    """It tells what happened once, so another number is no contradiction."""
    is_firm: bool
    """It lays something down, so its opposite is one."""

    def clash(self, other: "Statement") -> str:
        """The one kind of thing in which two matched statements differ; empty if there is none."""
        swapped = self.stems - other.stems and other.stems - self.stems
        numbers = self.numbers and other.numbers and sorted(self.numbers) != sorted(other.numbers)
        kinds = {"a negation": self.is_negated != other.is_negated, "a number": numbers, "a name": swapped}
        found = [kind for kind, differs in kinds.items() if differs]
        counts = (
            self.is_firm or other.is_firm
            if found == ["a negation"]
            else not (self.is_report or other.is_report)
        )
        return found[0] if len(found) == 1 and counts else ""


@lru_cache(maxsize=2**17)
def parse_statement(sentence: str) -> Statement:
    stems, names, numbers, negations = set(), set(), [], 0
    main = _ASIDE.sub("", sentence).casefold().replace("’", "'")
    code = " ".join(sentence.split("`")[1::2])
    for position, token in enumerate(_TOKEN.findall(sentence)):
        word = token.casefold().replace("’", "'")
        if word[-1].isdigit() and word.lstrip("v")[0].isdigit():
            numbers.append(word.lstrip("v").replace(",", ""))
        elif word in _NEGATIONS:
            negations += word in main
        elif word not in _SMALL_WORDS:
            stems.add(stem := word.removesuffix("s")[:_STEM] + word[_STEM:][-1:] * word[-1].isdigit())
            if (position and token[0].isupper()) or (code and token in code):
                names.add(stem)
    is_report = _REPORT.search(sentence) is not None
    is_firm = _FIRM.search(main) is not None and not re.search(r"^[❌✅⚠]|:\W*$", sentence)
    return Statement(
        sentence, frozenset(stems), negations % 2 == 1, tuple(numbers), frozenset(names), is_report, is_firm
    )


@lru_cache(maxsize=2**17)
def sentences(body: str) -> tuple[tuple[int, str], ...]:
    """Each with its line, from 0. Code, tables and bylines are left out."""
    body = body[:_LONGEST_READ]
    outline = Outline(body) if "```" in body or "~~~" in body else None
    found: list[tuple[int, str]] = []
    for index, line in enumerate(body.split("\n")):
        if len(line) > 8 and not _NOT_A_STATEMENT.match(line) and not (outline and index in outline.fenced):
            found += [
                (index, part)
                for part in _SENTENCE_END.split(_LABEL.sub("", line).strip())
                if 8 < len(part) < 400
            ]
    return tuple(found)


def first_line_of_body(memory: Memory) -> int:
    return memory.line + memory.text.count("\n") - memory.body.count("\n")


class LocatedStatement(NamedTuple):
    memory: Memory
    line: int
    statement: Statement


def statements_in(memory: Memory) -> Iterator[LocatedStatement]:
    first = first_line_of_body(memory)
    return (
        LocatedStatement(memory, first + line, parse_statement(text)) for line, text in sentences(memory.body)
    )


@lru_cache(maxsize=2**17)
def _keys(own: Statement) -> tuple[frozenset[str], ...]:
    """Two statements match if they share one: the same stems, or all but a name or a stray word."""
    is_choice = len(own.stems) > _FEWEST_STEMS and own.names and _CHOICE.search(own.text)
    nameless = (own.stems - {name} | {"@"} for name in (own.names if is_choice else ()))
    return (own.stems, *nameless) if len(own.stems) >= _FEWEST_STEMS else ()


class StatementIndex:
    """All that some memories say, each wording once, in the first of them that says it."""

    def __init__(self, memories: Iterable[Memory]) -> None:
        self._said: dict[str, LocatedStatement] = {}
        self._by_key: dict[frozenset[str], list[LocatedStatement]] = {}
        for memory in memories:
            first = first_line_of_body(memory)
            for line, text in sentences(memory.body):
                if text not in self._said:
                    said = self._said[text] = LocatedStatement(memory, first + line, parse_statement(text))
                    for key in _keys(said.statement):
                        self._by_key.setdefault(key, []).append(said)

    def __iter__(self) -> Iterator[LocatedStatement]:
        return iter(self._said.values())

    def clashes(self, own: Statement) -> Iterator[tuple[LocatedStatement, str]]:
        strays = (own.stems - {stem} for stem in own.stems) if len(own.stems) >= _ROOM_FOR_A_STRAY else ()
        for key in chain(_keys(own), strays):
            for said in self._by_key.get(key, ())[:20]:
                if kind := own.clash(said.statement):
                    yield said, kind

    @cached_property
    def _by_stem(self) -> dict[str, list[LocatedStatement]]:
        by_stem: defaultdict[str, list[LocatedStatement]] = defaultdict(list)
        for said in self:
            for stem in said.statement.stems:
                by_stem[stem].append(said)
        return by_stem

    def repeat_of(self, sentence: str) -> Iterator[LocatedStatement]:
        """The sentences that have all the words of this one."""
        own, words = parse_statement(sentence), default_process(sentence)
        if len(set(words.split())) < _FEWEST_WORDS or len(own.stems) <= _FEWEST_STEMS:
            return
        for said in min((self._by_stem.get(stem, []) for stem in sorted(own.stems)), key=len):
            other = said.statement
            is_covered = len(own.stems & other.stems) >= 0.85 * len(own.stems) and {*own.numbers} <= {
                *other.numbers
            }
            if (
                is_covered
                and own.is_negated == other.is_negated
                and fuzz.token_set_ratio(words, default_process(other.text)) >= _SAYS
            ):
                yield said


def lead_of(memory: Memory) -> str:
    """Its first sentence, which is what a short note or a lesson comes down to."""
    return next((text for _, text in sentences(memory.body)), "")


_KNOWN: WeakKeyDictionary[Snapshot, StatementIndex] = WeakKeyDictionary()


def rules_in_force(snapshot: Snapshot) -> StatementIndex:
    """What the policies and decisions in force say."""
    if snapshot not in _KNOWN:
        lasting = (m for m in snapshot.memories if m.layer is Layer.DECISION and m.status is Status.ACTIVE)
        _KNOWN[snapshot] = StatementIndex(
            [*snapshot.policies, *(m for m in lasting if m.load is not Load.NEVER)]
        )
    return _KNOWN[snapshot]
