"""Memories that say nearly the same thing, or nearly the opposite."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import log

from rapidfuzz import fuzz, process

from memtui.model.memory import Memory

_OPENING_LENGTH = 300
_COMPARED_LENGTH = 4000
_SHORTLIST = 5
_ALIKE = 80
_STEM = 4
_COMMON_WORDS = frozenset(
    {"about", "after", "again", "because", "been", "before", "could", "every", "from", "have", "into", "that"}
    | {"their", "then", "there", "they", "this", "were", "when", "which", "while", "with", "would"}
)

_BYLINE = re.compile(
    r"^(?:[-*] )?\*\*(?:by|author|date|status|supersede[sd]|proposed|requested by)\b.*"
    r"|\d{4}-\d\d-\d\d\S*",
    re.M,
)


def _words(text: str) -> str:
    return " ".join(re.findall(r"[\w']+", _BYLINE.sub("", text.casefold())))


@lru_cache(maxsize=32_768)
def _opening(body: str) -> str:
    return _words(body[:_OPENING_LENGTH])


def most_alike(body: str, others: Sequence[str], least: int = _ALIKE) -> tuple[int, int] | None:
    """The position of the most alike of `others`, and the likeness in percent, if it is close enough."""
    shortlist = process.extract(
        _opening(body), list(map(_opening, others)), scorer=fuzz.ratio, limit=_SHORTLIST
    )
    words = _words(body[:_COMPARED_LENGTH])
    scored = [(fuzz.ratio(words, _words(others[i][:_COMPARED_LENGTH])), i) for _, _, i in shortlist]
    score, position = max(scored, key=lambda pair: (pair[0], -pair[1]), default=(0, 0))
    return (position, int(score)) if score >= least else None


def by_likeness(memory: Memory, others: Sequence[Memory]) -> list[tuple[Memory, int]]:
    """All of `others`, by the share of telling words that they have in common with it, in percent."""
    own = _vocabulary(memory.title, memory.body)
    vocabularies = [_vocabulary(other.title, other.body) for other in others]
    counts = Counter(word for vocabulary in (own, *vocabularies) for word in vocabulary)
    weights = {word: log(1 + (len(others) + 1) / count) for word, count in counts.items()}

    def weight(words: frozenset[str]) -> float:
        return sum(map(weights.__getitem__, words))

    total = weight(own)
    shares = [round(200 * weight(own & words) / (total + weight(words) or 1)) for words in vocabularies]
    return sorted(zip(others, shares, strict=True), key=lambda pair: -pair[1])


def overlap(first: str, second: str) -> int:
    """The share of telling words that two short texts have in common, in percent."""
    ours, theirs = _telling_words(first), _telling_words(second)
    shared = len(ours & theirs)
    return round(200 * shared / (len(ours) + len(theirs))) if shared > 1 else 0


@lru_cache(maxsize=4096)
def _telling_words(text: str) -> frozenset[str]:
    words = (word for word in _words(text[: 2 * _OPENING_LENGTH]).split() if word not in _COMMON_WORDS)
    return frozenset(word[: _STEM + 1] for word in words if len(word) >= _STEM and not word.isdigit())


def says(folded_text: str, wording: str) -> bool:
    """Whether the text has those words in that order, however they are wrapped."""
    words = _words(wording).split()
    is_possible = len(words) > 3 and max(words, key=len) in folded_text and words[-1] in folded_text
    return is_possible and " ".join(words) in _words(folded_text)


def _vocabulary(title: str, body: str) -> frozenset[str]:
    """Cut short, so that retry and retries are one word. A title's words count twice."""
    titled, opening = (
        [word[:_STEM] for word in text.split() if len(word) >= _STEM or not word.isascii()]
        for text in (_words(title), _opening(body))
    )
    return frozenset([*opening, *titled, *(f"#{word}" for word in titled)])
