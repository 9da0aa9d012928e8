"""Decide which memories and blocks are a retired text that has come back."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from memtui.frozen import frozen
from memtui.model.change import Mark
from memtui.model.layer import Layer
from memtui.model.memory import Memory, MemoryBlock
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.retired.matching import Overlap, Phrase, phrases_of
from memtui.queries.governance.retired.retirements import ALL, Retirement
from memtui.queries.lifecycle.availability import why_not_archivable
from memtui.queries.reach.contents import rule_sentences
from memtui.snapshot.blocks import BlockNode, block_tree
from memtui.text.blocks.tree import Kind
from memtui.text.content import line_end
from memtui.text.display import one_line, shorten
from memtui.text.parts import sentence_spans

_MOST_OF_BLOCK = 0.75
"""This share of a block's words must be in retired sentences for the whole block to count."""
_MOST_OF_GROWN = 0.5
"""This share is enough for a memory that has the retired one's title too."""
_MOST_OF_RETIRED = 0.6
"""A retired text is "mostly back" in a memory that has this share of its words."""

# How many words must be back. With fewer, they may be boilerplate, or may be the same by chance.
_FEWEST_NEAR = 6  # for a text that is mostly back in its own file or its successor's
_FEWEST_ELSEWHERE = 10  # for a text that is mostly back in another file
_FEWEST_BESIDE_REST = 3  # for one block of a text that is mostly back
_FEWEST_IN_FRAGMENT = 15  # for a small part of a text
_FEWEST_IN_RULE = 4  # for a small part that is a rule

_TITLE_LENGTH = 70
_NOT_PROSE = (Kind.FENCE, Kind.CODE, Kind.TABLE, Kind.COMMENT)


@frozen
class Sighting:
    """One retired text, seen in one place."""

    retirement: Retirement
    memory: Memory | None
    proposal: Proposal | None = None
    sentences: frozenset[str] = frozenset({ALL})
    """The digests of the retired sentences that are there."""
    is_reworded: bool = False
    """It has words that the retired text lacks."""
    is_excerpt: bool = False
    """It is a small part of the retired text, in a memory that may quote it on purpose."""


def sightings_in(snapshot: Snapshot, overlaps: Sequence[Overlap]) -> Iterator[Sighting]:
    """Yield the places at which one retired text is back. `overlaps` are all the memories that have some."""
    copies: Counter[str] = Counter()
    for overlap in overlaps:
        keys = (phrase.sentence.key for phrase in phrases_of(snapshot, overlap.memory))
        copies.update(overlap.matches[key].digest for key in keys if key in overlap.matches)
    for overlap in overlaps:
        yield from _Search(snapshot, overlap, copies).sightings()


def _size(phrases: Iterable[Phrase]) -> int:
    """Count their words."""
    return sum(phrase.size for phrase in phrases)


