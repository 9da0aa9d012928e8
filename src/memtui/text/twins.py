"""Count the copies ("twins") that a changed text has in the rest of its file.

A diff records these numbers. An undo counts again: more copies mean that someone has put the text back,
and fewer mean that the copy which it found may be another one.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memtui.text.regex import Regex

# The "##" in "## Title"
_HEADING = Regex(r"#{1,6}(?=[ \t])")
_BULLET = Regex(r"^[*+] ")
# "- [Title](file.md)"
_POINTER = Regex(r"[-*+] \[[^\]]*\]\(([^)\s]+)\)")
# A heading counts for this many lines, so that no edit of other lines can hide that it has come back.
_HEADING_COUNTS_AS = 1000


class Twins(NamedTuple):
    """The numbers for one hunk."""

    of_removed: int
    of_added: int


def heading_level(line: str) -> int:
    """Return the level of a Markdown heading, or 0 for any other line."""
    hashes = _HEADING.match(line)
    return hashes.end() if hashes else 0


def has_text(line: str) -> bool:
    """Say whether a line is more than a blank or a rule."""
    return bool(line.strip(" \t\r\n-"))


def is_section(lines: Iterable[str]) -> bool:
    """Say whether the lines start with a heading and have more text, so that they identify themselves."""
    texts = filter(has_text, lines)
    return heading_level(next(texts, "")) > 0 and next(texts, None) is not None


def key_of(line: str) -> str:
    """Return what a line is known by. For an index entry that is its link, whatever its words."""
    line = line.strip()
    if not line.startswith(("- ", "* ", "+ ")):
        return line
    pointer = _POINTER.match(line)
    return f"- []({pointer[1]})" if pointer else _BULLET.sub("- ", line)


def key_lines(lines: Sequence[str]) -> set[str]:
    """Pick the lines by which a text is recognised.

    A section is known by its top headings and its longest line, because its other lines, such as an
    author's name, are often in other sections too.
    """
    texts = [line for line in lines if has_text(line)]
    if not is_section(texts):
        return set(map(key_of, texts))
    top_level = heading_level(texts[0])
    headings = {line.strip() for line in texts if 0 < heading_level(line) <= top_level}
    return headings | {key_of(max((line.strip() for line in texts), key=len))}


def count_twins(changes: Sequence[tuple[Sequence[str], Sequence[str]]], rest: Iterable[str]) -> list[Twins]:
    """Count, for each pair of removed and added lines, how often their key lines occur in `rest`."""
    keys = [(key_lines(removed), key_lines(added)) for removed, added in changes]
    wanted = {line for removed, added in keys for line in removed | added}
    counts = Counter(line for line in map(key_of, rest) if line in wanted)
    for heading in filter(heading_level, counts):
        counts[heading] *= _HEADING_COUNTS_AS
    return [
        Twins(sum(counts[line] for line in removed), sum(counts[line] for line in added))
        for removed, added in keys
    ]


def lines_outside(lines: Sequence[str], spans: Iterable[tuple[int, int]]) -> list[str]:
    """Return the lines that are in none of the spans, which are in order."""
    rest: list[str] = []
    done = 0
    for start, end in spans:
        rest += lines[done:start]
        done = end
    rest += lines[done:]
    return rest
