"""An incident's file: a header and four sections."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from memtui.layouts.document import Document
from memtui.model.inbox import Incident, IncidentStatus, Section
from memtui.model.snapshot import ParsedFile
from memtui.text.content import Text, line_end, split_lines, with_lf, with_line_end
from memtui.text.dates import find_date, parse_time
from memtui.text.display import one_line
from memtui.text.frontmatter import read_header
from memtui.text.outline import Outline, demote_headings, plain
from memtui.text.splice import append_block

INCIDENTS = "incidents"
_NAMES = {
    Section.WHAT: re.compile(r"what happened|what went wrong"),
    Section.CAUSE: re.compile(r"(?:root )?causes?(?: analysis)?"),
    Section.FIX: re.compile(r"(?:the )?fix(?:es)?|resolution|mitigation"),
    Section.RULE: re.compile(r"(?:permanent )?rules?|prevention"),
}
_PLACEHOLDER = re.compile(r"\W*(?:tbd|todo|unknown|none(?: yet)?|n/a)?\W*", re.IGNORECASE)
_SYNONYMS = {"closed": IncidentStatus.RESOLVED, "fixed": IncidentStatus.MITIGATED}


def _spans(outline: Outline) -> Iterator[tuple[Section, int, int]]:
    """The first heading of each section, and the line at which the section ends."""
    seen, floor = set(), 0
    for position, heading in enumerate(outline.headings):
        name = plain(heading.title).lower().strip("0123456789.:? ")
        section = next((s for s, pattern in _NAMES.items() if pattern.fullmatch(name)), None)
        if section and section not in seen and heading.index >= floor and (position or heading.level > 1):
            seen.add(section)
            ends = (other.index for other in outline.headings[position + 1 :] if other.level <= heading.level)
            floor = next(ends, len(outline.lines))
            yield section, heading.index, floor


def sections_of(body: str) -> tuple[dict[Section, str], str]:
    """Those that say something, and all the text outside them, less the title."""
    outline = Outline(body)
    sections, title = {}, outline.title_heading()
    edges = [title.index + 1 if title else 0]
    for section, start, end in _spans(outline):
        text = "\n".join(outline.lines[start + 1 : end]).strip("\n")
        edges += [start, end]
        if not _PLACEHOLDER.fullmatch(re.sub(r"<!--.{0,500}?-->", "", text[:2000], flags=re.DOTALL)):
            sections[section] = text
    outside = list(pairwise([*edges, len(outline.lines)]))[::2]
    return sections, "\n".join(line for start, end in outside for line in outline.lines[start:end]).strip(
        "\n"
    )


def read_incident(path: str, text: Text) -> ParsedFile:
    document = Document(path, text.content)
    header, day = document.header, find_date(document.stem)
    sections, other_text = sections_of(document.body)
    incident = Incident(
        id=one_line(header.text("id")) or document.stem,
        title=document.title,
        path=path,
        text=text.content,
        time=document.time("created") or (parse_time(str(day)) if day and 1 < day.year < 9999 else None),
        author=one_line(header.text("author")),
        status=document.choice("status", IncidentStatus.OPEN, _SYNONYMS),
        sections=sections,
        other_text=other_text,
        sources=header.items("sources"),
        recheck=header.text("recheck"),
    )
    return ParsedFile(text, work_items=(incident,), findings=tuple(document.findings))


def with_sections(content: str, sections: Mapping[Section, str]) -> str:
    """Each replaces what its section said. One that the file lacks is added at the end."""
    end = line_end(content)
    for section, text in sections.items():
        start = read_header(content).body_start
        span = next((span for span in _spans(Outline(content[start:])) if span[0] is section), None)
        if not span:
            content = append_block(content, f"## {section}\n\n{_nested(text, 2)}", end)
            continue
        _, first, last = span
        lines = split_lines(content[start:])
        level = len(lines[first]) - len(lines[first].lstrip("# ")) - 1
        block = f"{with_lf(lines[first]).rstrip()}\n\n{_nested(text, level)}\n" + "\n" * (last < len(lines))
        content = "".join([content[:start], *lines[:first], with_line_end(block, end), *lines[last:]])
    return content


def _nested(text: str, level: int) -> str:
    """So that nothing in it can end its section, or swallow the next."""
    outline = Outline(with_lf(text).strip("\n"))
    lines = demote_headings(outline.lines, outline.headings, level + 1)
    return "\n".join([*lines, *(marker for _, marker in outline.unclosed_fences[-1:])])
