"""Write diffs as Markdown that a person can read and that keeps every byte, and read them back.

This is the body of an entry in format 1, and the private part of any entry.

All that an editor, a hook or `autocrlf` might alter is written out in ⟦brackets⟧: control characters, bytes
that are not UTF-8, a space at the end of a line, and a line end other than the one that the file mostly has.
"""

import io
import re
from collections.abc import Iterator, Sequence

from memtui.text.content import split_end
from memtui.text.diff import FileDiff, Hunk
from memtui.text.display import escape, escape_character, unescape
from memtui.text.regex import Regex

_END_MARKS = {"\n": "⟦lf⟧", "\r\n": "⟦crlf⟧", "": "⟦no-eol⟧"}
_HUNK_HEADER = Regex(r"@@ -(\d+),(\d+) \+(\d+),(\d+) @@")
# No fence in the text can close the block, since every line of a diff starts with a mark or a space.
_BLOCK = Regex(r"^(`{3,})diff\n(.*?)^\1$", re.DOTALL | re.MULTILINE)
_LINE = Regex(r"(.*)\n")


def render_diffs(diffs: Sequence[FileDiff]) -> str:
    """Write one fenced block for each file. It goes line by line, since a file can be very large."""
    text = io.StringIO()
    for number, diff in enumerate(diffs):
        if number:
            text.write("\n")
        text.writelines(_render_diff(diff))
    return text.getvalue()


def _render_diff(diff: FileDiff) -> Iterator[str]:
    hunks = diff.hunks or ()
    context = [line for hunk in hunks for line in hunk.above + hunk.below]
    longest_fence = max((len(line) - len(line.lstrip("`")) for line in context), default=0)
    fence = "`" * max(3, longest_fence + 1)
    yield f"## {diff.verb.capitalize()} {escape(diff.path)}\n\n{fence}diff\n"
    for hunk in hunks:
        yield hunk.header + "\n"
        for mark, line in hunk.marked_lines():
            yield (mark + escape_line(line, diff.line_end)).rstrip(" ") + "\n"
    yield fence + "\n"


def escape_line(line: str, default_end: str) -> str:
    text, end = split_end(line)
    text = escape(text)
    if end != default_end:
        return text + _END_MARKS[end]
    if text[-1:].isspace():
        return text[:-1] + escape_character(text[-1])
    return text


def unescape_line(escaped: str, default_end: str) -> str:
    for end, mark in _END_MARKS.items():
        if escaped.endswith(mark):
            return unescape(escaped.removesuffix(mark)) + end
    return unescape(escaped) + default_end


def parse_diffs(body: str, line_ends: Sequence[str]) -> list[tuple[Hunk, ...]]:
    """Return the hunks of each file, in order. Raise ValueError if `render_diffs` did not write `body`."""
    shared_lines: dict[str, str] = {}  # a moved text is in two blocks, and should take memory only once
    files = []
    for block, default_end in zip(_BLOCK.finditer(body), line_ends, strict=True):
        lines = (match[1] for match in _LINE.finditer(body, *block.span(2)))
        files.append(_parse_block(lines, default_end, shared_lines))
    return files


class _HunkLines:
    """The lines of one hunk, as they are read."""

    def __init__(self, header: str) -> None:
        self._header = header
        self._above: list[str] = []
        self._removed: list[str] = []
        self._added: list[str] = []
        self._below: list[str] = []

    def add(self, mark: str, text: str) -> None:
        if mark == "-":
            self._removed.append(text)
        elif mark == "+":
            self._added.append(text)
        elif self._removed or self._added:
            self._below.append(text)
        else:
            self._above.append(text)

    def as_hunk(self) -> Hunk:
        match = _HUNK_HEADER.fullmatch(self._header)
        if not match:
            raise ValueError(f"not a hunk header: {self._header}")
        old_line, old_length, new_line, new_length = map(int, match.groups())
        return Hunk(
            old_start=_lines_before(old_line, old_length) + len(self._above),
            new_start=_lines_before(new_line, new_length) + len(self._above),
            above=tuple(self._above),
            removed=tuple(self._removed),
            added=tuple(self._added),
            below=tuple(self._below),
        )


def _parse_block(lines: Iterator[str], default_end: str, shared_lines: dict[str, str]) -> tuple[Hunk, ...]:
    hunks: list[_HunkLines] = []
    for line in lines:
        if line.startswith("@@ "):
            hunks.append(_HunkLines(line))
        elif hunks:
            text = unescape_line(line[1:], default_end)
            hunks[-1].add(line[:1], shared_lines.setdefault(text, text))
    return tuple(hunk.as_hunk() for hunk in hunks)


def _lines_before(line: int, length: int) -> int:
    """Count the lines before a range. For an empty range, a header gives the line before it."""
    return line - 1 if length else line
