"""Filter memories, and search their titles fuzzily and their bodies by word."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import Memory
from memtui.text.display import folded

_WORD = re.compile(r"[^\W_]+")
_MIN_FUZZY_LENGTH = 4
_FIRST_CJK_CHARACTER = "\u2e80"
_TITLE_SCORE = 4
_FUZZY_TITLE_SCORE = 2
_BODY_SCORE = 1


@dataclass(frozen=True)
class Filter:
    """Which memories to list. An empty field matches every memory."""

    layer: Layer | None = None
    workstream: str = ""
    author: str = ""
    status: Status | None = None
    load: Load | None = None

    def matches(self, memory: Memory) -> bool:
        return (
            self.layer in (None, memory.layer)
            and self.status in (None, memory.status)
            and self.load in (None, memory.load)
            and (not self.workstream or self.workstream.casefold() == memory.workstream.casefold())
            and (not self.author or self.author.casefold() == memory.author.casefold())
        )

    @property
    def wants_retired(self) -> bool:
        return self.load is Load.ARCHIVE or (self.status is not None and self.status.is_retired)


def in_reading_order(memories: Iterable[Memory]) -> list[Memory]:
    """Sort by layer, highest first, then by workstream. Archived memories come last in their layer."""

    def key(memory: Memory) -> tuple[int, bool, str, bool]:
        group = memory.workstream if memory.layer is not Layer.DECISION else ""
        return (-memory.layer.rank, memory.is_archived, group, memory.load is not Load.ALWAYS)

    return sorted(memories, key=key)


class Searcher:
    """Answers many queries over the same memories, quickly enough to search at each key press."""

    def __init__(self, memories: Sequence[Memory]) -> None:
        self._memories = memories
        self._titles = [folded(memory.title) for memory in memories]
        self._texts = [memory.folded_text for memory in memories]
        # Two ranks to a layer: in use, then retired. Plain integers sort faster than pairs.
        self._ranks = [-2 * memory.layer.rank + int(memory.status.is_retired) for memory in memories]
        self._by_title_word: dict[str, list[int]] = {}
        for position, title in enumerate(self._titles):
            for word in _WORD.findall(title):
                self._by_title_word.setdefault(word, []).append(position)
        self._body_matches: dict[str, Sequence[int]] = {}

    def find(self, query: str) -> list[Memory]:
        """Return the memories that match every word, by layer, then in use first, then best match first."""
        totals = dict.fromkeys(range(len(self._memories)), 0)
        for word in folded(query).split():
            scores = self._scores(word)
            totals = {
                position: total + scores[position] for position, total in totals.items() if position in scores
            }
        positions = sorted(totals, key=totals.__getitem__, reverse=True)
        positions.sort(key=self._ranks.__getitem__)
        return [self._memories[position] for position in positions]

    def _scores(self, word: str) -> dict[int, int]:
        """Return the score of each memory that has the word, by its position."""
        scores = dict.fromkeys(self._find_in_bodies(word), _BODY_SCORE)
        for similar in _similar_words(word, list(self._by_title_word)):
            scores |= dict.fromkeys(self._by_title_word[similar], _FUZZY_TITLE_SCORE)
        scores |= {position: _TITLE_SCORE for position, title in enumerate(self._titles) if word in title}
        return scores

    def _find_in_bodies(self, prefix: str) -> Sequence[int]:
        """Return the positions of the texts with a word that starts with the prefix."""
        if prefix not in self._body_matches:
            pattern = re.escape(prefix)
            if prefix[0] < _FIRST_CJK_CHARACTER:  # CJK has no spaces, so there it may match anywhere
                pattern += rf"(?<![^\W_]{pattern})"  # faster than a word boundary at the front
            search = re.compile(pattern).search
            texts = self._texts
            # While a person types, only the matches for the previous key need a look.
            candidates = self._body_matches.get(prefix[:-1], range(len(texts)))
            self._body_matches[prefix] = [position for position in candidates if search(texts[position])]
        return self._body_matches[prefix]


def _similar_words(word: str, vocabulary: list[str]) -> set[str]:
    """Return the words that `word` may be a typo or an abbreviation of."""
    if len(word) < _MIN_FUZZY_LENGTH:
        return set()
    typos = process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=1, limit=None)
    similar = process.extract(word, vocabulary, scorer=fuzz.ratio, score_cutoff=80, limit=None)
    # A short word with another first letter is most likely another word.
    return {match for match, _, _ in (*typos, *similar) if match[0] == word[0] or len(word) > 5}
