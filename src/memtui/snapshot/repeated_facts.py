"""Find the facts that the daily logs state on several days, in the same words or in others."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from memtui.frozen import frozen
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.text.content import text_sha256
from memtui.text.display import folded, one_line
from memtui.text.log_claims import TIME_OF_DAY, Claim, claim_of, clauses_in, fact_in, without_time_stamp
from memtui.text.parts import text_start

ID_PREFIX = "repeated-"

_FEWEST_DAYS = 3
_FEWEST_STEMS = 3
# This runs each time the store is read, so only the newest logs are compared.
_MOST_CHARACTERS = 50_000
_MOST_CLAUSES_FOR_A_WORD = 60
_MOST_CHARACTERS_OF_A_LOG = 8_000
# The share of a fact's words, by weight, that a clause must have to mention it, or to be another form of it
_SHARE_TO_MENTION = 0.6
_SHARE_TO_OVERLAP = 0.4
_RARE = 10
"""A word that is in no more clauses than this has the full weight."""
_TEMPLATE_DAYS = 7
_TEMPLATE_SHARE = 0.8


class Log(NamedTuple):
    day: date
    path: str
    text: str


class _Mention(NamedTuple):
    log: Log
    line: int
    passage: str
    claim: Claim


@frozen(kw_only=True)
class Fact:
    id: str
    claim: Claim
    path: str
    line: int
    days: tuple[date, ...]


def newest_logs(memories: Iterable[Memory]) -> tuple[Log, ...]:
    """Return as many of the newest daily logs as are compared."""
    logs = [
        Log(memory.created, memory.path, memory.text[:_MOST_CHARACTERS_OF_A_LOG])
        for memory in memories
        if memory.kind == "log" and memory.created and _is_of_one_day(memory)
    ]
    newest = []
    size = 0
    for log in sorted(logs, reverse=True):
        size += len(log.text)
        if size > _MOST_CHARACTERS:
            break
        newest.append(log)
    return tuple(newest)


def _is_of_one_day(log: Memory) -> bool:
    is_named_for_its_day = log.path.rpartition("/")[2].startswith(str(log.created))
    return is_named_for_its_day and log.layer in (Layer.SCRATCH, Layer.WORKSTREAM) and not log.is_archived


@lru_cache(maxsize=4)
def repeated_facts(logs: tuple[Log, ...], settled: tuple[str, ...]) -> list[Fact]:
    """Return each fact once, the most frequent first. Leave out those that a `settled` text is a form of."""
    if len({log.day for log in logs}) < _FEWEST_DAYS:
        return []
    index = _Clauses(logs)
    taken = [claim_of(text) for text in settled]
    facts = []
    for fact in index.candidates():
        if not any(index.overlap(fact.claim, other) for other in taken):
            facts.append(fact)
            taken.append(fact.claim)
    return facts


def is_stated_in(fact: Fact, memory: Memory) -> bool:
    """Tell whether a clause of the memory has nearly all the words of a fact, and agrees with it."""
    stems = fact.claim.stems
    needed = max(_FEWEST_STEMS, 0.75 * len(stems))
    if sum(stem in memory.folded_text for stem in stems) < needed - 1:  # most memories need not be parsed
        return False
    claims = (claim_of(clause) for _, _, clause in clauses_in(memory.text))
    return any(len(stems & claim.all_stems) >= needed and _can_agree(fact.claim, claim) for claim in claims)


class _Clauses:
    """The clauses of some logs, newest first, by the words that they have."""

    def __init__(self, logs: Sequence[Log]) -> None:
        self._day_count = len({log.day for log in logs})
        self._mentions = [
            _Mention(log, line + 1, passage, claim_of(clause))
            for log in logs
            for line, passage, clause in clauses_in(log.text)
        ]
        self._by_stem: dict[str, list[_Mention]] = defaultdict(list)
        for mention in self._mentions:
            for stem in mention.claim.all_stems:
                self._by_stem[stem].append(mention)
        # A word that the logs use all the time, such as the project's name, says less.
        self._weights = {stem: min(1, _RARE / len(uses)) for stem, uses in self._by_stem.items()}

    def candidates(self) -> list[Fact]:
        """Return each wording that is noted on enough days, the best first. Several may be of one fact."""
        by_key: dict[str, list[_Mention]] = defaultdict(list)
        for mention in self._mentions:
            by_key[_key_of(mention.passage)].append(mention)
        whole_lines = []
        clauses = []
        for key, mentions in by_key.items():
            first = mentions[0]
            newest = [each for each in mentions if each.log is first.log and each.line == first.line]
            # The key leaves out "not", so the older lines may say the opposite.
            polarities = {each.claim.is_negated for each in newest}
            days = {each.log.day for each in mentions if each.claim.is_negated in polarities}
            stated = {each: fact_in(each.claim.text) for each in newest}
            if self._is_template(days) or not any(stated.values()):
                continue
            if len(days) >= _FEWEST_DAYS:
                line = one_line(first.passage[text_start(first.passage) :])
                whole_lines.append(self._fact(key, without_time_stamp(line), first, days))
                continue
            for mention, text in stated.items():
                clauses.append(self._fact(_key_of(text), text, mention, set()))
        clauses.sort(key=lambda fact: -len(fact.days))
        return [
            fact
            for fact in (*whole_lines, *clauses)
            if len(fact.days) >= _FEWEST_DAYS and len(fact.claim.stems) >= _FEWEST_STEMS
        ]

    def _is_template(self, days: set[date]) -> bool:
        """Tell whether a line with the very same words is there on nearly every day."""
        return len(days) >= max(_TEMPLATE_DAYS, _TEMPLATE_SHARE * self._day_count)

    def _fact(self, key: str, text: str, mention: _Mention, known_days: set[date]) -> Fact:
        claim = claim_of(text)
        return Fact(
            id=ID_PREFIX + text_sha256(key)[:10],
            claim=claim,
            path=mention.log.path,
            line=mention.line,
            days=tuple(sorted(known_days | self._days_that_mention(claim))),
        )

    def _days_that_mention(self, fact: Claim) -> set[date]:
        needed = _SHARE_TO_MENTION * self._weight(fact.stems)
        days = set()
        # A clause that has enough of its words has one of the rarest, so only those are looked up.
        remaining = sorted(fact.stems, key=lambda stem: (self._weights.get(stem, 1), stem))
        while len(remaining) >= _FEWEST_STEMS and self._weight(remaining) >= needed:
            for log, _, _, claim in self._by_stem.get(remaining.pop(), [])[:_MOST_CLAUSES_FOR_A_WORD]:
                shared = fact.stems & claim.all_stems
                if log.day in days or len(shared) < _FEWEST_STEMS:
                    continue
                if self._weight(shared) >= needed and _can_agree(fact, claim):
                    days.add(log.day)
        return days

    def overlap(self, first: Claim, second: Claim) -> bool:
        """Tell whether two facts have so much in common that one suggestion is enough for both."""
        shared = first.stems & second.stems
        smaller = min(self._weight(first.stems), self._weight(second.stems))
        return len(shared) > 1 and self._weight(shared) >= _SHARE_TO_OVERLAP * smaller

    def _weight(self, stems: Iterable[str]) -> float:
        return math.fsum(self._weights.get(stem, 1) for stem in stems)


def _can_agree(first: Claim, second: Claim) -> bool:
    has_other_numbers = first.numbers and second.numbers and first.numbers.isdisjoint(second.numbers)
    return first.is_negated == second.is_negated and not has_other_numbers


def _key_of(text: str) -> str:
    """Return a key that ignores small words, word endings, word order and times. Ids are made from it."""
    words = re.findall(r"\w+", folded(TIME_OF_DAY.sub("", text)))
    stems = {word[:6] for word in words if len(word) > 3 or word[0].isdigit() or not word.isascii()}
    return " ".join(sorted(stems))
