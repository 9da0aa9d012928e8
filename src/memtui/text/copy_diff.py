"""Compare two copies of one text, sentence by sentence. Wrapping, order and headings do not count."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from memtui.frozen import frozen
from memtui.text.blocks.tree import Kind
from memtui.text.passages import Passage, passages_of
from memtui.text.regex import Regex
from memtui.text.rules import rules_in

_NOT_COMPARED = (Kind.SECTION, Kind.COMMENT, Kind.TAG, Kind.LONE_MARKER)
COMPARED_WHOLE = (Kind.FENCE, Kind.CODE, Kind.TABLE)
_LEAST_REWORDING_SCORE = 72
_CAPITAL_FLAG = Regex(r"(?<![\w-])-[A-Z]\b")
# The sentence with which a tool opens the file that it writes
_INTRODUCTION = Regex(r"this (?:file|document) (?:provides|gives|contains) (?:guidance|instructions)")


class Piece(NamedTuple):
    """A sentence, a table row or a piece of code."""

    passage: Passage
    text: str
    words: str
    key: str
    """Its words, less the names that are expected to differ."""

    @property
    def is_rule(self) -> bool:
        rules = rules_in(self.passage, is_policy=True, is_directive=False)
        return any(rule.key in self.words for rule in rules)


@frozen(kw_only=True)
class CopyDiff:
    reworded: list[tuple[Piece, Piece]]
    """Each sentence as the copy has it, and as the source has it."""
    only_in_copy: list[Piece]
    only_in_source: list[Piece]
    repeated: list[Piece]
    """What the copy has in the very words of the source."""
    is_one_text: bool
    """At least half of the two texts is in both, reworded or not."""

    @property
    def is_equal(self) -> bool:
        return not (self.reworded or self.only_in_copy or self.only_in_source)


@lru_cache(maxsize=256)
def diff_copies(copy: str, source: str, names: re.Pattern[str]) -> CopyDiff:
    """Compare two texts. All that `names` matches in their words, in lower case, is taken as equal."""
    from rapidfuzz import fuzz, process  # late: most stores have no two copies

    copy_pieces = list(_pieces_of(copy, names))
    source_pieces = list(_pieces_of(source, names))
    only_in_copy = _missing_from(source_pieces, copy_pieces)
    only_in_source = _missing_from(copy_pieces, source_pieces)

    reworded = []
    for piece in list(only_in_copy):
        keys = [other.key for other in only_in_source]
        match = process.extractOne(piece.key, keys, scorer=fuzz.ratio, score_cutoff=_LEAST_REWORDING_SCORE)
        if match:
            only_in_copy.remove(piece)
            reworded.append((piece, only_in_source.pop(match[2])))

    total = _size(copy_pieces) + _size(source_pieces)
    not_shared = _size(only_in_copy) + _size(only_in_source)
    source_words = {piece.words for piece in source_pieces}
    return CopyDiff(
        reworded=reworded,
        only_in_copy=only_in_copy,
        only_in_source=only_in_source,
        repeated=[piece for piece in copy_pieces if piece.words in source_words],
        is_one_text=total > 0 and not_shared <= total / 2,
    )


def _pieces_of(content: str, names: re.Pattern[str]) -> Iterator[Piece]:
    for passage in passages_of(content):
        if passage.kind in _NOT_COMPARED or passage.is_generated:
            continue
        if passage.kind in COMPARED_WHOLE:
            words = " ".join(sentence.key for sentence in passage.sentences)
            # The dashes under a table's first row are as long as its columns are wide.
            words = re.sub(r":?-{2,}:?", "-", words)
            yield _piece(passage, passage.text, words, names)
        else:
            for text, words in passage.sentences:
                yield _piece(passage, text, words, names)


def _piece(passage: Passage, text: str, words: str, names: re.Pattern[str]) -> Piece:
    # The words have no case, but `-d` is not `-D`.
    key = " ".join([names.sub("@", words), *_CAPITAL_FLAG.findall(text)])
    return Piece(passage, text, words, key)


def _missing_from(others: Sequence[Piece], pieces: Sequence[Piece]) -> list[Piece]:
    keys = {other.key for other in others}
    return [piece for piece in pieces if piece.key not in keys and not _INTRODUCTION.match(piece.words)]


def _size(pieces: Sequence[Piece]) -> int:
    return sum(len(piece.key) for piece in pieces)
