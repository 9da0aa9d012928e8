"""Tell a title from a section's heading or a slug, and find the titles that an index gives its notes."""

import posixpath
import re
from collections.abc import Mapping
from urllib.parse import unquote

from memtui.text.caching import cached_by_text
from memtui.text.display import one_line
from memtui.text.links import inline_prose_of
from memtui.text.outline import Heading, plain
from memtui.text.regex import Regex

_SECTION_NAMES = frozenset(
    {"background", "context", "description", "goal", "instructions", "introduction", "overview", "problem"}
    | {"purpose", "root cause", "status", "summary", "symptom", "symptoms", "usage", "what", "why"}
)
_SLUG = Regex(r"[a-z0-9]+(?:[_-]+[a-z0-9]+)+")
# "[Label](note.md)" or "[[note|Label]]", at the start of a line, an item or a cell, or after " · "
_ENTRY = Regex(
    r"(?:^[ \t]*(?:[-*+] |\d+[.)] )?|[·|] )[^\w\[\n]{0,8}"
    r"(?:\[(?P<label>[^\[\]\n]{1,200})\]\((?P<target>[^()\s#]{1,300}\.md)\)"
    r"|\[\[(?P<wiki>[^\[\]|#\n]{1,200})\|(?P<alias>[^\[\]\n]{1,200})\]\])",
    re.MULTILINE,
)


def is_slug(name: str) -> bool:
    """Tell whether it is written like a file's name, such as `small-commits`."""
    return _SLUG.fullmatch(name) is not None


def is_section_name(title: str) -> bool:
    """Tell whether any note could have this heading, such as "Context"."""
    return title.casefold().rstrip(":") in _SECTION_NAMES


def may_be_section(heading: Heading) -> bool:
    """Tell whether a file's first heading may only be that of its first section."""
    return heading.level > 1 or is_section_name(heading.title)


@cached_by_text(maxsize=64)
def index_labels(index: str, folder: str) -> Mapping[str, str]:
    """Return the labels of the index in `folder`, by each note's path. A link in a sentence gives none."""
    labels: dict[str, str] = {}
    for match in _ENTRY.finditer(inline_prose_of(index)):
        if match["target"]:
            path = unquote(match["target"])
            start, end = match.span("label")
        else:
            path = match["wiki"].removesuffix(".md") + ".md"
            start, end = match.span("alias")
        label = one_line(plain(index[start:end]))
        is_cut = label.endswith("…")
        if label and not is_cut and not is_slug(label) and not label.endswith(".md"):
            labels.setdefault(posixpath.normpath(posixpath.join(folder, path)), label)
    return labels
