"""Find the memories in use that have sentences of a retired text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from memtui.frozen import frozen
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.proposal import ProposalKind
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.retired.retirements import Retirement
from memtui.queries.reach.contents import passages_of_memory
from memtui.text.blocks.tree import Kind
from memtui.text.passages import Passage, Sentence, passages_of
from memtui.text.same_words import Triple, digest_of, is_rewording, triples_in, words_in

_LEAST_SHARE = 0.25
"""A memory in another file is compared only if it has this much of a retired text's word triples."""
_SAMPLE_SIZE = 24
_FEWEST_NEAR_TRIPLES = 3
_MOST_OWNERS = 50
"""A triple that is in more texts than this says nothing about any of them."""
# Only the few sentences that rapidfuzz scores highest, out of 100, are tested for being a rewording.
_LEAST_RATIO = 55
_MOST_TRIED = 3
_DIGEST_LENGTH = 6
_MADE_OF_SHORT_LINES = (Layer.POLICY, Layer.INDEX)


class Phrase(NamedTuple):
    """A sentence, or a line of code."""

    sentence: Sentence
    digest: str
    size: int
    """How many words it has."""
    passage: Passage


@frozen
class Overlap:
    """The sentences that one memory in use shares with one retired text."""

    retirement: Retirement
    memory: Memory
    retired: Sequence[Phrase]
    """All the sentences of the retired text."""
    matches: Mapping[str, Phrase]
    """By the key of a sentence in the memory, the retired one that it repeats or rewords."""

    @property
    def is_near(self) -> bool:
        return self.memory.path in self.retirement.near_paths


def memories_in_use(snapshot: Snapshot, paths: Iterable[str] | None = None) -> list[Memory]:
    """List what an agent may get or merge, in those files or in all. Logs are history, and are left out."""
    memories: Iterable[Memory] = snapshot.memories
    proposals = [proposal for proposal in snapshot.proposals if proposal.kind is ProposalKind.SUBMISSION]
    if paths is not None:
        paths = sorted(paths)
        memories = [memory for path in paths for memory in snapshot.by_path.get(path, ())]
        proposals = [proposal for proposal in proposals if proposal.path in paths]
    in_use = [memory for memory in memories if not memory.status.is_retired and memory.kind != "log"]
    return in_use + [proposal.subject for proposal in proposals if proposal.subject]


def phrases_of(snapshot: Snapshot, memory: Memory) -> list[Phrase]:
    return _phrases(passages_of_memory(snapshot, memory))


def _phrases(passages: Iterable[Passage]) -> list[Phrase]:
    """Headings are left out, since the same text may come back under another."""
    phrases = []
    for passage in passages:
        if passage.kind not in (Kind.SECTION, Kind.TAG) and not passage.is_generated:
            for sentence in passage.sentences:
                digest, size = _digest_and_size(sentence.key)
                if size:
                    phrases.append(Phrase(sentence, digest, size, passage))
    return phrases


@lru_cache(maxsize=2**15)
def _digest_and_size(key: str) -> tuple[str, int]:
    words = words_in(key)
    return digest_of(words, _DIGEST_LENGTH), len(words)


def overlaps(
    snapshot: Snapshot, retirements: Sequence[Retirement], memories: Sequence[Memory]
) -> Iterator[list[Overlap]]:
    """Yield, for each retired text, the memories that have some of its sentences."""
    phrases: dict[int, list[Phrase]] = {}
    for retirement, candidates in _candidates(retirements, memories).items():
        retired = _phrases(passages_of(retirement.text))
        found = []
        for position, finds_rewordings in candidates.items():
            if position not in phrases:
                phrases[position] = phrases_of(snapshot, memories[position])
            matches = _matches(retired, phrases[position], finds_rewordings)
            if matches:
                found.append(Overlap(retirement, memories[position], retired, matches))
        if found:
            yield found


