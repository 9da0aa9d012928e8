"""Memories that say nearly the same thing, or nearly the opposite."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rapidfuzz import fuzz, process

from memtui.model.memory import Memory

_OPENING_LENGTH = 300
_COMPARED_LENGTH = 4000
_SHORTLIST = 5
_ALIKE = 80

_BYLINE = re.compile(
    r"^(?:[-*] )?\*\*(?:by|author|date|status|proposed|requested by)\b.*|\d{4}-\d\d-\d\d\S*", re.M
)
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n")
_POLAR_WORD = re.compile(
    r"\b(?:never|not|no|don't|cannot|can't|always|must|may|can|do|should|\d+(?:\.\d+)*)\b"
)
_NEGATIONS = {"never", "not", "no", "don't", "cannot", "can't"}


def _words(text: str) -> str:
    return " ".join(re.findall(r"[\w']+", _BYLINE.sub("", text.casefold())))


@lru_cache(maxsize=32_768)
def _opening(body: str) -> str:
    return _words(body[:_OPENING_LENGTH])


def nearest_duplicate(memory: Memory, others: Sequence[Memory]) -> tuple[Memory, int] | None:
    """The most alike of `others`, with the likeness in percent, if it is close enough to mention."""
    openings = [_opening(other.body) for other in others]
    shortlist = process.extract(_opening(memory.body), openings, scorer=fuzz.ratio, limit=_SHORTLIST)
    words = _words(memory.body[:_COMPARED_LENGTH])
    scored = [
        (fuzz.ratio(words, _words(others[position].body[:_COMPARED_LENGTH])), position)
        for _, _, position in shortlist
    ]
    score, position = max(scored, default=(0, 0))
    return (others[position], int(score)) if score >= _ALIKE else None


@lru_cache(maxsize=1024)
def _statements(body: str) -> dict[str, tuple[str, bool, tuple[str, ...]]]:
    """By its words less the polar ones: each sentence, whether it is negated, and its numbers."""
    statements = {}
    for sentence in _SENTENCE_END.split(body):
        words = _words(sentence)
        polar = _POLAR_WORD.findall(words)
        neutral = _POLAR_WORD.sub("", words).split()
        if len(neutral) >= 3:
            numbers = tuple(word for word in polar if word[0].isdigit())
            statements[" ".join(neutral)] = (
                sentence.strip("#->* \r"),
                bool(_NEGATIONS & set(polar)),
                numbers,
            )
    return statements


def contradiction(memory: Memory, rules: Iterable[Memory]) -> tuple[Memory, str] | None:
    """A rule, and its sentence, that `memory` repeats with a negation or a number changed."""
    own = _statements(memory.body)
    for rule in rules:
        theirs = _statements(rule.body)
        for neutral, (_, negated, numbers) in own.items():
            found = process.extractOne(neutral, theirs.keys(), scorer=fuzz.ratio, score_cutoff=88)
            if found:
                sentence, their_negated, their_numbers = theirs[found[0]]
                if negated != their_negated or (numbers and their_numbers and numbers != their_numbers):
                    return rule, sentence
    return None
