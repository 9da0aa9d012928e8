"""Filter memories, and search their titles fuzzily and their bodies by word."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from memtui.model.memory import Layer, Load, Memory, Status
from memtui.model.text import folded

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
        return (-memory.layer.rank, memory.is_shelved, group, memory.load is not Load.ALWAYS)

    return sorted(memories, key=key)


def search(memories: Sequence[Memory], query: str) -> list[Memory]:
    """Every word must match. Higher layers rank first, then what is in use, then the better match."""
    titles = [folded(memory.title) for memory in memories]
    vocabulary = list(set(_WORD.findall(" ".join(titles))))
    scores = dict.fromkeys(range(len(memories)), 0)
    for word in folded(query).split():
        near = _near_words(word, vocabulary)
        # The last word is still being typed, so a word matches at its start. CJK has no word starts.
        in_body = re.compile((r"(?<![^\W_])" if word[0] < "\u2e80" else "") + re.escape(word))
        for position in list(scores):
            title, text = titles[position], memories[position].folded_text
            if word in title:
                scores[position] += _IN_TITLE
            elif near and not near.isdisjoint(_WORD.findall(title)):
                scores[position] += _NEAR_TITLE
            elif (first := text.find(word)) >= 0 and in_body.search(text, first):
                scores[position] += _IN_BODY
            else:
                del scores[position]

    def rank(position: int) -> tuple[int, bool, int]:
        return (-memories[position].layer.rank, memories[position].status.is_retired, -scores[position])

    return [memories[position] for position in sorted(scores, key=rank)]


def _near_words(word: str, vocabulary: list[str]) -> set[str]:
    """Title words that `word` misspells or abbreviates."""
    if len(word) < _SHORTEST_FUZZY_WORD:
        return set()
    typos = process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=1, limit=None)
    alike = process.extract(word, vocabulary, scorer=fuzz.ratio, score_cutoff=80, limit=None)
    return {found for found, _, _ in (*typos, *alike) if found[0] == word[0] or len(word) > 5}
