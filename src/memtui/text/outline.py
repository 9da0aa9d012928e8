"""The headings, code fences and bold-labelled fields of a Markdown text."""

import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass

_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t\xa0]+(.*))?$")
_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})(.*)")
_RULE = re.compile(r" {0,3}(?:-{3,}|\*{3,}|_{3,})\s*$")
_FIELD = re.compile(r"(?:[-*>] +)?\*\*([^*:\n]{1,40})(?::\*\*|\*\*:)[ \t]*(.*)")
_ENTRY_OPENING = re.compile(r"#{1,3} +(?:\d{4}-\d\d-\d\d|Decision:|.*\n+\*\*(?:Date|Author|By|Status):)")
_REASON_WORD = r"(?:why|rationale|reasons?|reasoning)"
_REASON_HEADING = re.compile(rf"(?:\d+\. )?{_REASON_WORD}\b", re.IGNORECASE)
_REASON_LABEL = re.compile(
    rf"(?:^[-*> ]{{0,12}}|[.!?] {{1,4}})[*_]{{0,3}}{_REASON_WORD}[*_]{{0,3}}:[*_]*(.*)", re.IGNORECASE
)


@dataclass(frozen=True)
class Heading:
    index: int
    """Its line, counted from 0."""
    level: int
    title: str


class Outline:
    def __init__(self, content: str) -> None:
        self.lines = [line.removesuffix("\r") for line in content.removesuffix("\n").split("\n")]
        self.fenced: set[int] = set()
        self.unclosed_fences: list[tuple[int, str]] = []
        """The line on which each opens, and its marker."""
        if "```" in content or "~~~" in content:
            self._find_fences(distrust=False)
        if self.unclosed_fences:  # the one that was forgotten may be an earlier one
            self._find_fences(distrust=True)
        self.headings = [
            Heading(index, len(found[1]), _without_closing_hashes(found[2] or ""))
            for index, line in enumerate(self.lines)
            if "#" in line[:4] and index not in self.fenced and (found := _HEADING.match(line))
        ]

    def _find_fences(self, distrust: bool) -> None:
        """CommonMark's rules, except that a forgotten fence ends at the next entry instead of hiding it."""
        marks = [(i, m[1], m[2].strip()) for i, line in enumerate(self.lines) if (m := _FENCE.match(line))]
        self.fenced, self.unclosed_fences = set(), []
        openings = [*filter(self._opens_entry, range(len(self.lines) if marks else 0)), len(self.lines)]
        end = 0
        for position, (start, marker, language) in enumerate(marks):
            if start < end:
                continue
            closed, doubtful = False, distrust and language not in ("md", "markdown")
            end = len(self.lines)
            opening = openings[bisect(openings, start)]
            for index, other, info in (marks[later] for later in range(position + 1, len(marks))):
                if other.startswith(marker) and not info:
                    closed, end = True, index + 1
                    break
                doubtful = doubtful or other.startswith(marker)
                if doubtful and opening < index:
                    break
            cut = opening if opening < end and (doubtful or not closed) else None
            if cut or not closed:
                self.unclosed_fences.append((start, marker))
                end = cut or end
            self.fenced.update(range(start, end))

    def _opens_entry(self, index: int) -> bool:
        line = self.lines[index]
        return (
            line.startswith("#")
            and _ENTRY_OPENING.match("\n".join(self.lines[index : index + 3])) is not None
        )

    def is_filler(self, index: int) -> bool:
        """A blank line or a ruled one."""
        line = self.lines[index]
        return not line.strip() or (index not in self.fenced and _RULE.match(line) is not None)

    def field_at(self, index: int) -> tuple[str, str] | None:
        """The lower-cased label and the value of a line such as `**By:** Ada`."""
        found = None if index in self.fenced else _FIELD.match(self.lines[index])
        return (found[1].strip().lower(), found[2].strip()) if found else None

    def field_block(self, start: int) -> tuple[dict[str, str], int]:
        """The fields that come first from `start` on, and the line after the last of them."""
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
        """The first value of each label."""
        found = (self.field_at(index) for index in reversed(range(start, end)))
        return dict(field for field in found if field)

    def content_end(self, start: int, end: int) -> int:
        """`end`, less the filler before it."""
        while end > start and self.is_filler(end - 1):
            end -= 1
        return end

    def first_content(self, start: int = 0) -> int | None:
        return next((i for i in range(start, len(self.lines)) if not self.is_filler(i)), None)

    def title_heading(self) -> Heading | None:
        """The heading that the text opens with."""
        first = self.first_content()
        return self.headings[0] if self.headings and self.headings[0].index == first else None

    def title(self) -> str:
        """The opening heading, or else the first line."""
        if heading := self.title_heading():
            return heading.title
        first = self.first_content()
        return "" if first is None else plain(self.lines[first].lstrip("->* \t"))

    def reason(self) -> str:
        """The first line of the Why or Rationale, whether it is a label or a section."""
        headings = {heading.index: heading.title for heading in self.headings}
        for index, line in enumerate(self.lines):
            if index in self.fenced:
                continue
            label = _REASON_LABEL.search(line)
            if label and label[1].strip():
                return plain(label[1])
            if label or _REASON_HEADING.match(headings.get(index, "")):
                below = self.first_content(index + 1)
                if below is not None and not (
                    label and self.field_at(below) and line[0] == self.lines[below][0]
                ):
                    return plain(self.lines[below].lstrip("#->* \t"))
        return ""


def _without_closing_hashes(title: str) -> str:
    title = title.strip()
    bare = title.rstrip("#")
    return bare.rstrip() if bare[-1:] in ("", " ", "\t") else title


def plain(inline: str) -> str:
    return inline.replace("**", "").strip()


def demote_headings(lines: Sequence[str], headings: Sequence[Heading], shallowest: int) -> list[str]:
    """Push `headings` down together until none is above level `shallowest`."""
    result = list(lines)
    shift = max(0, shallowest - min((heading.level for heading in headings), default=shallowest))
    for heading in headings:
        result[heading.index] = "#" * min(6, heading.level + shift) + lines[heading.index].lstrip(" ").lstrip(
            "#"
        )
    return result
