"""Find near-duplicates among any number of texts.

Each text has a sketch, which is a few hashes of its words. Only texts with similar sketches are scored.
"""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import lru_cache
from heapq import heapify, heappop, nlargest
from itertools import chain, combinations
from zlib import crc32

from memtui.model.layer import Layer, Status
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.similarity.located import prose_of
from memtui.queries.similarity.statements import is_negated
from memtui.text.display import folded
from memtui.text.regex import Regex
from memtui.text.same_words import ONLY_WORDS
from memtui.text.terms import numbers_of, stems_of

_SKETCH_SIZE = 16
_MIN_SHARED_SKETCH = 0.3
_MAX_TEXTS_PER_HASH = 400
"""A hash that more texts have is boilerplate, and is ignored."""

_MIN_WORDS = 5
TINY_TEXT_WORDS = 12
"""A text of up to this many words means little without its title."""
_SHORT_TEXT_WORDS = 40
_MAX_WORDS = 3000

_MIN_SCORE = 76
_MIN_SCORE_IF_SHORT = 80
_MIN_SCORE_BY_LETTER = 92

_MIN_SHARED_STEMS = 0.7
_MAX_TEXTS_COMPARED_IN_PAIRS = 500

_TITLE_OR_BYLINE = Regex(
    r"\A\s*#.*|^(?:[-*] )?\*\*(?:by|author|date|status|supersede[sd]|proposed|requested by|sources)\b.*",
    re.MULTILINE,
)
_CJK_CHARACTER = Regex("[\u2e80-\u9fff]")


@lru_cache(maxsize=2**11)
def _word_hashes(body: str) -> "array[int]":
    """Return a number for each word, the same in every run. The title and the byline are left out."""
    text = folded(body)
    prose = _without_title_and_byline(text)
    if len(prose.split(maxsplit=TINY_TEXT_WORDS)) <= TINY_TEXT_WORDS:
        prose = text
    if not prose.isascii():
        prose = _CJK_CHARACTER.sub(r" \g<0> ", prose)
    words = prose.encode(errors="replace").translate(ONLY_WORDS).split()
    return array("I", list(map(crc32, words[:_MAX_WORDS])))


def _without_title_and_byline(text: str) -> str:
    if "**" in text:  # only then can it have a byline, and the pattern is slow
        return _TITLE_OR_BYLINE.sub("", text)
    if text.startswith("#"):
        return text.partition("\n")[2]
    return text


@lru_cache(maxsize=2**18)
def _sketch(body: str) -> "array[int]":
    """Return the smallest hashes of a text's word triples."""
    words = _word_hashes(body).tolist()
    if len(words) < _MIN_WORDS:
        return array("q")
    triples = zip(words, words[1:], words[2:], strict=False)
    hashes = _smallest(map(hash, triples))
    if len(words) < _SHORT_TEXT_WORDS:  # it has too few triples, so single words count too
        hashes += _smallest(words)
    return array("q", hashes)


def _smallest(hashes: Iterable[int]) -> list[int]:
    heap = list(set(hashes))
    heapify(heap)  # quicker than both `sorted` and `nsmallest`
    return [heappop(heap) for _ in range(min(len(heap), _SKETCH_SIZE))]


def _duplicate_score(first: str, second: str) -> int:
    """Return how alike two texts are, in percent, or 0 if they are not alike enough to be duplicates."""
    from rapidfuzz import fuzz  # late: a check that finds its results in the cache scores nothing

    first_words, second_words = _word_hashes(first), _word_hashes(second)
    if min(len(first_words), len(second_words)) < _MIN_WORDS:
        return 0
    if max(len(first_words), len(second_words)) >= _SHORT_TEXT_WORDS:
        return int(fuzz.ratio(first_words, second_words, score_cutoff=_MIN_SCORE))
    by_letter = fuzz.ratio(first, second, score_cutoff=_MIN_SCORE_BY_LETTER)
    by_word = fuzz.ratio(first_words, second_words, score_cutoff=_MIN_SCORE_IF_SHORT)
    in_any_order = fuzz.ratio(sorted(first_words), sorted(second_words), score_cutoff=_MIN_SCORE_IF_SHORT)
    return int(max(by_letter, by_word, in_any_order))


