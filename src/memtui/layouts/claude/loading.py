"""Claude Code's caps, and what it makes of a file as it loads it."""

from collections.abc import Sequence
from typing import NamedTuple

from memtui.layouts.loaded_lines import loaded_lines
from memtui.model.caps import Cap, Unit
from memtui.model.profile import Cut
from memtui.text.caching import cached_by_text
from memtui.text.content import split_lines

_MEASURED = "2026-12-26, measured on Claude Code 2.1.358"
INDEX_LINES = Cap("claude.index_lines", 200, Unit.LINES, _MEASURED)
INDEX_SIZE = Cap("claude.index_size", 25_000, Unit.UTF16, _MEASURED)
FILE_SIZE = Cap("claude.file_size", 4 * 2**20, Unit.BYTES, _MEASURED)
SKILL_SIZE = Cap("claude.skill_size", 1536, Unit.UTF16, _MEASURED)
# The whole list may have 30,000 characters, but Claude Code's own skills come first.
SKILL_LIST = Cap("claude.skill_list", 23_686, Unit.UTF16, f"{_MEASURED} with its default model")

BOM = "\ufeff"
_QUOTED_LENGTH = 79

_Lines = Sequence[tuple[int, str]]
"""Lines, each with its number in the file."""


class CappedIndex(NamedTuple):
    text: str
    """The part that loads."""
    cut: list[Cut]
    line_count: int
    """The length of the whole index."""


@cached_by_text(maxsize=256)
def loaded_text(content: str) -> str:
    """Return a file's text without its header and block comments."""
    return _joined(loaded_lines(content))


@cached_by_text(maxsize=16)
def capped_index(content: str, path: str, caps: tuple[Cap, ...], for_subagent: bool = False) -> CappedIndex:
    """Cut a MEMORY.md after the last whole line that is within all the caps.

    A subagent also gets the header and the comments of its own index.
    """
    lines = list(enumerate(split_lines(content), 1)) if for_subagent else loaded_lines(content)
    counted = _counted_lines(lines)
    if not counted:
        return CappedIndex("", [], 0)
    text = _joined(counted).rstrip()
    end = min(cap.unit.fitting(text, cap.amount) for cap in caps)
    if end >= len(text):
        kept_count = len(counted)
    elif text[end - 1 : end] == "\n":
        kept_count = text.count("\n", 0, end)
    else:  # a line is whole even if its line end does not fit
        kept_count = text.count("\n", 0, end + 1)

    if kept_count:
        first, last = counted[0][0], counted[kept_count - 1][0]
        kept = _joined([(number, line) for number, line in lines if first <= number <= last])
    else:  # only the first line is ever cut in the middle
        kept = text[:end]
    cut = [Cut(path, number, line.rstrip()) for number, line in counted[kept_count:] if line.strip()]
    return CappedIndex(kept, cut, Unit.LINES.measure(text))


def warning_about(index: CappedIndex) -> str:
    """Return a stand-in for Claude Code's warning about a cut index, which quotes the first lost line."""
    warning = "Claude Code warns here that the index is over its limit, and that only a part was loaded."
    if index.text.endswith("\n"):  # or else the cut is in the middle of the first line
        line = index.cut[0].text
        warning += f' The first lost line starts with "{line[: Unit.UTF16.fitting(line, _QUOTED_LENGTH)]}".'
    return f"{warning} It asks for short entries, with the detail in topic files.\n"


def _counted_lines(lines: _Lines) -> _Lines:
    """Leave out the blank lines at the start, and those that go with a comment above them."""
    counted: list[tuple[int, str]] = []
    for number, line in lines:
        follows_counted_line = bool(counted) and counted[-1][0] == number - 1
        if line.strip() or follows_counted_line:
            counted.append((number, line))
    return counted


def _joined(lines: _Lines) -> str:
    return "".join(line for _, line in lines).removeprefix(BOM)
