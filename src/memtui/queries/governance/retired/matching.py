"""Find the memories in use that have sentences of a retired text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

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
_FEWEST_NEAR_TRIPLES = 3
_MOST_OWNERS = 20
"""A triple that is in more texts than this says nothing about any of them."""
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


@dataclass(frozen=True)
class Overlap:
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
    """List what an agent may get, or may merge, from those files or from all. A log only tells the past."""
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
            phrases += [Phrase(sentence, *_measured(sentence.key), passage) for sentence in passage.sentences]
    return [phrase for phrase in phrases if phrase.size]


@lru_cache(maxsize=2**15)
def _measured(key: str) -> tuple[str, int]:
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
        for position, is_alike in candidates.items():
            if position not in phrases:
                phrases[position] = phrases_of(snapshot, memories[position])
            matches = _matches(retired, phrases[position], finds_rewordings=is_alike)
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
    candidates: dict[Retirement, dict[int, bool]] = {retirement: {} for retirement in retirements}
    words = [words_in(retirement.text) for retirement in retirements]
    for position, number, count in _shared_triples(words, memories):
        retirement, memory = retirements[number], memories[position]
        are_policies = memory.layer is Layer.POLICY and retirement.subject.layer == Layer.POLICY
        if are_policies or count >= _LEAST_SHARE * (len(words[number]) - 2):
            candidates[retirement][position] = True
        elif memory.path in retirement.near_paths and count >= _FEWEST_NEAR_TRIPLES:
            candidates[retirement][position] = False

    # A short rule, or one that is reworded, may have no triple in common with itself.
    by_path: dict[str, list[int]] = {}
    for position, memory in enumerate(memories):
        by_path.setdefault(memory.path, []).append(position)
    for retirement in retirements:
        successor_ids = {successor.id for successor in retirement.successors}
        for position in chain.from_iterable(by_path.get(path, ()) for path in retirement.near_paths):
            memory = memories[position]
            if memory.layer in _MADE_OF_SHORT_LINES or not memory.is_entry or memory.id in successor_ids:
                candidates[retirement][position] = True
    return {retirement: found for retirement, found in candidates.items() if found}


def _shared_triples(
    texts: Sequence[Sequence[bytes]], memories: Sequence[Memory]
) -> Iterator[tuple[int, int, int]]:
    """Yield the positions of a memory and of a text, and how many of the text's word triples both have."""
    owners: dict[Triple, list[int]] = {}
    for number, words in enumerate(texts):
        for triple in triples_in(words):
            owners.setdefault(triple, []).append(number)
    for position, memory in enumerate(memories):
        shared = owners.keys() & triples_in(words_in(memory.body))
        if shared:
            lists = [owners[triple] for triple in shared]
            rare = (numbers for numbers in lists if len(numbers) <= _MOST_OWNERS or numbers[0] == numbers[-1])
            for number, count in Counter(chain.from_iterable(rare)).items():
                yield position, number, count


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
