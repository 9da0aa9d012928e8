"""Tell what is in a text that a reader gets: its passages, and which of them are rules."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from threading import Lock

from cachetools import LRUCache, cached

from memtui.model.layer import Layer
from memtui.model.memory import Memory, MemoryBlock, is_feedback, memory_with_line
from memtui.model.snapshot import Snapshot
from memtui.queries.reach.routes import Source, StoreReach
from memtui.text.blocks.tree import Kind
from memtui.text.caching import cached_by_text
from memtui.text.passages import Passage, Sentence, passages_of, read_passages, words_of
from memtui.text.rules import rules_in
from memtui.text.same_words import ONLY_WORDS

_WORD_BITS = 1024


def passages_in(reach: StoreReach, source: Source) -> Sequence[Passage]:
    """Return the passages that a reader gets from a source, with the lines that they have in their file."""
    if source.is_derived:
        return [passage for passage in passages_of(source.text) if passage.kind is not Kind.SECTION]
    content = reach.graph.content(source.path)
    if reach.is_whole(source):
        return passages_of(content)
    return _loaded_passages(content, source.text)


@cached_by_text(maxsize=8)
def _loaded_passages(content: str, loaded_text: str) -> Sequence[Passage]:
    """Leave out the sentences that the reader's tool drops or cuts off."""
    loaded = [sentence.key for passage in passages_of(loaded_text) for sentence in passage.sentences]
    keys = set(loaded)
    to_find = Counter(loaded)
    passages = []
    for passage in read_passages(content):
        if not to_find:  # the rest is cut off, and may be far longer than what loads
            break
        sentences = tuple(sentence for sentence in passage.sentences if sentence.key in keys)
        if sentences:
            passages.append(replace(passage, sentences=sentences))
        for sentence in sentences:
            to_find[sentence.key] -= 1
            if to_find[sentence.key] <= 0:
                del to_find[sentence.key]
    return passages


def keys_in(passages: Sequence[Passage]) -> set[str]:
    return {sentence.key for passage in passages for sentence in passage.sentences}


def words_to_look_for(sentence: str) -> frozenset[bytes]:
    """Return a sentence's ASCII words. A file that lacks one of them need not be parsed for it."""
    return frozenset(word for word in _split_words(sentence) if word.isascii())


@cached(LRUCache(250_000, getsizeof=lambda words: len(words) + 1), lock=Lock())
def words_in_file(content: str) -> frozenset[bytes]:
    return frozenset(_split_words(content))


def _split_words(text: str) -> list[bytes]:
    return text.encode("utf-8", "replace").translate(ONLY_WORDS).split()


def word_bits(words: Iterable[bytes]) -> int:
    """Set one bit for each word. A text that lacks one of a sentence's bits lacks one of its words."""
    return sum(1 << bit for bit in {hash(word) % _WORD_BITS for word in words})


@cached_by_text(maxsize=2**17)
def word_bits_of_file(content: str) -> int:
    """Return `word_bits` for a whole file. Unlike its words, this is small enough to keep for every note."""
    return word_bits(set(_split_words(content)))


def memory_on(snapshot: Snapshot, path: str, line: int) -> Memory | None:
    return memory_with_line(snapshot.by_path.get(path, ()), line)


def rule_sentences(passage: Passage, memory: Memory | None) -> Collection[Sentence]:
    """Return the rules in a passage of this memory. With None, it is in a skill or a document."""
    if memory is None:
        return rules_in(passage, is_policy=True, is_directive=False)
    is_own_text_of_index = (
        memory.layer is Layer.INDEX and "](" not in passage.text and "[[" not in passage.text
    )
    return rules_in(
        passage,
        is_policy=memory.layer is Layer.POLICY or is_own_text_of_index,
        is_directive=memory.is_directive or is_feedback(memory),
    )


def count_rules(reach: StoreReach, sources: Sequence[Source]) -> int:
    """Count the passages in these sources that have a rule."""
    count = 0
    for source in sources:
        if source.is_derived:
            continue
        for passage in passages_in(reach, source):
            if rule_sentences(passage, memory_on(reach.snapshot, source.path, passage.start + 1)):
                count += 1
    return count


def passages_of_memory(snapshot: Snapshot, memory: Memory) -> Sequence[Passage]:
    """Return the passages of a memory or a block, with the lines that they have in its file."""
    parsed_file = snapshot.parsed_files.get(memory.path)
    passages = passages_of(parsed_file.source.content if parsed_file and parsed_file.source else memory.text)
    if memory.line_count is None:
        return passages
    start = memory.line - 1
    first = bisect_left(passages, start, key=lambda passage: passage.start)
    last = bisect_left(passages, start + memory.line_count, key=lambda passage: passage.start)
    if not isinstance(memory, MemoryBlock) or not memory.is_part:
        return passages[first:last]
    words = words_of(memory.text)
    parts = []
    for passage in passages[max(0, first - 1) : last]:
        sentences = tuple(sentence for sentence in passage.sentences if sentence.key in words)
        if sentences and passage.end > start:
            parts.append(replace(passage, sentences=sentences))
    return parts


def rules_of(snapshot: Snapshot, memory: Memory) -> list[Sentence]:
    """Return the sentences of a memory or a block that are rules."""
    return [
        rule for passage in passages_of_memory(snapshot, memory) for rule in rule_sentences(passage, memory)
    ]


def is_generated(snapshot: Snapshot, memory: Memory) -> bool:
    """Tell whether all of a memory or a block is in a region that a tool writes."""
    parsed_file = snapshot.parsed_files.get(memory.path)
    if not parsed_file or not parsed_file.source or "<" not in parsed_file.source.content:
        return False
    passages = passages_of_memory(snapshot, memory)
    return bool(passages) and all(passage.is_generated for passage in passages)
