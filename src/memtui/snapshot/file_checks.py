"""Find the problems that a file can have in any layout.

A finding's id is hashed from its message. To reword one brings back the findings that users have dismissed.
"""

from collections.abc import Iterable, Iterator

from memtui.model.finding import Finding, Severity
from memtui.model.memory import Memory
from memtui.text.conflicts import first_conflict
from memtui.text.content import first_undecodable
from memtui.text.regex import Regex

# A control character, or a byte that could not be decoded
_NOT_TEXT = Regex("[\x00-\x08\x0e-\x1a\ud800-\udfff]")


def is_binary(content: str) -> bool:
    """Say whether a file has an early NUL, and more than a fifth of its start is not text.

    A stray NUL is not enough, because the rest of such a file is still someone's memory.
    """
    if "\0" not in content[:8000]:
        return False
    start = content[:200]
    return len(_NOT_TEXT.findall(start)) > len(start) / 5


def file_findings(path: str, content: str, is_generated: bool) -> Iterator[Finding]:
    """Report bad encodings, bad line ends and conflict markers."""
    if line := first_undecodable(content):
        message = "a byte here is not UTF-8; it is kept. Save the file as UTF-8"
        yield Finding("unreadable", path, line, message)
    if "\0" in content:
        line = content.count("\n", 0, content.index("\0")) + 1
        message = (
            "a NUL is here, as when UTF-16 is appended to UTF-8; it is kept. Save the file in one encoding"
        )
        yield Finding("unreadable", path, line, message)
    if "\n" not in content and "\r" in content.rstrip():
        message = "its lines end in CR alone, so it reads as one line; save it with LF or CRLF"
        yield Finding("unreadable", path, 1, message)
    if line := first_conflict(content):
        fix = "keep the right side of each, and delete them"
        if is_generated:
            fix = "`memtui fix` generates it again"
        message = f"a merge left conflict markers here; {fix}"
        yield Finding("merge-leftover", path, line, message, severity=Severity.ERROR, is_fixable=is_generated)


def duplicate_entry_findings(memories: Iterable[Memory]) -> Iterator[Finding]:
    """Report each entry that has the same text as an earlier one in its file."""
    first_lines: dict[str, int] = {}
    for memory in memories:
        if not memory.is_entry or memory.is_archived:
            continue
        first_line = first_lines.setdefault(memory.text, memory.line)
        if first_line != memory.line:
            message = f"this entry repeats the one at line {first_line}; archive one of them"
            yield Finding(
                "merge-leftover", memory.path, memory.line, message, is_fixable=True, subject=memory.ref
            )
