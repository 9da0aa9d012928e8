"""Put a lost rule back into a text, with what it introduces, and with regard to any new wording of it."""

from collections.abc import Iterable, Set
from typing import NamedTuple

from memtui.text.blocks.tree import CODE_KINDS, Kind
from memtui.text.parts import text_start
from memtui.text.passages import Passage, passages_of
from memtui.text.put_back import introduced_by, missing_leaders, with_introduced, with_passage, with_text
from memtui.text.terms import stems_of

_LEAST_OLD_WORDS = 0.6
"""A new wording is replaced only if this share of its words is in the old one, so that little is lost."""
_LEAST_COVERED = 1 / 3
"""It must also have this share of the old one's words."""
_LEAST_RESEMBLING = 0.5
_FEWEST_SHARED = 2


class Restored(NamedTuple):
    content: str
    replaced: str = ""
    """The rule's new wording, which has made way for the old."""


def with_rule(source: str, rule: Passage, target: str) -> Restored:
    """Put a passage of `source` back into `target`."""
    replaced = ""
    for old in [*missing_leaders(source, rule, target), rule]:
        new = _new_wording(source, old, target)
        if not new:
            continue
        if old is rule or _is_folded_in(rule, old, new):
            replaced = new.text
            target = with_introduced(source, old, with_text(target, new, old.text))
        else:
            # Only the lead-in was reworded, so the rule goes below that as it is now.
            place = passages_of(source).index(rule) - len(passages_of(source))
            source = with_text(source, old, new.text)
            return with_rule(source, passages_of(source)[place], target)
    if not has_passage(target, rule):
        target = with_passage(source, rule, target)
    return Restored(with_introduced(source, rule, target), replaced)


def has_passage(content: str, passage: Passage) -> bool:
    return _keys([passage]) <= _keys(passages_of(content))


def resembling(source: str, sentence: str, target: str) -> str:
    """Return the new text in `target` that has most words of a sentence of `source`, or else ""."""
    known, words = _keys(passages_of(source)), stems_of(sentence)
    texts = [
        " ".join(each.text for each in passage.sentences if each.key not in known)
        for passage in passages_of(target)
        if passage.kind not in CODE_KINDS
    ]
    best = max(texts, key=lambda text: len(words & stems_of(text)), default="")
    return (
        best if len(words & stems_of(best)) >= max(_FEWEST_SHARED + 1, _LEAST_RESEMBLING * len(words)) else ""
    )


def _new_wording(source: str, old: Passage, target: str) -> Passage | None:
    """Find the new passage that stands for an old one in its section."""
    words = _words_with_list(source, old)
    gone = _only_in(source, target, old)
    for new in sorted(_only_in(target, source, old), key=lambda new: -_likeness(words, new)):
        own_words = stems_of(new.text)
        if len(words & own_words) < _LEAST_OLD_WORDS * len(own_words) or not _covers(own_words, words):
            continue
        # It may be the new wording of a neighbour on the same subject.
        if old is max(gone, key=lambda other: _likeness(_words_with_list(source, other), new), default=None):
            return new
    return None


def _is_folded_in(rule: Passage, lead_in: Passage, new: Passage) -> bool:
    """Tell whether the new wording of a lead-in also says what a rule below it said."""
    words, new_words = stems_of(rule.text), stems_of(new.text)
    return _covers(new_words, words) and bool((words & new_words) - stems_of(lead_in.text))


def _only_in(content: str, other: str, like: Passage) -> list[Passage]:
    """List the passages that could stand in the place of `like`, and of which `other` has no sentence."""
    known = _keys(passages_of(other))
    alike = (passage for passage in passages_of(content) if _shape(passage) == _shape(like))
    return [passage for passage in alike if passage.kind is not Kind.SECTION and not _keys([passage]) & known]


def _shape(passage: Passage) -> tuple[object, ...]:
    columns = passage.text.count("|") if passage.kind in (Kind.TABLE, Kind.ROW) else 0
    return passage.kind, passage.headings[-1:], text_start(passage.text), columns


def _words_with_list(source: str, passage: Passage) -> Set[str]:
    """A new wording often folds a list into its lead-in."""
    introduced = [] if passage.kind is Kind.TABLE else introduced_by(source, passage)
    return stems_of(passage.text).union(*(stems_of(each.text) for each in introduced))


def _likeness(words: Set[str], new: Passage) -> float:
    return len(words & stems_of(new.text)) / max(1, len(words | stems_of(new.text)))


def _covers(new: Set[str], old: Set[str]) -> bool:
    return len(new & old) >= max(_FEWEST_SHARED, _LEAST_COVERED * len(old))


def _keys(passages: Iterable[Passage]) -> set[str]:
    return {sentence.key for passage in passages for sentence in passage.sentences}
