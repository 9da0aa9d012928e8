"""Format a draft as an entry that Squad's own readers understand."""

import re
from collections.abc import Mapping
from datetime import date

from memtui.layouts.protocol import Draft, carried_keys
from memtui.layouts.squad.entries import DEEPEST_ENTRY
from memtui.layouts.squad.grammar import AUTHOR_LABELS, author_in
from memtui.layouts.squad.supersession import format_names
from memtui.text.display import one_line
from memtui.text.outline import Outline, close_fences, demote_headings
from memtui.text.regex import Regex

_BY = "**By:**"
_POLICY_FIELD = "**Layer:** policy"
"""It marks an entry of the ledger as a policy for the whole team."""
_POLICY_LINE = Regex(r"^(?:[-*>] +)?\*\*(?i:layer)(?::\*\*|\*\*:)[ \t]*policy\s*?(?:\n|\Z)", re.MULTILINE)


def format_entry(draft: Draft, today: date, level: int = DEEPEST_ENTRY, is_team_policy: bool = False) -> str:
    """Put the draft below one dated heading, with none as high inside, so that Squad moves it whole.

    It is dated today because Squad archives by that date. With an old date it would be archived at once.
    A policy in the ledger has no date in its heading, so that Squad never archives it.
    """
    date_prefix = "" if is_team_policy else f"{today}: "
    heading = f"{'#' * level} {date_prefix}{one_line(draft.title)}"
    # Only a promotion may make an entry a policy, whatever its text says.
    outline = _with_plain_byline(Outline(_POLICY_LINE.sub("", draft.body).strip("\n")))
    body = _body_lines(outline, level)
    byline, _ = outline.field_block(0)
    fields = _missing_fields(draft, today, byline)
    if is_team_policy:
        fields.insert(0, _POLICY_FIELD)
        if "date" not in byline:
            fields.append(f"**Date:** {today}")
    first_field = outline.field_at(0)
    if first_field:
        # The new fields join those that are there: in the same style, and below the author.
        label, _ = first_field
        bullet = outline.lines[0].partition("**")[0]
        position = 1 if label in AUTHOR_LABELS else 0
        body[position:position] = [field if field.startswith(_BY) else bullet + field for field in fields]
        lines = [heading, *body]
    elif body:
        lines = [heading, *fields, "", *body]
    else:
        lines = [heading, *fields]
    return "\n".join(lines) + "\n"


def _with_plain_byline(outline: Outline) -> Outline:
    """Write the author's field as `**By:**`, and put it first. Squad's SDK finds no other form."""
    byline, end = outline.field_block(0)
    lines = list(outline.lines)
    for index in range(end):
        label, value = outline.field_at(index) or ("", "")
        is_author = label == "by" or (label in ("author", "authors") and "by" not in byline)
        if is_author and value and not lines[index].startswith(_BY):
            del lines[index]
            return Outline("\n".join([f"{_BY} {value}", *lines]))
    return outline


def _body_lines(outline: Outline, level: int) -> list[str]:
    """Demote the headings below `level`, drop the filler at the end, and close every code block."""
    lines = demote_headings(outline.lines, outline.headings, level + 1)
    del lines[outline.content_end(0, len(lines)) :]
    close_fences(lines, outline)
    return lines


def _missing_fields(draft: Draft, today: date, present: Mapping[str, str]) -> list[str]:
    """Format the fields that the draft needs. `present` has those that its text already starts with."""
    origin, justification = draft.origin, draft.justification
    has_author = any(label in present for label in AUTHOR_LABELS)
    author = author_in(present) if has_author else draft.author
    values = {"By": "" if "by" in present else author}
    has_date = "date" in present or "proposed" in present
    if origin and origin.created and origin.created != today and not has_date:
        values["Proposed"] = str(origin.created)
    sources, enforced_by = justification.sources, justification.enforced_by
    if origin and not origin.is_entry:  # an entry has no header, so the origin's keys become fields
        sources = origin.sources + sources
        enforced_by = enforced_by or origin.enforced_by
        keys = {"description": origin.description, **carried_keys(origin)}
        values |= {key.replace("_", " ").capitalize(): value for key, value in keys.items()}
        if "supersedes" not in present and origin.supersedes and not origin.own_provenance:
            values["Supersedes"] = format_names([link.name for link in origin.supersedes])
    values |= {"Sources": ", ".join(sources), "Enforced by": enforced_by, "Why": justification.why}
    return [f"**{label}:** {one_line(value)}" for label, value in values.items() if value]
