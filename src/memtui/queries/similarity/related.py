"""Find the memories that are about the same things, by the cosine of their TF-IDF vectors."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from heapq import nlargest
from math import hypot, log, sqrt

from memtui.frozen import frozen
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.search.index import WordIndex, index_of
from memtui.text.search_words import search_stem, words_of

Vector = dict[str, float]
"""The weight of each stem. Its length is 1."""

MIN_RELATED_PERCENT = 15
_MOST_RELATED = 5
# Only the memories that share most of a text's heaviest stems are compared with it in full.
_KEY_STEMS = 60
_SHORTLIST_SIZE = 25
_COMPARED_LENGTH = 50_000


@frozen
class Related:
    memory: Memory
    percent: int


def vector_of(index: WordIndex, memory: Memory) -> Vector:
    """Weigh the stems of a memory. Its header is left out: the same author or day is no likeness."""
    words = words_of(f"{memory.title}\n{memory.description}\n{memory.body[:_COMPARED_LENGTH]}")
    weights = {}
    for stem, count in Counter(map(search_stem, words)).items():
        is_date_or_count = stem.isdigit() and (len(stem) <= 2 or stem.startswith("20"))
        if stem and not is_date_or_count:
            weights[stem] = (1 + log(count)) * log((index.size + 2) / (index.spread(stem) + 1))
    length = hypot(*weights.values())
    return {stem: weight / length for stem, weight in weights.items()}


def percent_alike(first: Vector, second: Vector) -> int:
    return round(100 * sum(first[stem] * second[stem] for stem in first.keys() & second.keys()))


def key_stems(index: WordIndex, vector: Vector, count: int) -> list[str]:
    """Return the heaviest of the stems that another memory has too."""
    shared = [stem for stem in vector if index.spread(stem) > 1]
    return nlargest(count, shared, key=vector.__getitem__)


def can_be_related(memory: Memory) -> bool:
    """Tell whether it is worth offering. An index resembles everything, and what is retired is settled."""
    return memory.layer is not Layer.INDEX and not memory.status.is_retired


def related_to(snapshot: Snapshot, memory: Memory, pause: Callable[[], None] = lambda: None) -> list[Related]:
    """Return the few memories in use that are most like this one. For `pause`, see `index_of`."""
    if memory.layer is Layer.INDEX:
        return []
    own_ref = memory.holder.ref
    others = [other for other in snapshot.memories if can_be_related(other) and other.ref != own_ref]
    best = _compare_shortlist(index_of(snapshot, pause), memory, others, pause)[:_MOST_RELATED]
    return [related for related in best if related.percent >= MIN_RELATED_PERCENT]


def rank_by_similarity(snapshot: Snapshot, memory: Memory, others: Sequence[Memory]) -> list[Related]:
    """Return all of the others, the most similar first. Those too unlike to be compared get 0."""
    best = _compare_shortlist(index_of(snapshot), memory, others)
    compared = {related.memory.ref for related in best}
    return best + [Related(other, 0) for other in others if other.ref not in compared]


def _compare_shortlist(
    index: WordIndex, memory: Memory, others: Sequence[Memory], pause: Callable[[], None] = lambda: None
) -> list[Related]:
    vector = vector_of(index, memory)
    shared: dict[int, float] = defaultdict(float)
    for stem in key_stems(index, vector, _KEY_STEMS):
        weight = vector[stem] ** 2
        for number in index.counts(index.words_with_stem(stem)):
            shared[number] += weight

    def estimate(other: Memory) -> float:
        number = index.number_of[other.ref]
        return shared[number] / sqrt(index.lengths[number] + 1)

    shortlist = nlargest(_SHORTLIST_SIZE, others, key=estimate)
    compared = []
    for other in shortlist:
        pause()
        compared.append(Related(other, percent_alike(vector, vector_of(index, other))))
    return sorted(compared, key=lambda related: -related.percent)
