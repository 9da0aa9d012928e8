"""Format a new record in the style of the folder's newest one."""

import re
from collections.abc import Sequence
from datetime import date

from memtui.layouts.adr.record import FILE_NAME, NUMBERED_TITLE, AdrFile, Style, is_date, serial_number
from memtui.layouts.protocol import Draft
from memtui.text.display import one_line
from memtui.text.frontmatter import render_header
from memtui.text.outline import Outline, demote_headings
from memtui.text.reasons import labelled_why
from memtui.text.regex import Regex
from memtui.text.splice import slug

# "**Why:** it is faster", up to the next blank line or bold label
_WHY = Regex(r"^[*_]*Why[*_]*:[*_]* *(.+(?:\n(?!\s*$|\*\*).+)*)\n*", re.MULTILINE)


def format_record(
    draft: Draft, today: date, names: Sequence[str], newest: AdrFile | None, status: str
) -> tuple[str, str]:
    """Return the file name and the text of a new record. `names` are the folder's files, newest last."""
    number = 1 + max((serial_number(name) or 0 for name in names), default=0)
    name = f"{_start_of_name(names, number, today)}-{slug(draft.title)}.md"
    title = f"# {_start_of_title(newest, number)}{one_line(draft.title)}"
    top = _title_and_status(title, status, newest, number, today)
    return name, f"{top}\n\n{_sections(draft, newest)}\n"


def _start_of_name(names: Sequence[str], number: int, today: date) -> str:
    """Return what comes before the title in the file name, such as "0008", "adr-8" or "20300131"."""
    newest = FILE_NAME.fullmatch(names[-1]) if names else None
    if not newest:
        return f"{number:04}"
    prefix, written = newest["prefix"] or "", newest["number"]
    if not is_date(written):
        return f"{prefix}{number:0{len(written)}}"
    return f"{prefix}{today}" if "-" in written else f"{prefix}{today:%Y%m%d}"


def _start_of_title(newest: AdrFile | None, number: int) -> str:
    """Return what comes before the title in the heading, such as "8. ", "ADR-0008: " or nothing."""
    if not newest:
        return f"{number}. "
    numbering = NUMBERED_TITLE.match(newest.outline.title())
    if not numbering:
        return ""
    old_number = re.findall(r"\d+", numbering[0])[0]
    width = len(old_number) if old_number.startswith("0") else 1
    return numbering[0].replace(old_number, f"{number:0{width}}")


def _title_and_status(title: str, status: str, newest: AdrFile | None, number: int, today: date) -> str:
    if not newest or newest.style is Style.SECTION:
        return f"{title}\n\nDate: {today}\n\n## Status\n\n{status[0].upper()}{status[1:]}"
    if newest.style is Style.FIELD:
        label = newest.status_label
        return f"{title}\n\n{label}{status}\n{re.sub('(?i)status', 'Date', label)}{today}"
    header = render_header({"parent": newest.header.text("parent"), "status": status, "date": str(today)})
    for key in ("status", "date"):
        header = newest.quoted_alike(header, key)
    if "nav_order" in newest.header.values:  # `render_header` would put the number in quotes
        header = header.replace("status:", f"nav_order: {number}\nstatus:", 1)
    return header + title


def _sections(draft: Draft, newest: AdrFile | None) -> str:
    """Format the context, which is the draft's Why, and the decision, which is the rest of its text."""
    outline = Outline(draft.body.strip("\n"))
    title, why = one_line(draft.title), one_line(draft.justification.why)
    is_record_already = any(heading.title.lower().startswith("decision") for heading in outline.headings)
    if is_record_already:
        text = "\n".join(demote_headings(outline.lines, outline.headings, 2))
        if draft.justification.why:
            text += f"\n\nWhy: {why}"
        return text

    text = "\n".join(demote_headings(outline.lines, outline.headings, 3))
    if why_in_text := _WHY.search(text):
        why = why_in_text[1]
    context = why or labelled_why(draft.body) or title
    decision = _WHY.sub("", text, count=1).strip("\n") or title
    if not newest or newest.style is Style.SECTION or newest.section("decision"):
        return f"## Context\n\n{context}\n\n## Decision\n\n{decision}"
    return f"## Context and Problem Statement\n\n{context}\n\n## Decision Outcome\n\n{decision}"
