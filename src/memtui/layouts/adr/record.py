"""One record: its status and its links, wherever its style keeps them."""

import posixpath
import re
from enum import Enum, auto
from functools import cached_property
from urllib.parse import unquote

from memtui.model.memory import Link
from memtui.text.content import line_end, split_end, split_lines
from memtui.text.frontmatter import read_header, set_keys
from memtui.text.outline import Outline, plain
from memtui.text.sections import with_block

FILE_NAME = re.compile(r"(?i:adr[-_]?)?(\d{8}|\d{1,5})[-_](?!(?i:(?:adr[-_])?template\.md))[^/]+\.md")
NUMBERED_TITLE = re.compile(r"(?:ADR[- ]?)?\d+[.:] +", re.IGNORECASE)
SUPERSEDED = re.compile(r"super[sc]eded\b", re.IGNORECASE)
_IN_PART = re.compile(r"part(?:ial)?ly super|super[sc]eded in part", re.IGNORECASE)
_SUPERSEDES = re.compile(r"[-* ]*(?:\*\*)?super[sc]edes\b", re.IGNORECASE)
_FIELD = re.compile(
    r"([-*] +)?(?:\*\*)?(status|date|deciders|decision-makers|tags|consulted|informed)(?:\*\*)?:(?:\*\*)? *",
    re.I,
)
_REFERENCE = re.compile(
    r"\[[^\]]{0,300}\]\(([^)#\s]{1,300})[^)]{0,100}\)|\bADR[- ]?(\d{1,8})\b", re.IGNORECASE
)


class Style(Enum):
    SECTION = auto()
    """adr-tools: a Status section."""
    FIELD = auto()
    """MADR 2 and log4brains: a bullet below the title."""
    HEADER = auto()
    """MADR 3 and 4: frontmatter."""


def alias(number: str) -> str:
    return f"ADR-{int(number):04}"


class AdrFile:
    def __init__(self, path: str, content: str) -> None:
        self.path, self.content = path, content
        self.header = read_header(content)
        start = self.header.body_start
        self.outline = Outline("\n" * content.count("\n", 0, start) + content[start:])
        sections = [heading.index for heading in self.outline.headings if heading.level > 1]
        byline = enumerate(self.outline.lines[: sections[0] if sections else None])
        self.fields = {
            found[2].lower(): index for index, line in reversed(list(byline)) if (found := _FIELD.match(line))
        }

    def section(self, *names: str) -> range:
        """The lines below the first heading that is one of `names`."""
        headings = self.outline.headings
        for position, heading in enumerate(headings):
            if heading.level > 1 and plain(heading.title).lower().rstrip(":") in names:
                ends = (other.index for other in headings[position + 1 :] if other.level <= heading.level)
                return range(heading.index + 1, next(ends, len(self.outline.lines)))
        return range(0)

    def text_of(self, lines: range) -> str:
        return "\n".join(self.outline.lines[lines.start : lines.stop]).strip("\n")

    def field(self, name: str) -> str:
        line = self.outline.lines[self.fields[name]] if name in self.fields else ""
        return self.header.text(name.replace("-", "_")) or _FIELD.sub("", line, count=1).strip()

    @cached_property
    def style(self) -> Style:
        if "status" in self.fields and "status" not in self.header.values:
            return Style.FIELD
        return (
            Style.SECTION
            if self.section("status").start and "status" not in self.header.values
            else Style.HEADER
        )

    @cached_property
    def status_lines(self) -> list[int]:
        """In a Status section, those that are not links to predecessors or amendments."""
        lines = self.outline.lines
        said = [i for i in self.section("status") if lines[i].strip() and not _SUPERSEDES.match(lines[i])]
        return [
            i for i in said if i == said[0] or SUPERSEDED.search(lines[i]) if not lines[i].startswith("Amend")
        ]

    @cached_property
    def status(self) -> str:
        if self.style is Style.SECTION:
            return " ".join(plain(self.outline.lines[index]) for index in self.status_lines)
        return self.field("status")

    def _links(self, text: str, in_part: bool = False) -> list[Link]:
        folder = posixpath.dirname(self.path)
        names = (
            posixpath.normpath(posixpath.join(folder, unquote(target))) if target else alias(number)
            for target, number in _REFERENCE.findall(text)
        )
        return [Link(name, in_part) for name in dict.fromkeys(names)]

    @cached_property
    def successors(self) -> list[Link]:
        found = SUPERSEDED.search(self.status)
        if not found:
            return []
        in_part = _IN_PART.search(self.status) is not None
        named = re.sub(r"^\W*(?:by\b|in part\b)?\W*", "", self.status[found.end() :])
        return self._links(self.status[found.end() :], in_part) or [Link(named, in_part)]

    @cached_property
    def predecessor_lines(self) -> dict[int, list[Link]]:
        lines = enumerate(self.outline.lines)
        return {
            i: links
            for i, line in lines
            if i not in self.outline.fenced and _SUPERSEDES.match(line) and (links := self._links(line))
        }

    def with_status(self, lines: list[str]) -> str:
        """Only a Status section has room for more than one line."""
        source, end = split_lines(self.content), line_end(self.content)
        one = lines[0] + "".join(f", {SUPERSEDED.split(line)[-1].removeprefix(' by ')}" for line in lines[1:])
        if self.style is Style.HEADER:
            return set_keys(self.content, {"status": one}, end)
        if self.style is Style.FIELD:
            index = self.fields["status"]
            label = _FIELD.match(source[index])
            source[index] = (label[0] if label else "") + one + split_end(source[index])[1]
            return "".join(source)
        first, *rest = self.status_lines or [self.section("status").start - 1]
        kept = "" if self.status_lines else source[first].rstrip("\r\n") + end * 2
        source[first] = kept + (end * 2).join(lines) + end
        return _without(source, rest)

    def with_predecessors(self, kept: set[str], added: list[str], word: str) -> str:
        dropped = [
            i for i, links in self.predecessor_lines.items() if kept.isdisjoint(link.name for link in links)
        ]
        content, end = _without(split_lines(self.content), dropped), line_end(self.content)
        for link in added:
            is_section = self.style is Style.SECTION
            section = "Status" if is_section else "Links" if self.style is Style.FIELD else "More Information"
            content, _ = with_block(content, f"{'' if is_section else '- '}{word} {link}", end, section)
        return content


def _without(lines: list[str], dropped: list[int]) -> str:
    """A line that stood alone takes the gap above it."""
    gone = set(dropped) | {
        i - 1 for i in dropped if not lines[i - 1].strip() and not "".join(lines[i + 1 : i + 2]).strip()
    }
    return "".join(line for index, line in enumerate(lines) if index not in gone)
