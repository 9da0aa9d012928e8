"""A file that is one memory: its header, title and dates."""

from collections.abc import Collection, Mapping
from datetime import date, datetime
from enum import StrEnum
from typing import TypeVar

from memtui.layouts.protocol import fence_findings
from memtui.model.finding import Finding
from memtui.text.dates import parse_date, parse_time
from memtui.text.display import one_line, shorten
from memtui.text.frontmatter import read_header
from memtui.text.header_repair import repaired
from memtui.text.outline import Outline

FIRST_LINE_TITLE_LENGTH = 80
Choice = TypeVar("Choice", bound=StrEnum)


class Document:
    def __init__(self, path: str, content: str, may_have_two_headers: bool = True) -> None:
        self.path = path
        self.header = read_header(content, may_have_two_headers)
        self.body = content[self.header.body_start :]
        self.outline = Outline(self.body)
        is_fixable = bool(self.header.errors) and repaired(content) != content
        self.findings = [
            Finding("bad-frontmatter", path, *fault, is_fixable=is_fixable) for fault in self.header.errors
        ]
        self.findings += fence_findings(path, self.outline, content.count("\n", 0, self.header.body_start))

    @property
    def stem(self) -> str:
        name = self.path.rpartition("/")[2]
        return name.rpartition(".")[0] or name

    @property
    def title(self) -> str:
        if heading := self.outline.title_heading():
            return heading.title or self.stem
        named = self.header.text("title") or self.header.text("name")
        return one_line(named) or shorten(self.outline.title(), FIRST_LINE_TITLE_LENGTH) or self.stem

    def error(self, rule: str, key: str, message: str) -> None:
        self.findings.append(Finding(rule, self.path, self.header.lines.get(key, 1), f"{key}: {message}"))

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

    def choice(self, key: str, default: Choice, synonyms: Mapping[str, Choice] = {}) -> Choice:
        written = self.header.text(key).lower().replace("_", "-").replace(" ", "-").rstrip(".")
        if not written:
            return default
        known = {choice.value: choice for choice in type(default)}
        if written not in known and written not in synonyms:
            self.error("bad-frontmatter", key, f"{written} is not one of {', '.join(known)}")
        return known.get(written) or synonyms.get(written, default)

    def keys_other_than(self, known: Collection[str]) -> dict[str, str]:
        return {key: self.header.text(key) for key in self.header.values if key not in known}
