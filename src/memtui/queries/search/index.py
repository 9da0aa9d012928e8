"""An index of which memories have which words. Search and the similarity scores both read it."""

from array import array
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import chain
from sys import intern
from threading import Lock
from typing import NamedTuple
from weakref import WeakKeyDictionary

from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.text.search_words import search_stem, words_of

_HEADING_WEIGHT = 3
"""How many times a word in a title or a description counts."""


class _Document(NamedTuple):
    """All of a memory that the index depends on."""

    ref: str
    title: str
    description: str
    text: str

    @classmethod
    def of(cls, memory: Memory) -> "_Document":
        return cls(memory.ref, memory.title, memory.description, memory.text)

    def words(self) -> list[str]:
        words = words_of(self.text)
        for heading in (self.title, self.description):
            repeats = _HEADING_WEIGHT - 1 if heading in self.text else _HEADING_WEIGHT
            words += words_of(heading) * repeats
        return words


class WordIndex:
    """It knows each memory by a number. Once it is built, any thread may read it."""

    def __init__(
        self,
        memories: Sequence[Memory],
        previous: "WordIndex | None" = None,
        pause: Callable[[], None] = lambda: None,
    ) -> None:
        """Index the memories. Those that `previous` has unchanged are not read again."""
        documents = [_Document.of(memory) for memory in memories]
        self._numbers: dict[_Document, int] = {}
        self._next_number = 0
        self._postings: dict[str, array[int]] = {}
        """For each word, a memory's number as many times as it has the word. The numbers ascend."""
        self.lengths: dict[int, int] = {}
        self.title_words: dict[int, list[str]] = {}
        if previous:
            self._take_over(previous, set(documents))
        self._add([document for document in dict.fromkeys(documents) if document not in self._numbers], pause)
        self.number_of = {document.ref: self._numbers[document] for document in documents}
        """Each memory's number, by its `ref`."""
        self._spreads: dict[str, int] = {}

    def _take_over(self, previous: "WordIndex", wanted: set[_Document]) -> None:
        gone = previous._numbers.keys() - wanted
        if len(gone) > len(previous._numbers) / 2:  # it is quicker to start again
            return
        self._numbers = dict(previous._numbers)
        self._next_number = previous._next_number
        self._postings = dict(previous._postings)
        self.lengths = dict(previous.lengths)
        self.title_words = dict(previous.title_words)
        for document in gone:
            self._remove(document)

    # `_remove` and `_add` replace an array and never change it, because the previous index shares it.

    def _remove(self, document: _Document) -> None:
        number = self._numbers.pop(document)
        del self.lengths[number], self.title_words[number]
        for word in set(document.words()):
            numbers = self._postings.pop(word)
            rest = numbers[: bisect_left(numbers, number)] + numbers[bisect_right(numbers, number) :]
            if rest:
                self._postings[word] = rest

    def _add(self, documents: Sequence[_Document], pause: Callable[[], None]) -> None:
        added: dict[str, array[int]] = defaultdict(lambda: array("I"))
        for number, document in enumerate(documents, self._next_number):
            pause()
            words = document.words()
            self._numbers[document] = number
            self.lengths[number] = len(words)
            self.title_words[number] = list(map(intern, words_of(document.title)))
            for word in words:
                added[word].append(number)
        self._next_number += len(documents)
        for word in list(added):
            numbers = added.pop(word)  # so that a large store's numbers are not held twice
            self._postings[word] = self._postings.get(word, array("I")) + numbers

    @property
    def size(self) -> int:
        return len(self.lengths)

    @cached_property
    def vocabulary(self) -> list[str]:
        """Every word, in alphabetical order."""
        return sorted(self._postings)

    @cached_property
    def by_title_word(self) -> dict[str, list[int]]:
        numbers = defaultdict(list)
        for number, words in self.title_words.items():
            for word in words:
                numbers[word].append(number)
        return dict(numbers)

    @cached_property
    def _words_by_stem(self) -> dict[str, list[str]]:
        words = defaultdict(list)
        for word in self._postings:
            words[search_stem(word)].append(word)
        return dict(words)

    def prepare(self) -> None:
        """Work out now what the first query would have to."""
        _ = self.vocabulary, self.by_title_word, self._words_by_stem

    def words_with_stem(self, stem: str) -> list[str]:
        return self._words_by_stem.get(stem, [])

    def words_starting_with(self, prefix: str) -> list[str]:
        start = bisect_left(self.vocabulary, prefix)
        return self.vocabulary[start : bisect_left(self.vocabulary, prefix + "\U0010ffff", start)]

    def counts(self, words: Iterable[str]) -> Counter[int]:
        """Return how often each memory has any of the words."""
        return Counter(chain.from_iterable(self._postings.get(word, ()) for word in words))

    def spread(self, stem: str) -> int:
        """Return how many memories have a word with this stem."""
        if stem not in self._spreads:
            self._spreads[stem] = len(self.counts(self.words_with_stem(stem)))
        return self._spreads[stem]


class _Indexes:
    """Builds each snapshot's index once, from the index that was built last."""

    def __init__(self) -> None:
        self._by_snapshot: WeakKeyDictionary[Snapshot, WordIndex] = WeakKeyDictionary()
        self._latest: WordIndex | None = None
        self._lock = Lock()

    def get(self, snapshot: Snapshot, pause: Callable[[], None]) -> WordIndex:
        with self._lock:
            if snapshot not in self._by_snapshot:
                self._latest = WordIndex(snapshot.memories, self._latest, pause)
                self._by_snapshot[snapshot] = self._latest
            return self._by_snapshot[snapshot]


_INDEXES = _Indexes()


def index_of(snapshot: Snapshot, pause: Callable[[], None] = lambda: None) -> WordIndex:
    """`pause` is called between the memories. It must end by itself, since other threads may wait."""
    return _INDEXES.get(snapshot, pause)
