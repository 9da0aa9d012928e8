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
_SHORTEST_FUZZY_WORD = 4
_IN_TITLE, _NEAR_TITLE, _IN_BODY = 4, 2, 1


@dataclass(frozen=True)
class Filter:
    """An empty field lets everything through."""

    layer: Layer | None = None
    workstream: str = ""
    author: str = ""
    status: Status | None = None
    load: Load | None = None

    def admits(self, memory: Memory) -> bool:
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
    """Higher layers first; within one, what is in use, by workstream, then as the files have them."""

    def key(memory: Memory) -> tuple[int, bool, str, bool]:
        group = memory.workstream if memory.layer is not Layer.DECISION else ""
        return (-memory.layer.rank, memory.is_archived, group, memory.load is not Load.ALWAYS)

    return sorted(memories, key=key)


class Searcher:
    """For many queries over the same memories, as when each key extends the last."""

    def __init__(self, memories: Sequence[Memory]) -> None:
        self._memories = memories
        self._titles = [folded(memory.title) for memory in memories]
        self._texts = [memory.folded_text for memory in memories]
        self._ranks = [2 * -memory.layer.rank + memory.status.is_retired for memory in memories]
        self._titled: dict[str, list[int]] = {}
        for position, title in enumerate(self._titles):
            for word in _WORD.findall(title):
                self._titled.setdefault(word, []).append(position)
        self._in_body: dict[str, Sequence[int]] = {"": range(len(memories))}

    def find(self, query: str) -> list[Memory]:
        """Every word must match. Higher layers rank first, then what is in use, then the better match."""
        scores = dict.fromkeys(range(len(self._memories)), 0)
        for own in map(self._scores, folded(query).split()):
            scores = {
                position: score + own[position] for position, score in scores.items() if position in own
            }
        by_score = sorted(scores, key=scores.__getitem__, reverse=True)
        return [self._memories[position] for position in sorted(by_score, key=self._ranks.__getitem__)]

    def _scores(self, word: str) -> dict[int, int]:
        if word not in self._in_body:
            # The last word is still being typed, so a word matches at its start. CJK has no word starts.
            literal, texts = re.escape(word), self._texts
            starts = re.compile(literal + rf"(?<![^\W_]{literal})" * (word[0] < "\u2e80")).search
            candidates = self._in_body.get(word[:-1], self._in_body[""])
            self._in_body[word] = [position for position in candidates if starts(texts[position])]
        near = (position for one in _near_words(word, list(self._titled)) for position in self._titled[one])
        return (
            dict.fromkeys(self._in_body[word], _IN_BODY)
            | dict.fromkeys(near, _NEAR_TITLE)
            | {position: _IN_TITLE for position, title in enumerate(self._titles) if word in title}
        )


def _near_words(word: str, vocabulary: list[str]) -> set[str]:
    """Title words that `word` misspells or abbreviates."""
    if len(word) < _SHORTEST_FUZZY_WORD:
        return set()
    typos = process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=1, limit=None)
    alike = process.extract(word, vocabulary, scorer=fuzz.ratio, score_cutoff=80, limit=None)
    return {found for found, _, _ in (*typos, *alike) if found[0] == word[0] or len(word) > 5}
