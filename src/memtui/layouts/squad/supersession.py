"""Supersession as Squad's agents spell it: on a heading, in a field, or in a sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memtui.model.memory import Link
from memtui.text.content import line_end, split_end, split_lines
from memtui.text.display import shorten
from memtui.text.outline import Outline, plain

HEADING_TAG = re.compile(r" ?[*_]{0,2}[(\[](superseded\b[^)\]]{0,200})[)\]][*_]{0,2} *$", re.IGNORECASE)
DOUBT = "**Status:** Doubted: it has proved wrong, so verify it first"
_WORD = re.compile("supersed", re.IGNORECASE)
_QUOTED = re.compile(r'["“]([^"“”]{4,300})["”]|`#+ ([^`]{4,300})`')
_SENTENCE = re.compile(
    r"(?:^|[.!?*] +)(?:(?:This supersedes|Supersedes)|(Superseded by)) ([^;]{4,300}?)(?:[.;](?: |$)|$)"
)
_LONGEST_NAME = 120


@dataclass(frozen=True)
class Links:
    supersedes: tuple[Link, ...] = ()
    superseded_by: tuple[Link, ...] = ()

    @property
    def is_superseded(self) -> bool:
        return any(not link.in_part for link in self.superseded_by)


def read_links(text: str) -> Links:
    """A tag on its own heading, or a field, is about the whole entry. Anything else is about a part."""
    if not _WORD.search(text):
        return Links()
    outline = Outline(text)
    before: list[Link] = []
    vague: list[Link] = []
    quoted: list[Link] = []
    for index, line, is_in_section in _mentions(outline):
        label, value = outline.field_at(index) or ("", "")
        tag = HEADING_TAG.search(line) if line.startswith("#") else None
        if label == "supersedes":
            before += [
                Link(name) for name in _quoted(value) or [_bare(value)] if name.lower() not in ("none", "n/a")
            ]
        elif tag or _says_superseded(label, value):
            vague.append(Link(_bare(tag[1] if tag else value), is_in_section))
            quoted += [Link(name, is_in_section) for name in _quoted(line[len(line) - len(value) :] or line)]
        elif vague and (names := _quoted(_WORD.split(line, maxsplit=1)[1])):
            quoted += [Link(name, vague[-1].in_part) for name in names]
        else:
            for found in _SENTENCE.finditer(line):
                links = [Link(name, in_part=True) for name in _quoted(found[2]) or [_bare(found[2])]]
                (quoted if found[1] else before).extend(links)
    unnamed = [link for link in vague[:1] if not any(other.in_part == link.in_part for other in quoted)]
    return Links(tuple(dict.fromkeys(before)), tuple(dict.fromkeys(unnamed + quoted)))


def _mentions(outline: Outline) -> Iterator[tuple[int, str, bool]]:
    sections = [
        heading.index for heading in outline.headings if heading.index > (outline.first_content() or 0)
    ]
    for index, line in enumerate(outline.lines):
        if index not in outline.fenced and _WORD.search(line):
            yield index, line, bool(sections) and index >= sections[0]


def _says_superseded(label: str, value: str) -> bool:
    return label == "superseded by" or (label == "status" and bool(re.match(r"\W*superseded\b", value, re.I)))


def _quoted(text: str) -> list[str]:
    return [first or second for first, second in _QUOTED.findall(text)]


def _bare(text: str) -> str:
    name = re.sub(r"^\W*superseded\b[\s:—–-]*(?:by\b|see\b)?", "", plain(text), flags=re.IGNORECASE)
    return shorten(re.sub(r" (?:above|below)$", "", name.strip(" .")), _LONGEST_NAME)


def listed(names: Sequence[str]) -> str:
    return ", ".join('"' + name.replace('"', "'") + '"' for name in names)


def with_successors(text: str, names: Sequence[str]) -> str:
    has_status = "status" in Outline(text).field_block(1)[0]
    return with_field(
        text, ("**Superseded by:** " if has_status else "**Status:** Superseded by ") + listed(names)
    )


def without_successors(text: str) -> str:
    outline, lines = Outline(text), split_lines(text)
    for index, _, is_in_section in _mentions(outline):
        if not is_in_section and _says_superseded(*(outline.field_at(index) or ("", ""))):
            lines[index] = ""
    heading, end = split_end(lines[0])
    return HEADING_TAG.sub("", heading) + end + "".join(lines[1:])


def with_supersedes(text: str, names: Sequence[str]) -> str:
    outline = Outline(text)
    fields = (outline.field_at(index) or ("", "") for index in range(len(outline.lines)))
    rest = "".join(
        line for line, (label, _) in zip(split_lines(text), fields, strict=True) if label != "supersedes"
    )
    return with_field(rest, f"**Supersedes:** {listed(names)}") if names else rest


def with_field(text: str, field: str) -> str:
    """Straight below the heading, where a reader sees it first."""
    first, *rest = split_lines(text)
    return "".join([first, field + line_end(text), *rest])
