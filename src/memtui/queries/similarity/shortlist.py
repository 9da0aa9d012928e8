"""Take a quick look at the sentences of many notes, so that only a few notes need to be parsed."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

from memtui.model.layer import Layer
from memtui.model.memory import Memory, is_feedback
from memtui.queries.similarity.agreement import ALTERNATIVE_STEMS, contradiction
from memtui.queries.similarity.cjk import read_cjk
from memtui.queries.similarity.located import MAX_SENTENCE_LENGTH, text_with_statements
from memtui.queries.similarity.statements import main_clause_of, parse_statement
from memtui.text.regex import Regex
from memtui.text.terms import stem_of
from memtui.text.vocabulary import NUMBER_WORDS, OPPOSITES, UNITS

# Both start with their mark and then look back, which is much quicker than to try at every character.
_BLOCK_START = Regex(r"\n\s*(?:(?:[-*+>]|\d+[.)]) |\n)|#(?<![^\n]#)#* (.*)")
_SENTENCE_END = Regex(r"[.!?。！？](?:(?<=[。！？])|\**\s+)")
_WORD = Regex(r"[^\W\d_]+(?:['’_][a-z]+)*")
_MAY_DIFFER = ALTERNATIVE_STEMS | {stem_of(word) for word in (*UNITS, *NUMBER_WORDS, "max", "most", "least")}
_MOST_SENTENCES_COMPARED = 20


def rough_sentences(body: str) -> list[str]:
    """Return the sentences of a text, with no regard to code, tables or the headings above them."""
    sentences = []
    for block in filter(None, _BLOCK_START.split(text_with_statements(body))):
        sentences += [
            sentence.rstrip(".! ").strip()
            for sentence in _SENTENCE_END.split(block.replace("\n", " "))
            if 0 < len(sentence) <= MAX_SENTENCE_LENGTH
        ]
    return sentences


def worth_comparing(memories: Sequence[Memory]) -> list[Memory]:
    """Return the memories that agents obey, and each other one with a sentence that may contradict one."""
    positions: dict[str, list[int]] = defaultdict(list)
    for position, memory in enumerate(memories):
        for sentence in rough_sentences(memory.body):
            positions[sentence].append(position)
    # By the hash of their subject, since a store may have a million sentences.
    by_subject: dict[int, list[str]] = defaultdict(list)
    for sentence in positions:
        by_subject[hash(subject_stems(sentence))].append(sentence)

    chosen = {position for position, memory in enumerate(memories) if _is_obeyed(memory)}
    for sentences in by_subject.values():
        for first, second in combinations(sentences[:_MOST_SENTENCES_COMPARED], 2):
            if chosen.issuperset(positions[first]) and chosen.issuperset(positions[second]):
                continue
            if contradiction(parse_statement(first), parse_statement(second)):
                chosen.update(positions[first], positions[second])
    return [memories[position] for position in sorted(chosen)]


def _is_obeyed(memory: Memory) -> bool:
    return memory.loads_at_start or memory.layer is Layer.POLICY or memory.is_directive or is_feedback(memory)


def subject_stems(sentence: str) -> frozenset[str]:
    """Return the stems that a sentence shares with its opposite: no negation, number, unit or name."""
    if not sentence.isascii() and read_cjk(sentence):
        return parse_statement(sentence).stems - ALTERNATIVE_STEMS
    first, *rest = _WORD.findall(main_clause_of(sentence)) or [""]
    return frozenset(map(_subject_stem, [first.lower(), *rest])) - {""}


@lru_cache(maxsize=2**16)
def _subject_stem(word: str) -> str:
    if not word.islower():
        return ""
    stem = stem_of(OPPOSITES.get(word, word).replace("’", "'"))
    return "" if stem in _MAY_DIFFER else stem
