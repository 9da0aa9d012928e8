"""Find the texts that say nearly the same, among any number: shortlist by sketch, then score."""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import lru_cache
from heapq import nlargest
from itertools import chain, combinations
from zlib import crc32

from rapidfuzz import fuzz

from memtui.model.layer import Layer, Status
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.similarity.statements import parse_statement, sentences
from memtui.text.display import folded

_SKETCH = 16
_SHARED = 0.3
TINY_TEXT_WORDS = 12
"""Up to this many words, a text leans on its title."""
_CROWDED = 400
_REWORDED, _MOST_COMPARED = 0.7, 500
_SHORT, _FEWEST_WORDS, _MOST_WORDS = 40, 5, 3000
_ALIKE, _ALIKE_IF_SHORT, _ALIKE_BY_LETTER = 76, 80, 92
_NOT_PROSE = re.compile(
    r"\A\s*#.*|^(?:[-*] )?\*\*(?:by|author|date|status|supersede[sd]|proposed|requested by|sources)\b.*",
    re.MULTILINE,
)
_SPACES = bytes(byte if chr(byte).isalnum() or byte > 127 else 32 for byte in range(256))
_WIDE = re.compile("[\u2e80-\u9fff]")


@lru_cache(maxsize=2**18)
def _words(body: str) -> "array[int]":
    """As numbers that are the same in every run. The title and the byline are left out."""
    text = folded(body)
    prose = _NOT_PROSE.sub("", text) if "**" in text else text.partition("\n")[2] if text[:1] == "#" else text
    prose = prose if len(prose.split(maxsplit=TINY_TEXT_WORDS)) > TINY_TEXT_WORDS else text
    spaced = prose if prose.isascii() else _WIDE.sub(r" \g<0> ", prose)
    return array("I", map(crc32, spaced.encode(errors="replace").translate(_SPACES).split()[:_MOST_WORDS]))


@lru_cache(maxsize=2**18)
def _sketch(body: str) -> "array[int]":
    """The smallest hashes of its word triples. A short text has too few, so its words count too."""
    words = _words(body)
    if len(words) < _FEWEST_WORDS:
        return array("q")
    triples = sorted(set(map(hash, zip(words, words[1:], words[2:], strict=False))))[:_SKETCH]
    return array("q", triples + sorted(set(words))[:_SKETCH] * (len(words) < _SHORT))


def likeness(first: str, second: str) -> int:
    """In percent; 0 unless they are alike enough to be one fact."""
    ours, theirs = _words(first), _words(second)
    if min(len(ours), len(theirs)) < _FEWEST_WORDS:
        return 0
    if max(len(ours), len(theirs)) < _SHORT:
        by_word = (
            fuzz.ratio(*pair, score_cutoff=_ALIKE_IF_SHORT)
            for pair in ((ours, theirs), (sorted(ours), sorted(theirs)))
        )
        return int(max(fuzz.ratio(first, second, score_cutoff=_ALIKE_BY_LETTER), *by_word))
    return int(fuzz.ratio(ours, theirs, score_cutoff=_ALIKE))


def alike_pairs(bodies: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """The positions of an earlier text and a later one that are alike, and their likeness."""
    holders: dict[int, list[int]] = {}
    for position, body in enumerate(bodies):
        sketch = _sketch(body)
        buckets = [holders.setdefault(key, []) for key in sketch]
        shared = Counter(chain.from_iterable(bucket for bucket in buckets if len(bucket) < _CROWDED))
        least = _SHARED * min(len(sketch), _SKETCH)
        shortlist = nlargest(3, [(count, -other) for other, count in shared.items() if count >= least])
        for other in sorted(-negated for _, negated in shortlist):
            if score := likeness(bodies[other], body):
                yield other, position, score
        for bucket in buckets:
            bucket.append(position)


def find_duplicates(memories: Iterable[Memory]) -> list[tuple[Memory, Memory, int]]:
    """Each with the better home first: a person's own, the higher layer, what loads, and then the newer."""

    def claim(memory: Memory) -> tuple[object, ...]:
        return (memory.is_directive, memory.layer.rank, memory.loads_at_start, memory.created or date.min)

    ranked = sorted(memories, key=claim, reverse=True)
    return [(ranked[i], ranked[j], score) for i, j, score in alike_pairs([m.body for m in ranked])]


def nearest_duplicate(memory: Memory, others: Sequence[Memory]) -> tuple[Memory, int] | None:
    own = set(_sketch(memory.body))
    shortlist = nlargest(5, others, key=lambda other: len(own.intersection(_sketch(other.body))))
    found = max(
        ((other, likeness(memory.body, other.body)) for other in shortlist),
        key=lambda pair: pair[1],
        default=None,
    )
    return found if found and found[1] else None


def rewordings(bodies: Sequence[str]) -> list[int]:
    """For each text, the position of the first that says the same in other words; or its own."""
    heads = list(range(len(bodies)))
    said = [parse_statement(body[:600]) for body in bodies]
    pairs = {(first, second) for first, second, _ in alike_pairs(bodies)}
    for first, second in combinations(range(min(len(bodies), _MOST_COMPARED)), 2):
        ours, theirs = said[first].stems, said[second].stems
        if len(ours & theirs) >= max(4, _REWORDED * (len(ours) + len(theirs)) / 2):
            pairs.add((first, second))
    for first, second in sorted(pairs):
        if (said[first].is_negated, {*said[first].numbers}) == (
            said[second].is_negated,
            {*said[second].numbers},
        ):
            low, high = sorted((heads[first], heads[second]))
            heads = [low if head == high else head for head in heads]
    return heads


def saying_the_same(snapshot: Snapshot, title: str, body: str) -> Memory | None:
    """One in use. Another number or a negation is a correction, and no repeat."""
    text = f"# {title}\n\n{body}\n"
    words, own = _words(text), parse_statement(body[:2000])
    rare = sorted(set(re.findall(r"\w{4,}", folded(body or title))), key=lambda word: (-len(word), word))[:4]
    in_use = (m for m in snapshot.memories if m.status is Status.ACTIVE and m.kind not in ("log", "state"))
    near = [
        m
        for m in in_use
        if m.layer is not Layer.INDEX and 2 * sum(word in m.folded_text for word in rare) >= len(rare)
    ]
    for memory in nlargest(5, near, key=lambda memory: fuzz.ratio(words, _words(memory.body))):
        theirs = parse_statement("\n".join(text for _, text in sentences(memory.body))[:2000])
        agrees = {*own.numbers, *parse_statement(title).numbers} <= {
            *theirs.numbers,
            *parse_statement(memory.title).numbers,
        }
        is_alike = words == _words(memory.body) or likeness(text, memory.body)
        if is_alike and agrees and (own.is_negated == theirs.is_negated or words == _words(memory.body)):
            return memory
    return None
