"""Read and write which entry supersedes which. Squad's agents say it in a heading, a field or a sentence."""

import re
from collections.abc import Iterator, Sequence

from memtui.frozen import frozen
from memtui.model.memory import Link
from memtui.text.content import line_end, split_end, split_lines
from memtui.text.display import shorten
from memtui.text.outline import Outline, plain
from memtui.text.regex import Regex
from memtui.text.succession import read_superseded, read_supersedes

DOUBT = "**Status:** Doubted: it has proved wrong, so verify it first"

# " (superseded by X)" or " **[SUPERSEDED]**" at the end of a heading
HEADING_TAG = Regex(r" ?[*_]{0,2}[(\[](superseded\b[^)\]]{0,200})[)\]][*_]{0,2} *$", re.IGNORECASE)
_KEYWORD = Regex("supersed", re.IGNORECASE)
# '"Use Postgres"' or "`### Use Postgres`"
_QUOTED_NAME = Regex(r'["“]([^"“”]{4,300})["”]|`#+ ([^`]{4,300})`')
# "This supersedes the old plan." or "Superseded by the new plan."
_SENTENCE = Regex(
    r"(?:^|[.!?*] +)(?:(?:This supersedes|Supersedes)|(?P<passive>Superseded by))"
    r" (?P<names>[^;]{4,300}?)(?:[.;](?: |$)|$)"
)
# "Superseded by", "⚠️ SUPERSEDED — see" or just "Superseded", at the start of a value
_SUPERSEDED_PREFIX = Regex(r"^\W*superseded\b[\s:—–-]*(?:by\b|see\b)?", re.IGNORECASE)
_LONGEST_NAME = 120


@frozen
class Links:
    supersedes: tuple[Link, ...] = ()
    superseded_by: tuple[Link, ...] = ()

    @property
    def is_superseded(self) -> bool:
        return any(not link.in_part for link in self.superseded_by)


def read_links(text: str) -> Links:
    """Find what an entry supersedes, and what supersedes it.

    A tag on its own heading, or a field above its sections, is about the whole entry, unless its words
    name a part. Anything else is about a part of it.
    """
    if not _KEYWORD.search(text):
        return Links()
    outline = Outline(text)
    predecessors: list[Link] = []
    successors: list[Link] = []
    notices: list[Link] = []  # each tag or field that says "superseded", with the rest of its words
    for index, is_in_section in _lines_with_keyword(outline):
        line = outline.lines[index]
        label, value = _field_at(outline, index)
        tag = HEADING_TAG.search(line) if line.startswith("#") else None
        names_after_keyword = _quoted_names(_KEYWORD.split(line, maxsplit=1)[1])
        if label == "supersedes":
            predecessors += _predecessors_in(value)
        elif tag or _says_superseded(label, value):
            notice = tag[1] if tag else value
            in_part = is_in_section or _is_about_a_part(notice)
            notices.append(Link(_unquoted_name(notice), in_part))
            end_of_line = line[-len(value) :] if value else line
            successors += [Link(name, in_part) for name in _quoted_names(end_of_line)]
        elif notices and names_after_keyword:  # this line explains the notice above it
            successors += [Link(name, notices[-1].in_part) for name in names_after_keyword]
        else:
            for sentence in _SENTENCE.finditer(line):
                links = successors if sentence["passive"] else predecessors
                links.extend(Link(name, in_part=True) for name in _names(sentence["names"]))
    # If no successor is quoted for the first notice, its own words are the best name that there is.
    if notices and not any(link.in_part == notices[0].in_part for link in successors):
        successors.insert(0, notices[0])
    return Links(tuple(dict.fromkeys(predecessors)), tuple(dict.fromkeys(successors)))


def _predecessors_in(value: str) -> list[Link]:
    """Return the links in the value of a Supersedes field."""
    claim = read_supersedes(value, _QUOTED_NAME)
    names = [name[1] or name[2] for name in claim.names] or [_unquoted_name(value)]
    return [Link(name, claim.in_part) for name in names if name.lower() not in ("none", "n/a")]


def _is_about_a_part(notice: str) -> bool:
    return read_superseded("", _SUPERSEDED_PREFIX.sub("", notice), _QUOTED_NAME).in_part


def _lines_with_keyword(outline: Outline) -> Iterator[tuple[int, bool]]:
    """Yield the index of each line that speaks of superseding, and whether it is in a section."""
    title_index = outline.first_content() or 0
    section_starts = [heading.index for heading in outline.headings if heading.index > title_index]
    first_section = min(section_starts, default=len(outline.lines))
    for index, line in enumerate(outline.lines):
        if index not in outline.fenced and _KEYWORD.search(line):
            yield index, index >= first_section


def _field_at(outline: Outline, index: int) -> tuple[str, str]:
    return outline.field_at(index) or ("", "")


def _says_superseded(label: str, value: str) -> bool:
    if label == "status":
        return _SUPERSEDED_PREFIX.match(value) is not None
    return label == "superseded by"


def _names(text: str) -> list[str]:
    """Return the quoted names in the text, or else the whole text as one name."""
    return _quoted_names(text) or [_unquoted_name(text)]


def _quoted_names(text: str) -> list[str]:
    return [in_quotes or in_backticks for in_quotes, in_backticks in _QUOTED_NAME.findall(text)]


def _unquoted_name(text: str) -> str:
    name = _SUPERSEDED_PREFIX.sub("", plain(text)).strip(" .")
    name = re.sub(r" (?:above|below)$", "", name)
    return shorten(name, _LONGEST_NAME)


def format_names(names: Sequence[str]) -> str:
    """Put each name in double quotes, so that `read_links` finds it again."""
    return ", ".join('"' + name.replace('"', "'") + '"' for name in names)


def with_successors(text: str, names: Sequence[str]) -> str:
    fields, _ = Outline(text).field_block(1)
    if "status" in fields:
        return with_field(text, f"**Superseded by:** {format_names(names)}")
    return with_field(text, f"**Status:** Superseded by {format_names(names)}")


def without_successors(text: str) -> str:
    """Remove the tag and the fields that say that the whole entry is superseded."""
    outline, lines = Outline(text), split_lines(text)
    for index, is_in_section in _lines_with_keyword(outline):
        label, value = _field_at(outline, index)
        if not is_in_section and _says_superseded(label, value) and not _is_about_a_part(value):
            lines[index] = ""
    heading, end = split_end(lines[0])
    return HEADING_TAG.sub("", heading) + end + "".join(lines[1:])


def with_supersedes(text: str, names: Sequence[str]) -> str:
    """Make the entry supersede the whole of just these names. A field that is still true keeps its words."""
    outline = Outline(text)
    kept = []
    missing = list(names)
    for index, line in enumerate(split_lines(text)):
        label, value = _field_at(outline, index)
        links = _predecessors_in(value) if label == "supersedes" else []
        named = [link.name for link in links if not link.in_part]
        says_none = label == "supersedes" and not links
        if not says_none and set(named) <= set(names):
            kept.append(line)
            missing = [name for name in missing if name not in named]
    if not missing:
        return "".join(kept)
    return with_field("".join(kept), f"**Supersedes:** {format_names(missing)}")


def with_field(text: str, field: str) -> str:
    """Add a field straight below the heading, where a reader sees it first."""
    heading, *rest = split_lines(text)
    return "".join([heading, field + line_end(text), *rest])
