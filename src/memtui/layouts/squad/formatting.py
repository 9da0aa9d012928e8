"""A draft in the form that Squad's own readers expect."""

from datetime import date

from memtui.layouts.protocol import Draft, carried_keys
from memtui.layouts.squad.entries import DEEPEST_ENTRY
from memtui.layouts.squad.grammar import AUTHOR_LABELS
from memtui.layouts.squad.supersession import listed
from memtui.text.display import one_line
from memtui.text.outline import Outline, demote_headings


def format_entry(draft: Draft, today: date, level: int = DEEPEST_ENTRY) -> str:
    """One dated heading with nothing at its level inside, so that Squad's clean-up moves it whole.

    It is dated today because Squad archives by that date: an old one would be swept out at once.
    """
    outline = Outline(draft.body.strip("\n"))
    body = demote_headings(outline.lines, outline.headings, level + 1)
    del body[outline.content_end(0, len(body)) :]
    for index, marker in reversed(outline.unclosed_fences):
        end = next((i for i in range(index, len(body)) if i not in outline.fenced), len(body))
        body.insert(end, marker)
    byline, _ = outline.field_block(0)
    first = outline.field_at(0)
    bullet = outline.lines[0].partition("**")[0] if first else ""
    fields = [bullet + field for field in _fields(draft, today, byline)]
    position = 1 if first and first[0] in AUTHOR_LABELS else 0
    gap = [""] if body and not first else []
    lines = [*body[:position], *fields, *gap, *body[position:]]
    return "\n".join([f"{'#' * level} {today}: {one_line(draft.title)}", *lines]) + "\n"


def _fields(draft: Draft, today: date, present: dict[str, str]) -> list[str]:
    origin, justification = draft.origin, draft.justification
    values = {"By": "" if any(label in present for label in AUTHOR_LABELS) else draft.author}
    if origin and origin.created and origin.created != today and not {"date", "proposed"} & present.keys():
        values["Proposed"] = str(origin.created)
    sources, enforced_by = justification.sources, justification.enforced_by
    if origin and not origin.is_entry:  # what its header said has nowhere else to go
        sources, enforced_by = origin.sources + sources, enforced_by or origin.enforced_by
        carried = {"description": origin.description, **carried_keys(origin)}
        values |= {key.replace("_", " ").capitalize(): value for key, value in carried.items()}
        if "supersedes" not in present and origin.supersedes and not origin.own_provenance:
            values["Supersedes"] = listed([link.name for link in origin.supersedes])
    values |= {"Sources": ", ".join(sources), "Enforced by": enforced_by, "Why": justification.why}
    return [f"**{label}:** {one_line(value)}" for label, value in values.items() if value]
