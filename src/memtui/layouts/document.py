"""A file that is one memory or work item: its header, title and dates."""

from collections.abc import Collection, Iterable, Mapping
from datetime import date, datetime
from enum import StrEnum
from typing import TypeVar

from memtui.layouts.skills import SKILL_FILE
from memtui.model.finding import Finding
from memtui.text.dates import date_problem, parse_date, parse_time
from memtui.text.display import one_line, shorten
from memtui.text.frontmatter import read_header
from memtui.text.header_repair import repair_header
from memtui.text.outline import Outline
from memtui.text.titles import is_section_name, may_be_section

FIRST_LINE_TITLE_LENGTH = 80
_Enum = TypeVar("_Enum", bound=StrEnum)


class Document:
    """A parsed Markdown file. Asking for a header key that has a bad value adds to `findings`."""

    def __init__(self, path: str, content: str, may_have_two_headers: bool = True) -> None:
        self.path = path
        self.header = read_header(content, may_have_two_headers)
        self.body = content[self.header.body_start :]
        self.outline = Outline(self.body)
        is_fixable = bool(self.header.errors) and repair_header(content) != content
        self.findings = [
            Finding("bad-frontmatter", path, line, message, is_fixable=is_fixable)
            for line, message in self.header.errors
        ]
        header_lines = content.count("\n", 0, self.header.body_start)
        self.findings += fence_findings(path, self.outline, header_lines)

    @property
    def stem(self) -> str:
        """The file's name without its extension."""
        name = self.path.rpartition("/")[2]
        return name.rpartition(".")[0] or name

    @property
    def title(self) -> str:
        """The title heading, else the header's title or name, else the first line, else the file's name."""
        heading = self.outline.title_heading()
        from_header = one_line(self.header.text("title") or self.header.text("name"))
        if not heading:
            return from_header or shorten(self.outline.title(), FIRST_LINE_TITLE_LENGTH) or self._name
        if from_header and may_be_section(heading):
            return from_header
        if heading.level > 1 and is_section_name(heading.title):
            return self._name
        return heading.title or self._name

    @property
    def _name(self) -> str:
        """The file's name, or for a skill, its folder's."""
        *folders, name = self.path.split("/")
        return folders[-1] if folders and name == SKILL_FILE else self.stem

    def error(self, rule: str, key: str, message: str) -> None:
        """Add a finding on the line of a header key."""
        self.findings.append(Finding(rule, self.path, self.header.lines.get(key, 1), f"{key}: {message}"))

    def check_date_in_name(self, today: date, related_dates: Iterable[date | None]) -> bool:
        """Tell whether the date in the file's name can be right, and add a finding if not.

        It cannot if it is impossible, in the future, or one of `related_dates` with the wrong year.
        """
        problem = date_problem(self.stem, today, related_dates)
        if problem:
            message = f"the date in its name {problem}; rename it"
            self.findings.append(Finding("bad-date", self.path, 1, message))
        return not problem

    def date(self, key: str) -> date | None:
        written = self.header.text(key)
        try:
            return parse_date(written) if written else None
        except ValueError as error:
            self.error("bad-date", key, str(error))
            return None

    def time(self, key: str) -> datetime | None:
        written = self.header.text(key)
        try:
            return parse_time(written) if written else None
        except ValueError as error:
            self.error("bad-date", key, str(error))
            return None

    def choice(self, key: str, default: _Enum, synonyms: Mapping[str, _Enum] = {}) -> _Enum:
        """Return a key's value as a member of the enum that `default` belongs to."""
        written = self.header.text(key).lower().replace("_", "-").replace(" ", "-").rstrip(".")
        if not written:
            return default
        members = {member.value: member for member in type(default)}
        if written in members:
            return members[written]
        if written in synonyms:
            return synonyms[written]
        self.error("bad-frontmatter", key, f"{written} is not one of {', '.join(members)}")
        return default

    def keys_other_than(self, known: Collection[str]) -> dict[str, str]:
        return {key: self.header.text(key) for key in self.header.values if key not in known}


def fence_findings(path: str, outline: Outline, lines_above: int = 0) -> list[Finding]:
    """Report each code fence that is never closed."""
    findings = []
    for fence in outline.unclosed_fences:
        closing = fence.missing_fence.strip()
        message = f"this code fence is never closed; add a line of {closing} where the code ends"
        findings.append(Finding("unreadable", path, lines_above + fence.start + 1, message))
    return findings
