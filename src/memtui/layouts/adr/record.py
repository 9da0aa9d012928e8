"""Read and change one record's status and links, wherever its style keeps them."""

import posixpath
import re
from enum import Enum, auto
from functools import cached_property
from urllib.parse import unquote

from memtui.model.memory import Link
from memtui.text import plain_yaml
from memtui.text.blocks.tree import Kind
from memtui.text.content import line_end, split_end, split_lines
from memtui.text.frontmatter import read_header, set_keys
from memtui.text.outline import outline_of_body, plain
from memtui.text.regex import Regex
from memtui.text.sections import with_block
from memtui.text.succession import Claim, read_superseded, read_supersedes

# "0007-use-postgres.md", "ADR-7.md", "20300131-title.md" or "2030-01-31-title.md", but not "0000-template.md"
FILE_NAME = Regex(
    r"(?P<prefix>(?i:a?dr|decision)[-_ ]?)?(?P<number>\d{4}-\d\d-\d\d|\d{8}|\d{1,5})"
    r"(?:[-_ ](?!(?i:(?:adr[-_])?template\.md))[^/]+|(?(prefix)|(?!)))\.md"
)
# "7. " or "ADR-0007: " at the start of a title
NUMBERED_TITLE = Regex(r"(?:A?DR[- ]?)?\d+[.:] +", re.IGNORECASE)
ADR_TITLE = Regex(r"\W*(?:ADR\W{0,3}\d|ADR:|(?i:architectur(?:e|al) decision record)\W{0,3}(?:\d|:))")
# A file name that starts with this many digits has a date there, not a serial number.
_DATE_DIGITS = 8

_SUPERSEDED = Regex(r"super[sc]eded\b", re.IGNORECASE)
# The " by " between "Superseded" and a name
_BEFORE_NAME = Regex(r"^\W*(?:by\b|in part\b)?\W*")
# The rest of a template's line that was left blank: "Superseded by: N/A"
_UNFILLED = Regex(r"[- ]by\W*?(?:[:—–-]|\b(?:n/?a|none|nothing|null)\b)\W*", re.IGNORECASE)
# "Supersedes", "- **Supercedes" or "Partly supersedes" at the start of a line
_SUPERSEDES = Regex(r"[-* ]*(?P<partly>part(?:ial)?ly )?super[sc]edes\b", re.IGNORECASE)
# "**Superseded by:** ADR-9" or "> Superseded by [the new rota](0009-rota.md)"
_SUCCESSOR_FIELD = Regex(r"[-*> ]*super[sc]eded[- ]by[*: ]*(?:\[|A?DR[- ]?\d)", re.IGNORECASE)
# "Amends ..." or "Date: ...", which is a new statement even with no blank line above it
_NEW_STATEMENT = Regex(r"[* ]*(?:Super[sc]ede|Amend|[A-Z][\w -]{0,30}\**:)")
# "Date: " or "* **Status:** "
_FIELD = Regex(
    r"(?:[-*] +)?(?:\*\*)?(status|date|deciders|decision-makers|tags|consulted|informed)"
    r"(?:\*\*)?:(?:\*\*)? *",
    re.IGNORECASE,
)
# "[Use Postgres](0007-use-postgres.md)" or "ADR-7"
_REFERENCE = Regex(r"\[[^\]]{0,300}\]\(([^)#\s]{1,300})[^)]{0,100}\)|\bA?DR[- ]?(\d{1,8})\b", re.IGNORECASE)


class Style(Enum):
    """Where a record keeps its status."""

    SECTION = auto()
    """In a Status section, as adr-tools does."""
    FIELD = auto()
    """In a bullet below the title, as MADR 2 and log4brains do."""
    HEADER = auto()
    """In the frontmatter, as MADR 3 and 4 do."""


# The section in which each style lists the records that one supersedes.
_LINKS_SECTION = {Style.SECTION: "Status", Style.FIELD: "Links", Style.HEADER: "More Information"}


def alias(number: str) -> str:
    """Return the short name by which other records may refer to this number."""
    return f"ADR-{int(number.replace('-', '')):04}"


def is_date(number: str) -> bool:
    """Tell whether what a file name has in the place of a number is a date."""
    return len(number) >= _DATE_DIGITS


def serial_number(path: str) -> int | None:
    """Return the number in a record's file name, or None if it has a date or is no record."""
    name = FILE_NAME.fullmatch(posixpath.basename(path))
    return int(name["number"]) if name and not is_date(name["number"]) else None


