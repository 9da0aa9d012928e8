"""The headings, code fences and bold-labelled fields of a Markdown text.

An `index` is the position of a line, counted from 0.
"""

import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass

DEEPEST_HEADING = 6

# "## Title"
_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t\xa0]+(.*))?$")
# "```python" or "~~~"
_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})(.*)")
# "---", "***" or "___"
_HORIZONTAL_RULE = re.compile(r" {0,3}(?:-{3,}|\*{3,}|_{3,})\s*$")
# "**By:** Ada" or "- **By**: Ada"
_FIELD = re.compile(r"(?:[-*>] +)?\*\*([^*:\n]{1,40})(?::\*\*|\*\*:)[ \t]*(.*)")
# "### 2030-01-02: Title", "# Decision: Title", or a heading with "**Date:**" below it
_ENTRY_START = re.compile(r"#{1,3} +(?:\d{4}-\d\d-\d\d|Decision:|.*\n+\*\*(?:Date|Author|By|Status):)")
_REASON_WORD = r"(?:why|rationale|reasons?|reasoning)"
# "Why we chose it" or "2. Rationale"
_REASON_HEADING = re.compile(rf"(?:\d+\. )?{_REASON_WORD}\b", re.IGNORECASE)
# "**Why:** it is faster", at the start of a line or of a sentence
_REASON_LABEL = re.compile(
    rf"(?:^[-*> ]{{0,12}}|[.!?] {{1,4}})[*_]{{0,3}}{_REASON_WORD}[*_]{{0,3}}:[*_]*(.*)", re.IGNORECASE
)

_FenceLine = tuple[int, str, str]
"""The index, the marker and the language of a line that opens or closes a code block."""


@dataclass(frozen=True)
class Heading:
    index: int
    level: int
    title: str


class Outline:
    def __init__(self, content: str) -> None:
        self.lines = [line.removesuffix("\r") for line in content.removesuffix("\n").split("\n")]
        self.fenced: set[int] = set()
        """The indexes of the lines in code blocks."""
        self.unclosed_fences: list[tuple[int, str]] = []
        """The index and the marker of each fence that is never closed."""
        if "```" in content or "~~~" in content:
            self._find_code_blocks(suspect_all=False)
        if self.unclosed_fences:  # the fence that was forgotten may belong to an earlier block
            self._find_code_blocks(suspect_all=True)
        self.headings: list[Heading] = []
        for index, line in enumerate(self.lines):
            if "#" in line[:4] and index not in self.fenced:
                match = _HEADING.match(line)
                if match:
                    title = _without_closing_hashes(match[2] or "")
                    self.headings.append(Heading(index, len(match[1]), title))

    def _find_code_blocks(self, suspect_all: bool) -> None:
        """Find the code blocks by CommonMark's rules, except that an unclosed one ends at the next entry.

        Otherwise one forgotten fence would hide all the entries below it.
        """
        self.fenced = set()
        self.unclosed_fences = []
        matches = enumerate(map(_FENCE.match, self.lines))
        fences = [(index, match[1], match[2].strip()) for index, match in matches if match]
        if not fences:
            return
        entry_starts = [*filter(self._starts_entry, range(len(self.lines))), len(self.lines)]
        end = 0
        for position, (start, marker, language) in enumerate(fences):
            if start < end:
                continue
            next_entry = entry_starts[bisect(entry_starts, start)]
            # A block of Markdown may well quote an entry.
            is_suspect = suspect_all and language not in ("md", "markdown")
            closing = _closing_fence(fences, position, next_entry, is_suspect)
            if closing is None:
                self.unclosed_fences.append((start, marker))
                end = next_entry
            else:
                end = closing + 1
            self.fenced.update(range(start, end))

    def _starts_entry(self, index: int) -> bool:
        if not self.lines[index].startswith("#"):
            return False
        return _ENTRY_START.match("\n".join(self.lines[index : index + 3])) is not None

    def is_filler(self, index: int) -> bool:
        """Say whether a line is blank or is a horizontal rule."""
        line = self.lines[index]
        if not line.strip():
            return True
        return index not in self.fenced and _HORIZONTAL_RULE.match(line) is not None

    def field_at(self, index: int) -> tuple[str, str] | None:
        """Return the lower-cased label and the value of a line such as `**By:** Ada`."""
        match = _FIELD.match(self.lines[index])
        if not match or index in self.fenced:
            return None
        return match[1].strip().lower(), match[2].strip()

    def field_block(self, start: int) -> tuple[dict[str, str], int]:
        """Return the fields from `start` up to the first other text, and the index after the last field."""
        fields: dict[str, str] = {}
        end = start
        for index in range(start, len(self.lines)):
            if field := self.field_at(index):
                fields.setdefault(*field)
                end = index + 1
            elif self.lines[index].strip():
                break
        return fields, end

    def fields_in(self, start: int, end: int) -> dict[str, str]:
        """Return the first value of each label in these lines."""
        fields = (self.field_at(index) for index in reversed(range(start, end)))
        return dict(field for field in fields if field)

    def content_end(self, start: int, end: int) -> int:
        """Move `end` back past blank lines and horizontal rules, but not past `start`."""
        while end > start and self.is_filler(end - 1):
            end -= 1
        return end

    def first_content(self, start: int = 0) -> int | None:
        """Return the index of the first line from `start` on that is not filler."""
        for index in range(start, len(self.lines)):
            if not self.is_filler(index):
                return index
        return None

    def section_end(self, position: int) -> int:
        """Return the index at which the section of `headings[position]` ends, with its subsections."""
        level = self.headings[position].level
        for heading in self.headings[position + 1 :]:
            if heading.level <= level:
                return heading.index
        return len(self.lines)

    def title_heading(self) -> Heading | None:
        """Return the heading that the text starts with, if it starts with one."""
        if self.headings and self.headings[0].index == self.first_content():
            return self.headings[0]
        return None

    def title(self) -> str:
        """Return the heading that the text starts with, or else its first line."""
        if heading := self.title_heading():
            return heading.title
        first = self.first_content()
        if first is None:
            return ""
        return plain(self.lines[first].lstrip("->* \t"))

    def reason(self) -> str:
        """Return the first line of the Why or Rationale, whether that is a label or a section."""
        titles = {heading.index: heading.title for heading in self.headings}
        for index, line in enumerate(self.lines):
            if index in self.fenced:
                continue
            label = _REASON_LABEL.search(line)
            if label and label[1].strip():
                return plain(label[1])
            if not label and not _REASON_HEADING.match(titles.get(index, "")):
                continue
            below = self.first_content(index + 1)
            if below is None:
                continue
            # The label is empty, and the line below it is the next field of the same list.
            if label and self.field_at(below) and line[0] == self.lines[below][0]:
                continue
            return plain(self.lines[below].lstrip("#->* \t"))
        return ""