def _candidates(
    retirements: Sequence[Retirement], memories: Sequence[Memory]
) -> dict[Retirement, dict[int, bool]]:
    """Return the positions of the memories worth parsing, each with whether to look for rewordings too."""
    retirements = [retirement for retirement in retirements if retirement.body]
    if not retirements or not memories:
        return {}
    candidates: dict[Retirement, dict[int, bool]] = {}
    for retirement, position, finds_rewordings in _close_candidates(retirements, memories):
        found = candidates.setdefault(retirement, {})
        found[position] = finds_rewordings or found.get(position, False)

    # Anywhere else only most of a text counts, and a sample of it is enough to find that.
    samples = [_sample_of(retirement.text) for retirement in retirements]
    for position, counts in _shared_triples(samples, dict(enumerate(memories))):
        for number, count in counts.items():
            if count >= _LEAST_SHARE * len(samples[number]):
                candidates.setdefault(retirements[number], {})[position] = True
    return candidates


def _close_candidates(
    retirements: Sequence[Retirement], memories: Sequence[Memory]
) -> Iterator[tuple[Retirement, int, bool]]:
    """Look where even one sentence counts: in a text's own file, its successor's, and other policies."""
    by_path: dict[str, dict[int, Memory]] = {}
    for position, memory in enumerate(memories):
        by_path.setdefault(memory.path, {})[position] = memory
    nearby: dict[str, list[Retirement]] = {}
    for retirement in retirements:
        for path in by_path.keys() & retirement.near_paths:
            nearby.setdefault(path, []).append(retirement)

    for path, near in nearby.items():
        triples = [set(triples_in(words_in(retirement.text))) for retirement in near]
        for position, counts in _shared_triples(triples, by_path[path]):
            numbers = (number for number, count in counts.items() if count >= _FEWEST_NEAR_TRIPLES)
            yield from ((near[number], position, False) for number in numbers)
        # A short rule, or one that is reworded, may have no triple in common with itself.
        for retirement in near:
            successor_ids = {successor.id for successor in retirement.successors}
            for position, memory in by_path[path].items():
                if memory.layer in _MADE_OF_SHORT_LINES or not memory.is_entry or memory.id in successor_ids:
                    yield retirement, position, True

    old_policies = [retirement for retirement in retirements if retirement.subject.layer == Layer.POLICY]
    policies = {position: each for position, each in enumerate(memories) if each.layer is Layer.POLICY}
    triples = [set(triples_in(words_in(retirement.text))) for retirement in old_policies]
    for position, counts in _shared_triples(triples, policies):
        yield from ((old_policies[number], position, True) for number in counts)


def _sample_of(text: str) -> set[Triple]:
    words = words_in(text)
    step = max(1, len(words) // _SAMPLE_SIZE)
    return set(zip(words[::step], words[1::step], words[2::step], strict=False))


def _shared_triples(
    texts: Sequence[set[Triple]], memories: Mapping[int, Memory]
) -> Iterator[tuple[int, Counter[int]]]:
    """Yield a memory's position, and how many word triples it shares with the text at each position."""
    owners: dict[Triple, list[int]] = {}
    for number, triples in enumerate(texts):
        for triple in triples:
            owners.setdefault(triple, []).append(number)
    owners = {triple: numbers for triple, numbers in owners.items() if len(numbers) <= _MOST_OWNERS}
    if not owners:
        return
    for position, memory in memories.items():
        shared = owners.keys() & triples_in(words_in(memory.body))
        if shared:
            yield position, Counter(chain.from_iterable(map(owners.__getitem__, shared)))


def _matches(
    retired: Sequence[Phrase], present: Sequence[Phrase], finds_rewordings: bool
) -> dict[str, Phrase]:
    by_digest = {phrase.digest: phrase for phrase in retired}
    matches = {
        phrase.sentence.key: by_digest[phrase.digest] for phrase in present if phrase.digest in by_digest
    }
    others = [phrase.sentence for phrase in present if phrase.sentence.key not in matches]
    if not finds_rewordings or not others:
        return matches
    from rapidfuzz import fuzz, process  # imported late, so that an agent's append starts faster

    keys = [sentence.key for sentence in others]
    for old in retired:
        closest = process.extract(
            old.sentence.key, keys, scorer=fuzz.token_sort_ratio, score_cutoff=_LEAST_RATIO, limit=_MOST_TRIED
        )
        for key, _, position in closest:
            if key not in matches and is_rewording(old.sentence.text, others[position].text):
                matches[key] = old
    return matches
