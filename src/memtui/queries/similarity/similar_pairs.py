"""List the pairs of memories that are most alike. It is a list to browse, and no finding."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from memtui.frozen import frozen
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.search.filters import in_reading_order
from memtui.queries.search.index import WordIndex, index_of
from memtui.queries.similarity.related import can_be_related, key_stems, percent_alike, vector_of

MIN_PAIR_PERCENT = 30
_KEY_STEMS = 25
_MOST_HOLDERS = 40
"""How many of the memories with the same key stem are looked at. It keeps the work linear."""
_CANDIDATES = 4
_MOST_PAIRS_EACH = 2
"""Without it, ten copies of one note would be 45 pairs."""


@frozen
class Pair:
    first: Memory
    """The one that is listed first, and so is in the higher layer."""
    second: Memory
    percent: int


def similar_pairs(snapshot: Snapshot, least: int = MIN_PAIR_PERCENT) -> list[Pair]:
    """Return the pairs in use that are at least `least` percent alike, the most alike first."""
    memories = in_reading_order(filter(can_be_related, snapshot.memories))
    pairs = [pair for pair in _compare(index_of(snapshot), memories) if pair.percent >= least]
    pairs.sort(key=lambda pair: -pair.percent)
    kept = []
    times_listed: Counter[str] = Counter()
    for pair in pairs:
        refs = (pair.first.ref, pair.second.ref)
        counts = [times_listed[ref] for ref in refs]
        if min(counts) == 0 or max(counts) < _MOST_PAIRS_EACH:
            kept.append(pair)
            times_listed.update(refs)
    return kept


def _compare(index: WordIndex, memories: Sequence[Memory]) -> Iterator[Pair]:
    """Compare each memory with the earlier ones that share the most key stems with it."""
    vectors = [vector_of(index, memory) for memory in memories]
    holders: dict[str, list[int]] = defaultdict(list)
    for position, vector in enumerate(vectors):
        stems = key_stems(index, vector, _KEY_STEMS)
        shared = Counter(chain.from_iterable(holders[stem][-_MOST_HOLDERS:] for stem in stems))
        for earlier, _ in shared.most_common(_CANDIDATES):
            yield Pair(memories[earlier], memories[position], percent_alike(vectors[earlier], vector))
        for stem in stems:
            holders[stem].append(position)
