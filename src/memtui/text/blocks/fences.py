"""Find where a fenced code block ends, even if its closing fence was forgotten."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memtui.text.regex import Regex

# "```python" or "~~~"
FENCE = Regex(r"(?P<marker>`{3,}(?=[^`]*$)|~{3,})(?P<language>.*)")
# "### 2030-01-02: Title", "# Decision: Title", or a heading with "**Date:**" below it
_ENTRY_START = Regex(r"#{1,3} +(?:\d{4}-\d\d-\d\d|Decision:|.*\n+\*\*(?:Date|Author|By|Status):)")
CODE_INDENT = 4


class FenceEnd(NamedTuple):
    end: int
    is_closed: bool


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def end_of_fence(lines: Sequence[str], start: int, marker: str, is_suspect: bool) -> FenceEnd:
    """Find the end of a block that is in no list item. One that is never closed ends at the next entry.

    Otherwise one forgotten fence would hide all the entries below it. A suspect block may be the one that
    has lost its fence, so it must close before the next entry starts.
    """
    next_entry = None
    for index in range(start + 1, len(lines)):
        line = lines[index]
        if next_entry is None and line[:1] == "#" and _ENTRY_START.match("\n".join(lines[index : index + 3])):
            next_entry = index
        fence = FENCE.match(line.lstrip(" "))
        if not fence or indent_of(line) >= CODE_INDENT:
            continue
        has_same_marker = fence["marker"].startswith(marker)
        if has_same_marker and fence["language"].strip():  # another block opens inside this one
            is_suspect = True
        if is_suspect and next_entry is not None:
            break
        if _closes(fence, marker):
            return FenceEnd(index + 1, is_closed=True)
    return FenceEnd(next_entry or len(lines), is_closed=False)


def end_of_fence_in_item(lines: Sequence[str], start: int, marker: str, item_indent: int) -> FenceEnd:
    """Find the end of a block in a list item. People often leave the code itself unindented."""
    item_end = None
    for index in range(start + 1, len(lines)):
        line = lines[index]
        if not line.strip():
            continue
        indent = indent_of(line)
        fence = FENCE.match(line, indent)
        may_close = indent < item_indent + CODE_INDENT and (item_end is None or indent >= item_indent)
        if fence and may_close and _closes(fence, marker):
            return FenceEnd(index + 1, is_closed=True)
        if item_end is None and indent < item_indent:
            item_end = index
        if fence and item_end is not None:
            break
    return FenceEnd(item_end or len(lines), is_closed=False)


def _closes(fence: re.Match[str], marker: str) -> bool:
    return fence["marker"].startswith(marker) and not fence["language"].strip()