def status_word(status: str) -> str:
    """Return the first word of a status, in lower case."""
    word = re.search(r"[a-z]+", status.lower())
    return word[0] if word else ""


class AdrFile:
    def __init__(self, path: str, content: str) -> None:
        self.path = path
        self.content = content
        self.header = read_header(content)
        self.outline = outline_of_body(content, self.header.body_start)
        self.fields = self._find_fields()
        """The index of each line such as `Date: ...` above the first section, by its lower-cased label."""

    def _find_fields(self) -> dict[str, int]:
        sections = [heading for heading in self.outline.headings if heading.level > 1]
        # A title such as "ADR-7: Postgres" may be written as a second-level heading.
        if sections and sections[0] == self.outline.title_heading() and ADR_TITLE.match(sections[0].title):
            del sections[0]
        section_starts = [heading.index for heading in sections]
        first_section = min(section_starts, default=len(self.outline.lines))
        fields: dict[str, int] = {}
        for index, line in enumerate(self.outline.lines[:first_section]):
            if label := _FIELD.match(line):
                fields.setdefault(label[1].lower(), index)
        return fields

    def section(self, *names: str) -> range:
        """Return the lines below the first heading that is one of `names`, or `range(0)` if none is."""
        for position, heading in enumerate(self.outline.headings):
            if heading.level > 1 and plain(heading.title).lower().rstrip(":") in names:
                return range(heading.end, self.outline.section_end(position))
        return range(0)

    def text_of(self, lines: range) -> str:
        return "\n".join(self.outline.lines[lines.start : lines.stop]).strip("\n")

    def field(self, name: str) -> str:
        """Return a value from the header, or else from the lines below the title."""
        in_header = self.header.text(name.replace("-", "_"))
        if in_header or name not in self.fields:
            return in_header
        line = self.outline.lines[self.fields[name]]
        return _FIELD.sub("", line, count=1).strip()

    @cached_property
    def style(self) -> Style:
        if "status" in self.header.values:
            return Style.HEADER
        if "status" in self.fields:
            return Style.FIELD
        if self.section("status").start:  # the section may be there, but empty
            return Style.SECTION
        return Style.HEADER

    @cached_property
    def _status_lines(self) -> list[int]:
        """The lines of the Status section that state the status: the first, and any "Superseded by"."""
        indexes = []
        is_first = True
        for index in self.section("status"):
            line = self.outline.lines[index]
            if not line.strip() or _SUPERSEDES.match(line):
                continue
            if (is_first or _SUPERSEDED.search(line)) and not line.startswith("Amend"):
                indexes.append(index)
            is_first = False
        return indexes

    @cached_property
    def status(self) -> str:
        if self.style is Style.SECTION:
            return " ".join(plain(self.outline.lines[index]) for index in self._status_lines)
        return self.field("status")

    @property
    def status_label(self) -> str:
        """The start of the status line of a record in the field style, such as "- **Status:** "."""
        label = _FIELD.match(self.outline.lines[self.fields["status"]])
        assert label
        return label[0]

    def _links(self, claim: Claim) -> list[Link]:
        folder = posixpath.dirname(self.path)
        names = []
        for reference in claim.names:
            target, number = reference.groups()
            if target:
                names.append(posixpath.normpath(posixpath.join(folder, unquote(target))))
            else:
                names.append(alias(number))
        return [Link(name, claim.in_part) for name in dict.fromkeys(names)]

    @cached_property
    def successors(self) -> list[Link]:
        statements = [self.status]
        if self.style is Style.SECTION:
            statements = [plain(self._statement_at(index)) for index in self._status_lines]
        if _SUPERSEDED.fullmatch(self.status.strip("*_. ")):
            statements = self._successor_fields() or statements
        links = []
        for statement in statements:
            keyword = _SUPERSEDED.search(statement)
            if keyword and not _UNFILLED.fullmatch(statement, keyword.end()):
                before, after = statement[: keyword.start()], statement[keyword.end() :]
                claim = read_superseded(before, after, _REFERENCE)
                links += self._links(claim) or [Link(_BEFORE_NAME.sub("", after), claim.in_part)]
        return list(dict.fromkeys(links))

    def _successor_fields(self) -> list[str]:
        """Return the lines such as "Superseded by: ADR-9" that stand apart from the status."""
        fields = filter(None, map(_SUCCESSOR_FIELD.match, self.outline.lines))
        # The status has said that all of it is superseded, so only the name is read here.
        names = filter(None, (_REFERENCE.search(field.string) for field in fields))
        return [f"Superseded by {name[0]}" for name in names]

    @cached_property
    def predecessor_lines(self) -> dict[int, list[Link]]:
        """The links in each "Supersedes" line, by the line's index."""
        links_by_line = {}
        for index, line in enumerate(self.outline.lines):
            verb = _SUPERSEDES.match(line)
            if not verb or not self._starts_statement(index):
                continue
            claim = read_supersedes(self._statement_at(index)[verb.end() :], _REFERENCE)
            if verb["partly"]:
                claim = claim._replace(in_part=True)
            if claim.names:
                links_by_line[index] = self._links(claim)
        return links_by_line

    @cached_property
    def _paragraph_by_line(self) -> dict[int, range]:
        paragraphs = self.outline.blocks_of_kind(Kind.PARAGRAPH)
        return {index: paragraph.lines for paragraph in paragraphs for index in paragraph.lines}

    def _starts_statement(self, index: int) -> bool:
        """Tell a statement from code, from a comment, and from the middle of a wrapped sentence."""
        paragraph = self._paragraph_by_line.get(index)
        if not paragraph:
            return False
        return index == paragraph.start or _NEW_STATEMENT.match(self.outline.lines[index]) is not None

    def _statement_at(self, index: int) -> str:
        """Return a line, joined with the lines that it wraps onto."""
        lines = [self.outline.lines[index]]
        paragraph = self._paragraph_by_line.get(index, range(0))
        for line in self.outline.lines[index + 1 : paragraph.stop]:
            if _NEW_STATEMENT.match(line):
                break
            lines.append(line.strip())
        return " ".join(lines)

    def with_status(self, statuses: list[str]) -> str:
        """Return the text with a new status. There are several if it has several successors."""
        if self.style is Style.SECTION:
            return self._with_status_section(statuses)
        # There is room for only one line: "superseded by A, B".
        more_names = [_SUPERSEDED.split(status)[-1].removeprefix(" by ") for status in statuses[1:]]
        status = ", ".join([statuses[0], *more_names])
        if self.style is Style.HEADER:
            return self.quoted_alike(
                set_keys(self.content, {"status": status}, line_end(self.content)), "status"
            )
        lines = split_lines(self.content)
        index = self.fields["status"]
        lines[index] = self.status_label + status + split_end(lines[index])[1]
        return "".join(lines)

    def quoted_alike(self, content: str, key: str) -> str:
        """Put the value of a key in `content`'s header in quotes, if this record has needless ones."""
        value = self.header.text(key)
        if f'\n{key}: "{value}"' not in self.content or plain_yaml.serialize(value) != value:
            return content
        keys_end = read_header(content).keys_end
        keys = re.sub(rf'(?m)^({key}: )([^"\\\r\n]+)(?=\r?$)', r'\1"\2"', content[:keys_end])
        return keys + content[keys_end:]

    def _with_status_section(self, statuses: list[str]) -> str:
        lines, end = split_lines(self.content), line_end(self.content)
        paragraph_break = end * 2
        paragraphs = paragraph_break.join(status[0].upper() + status[1:] for status in statuses) + end
        if not self._status_lines:
            heading = self.section("status").start - 1
            lines[heading] = lines[heading].rstrip("\r\n") + paragraph_break + paragraphs
            return "".join(lines)
        first, *others = self._status_lines
        lines[first] = paragraphs
        return _join_without(lines, others)

    def with_predecessors(self, kept_names: set[str], new_links: list[str], verb: str) -> str:
        """Drop the "Supersedes" lines that name none of `kept_names`, and add a line for each new link.

        A line about a part of a record always stays.
        """
        dropped = [
            index
            for index, links in self.predecessor_lines.items()
            if not any(link.in_part or link.name in kept_names for link in links)
        ]
        content = _join_without(split_lines(self.content), dropped)
        end = line_end(self.content)
        bullet = "" if self.style is Style.SECTION else "- "
        for link in new_links:
            content, _ = with_block(content, f"{bullet}{verb} {link}", end, _LINKS_SECTION[self.style])
        return content


def _join_without(lines: list[str], indexes: list[int]) -> str:
    """Join the lines, except those at `indexes`. One between two blank lines takes the upper one with it."""
    dropped = set(indexes)
    for index in indexes:
        line_below = lines[index + 1] if index + 1 < len(lines) else ""
        if not lines[index - 1].strip() and not line_below.strip():
            dropped.add(index - 1)
    return "".join(line for index, line in enumerate(lines) if index not in dropped)
