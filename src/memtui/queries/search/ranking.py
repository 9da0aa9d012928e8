"""Answer a query: choose the memories that match it well enough, and put the best first."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache, partial
from math import ceil

from memtui.frozen import frozen
from memtui.model.layer import RETIRED, Layer
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.search.bm25 import TermScores, score_term
from memtui.queries.search.filters import in_reading_order
from memtui.queries.search.index import index_of
from memtui.queries.search.query import Query, parse_query, similar_words
from memtui.text.display import folded
from memtui.text.search_words import word_pattern

_RETIRED_WEIGHT = 0.6
# A memory that lacks some of the words must have this share of them, and of the best score.
_MIN_SHARE_OF_TERMS = 0.3
_MIN_SHARE_OF_BEST = 0.5
_MOST_PARTIAL = 10
_SENTENCE_MARKS = "\"“”'()?!,.:;、。"


@frozen
class Results:
    memories: list[Memory]
    """The best match first."""
    partial: frozenset[str]
    """The refs of those that lack some of the words."""
    terms: Sequence[TermScores]

    @property
    def are_all_partial(self) -> bool:
        return 0 < len(self.partial) == len(self.memories)


class Searcher:
    """Answers many queries over the same memories, quickly enough to search at each key press."""

    def __init__(self, snapshot: Snapshot, among: Sequence[Memory] | None = None) -> None:
        """Search the whole store, or only `among`, whose order then breaks ties."""
        if among is None:
            among = in_reading_order(snapshot.memories)
        self._index = index_of(snapshot)
        self._memories = {self._index.number_of[memory.ref]: memory for memory in among}
        self._retired = [number for number, memory in self._memories.items() if memory.status in RETIRED]
        # While a person types, only the last word is new.
        self._score_term = lru_cache(maxsize=16)(partial(score_term, self._index))

    def find(self, text: str) -> Results:
        """Return what has every word in some form. A sentence also gets the best of what has only some."""
        query = parse_query(text)
        scores = self._scores(query)
        full = self._full_matches(query)
        if full and not query.is_sentence:
            return self._ranked(query, scores, full, partial=set())
        titled = full & self._titled(query)
        candidates = full if titled else full | self._partial_matches(query)
        kept = self._without_weak(candidates, scores, full) | titled
        return self._ranked(query, scores, kept & full, kept - full)

    def find_exact(self, text: str) -> Results:
        """Return only what has every word as it was typed. A title may differ by a typo."""
        query = parse_query(text)
        numbers = self._with_phrases(query, self._memories.keys())
        for word in query.typed:
            numbers = self._with_typed_word(word, numbers)
        return self._ranked(query, self._scores(query), numbers, partial=set())

    def find_strictest(self, text: str) -> Results:
        """Return the exact matches. Only if there are none, allow other forms, or answer a sentence.

        A script may archive all that it is given, so looser matches join exact ones only for a question.
        """
        query = parse_query(text)
        exact = self.find_exact(text)
        if query.is_sentence:
            answers = self.find(text)
            return exact if _is_answered(query, exact, answers) else answers
        if exact.memories:
            return exact
        return self._ranked(query, self._scores(query), self._full_matches(query), partial=set())

    def _scores(self, query: Query) -> dict[int, float]:
        totals = dict.fromkeys(self._index.lengths, 0.0)
        for term in query.terms:
            for number, score in self._score_term(term).scores.items():
                totals[number] += score
        return totals

    def _full_matches(self, query: Query) -> set[int]:
        numbers = set(self._memories)
        for term in query.terms:
            numbers &= self._score_term(term).scores.keys()
        for typed in query.typed:
            # "c++" and "src/app.py" mean more than their letters.
            literal = typed.strip(_SENTENCE_MARKS) if query.terms else typed
            if literal and not literal.isalnum():
                numbers = self._with_typed_word(literal, numbers)
        return self._with_phrases(query, numbers)

    def _partial_matches(self, query: Query) -> set[int]:
        """Return the memories that have enough of the words. In a sentence, a title's word counts twice."""
        found: Counter[int] = Counter()
        by_title_word = self._index.by_title_word
        for term in map(self._score_term, query.terms):
            found.update(term.scores.keys())
            if query.is_sentence:
                found.update({number for word in term.words for number in by_title_word.get(word, ())})
        needed = _terms_needed(query)
        return self._with_phrases(query, [number for number in self._memories if found[number] >= needed])

    def _without_weak(self, numbers: set[int], scores: dict[int, float], full: set[int]) -> set[int]:
        """Keep those that score near the best. Of those that lack a word, keep only the first few."""
        in_order = [number for number in self._memories if number in numbers]
        in_order.sort(key=scores.__getitem__, reverse=True)
        lowest = max((scores[number] for number in numbers), default=0) * _MIN_SHARE_OF_BEST
        return {number for number in (*in_order[:_MOST_PARTIAL], *full) if scores[number] >= lowest}

    def _with_phrases(self, query: Query, numbers: Collection[int]) -> set[int]:
        for phrase in query.phrases:
            numbers = [number for number in numbers if self._has_phrase(self._memories[number], phrase)]
        return set(numbers)

    @staticmethod
    def _has_phrase(memory: Memory, phrase: re.Pattern[str]) -> bool:
        return bool(phrase.search(memory.folded_text) or phrase.search(folded(memory.title)))

    def _with_typed_word(self, word: str, numbers: Collection[int]) -> set[int]:
        """Keep the memories in which a word starts with this one, or whose title has it or a typo of it."""
        pattern = re.compile(word_pattern(word))
        typos = similar_words(word, list(self._index.by_title_word))
        kept = set()
        for number in numbers:
            memory = self._memories[number]
            in_title = word in folded(memory.title) or not typos.isdisjoint(self._index.title_words[number])
            if in_title or pattern.search(memory.folded_text):
                kept.add(number)
        return kept

    def _titled(self, query: Query) -> set[int]:
        """Return the memories whose title is the query, word for word."""
        candidates = self._index.by_title_word.get(query.words[0], ()) if query.words else ()
        return {number for number in candidates if self._index.title_words[number] == query.words}

    def _ranked(self, query: Query, scores: dict[int, float], full: set[int], partial: set[int]) -> Results:
        numbers = [number for number in self._memories if number in full or number in partial]
        weighted = scores | {number: scores[number] * _RETIRED_WEIGHT for number in self._retired}
        numbers.sort(key=weighted.__getitem__, reverse=True)
        numbers.sort(key=self._titled(query).__contains__, reverse=True)
        return Results(
            memories=[self._memories[number] for number in numbers],
            partial=frozenset(self._memories[number].ref for number in partial),
            terms=[self._score_term(term) for term in query.terms],
        )


def _is_answered(query: Query, exact: Results, answers: Results) -> bool:
    """Tell whether a sentence's exact matches are enough by themselves."""
    # An index repeats the words of every note, and a long note has a question's words by chance.
    notes = [memory for memory in exact.memories if memory.layer is not Layer.INDEX]
    if not answers.memories:
        return True
    return answers.memories[0] in notes if query.is_question else bool(notes)


def _terms_needed(query: Query) -> int:
    """Return how many of the terms a partial match must have. One is enough only in a short question."""
    count = len(query.terms)
    if query.is_sentence and count <= 2:
        return 1
    return max(2, ceil(count * _MIN_SHARE_OF_TERMS))