class _Search:
    """Looks in one memory for the largest blocks that are made of the retired text."""

    def __init__(self, snapshot: Snapshot, overlap: Overlap, copies: Counter[str]) -> None:
        self._snapshot, self._overlap, self._copies = snapshot, overlap, copies
        self._retirement = overlap.retirement
        self._is_mostly_back = False

    def sightings(self) -> Iterator[Sighting]:
        overlap, retirement, memory = self._overlap, self._retirement, self._overlap.memory
        back = [phrase for phrase in phrases_of(self._snapshot, memory) if self._is_back(phrase)]
        if not back:
            return
        matched = {phrase.digest for phrase in overlap.matches.values()}
        present = _size(phrase for phrase in overlap.retired if phrase.digest in matched)
        fewest = _FEWEST_NEAR if overlap.is_near else _FEWEST_ELSEWHERE
        self._is_mostly_back = present >= _MOST_OF_RETIRED * _size(overlap.retired) and _size(back) >= fewest

        is_successor = any(memory.id == successor.id for successor in retirement.successors)
        is_edited = retirement.is_edit and memory.path == retirement.path
        whole = None
        if not is_successor and not is_edited and not why_not_archivable(memory):
            whole = self._sighting_of(memory)
        if whole and not (whole.is_reworded and self._is_other_reviewed_memory()):
            yield whole
        elif retirement.is_marked and memory.ref in self._snapshot.by_ref:  # a proposal goes whole or stays
            yield from self._among(block_tree(memory))

    def _is_other_reviewed_memory(self) -> bool:
        """A merge can splice retired text onto a memory that a person wrote. That memory must stay."""
        record = self._snapshot.record_of(self._overlap.memory)
        if not record or not self._retirement.is_marked:
            return False
        return all(entry is not self._retirement.entry for entry in record.entries)

    def _is_back(self, phrase: Phrase) -> bool:
        """Tell whether a sentence is retired, and is not a copy that stayed in use."""
        old = self._overlap.matches.get(phrase.sentence.key)
        retirement = self._retirement
        if not old or retirement.is_kept(old.digest) or retirement.has_mark(Mark.STAYS, old.digest):
            return False
        if old.digest != phrase.digest and retirement.has_mark(Mark.ALIKE, old.digest):
            return False
        may_be_elsewhere = not retirement.is_marked or retirement.has_mark(Mark.ELSEWHERE, old.digest)
        if may_be_elsewhere and self._overlap.memory.path != retirement.path:
            return False
        return retirement.is_marked or old.digest == phrase.digest

    def _among(self, nodes: Sequence[BlockNode]) -> Iterator[Sighting]:
        for node in nodes:
            if not any(map(self._is_back, phrases_of(self._snapshot, node.block))):
                continue
            sighting = self._sighting_of(node.block)
            if sighting:
                yield sighting
            elif any(child.block.is_part for child in node.children):
                yield from self._among(node.children)
            else:
                yield from self._among([*_sentences_of(node), *node.children])

    def _sighting_of(self, memory: Memory) -> Sighting | None:
        matches = self._overlap.matches
        phrases = phrases_of(self._snapshot, memory)
        matched = [phrase for phrase in phrases if phrase.sentence.key in matches]
        back = [phrase for phrase in matched if self._is_back(phrase)]
        least_share = _MOST_OF_GROWN if self._is_same_memory(memory) else _MOST_OF_BLOCK
        if not back or _size(matched) < least_share * _size(phrases) or not self._is_distinctive(back):
            return None
        # A sentence that is meant to stay may go with the rest only if there is another copy of it.
        staying = Counter(matches[phrase.sentence.key].digest for phrase in matched if phrase not in back)
        if any(self._copies[digest] <= count for digest, count in staying.items()):
            return None
        others = [phrase for phrase in phrases if phrase.sentence.key not in matches]
        if any(map(self._is_rule, others)) and not self._is_about_as_long(phrases):
            return None
        retired_keys = {phrase.sentence.key for phrase in self._overlap.retired}
        is_plain_list = memory.layer in (Layer.POLICY, Layer.INDEX)
        return Sighting(
            self._retirement,
            memory,
            sentences=frozenset(matches[phrase.sentence.key].digest for phrase in back),
            is_reworded=any(phrase.sentence.key not in retired_keys for phrase in phrases),
            is_excerpt=not self._is_mostly_back and not is_plain_list,
        )

    def _is_same_memory(self, memory: Memory) -> bool:
        """A policy never counts, since its title is only a topic under which anything may be added."""
        copy = self._retirement.copy
        if not copy or memory.is_block or memory.layer is Layer.POLICY:
            return False
        return self._is_mostly_back and memory.title == copy.title

    def _is_about_as_long(self, phrases: Sequence[Phrase]) -> bool:
        """If it has no more sentences than the retired text, the ones that differ are likely rewordings."""
        return self._is_mostly_back and len(phrases) <= len(self._overlap.retired)

    def _is_rule(self, phrase: Phrase) -> bool:
        return phrase.sentence in rule_sentences(phrase.passage, self._overlap.memory)

    def _is_distinctive(self, back: Sequence[Phrase]) -> bool:
        """Tell whether these sentences are too particular to be there by chance."""
        overlap = self._overlap
        if self._is_mostly_back and _size(back) >= _FEWEST_BESIDE_REST:
            return True
        prose = [phrase for phrase in back if phrase.passage.kind not in _NOT_PROSE]
        is_policy = overlap.memory.layer is Layer.POLICY
        rule_size = _size(filter(self._is_rule, prose))
        if overlap.is_near:
            is_index_line = overlap.memory.layer is Layer.INDEX and _size(back) >= _size(overlap.retired)
            is_rule = rule_size >= (1 if is_policy else _FEWEST_IN_RULE)
            return is_index_line or is_rule or _size(prose) >= _FEWEST_IN_FRAGMENT
        are_policies = is_policy and self._retirement.subject.layer == Layer.POLICY
        return rule_size >= _FEWEST_IN_RULE and (are_policies or rule_size >= _size(overlap.retired))


def _sentences_of(node: BlockNode) -> list[BlockNode]:
    """Divide a paragraph, or an item's own text, that is too short to have been divided into blocks."""
    block = node.block
    if block.shape not in (Kind.PARAGRAPH, Kind.ITEM):
        return []
    text = block.text
    if node.children:
        text = "\n".join(text.split("\n")[: node.children[0].block.line - block.line])
    spans = sentence_spans(text)
    if len(spans) < 2:
        return []
    return [BlockNode(_part_of(block, start, end)) for start, end in spans]


def _part_of(block: MemoryBlock, start: int, end: int) -> MemoryBlock:
    sentence = block.text[start:end]
    text = sentence + line_end(block.text)
    return replace(
        block,
        id=f"{block.id}-{start}",
        title=shorten(one_line(sentence), _TITLE_LENGTH).rstrip("."),
        text=text,
        body=text,
        portable_text=one_line(sentence),
        line=block.line + block.text.count("\n", 0, start),
        line_count=sentence.count("\n") + 1,
        shape=Kind.SENTENCE,
    )