def _duplicate_pairs(bodies: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """Yield the position of an earlier text, the position of its duplicate, and their score."""
    positions_by_hash: dict[int, list[int]] = defaultdict(list)
    for position, body in enumerate(bodies):
        sketch = _sketch(body)
        buckets = [positions_by_hash[key] for key in sketch]
        shared = Counter(chain(*[bucket for bucket in buckets if len(bucket) < _MAX_TEXTS_PER_HASH]))
        needed = _MIN_SHARED_SKETCH * min(len(sketch), _SKETCH_SIZE)
        for other in _best_candidates(shared, needed):
            score = _duplicate_score(bodies[other], body)
            if score:
                yield other, position, score
        for bucket in buckets:
            bucket.append(position)


def _best_candidates(shared_hashes: Counter[int], needed: float) -> list[int]:
    """Return the positions of the few texts that share the most hashes, if they share enough."""
    if max(shared_hashes.values(), default=0) < needed:
        return []
    candidates = sorted(other for other, count in shared_hashes.items() if count >= needed)
    return sorted(nlargest(3, candidates, key=shared_hashes.__getitem__))


def find_duplicates(memories: Iterable[Memory]) -> list[tuple[Memory, Memory, int]]:
    """Return each pair of duplicates: the one to keep, the copy, and their score."""

    def worth_keeping(memory: Memory) -> tuple[bool, int, bool, date]:
        return (memory.is_directive, memory.layer.rank, memory.loads_at_start, memory.created or date.min)

    ranked = sorted(memories, key=worth_keeping, reverse=True)
    pairs = _duplicate_pairs([memory.body for memory in ranked])
    return [(ranked[original], ranked[copy], score) for original, copy, score in pairs]


def nearest_duplicate(memory: Memory, others: Sequence[Memory]) -> tuple[Memory, int] | None:
    """Return the best duplicate of a memory among the others, with its score."""
    shortlist = [others[position] for position in _closest(memory.body, tuple(each.body for each in others))]
    scored = [(other, _duplicate_score(memory.body, other.body)) for other in shortlist]
    duplicates = [(other, score) for other, score in scored if score]
    return max(duplicates, key=lambda pair: pair[1], default=None)


@lru_cache(maxsize=2)  # a change is planned twice
def _closest(body: str, others: tuple[str, ...]) -> list[int]:
    """Return the positions of the few texts whose sketches have the most in common with this one's."""
    sketch = set(_sketch(body))
    shared = list(map(len, map(sketch.intersection, map(_sketch, others))))
    return nlargest(5, range(len(others)), key=shared.__getitem__)


def group_rewordings(bodies: Sequence[str]) -> list[int]:
    """Group the texts that say the same in other words. Return the first position of each text's group."""
    openings = [body[:600] for body in bodies]
    stems = [stems_of(opening) for opening in openings]
    pairs = {(first, second) for first, second, _ in _duplicate_pairs(bodies)}
    for first, second in combinations(range(min(len(bodies), _MAX_TEXTS_COMPARED_IN_PAIRS)), 2):
        first_stems, second_stems = stems[first], stems[second]
        needed = _MIN_SHARED_STEMS * (len(first_stems) + len(second_stems)) / 2
        if len(first_stems & second_stems) >= max(4, needed):
            pairs.add((first, second))
    groups = list(range(len(bodies)))
    for first, second in sorted(pairs):
        if _agree(openings[first], openings[second]):
            earlier, later = sorted((groups[first], groups[second]))
            groups = [earlier if group == later else group for group in groups]
    return groups


def _agree(first: str, second: str) -> bool:
    return is_negated(first) == is_negated(second) and numbers_of(first) == numbers_of(second)


def find_repeated_memory(snapshot: Snapshot, title: str, body: str) -> Memory | None:
    """Return a memory in use that a new text would repeat.

    A text with another number or a negation is a correction, and does not count as a repeat.
    """
    from rapidfuzz import fuzz

    text = f"# {title}\n\n{body}\n"
    words = _word_hashes(text)
    new_numbers = numbers_of(f"{title}\n{body[:2000]}")
    candidates = _memories_with_long_words_of(snapshot, body or title)
    for memory in nlargest(5, candidates, key=lambda memory: fuzz.ratio(words, _word_hashes(memory.body))):
        prose = "\n".join(sentence for _, sentence in prose_of(memory.body))[:2000]
        if not new_numbers <= numbers_of(f"{memory.title}\n{prose}"):
            continue
        if words == _word_hashes(memory.body):
            return memory
        if is_negated(body[:2000]) == is_negated(prose) and _duplicate_score(text, memory.body):
            return memory
    return None


def _memories_with_long_words_of(snapshot: Snapshot, text: str) -> list[Memory]:
    """Return the memories in use that have at least half of the text's four longest words."""
    words = set(re.findall(r"\w{4,}", folded(text)))
    longest = sorted(words, key=lambda word: (-len(word), word))[:4]
    memories = []
    for memory in snapshot.memories:
        if (
            memory.status is not Status.ACTIVE
            or memory.kind in ("log", "state")
            or memory.layer is Layer.INDEX
        ):
            continue
        if sum(word in memory.folded_text for word in longest) >= len(longest) / 2:
            memories.append(memory)
    return memories
