"""What can be wrong with a file in any layout."""

import re
from collections.abc import Iterable, Iterator

from memtui.model.finding import Finding, Severity
from memtui.model.memory import Memory
from memtui.text.conflicts import first_conflict
from memtui.text.content import first_undecodable

_SNIFFED = 8000
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1a\ud800-\udfff]")


def is_binary(content: str) -> bool:
    """A stray NUL does not make it one: the rest of such a file is still someone's memory."""
    opening = content[:_SNIFFED]
    return "\0" in opening and 5 * len(_NOT_TEXT.findall(opening[:200])) > len(opening[:200])


def file_findings(path: str, content: str, is_generated: bool) -> Iterator[Finding]:
    if line := first_undecodable(content):
        yield Finding(
            "unreadable", path, line, "a byte here is not UTF-8; it is kept. Save the file as UTF-8"
        )
    if (position := content.find("\0")) >= 0:
        message = (
            "a NUL is here, as when UTF-16 is appended to UTF-8; it is kept. Save the file in one encoding"
        )
        yield Finding("unreadable", path, content.count("\n", 0, position) + 1, message)
    if "\n" not in content and "\r" in content.rstrip():
        yield Finding(
            "unreadable",
            path,
            1,
            "its lines end in CR alone, so it reads as one line; save it with LF or CRLF",
        )
    if line := first_conflict(content):
        mend = (
            "`memtui fix` generates it again"
            if is_generated
            else "keep the right side of each, and delete them"
        )
        yield Finding(
            "merge-leftover",
            path,
            line,
            f"a merge left conflict markers here; {mend}",
            Severity.ERROR,
            is_generated,
        )


def doubled_entries(memories: Iterable[Memory]) -> Iterator[Finding]:
    first: dict[str, int] = {}
    for memory in memories:
        if (
            memory.is_entry
            and not memory.is_archived
            and first.setdefault(memory.text, memory.line) != memory.line
        ):
            message = f"this entry repeats the one at line {first[memory.text]}; archive one of them"
            yield Finding(
                "merge-leftover", memory.path, memory.line, message, is_fixable=True, subject=memory.ref
            )
