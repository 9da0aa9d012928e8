"""A new record, in the style of the folder's newest one."""

import re
from collections.abc import Sequence
from datetime import date

from memtui.layouts.adr.record import FILE_NAME, NUMBERED_TITLE, AdrFile, Style
from memtui.layouts.protocol import Draft
from memtui.text.display import one_line
from memtui.text.frontmatter import render_header
from memtui.text.outline import Outline, demote_headings
from memtui.text.splice import slug

_WHY = re.compile(r"^[*_]*Why[*_]*:[*_]* *(.+(?:\n(?!\s*$|\*\*).+)*)\n*", re.MULTILINE)
_DATE_DIGITS = 8


def format_record(draft: Draft, today: date, names: Sequence[str], model: AdrFile | None) -> tuple[str, str]:
    """Its file's name, and its text. `names` are those of the folder's records, the model's last."""
    found = [match for name in names if (match := FILE_NAME.fullmatch(name))]
    digits = found[-1][1] if found else "0000"
    number = 1 + max((int(match[1]) for match in found if len(match[1]) < _DATE_DIGITS), default=0)
    serial = f"{today:%Y%m%d}" if len(digits) == _DATE_DIGITS else f"{number:0{len(digits)}}"
    name = f"{found[-1].string[: found[-1].start(1)] if found else ''}{serial}-{slug(draft.title)}.md"
    heading = model.outline.title() if model else "1. "
    numbering = NUMBERED_TITLE.match(heading)
    prefix = (
        re.sub(r"\d+", lambda old: f"{number:0{len(old[0]) if old[0][0] == '0' else 1}}", numbering[0])
        if numbering
        else ""
    )
    title = f"# {prefix}{one_line(draft.title)}\n\n"
    style = model.style if model else Style.SECTION
    if model and style is Style.HEADER:
        keys: dict[str, str | list[str]] = {
            "parent": model.header.text("parent"),
            "status": "accepted",
            "date": str(today),
        }
        order = f"nav_order: {number}\n" * ("nav_order" in model.header.values)
        opening = render_header(keys).replace("status:", f"{order}status:", 1) + title
    elif model and style is Style.FIELD:
        bullet = model.outline.lines[model.fields["status"]].lower().partition("status")[0].replace("**", "")
        opening = f"{title}{bullet}Status: accepted\n{bullet}Date: {today}\n\n"
    else:
        opening = f"{title}Date: {today}\n\n## Status\n\nAccepted\n\n"
    return name, opening + _sections(draft, style) + "\n"


def _sections(draft: Draft, style: Style) -> str:
    outline = Outline(draft.body.strip("\n"))
    if any(
        heading.title.lower().startswith("decision") for heading in outline.headings
    ):  # it is a record already
        body = "\n".join(demote_headings(outline.lines, outline.headings, 2))
        return body + (draft.justification.why and f"\n\nWhy: {one_line(draft.justification.why)}")
    text = "\n".join(demote_headings(outline.lines, outline.headings, 3))
    stated = _WHY.search(text)
    why = (
        stated[1]
        if stated
        else one_line(draft.justification.why) or outline.reason() or one_line(draft.title)
    )
    decision = _WHY.sub("", text, count=1).strip("\n") or one_line(draft.title)
    names = (
        ("Context", "Decision")
        if style is Style.SECTION
        else ("Context and Problem Statement", "Decision Outcome")
    )
    return f"## {names[0]}\n\n{why}\n\n## {names[1]}\n\n{decision}"