def _closing_fence(
    fences: Sequence[_FenceLine], position: int, next_entry: int, is_suspect: bool
) -> int | None:
    """Return the index of the line that closes `fences[position]`.

    A suspect block may have lost its closing fence, so it must close before the next entry starts.
    """
    _, opening_marker, _ = fences[position]
    for later in range(position + 1, len(fences)):
        index, marker, language = fences[later]
        has_same_marker = marker.startswith(opening_marker)
        if has_same_marker and language:  # another block opens inside this one
            is_suspect = True
        if is_suspect and next_entry < index:
            return None
        if has_same_marker and not language:
            return index
    return None


def _without_closing_hashes(title: str) -> str:
    """Turn "Title ##" into "Title", but leave "C#" as it is."""
    title = title.strip()
    without_hashes = title.rstrip("#")
    if not without_hashes or without_hashes.endswith((" ", "\t")):
        return without_hashes.rstrip()
    return title


def outline_of_body(content: str, body_start: int) -> Outline:
    """Outline a file with its header's lines blanked, so that a comment in the header is not a heading."""
    return Outline("\n" * content.count("\n", 0, body_start) + content[body_start:])


def plain(inline: str) -> str:
    """Remove the bold marks from a line."""
    return inline.replace("**", "").strip()


def demote_headings(lines: Sequence[str], headings: Sequence[Heading], shallowest: int) -> list[str]:
    """Push `headings` down together until none is above level `shallowest`."""
    top_level = min((heading.level for heading in headings), default=shallowest)
    shift = max(0, shallowest - top_level)
    demoted = list(lines)
    for heading in headings:
        level = min(DEEPEST_HEADING, heading.level + shift)
        demoted[heading.index] = "#" * level + lines[heading.index].lstrip(" ").lstrip("#")
    return demoted


def nest_below(text: str, level: int) -> str:
    """Prepare a text to stand below a heading of that level.

    Its headings are demoted, so that they cannot end the section. An open code block is closed, so that it
    cannot hide the next section.
    """
    outline = Outline(text.strip("\n"))
    lines = demote_headings(outline.lines, outline.headings, level + 1)
    if outline.unclosed_fences:
        _, marker = outline.unclosed_fences[-1]
        lines.append(marker)
    return "\n".join(lines)
