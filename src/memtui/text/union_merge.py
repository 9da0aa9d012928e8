"""Find the entries that a union merge has spliced.

If two branches add an entry at one place, git writes the lines that they share only once. So two entries
with one heading run together, and of two with one ending, the first loses it.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from memtui.text.dates import ISO_DATE
from memtui.text.outline import Heading, Outline
from memtui.text.read_pointers import has_pointer
from memtui.text.regex import Regex

# An entry has each of these once.
_SINGLE_FIELDS = ("by", "author", "what", "why")
# A divider, a bold line that serves as a heading, or the title of a document that is pasted into a field
_NEW_PART = Regex(r"---\s*$|\*\*[^*:]+\*\*\s*$|\*\*[^*]+\*\*:? +#+ ")


class Splice(NamedTuple):
    line: int
    """Counted from 1."""
    problem: str


def splices_in(outline: Outline) -> Iterator[Splice]:
    headings = outline.hash_headings
    ends = [*(heading.index for heading in headings[1:]), len(outline.lines)]
    sections = [(heading, range(heading.end, end)) for heading, end in zip(headings, ends, strict=False)]
    for heading, body in sections:
        if ISO_DATE.search(heading.title):
            yield from _run_together(outline, body)
    for (heading, body), (following, following_body) in pairwise(sections):
        # A pointer to text that loads on demand is a whole entry, though it is only a heading.
        if not _are_two_entries(heading, following) or has_pointer(heading.title):
            continue
        has_gap = not outline.lines[following.index - 1].strip()
        is_empty = not any(outline.lines[index].strip() for index in body)
        # A heading that does not start with its date may be an empty group of entries.
        if is_empty and (not has_gap or ISO_DATE.match(heading.title)):
            yield Splice(
                heading.index + 1, "this heading has no text, and the next entry starts right below it"
            )
        elif not has_gap and (label := _lost_field(outline, body, following_body)):
            problem = (
                f'this entry has no "{label}" line, and the next entry, which has one, starts right below it'
            )
            yield Splice(heading.index + 1, problem)
    for fence in outline.unclosed_fences:
        if fence.end < len(outline.lines) and _is_dated_heading(outline.lines[fence.end]):
            yield Splice(
                fence.start + 1, "this code block has no end, and the next entry starts right below it"
            )


def _are_two_entries(first: Heading, second: Heading) -> bool:
    """A heading such as "Recent work (2030-01-31)" only groups the entries that start with their dates."""
    first_date, second_date = ISO_DATE.search(first.title), ISO_DATE.search(second.title)
    if first.level != second.level or not first_date or not second_date:
        return False
    return (first_date.start() <= 1) == (second_date.start() <= 1)


def _is_dated_heading(line: str) -> bool:
    return line.startswith("#") and ISO_DATE.search(line) is not None


def _fields(outline: Outline, body: range) -> list[tuple[int, str]]:
    """List the line and the label of each field that is in no list and no code."""
    fields = []
    for index in body:
        field = outline.field_at(index) if outline.lines[index].startswith("**") else None
        if field:
            fields.append((index, field[0]))
    return fields


def _run_together(outline: Outline, body: range) -> Iterator[Splice]:
    first_lines: dict[str, int] = {}
    for index, label in _fields(outline, body):
        first = first_lines.setdefault(label, index)
        if (
            first != index
            and label in _SINGLE_FIELDS
            and not any(map(_NEW_PART.match, outline.lines[first:index]))
        ):
            problem = f'this entry has a second "{label.capitalize()}" line; the first is line {first + 1}'
            yield Splice(index + 1, problem)
            return


def _lost_field(outline: Outline, body: range, following_body: range) -> str:
    """Return the next entry's last field, if this entry has the same fields as that one up to there."""
    own, others = ([label for _, label in _fields(outline, lines)] for lines in (body, following_body))
    is_cut_short = 0 < len(own) < len(others) and own == others[: len(own)]
    return others[-1].capitalize() if is_cut_short and others[-1] in _SINGLE_FIELDS else ""
