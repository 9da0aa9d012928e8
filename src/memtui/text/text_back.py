"""Put text that went on demand back among the rules that stayed, from the diff that divided them."""

from collections.abc import Sequence

from memtui.text.content import bare_lines
from memtui.text.diff import FileDiff, Hunk, keep_line_ends, without_line_ends
from memtui.text.passages import passages_of, words_of


def with_division_undone(content: str, pointer_line: int, text: str, division: FileDiff) -> str | None:
    """Take back the part of `division` that moved `text` away, and left the pointer on this line.

    Return None if the section or the text has been edited since.
    """
    lines = bare_lines(content)
    pointer = lines[pointer_line]
    hunks = _own_hunks(division, pointer, text)
    with_pointer = next((hunk for hunk in hunks if pointer in without_line_ends(hunk.added)), None)
    if not with_pointer:
        return None
    # Other sections may have changed, so the hunks are found by their distance from the pointer.
    shift = pointer_line - with_pointer.new_start - without_line_ends(with_pointer.added).index(pointer)
    if not all(_is_in_place(hunk, hunk.new_start + shift, lines) for hunk in hunks):
        return None
    for hunk in reversed(hunks):
        start = hunk.new_start + shift
        lines[start : start + len(hunk.added)] = without_line_ends(hunk.removed)
    result = keep_line_ends(content, "".join(line + "\n" for line in lines))

    before, after, returning = (_sentences_of(each) for each in (content, result, text))
    return result if returning <= after and after - before <= returning else None


def _own_hunks(division: FileDiff, pointer: str, text: str) -> list[Hunk]:
    """A fit moves many sections at once. Return the hunks that left this pointer, or took this text."""
    own_lines = set(map(words_of, bare_lines(text)))
    hunks = []
    for hunk in division.hunks or ():
        removed = set(map(words_of, hunk.removed)) - {""}
        if pointer in without_line_ends(hunk.added) or (removed and removed <= own_lines):
            hunks.append(hunk)
    # Any section may have lost a line such as "---", so it counts only among or beside this one's lines.
    starts = [hunk.new_start for hunk in hunks if any(map(_has_words, [*hunk.removed, *hunk.added]))]
    return [
        hunk
        for hunk in hunks
        if min(starts, default=0) <= hunk.new_start <= max(starts, default=-1)
        or words_of(next(filter(_has_words, hunk.below), "")) in own_lines - {""}
    ]


def _has_words(line: str) -> bool:
    return any(map(str.isalnum, line))


def _is_in_place(hunk: Hunk, start: int, lines: Sequence[str]) -> bool:
    """Tell whether a hunk's new lines are there. If it has none, the lines on one side of it must be."""
    end = start + len(hunk.added)
    above, added, below = (without_line_ends(part) for part in (hunk.above, hunk.added, hunk.below))
    if start < len(above) or lines[start:end] != added:
        return False
    has_context = lines[start - len(above) : start] == above or lines[end : end + len(below)] == below
    return has_context or bool(added)


def _sentences_of(content: str) -> set[str]:
    return {sentence.key for passage in passages_of(content) for sentence in passage.sentences}
