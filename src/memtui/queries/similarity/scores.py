"""Score how similar two texts are."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz import fuzz, process

from memtui.text.regex import Regex

_OPENING_LENGTH = 300
_COMPARED_LENGTH = 4000
_SHORTLIST_SIZE = 5
_STEM_LENGTH = 4
_COMMON_WORDS = frozenset(
    {"about", "after", "again", "because", "been", "before", "could", "every", "from", "have", "into", "that"}
    | {"their", "then", "there", "they", "this", "were", "when", "which", "while", "with", "would"}
)

_BYLINE_OR_DATE = Regex(
    r"^(?:[-*] )?\*\*(?:by|author|date|status|supersede[sd]|proposed|requested by)\b.*"
    r"|\d{4}-\d\d-\d\d\S*",
    re.M,
)


def _normalize(text: str) -> str:
    """Return the text's words in lower case, with one space between them, and no bylines or dates."""
    return " ".join(re.findall(r"[\w']+", _BYLINE_OR_DATE.sub("", text.casefold())))


@lru_cache(maxsize=32_768)
def _opening(body: str) -> str:
    return _normalize(body[:_OPENING_LENGTH])


def most_alike(body: str, others: Sequence[str], least: int = 80) -> tuple[int, int] | None:
    """Return the position of the most similar other text and its score, if that reaches `least` percent."""
    openings = [_opening(other) for other in others]
    shortlist = process.extract(_opening(body), openings, scorer=fuzz.ratio, limit=_SHORTLIST_SIZE)
    words = _normalize(body[:_COMPARED_LENGTH])
    scored = []
    for position in sorted(position for _, _, position in shortlist):
        scored.append((position, fuzz.ratio(words, _normalize(others[position][:_COMPARED_LENGTH]))))
    position, score = max(scored, key=lambda pair: pair[1], default=(0, 0))
    return (position, int(score)) if score >= least else None


def overlap(first: str, second: str) -> int:
    """Return the percentage of keywords that two short texts share. One shared word counts as none."""
    first_words, second_words = _keywords(first), _keywords(second)
    shared = len(first_words & second_words)
    if shared < 2:
        return 0
    return round(100 * 2 * shared / (len(first_words) + len(second_words)))


@lru_cache(maxsize=4096)
def _keywords(text: str) -> frozenset[str]:
    words = set(_normalize(text[: 2 * _OPENING_LENGTH]).split()) - _COMMON_WORDS
    return frozenset(
        word[: _STEM_LENGTH + 1] for word in words if len(word) >= _STEM_LENGTH and not word.isdigit()
    )


@lru_cache(maxsize=1024)
def _words_of_phrase(phrase: str) -> tuple[str, ...]:
    return tuple(_normalize(phrase).split())


def contains_phrase(folded_text: str, phrase: str) -> bool:
    """Tell whether a text has a phrase of four or more words, however it is wrapped."""
    words = _words_of_phrase(phrase)
    if len(words) < 4:
        return False
    # Normalizing is slow, so first look for two of the words.
    if max(words, key=len) not in folded_text or words[-1] not in folded_text:
        return False
    return " ".join(words) in _normalize(folded_text)
