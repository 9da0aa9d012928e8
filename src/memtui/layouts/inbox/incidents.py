"""Read and change an incident's file, which has a header and four sections."""

import re
from collections.abc import Mapping

from memtui.layouts.document import Document
from memtui.model.inbox import Incident, IncidentStatus, Section
from memtui.model.snapshot import ParsedFile
from memtui.text.content import Text, line_end, split_lines, with_lf, with_line_end
from memtui.text.dates import find_date, start_of_day
from memtui.text.display import one_line
from memtui.text.frontmatter import read_header
from memtui.text.outline import Heading, Outline, nest_below, plain
from memtui.text.regex import Regex
from memtui.text.splice import append_block

INCIDENTS = "incidents"
_SECTION_TITLES = {
    Section.WHAT: Regex(r"what happened|what went wrong"),
    Section.CAUSE: Regex(r"(?:root )?causes?(?: analysis)?"),
    Section.FIX: Regex(r"(?:the )?fix(?:es)?|resolution|mitigation"),
    Section.RULE: Regex(r"(?:permanent )?rules?|prevention"),
}
# "TBD", "_None yet._", or no words at all
_PLACEHOLDER = Regex(r"\W*(?:tbd|todo|unknown|none(?: yet)?|n/a)?\W*", re.IGNORECASE)
# "<!-- Say what happened. -->"
_COMMENT = Regex(r"<!--.{0,500}?-->", re.DOTALL)
_STATUS_SYNONYMS = {"closed": IncidentStatus.RESOLVED, "fixed": IncidentStatus.MITIGATED}


def read_incident(path: str, text: Text) -> ParsedFile:
    document = Document(path, text.content)
    header = document.header
    sections, other_text = sections_of(document.body)
    incident = Incident(
        id=one_line(header.text("id")) or document.stem,
        title=document.title,
        path=path,
        text=text.content,
        time=document.time("created") or start_of_day(find_date(document.stem)),
        author=one_line(header.text("author")),
        status=document.choice("status", IncidentStatus.OPEN, _STATUS_SYNONYMS),
        sections=sections,
        other_text=other_text,
        sources=header.items("sources"),
        recheck=header.text("recheck"),
    )
    return ParsedFile(text, work_items=(incident,), findings=tuple(document.findings))


def sections_of(body: str) -> tuple[dict[Section, str], str]:
    """Return the sections that are filled in, and the text that is in no section and is not the title."""
    outline = Outline(body)
    title = outline.title_heading()
    position = title.end if title else 0
    sections = {}
    other_lines = []
    for section, (heading, end) in _find_sections(outline).items():
        other_lines += outline.lines[position : heading.index]
        position = end
        text = "\n".join(outline.lines[heading.end : end]).strip("\n")
        if not _PLACEHOLDER.fullmatch(_COMMENT.sub("", text[:2000])):
            sections[section] = text
    other_lines += outline.lines[position:]
    return sections, "\n".join(other_lines).strip("\n")


def _find_sections(outline: Outline) -> dict[Section, tuple[Heading, int]]:
    """Return each section's first heading, and the index at which the section ends."""
    spans = {}
    end = 0
    for position, heading in enumerate(outline.headings):
        is_title = position == 0 and heading.level == 1
        if is_title or heading.index < end:
            continue
        section = _section_named(heading.title)
        if section and section not in spans:
            end = outline.section_end(position)
            spans[section] = (heading, end)
    return spans


def _section_named(title: str) -> Section | None:
    name = plain(title).lower().strip("0123456789.:? ")
    for section, pattern in _SECTION_TITLES.items():
        if pattern.fullmatch(name):
            return section
    return None


def with_sections(content: str, sections: Mapping[Section, str]) -> str:
    """Replace the text of each section. One that the file lacks is added at the end."""
    end = line_end(content)
    for section, text in sections.items():
        content = _with_section(content, section, with_lf(text), end)
    return content


def _with_section(content: str, section: Section, text: str, end: str) -> str:
    body_start = read_header(content).body_start
    header, body = content[:body_start], content[body_start:]
    span = _find_sections(Outline(body)).get(section)
    if not span:
        return append_block(content, f"## {section}\n\n{nest_below(text, 2)}", end)
    heading, stop = span
    start = heading.index
    lines = split_lines(body)
    heading_text = "".join(lines[start : heading.end]).rstrip()
    block = f"{heading_text}\n\n{nest_below(text, heading.level)}\n"
    if stop < len(lines):
        block += "\n"
    return "".join([header, *lines[:start], with_line_end(block, end), *lines[stop:]])
