"""Diffs as Markdown that a person can read, and that gives back every byte.

All that an editor, a hook or `autocrlf` might alter is spelt out in ⟦brackets⟧: control characters, bytes
that are not UTF-8, a space at the end of a line, and a line end other than the file's usual one.
"""

import io
import re
from collections.abc import Iterator, Sequence

from memtui.text.content import split_end
from memtui.text.diff import FileDiff, Hunk
from memtui.text.display import escape, escape_character, unescape

_END_MARKS = {"\n": "⟦lf⟧", "\r\n": "⟦crlf⟧", "": "⟦no-eol⟧"}
_HUNK_HEADER = re.compile(r"@@ -(\d+),(\d+) \+(\d+),(\d+) @@")
# Longer than any fence in the text, which cannot close it anyway: every line of a diff has a mark.
_BLOCK = re.compile(r"^(`{3,})diff\n(.*?)^\1$", re.DOTALL | re.MULTILINE)
_LINE = re.compile(r"(.*)\n")


def render_diffs(diffs: Sequence[FileDiff]) -> str:
    """Write one fenced block for each file. It goes line by line, since a file can be very large."""
    text = io.StringIO()
    for number, diff in enumerate(diffs):
        if number:
            text.write("\n")
        text.writelines(_render(diff))
    return text.getvalue()


def _render(diff: FileDiff) -> Iterator[str]:
    hunks = diff.hunks or ()
    context = [line for hunk in hunks for line in hunk.above + hunk.below]
    longest_fence = max((len(line) - len(line.lstrip("`")) for line in context), default=0)
    fence = "`" * max(3, longest_fence + 1)
    yield f"## {diff.verb.capitalize()} {escape(diff.path)}\n\n{fence}diff\n"
    for hunk in hunks:
        yield hunk.header + "\n"
        for mark, line in hunk.marked_lines():
            yield (mark + _spell(line, diff.line_end)).rstrip(" ") + "\n"
    yield fence + "\n"


def _spell(line: str, usual_end: str) -> str:
    text, end = split_end(line)
    text = escape(text)
    if end != usual_end:
        return text + _END_MARKS[end]
    return text[:-1] + escape_character(text[-1]) if text[-1:].isspace() else text


def parse_diffs(body: str, line_ends: Sequence[str]) -> list[tuple[Hunk, ...]]:
    """The hunks of each file, in order. Raises ValueError if `body` is not what `render_diffs` wrote."""
    known_lines: dict[str, str] = {}  # a moved text is in two blocks, and is held only once
    files = []
    for block, usual_end in zip(_BLOCK.finditer(body), line_ends, strict=True):
        lines = (found[1] for found in _LINE.finditer(body, *block.span(2)))
        files.append(_parse_block(lines, usual_end, known_lines))
    return files


def _parse_block(lines: Iterator[str], usual_end: str, known_lines: dict[str, str]) -> tuple[Hunk, ...]:
    chunks: list[tuple[str, dict[str, list[str]]]] = []
    for line in lines:
        if line.startswith("@@ "):
            chunks.append((line, {"above": [], "-": [], "+": [], "below": []}))
        elif chunks:
            parts = chunks[-1][1]
            context = "below" if parts["-"] or parts["+"] else "above"
            part = line[0] if line.startswith(("-", "+")) else context
            text = _read(line[1:], usual_end)
            parts[part].append(known_lines.setdefault(text, text))
    return tuple(_hunk(header, parts) for header, parts in chunks)


def _hunk(header: str, parts: dict[str, list[str]]) -> Hunk:
    found = _HUNK_HEADER.fullmatch(header)
    if not found:
        raise ValueError(f"not a hunk header: {header}")
    old, old_length, new, new_length = map(int, found.groups())
    above = len(parts["above"])
    return Hunk(
        old_start=old + above - (old_length > 0),
        new_start=new + above - (new_length > 0),
        above=tuple(parts["above"]),
        removed=tuple(parts["-"]),
        added=tuple(parts["+"]),
        below=tuple(parts["below"]),
    )


def _read(spelt: str, usual_end: str) -> str:
    for end, mark in _END_MARKS.items():
        if spelt.endswith(mark):
            return unescape(spelt.removesuffix(mark)) + end
    return unescape(spelt) + usual_end
