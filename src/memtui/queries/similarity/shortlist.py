"""Take a quick look at the sentences of many notes, so that only a few notes need to be parsed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, islice

from memtui.model.layer import Layer
from memtui.model.memory import Memory, is_feedback
from memtui.queries.similarity.agreement import ALTERNATIVE_STEMS, contradiction
from memtui.queries.similarity.cjk import read_cjk
from memtui.queries.similarity.located import MAX_CHARACTERS_READ, MAX_SENTENCE_LENGTH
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


def rough_sentences(body: str) -> Iterator[str]:
    """Yield the sentences of a text, with no regard to code, tables or the headings above them."""
    for block in filter(None, _BLOCK_START.split(body[:MAX_CHARACTERS_READ])):
        for sentence in _SENTENCE_END.split(block):
            if 0 < len(sentence) <= MAX_SENTENCE_LENGTH:
                yield sentence.replace("\n", " ").strip()


def worth_comparing(memories: Sequence[Memory]) -> list[Memory]:
    """Return the memories that agents obey, and each other one with a sentence that may contradict one."""
    # By the hash of their subject, since a store may have a million sentences.
    by_subject: dict[int, dict[str, list[int]]] = defaultdict(dict)
    for position, memory in enumerate(memories):
        for sentence in rough_sentences(memory.body):
            by_subject[_subject_hash(sentence)].setdefault(sentence, []).append(position)
    suspects: set[int] = set()
    for positions in by_subject.values():
        for first, second in combinations(islice(positions, _MOST_SENTENCES_COMPARED), 2):
            if contradiction(parse_statement(first), parse_statement(second)):
                suspects.update(positions[first], positions[second])
    return [memory for position, memory in enumerate(memories) if position in suspects or _is_obeyed(memory)]


def _is_obeyed(memory: Memory) -> bool:
    return memory.loads_at_start or memory.layer is Layer.POLICY or memory.is_directive or is_feedback(memory)


@lru_cache(maxsize=2**14)
def _subject_hash(sentence: str) -> int:
    return hash(subject_stems(sentence))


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
