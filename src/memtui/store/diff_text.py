"""Diffs as Markdown that a person can read, and that gives back every byte.

All that an editor, a hook or `autocrlf` might alter is spelt out in ⟦brackets⟧: control characters, bytes
that are not UTF-8, a space at the end of a line, and a line end other than the file's usual one.
"""

import re
from collections.abc import Sequence

from memtui.model.diff import FileDiff, Hunk
from memtui.model.text import escape, spell_out, split_end, unescape

_END_MARKS = {"\n": "⟦lf⟧", "\r\n": "⟦crlf⟧", "": "⟦no-eol⟧"}
_HUNK_HEADER = re.compile(r"@@ -(\d+),(\d+) \+(\d+),(\d+) @@")
# Longer than any fence in the text, which cannot close it anyway: every line of a diff has a mark.
_BLOCK = re.compile(r"^(`{3,})diff\n(.*?)^\1$", re.DOTALL | re.MULTILINE)


def render_diffs(diffs: Sequence[FileDiff]) -> str:
    return "\n".join(map(_render, diffs))


def _render(diff: FileDiff) -> str:
    lines = []
    for hunk in diff.hunks or ():
        lines.append(hunk.header)
        lines += [(mark + _spell(line, diff.line_end)).rstrip(" ") for mark, line in hunk.marked_lines()]
    body = "".join(line + "\n" for line in lines)
    fence = "`" * max(3, 1 + max(map(len, re.findall(r"^ (`+)", body, re.MULTILINE)), default=0))
    return f"## {diff.verb.capitalize()} {escape(diff.path)}\n\n{fence}diff\n{body}{fence}\n"


def _spell(line: str, usual_end: str) -> str:
    text, end = split_end(line)
    text = escape(text)
    if end != usual_end:
        return text + _END_MARKS[end]
    return text[:-1] + spell_out(text[-1]) if text[-1:].isspace() else text


def parse_diffs(body: str, line_ends: Sequence[str]) -> list[tuple[Hunk, ...]]:
    """The hunks of each file, in order. Raises ValueError if `body` is not what `render_diffs` wrote."""
    blocks = [found[2] for found in _BLOCK.finditer(body)]
    return [_parse_block(block, end) for block, end in zip(blocks, line_ends, strict=True)]


def _parse_block(block: str, usual_end: str) -> tuple[Hunk, ...]:
    hunks = []
    for chunk in re.split(r"^(?=@@ )", block, flags=re.MULTILINE)[1:]:
        header, *lines = chunk.removesuffix("\n").split("\n")
        found = _HUNK_HEADER.fullmatch(header)
        if not found:
            raise ValueError(f"not a hunk header: {header}")
        parts: dict[str, list[str]] = {"above": [], "-": [], "+": [], "below": []}
        for line in lines:
            context = "below" if parts["-"] or parts["+"] else "above"
            parts[line[0] if line.startswith(("-", "+")) else context].append(_read(line[1:], usual_end))
        old, old_length, new, new_length = map(int, found.groups())
        above = len(parts["above"])
        starts = (old + above - (old_length > 0), new + above - (new_length > 0))
        hunks.append(Hunk(*starts, *(tuple(part) for part in parts.values())))
    return tuple(hunks)


def _read(spelt: str, usual_end: str) -> str:
    for end, mark in _END_MARKS.items():
        if spelt.endswith(mark):
            return unescape(spelt.removesuffix(mark)) + end
    return unescape(spelt) + usual_end
