"""Score the memories for one word of a query, with BM25."""

from collections import Counter
from collections.abc import Mapping
from math import log

from rapidfuzz.distance import OSA

from memtui.frozen import frozen
from memtui.queries.search.index import WordIndex
from memtui.queries.search.query import similar_words
from memtui.text.search_words import is_unspaced, search_stem

_K1 = 1.2
_B = 0.75
_GUESS_WEIGHT = 0.5
"""What a longer word or a corrected typo is worth, against the word itself."""
_MIN_LENGTH_INSIDE = 4
_MIN_LENGTH_CORRECTED = 6


@frozen
class TermScores:
    scores: Mapping[int, float]
    """By each memory's number in the index. A memory that lacks the word has none."""
    words: frozenset[str]
    """The words of the store that count as this one."""
    rarity: float


def score_term(index: WordIndex, term: str) -> TermScores:
    stem = search_stem(term)
    forms = {term, *index.words_with_stem(stem)} if stem else {term}
    counts = index.counts(forms)

    guesses = _completions(index, term) - forms
    in_titles = _title_words_holding(index, term)
    if not counts and not guesses:
        guesses = _corrections(index, term)
    guess_counts = index.counts(guesses)
    in_titles -= forms | guesses
    for word in in_titles:
        guess_counts.update(index.by_title_word[word])

    # A guess is as common as all that the term may mean, so a rare one cannot outweigh the word itself.
    guess_rarity = _rarity(index, len(counts.keys() | guess_counts.keys()))
    rarity = _rarity(index, len(counts)) if counts else guess_rarity
    scores = _scores(index, guess_counts, guess_rarity * _GUESS_WEIGHT) | _scores(index, counts, rarity)
    return TermScores(scores, frozenset(forms | guesses | in_titles), rarity)


def _completions(index: WordIndex, term: str) -> set[str]:
    if len(term) == 1 and is_unspaced(term):
        return {word for word in index.vocabulary if term in word}
    return set(index.words_starting_with(term))


def _title_words_holding(index: WordIndex, term: str) -> set[str]:
    if len(term) < _MIN_LENGTH_INSIDE:
        return set()
    return {word for word in index.by_title_word if term in word}


def _corrections(index: WordIndex, term: str) -> set[str]:
    """Return what a word that no memory has may be a typo of. The bodies have too many near misses."""
    if not term.isalpha():
        return set()
    in_titles = similar_words(term, list(index.by_title_word))
    if len(term) < _MIN_LENGTH_CORRECTED:
        return in_titles
    with_same_start = index.words_starting_with(term[0])
    return in_titles | {word for word in with_same_start if OSA.distance(term, word) == 1}


def _rarity(index: WordIndex, spread: int) -> float:
    return log(1 + (index.size - spread + 0.5) / (spread + 0.5))


def _scores(index: WordIndex, counts: Counter[int], weight: float) -> dict[int, float]:
    if not counts:
        return {}
    lengths = index.lengths
    base = _K1 * (1 - _B)
    per_word = _K1 * _B * index.size / sum(lengths.values())
    weight *= _K1 + 1
    return {
        number: weight * count / (count + base + per_word * lengths[number])
        for number, count in counts.items()
    }
