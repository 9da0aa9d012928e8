"""Find the links in a text, except those in code and in comments."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from memtui.text.outline import Outline

# "<!-- a comment -->" or "`inline code`"
_COMMENT_OR_CODE = re.compile(r"<!--.*?(?:-->|\Z)|(?<!`)(`{1,3})(?!`)[^\n]{1,2000}?(?<!`)\1(?!`)", re.DOTALL)
_LINK = re.compile(
    # "[label]", which may hold one more pair of brackets
    r"\[(?P<label>(?:\\.|[^\[\]\\\n]|\[[^\[\]\n]{0,100}\]){0,300})\]"
    # then "(<a file.md>)" or "(file.md)"
    r"\(\s?(?:<(?P<bracketed>[^<>\n]{1,300})>|(?P<target>(?:[^()\s]|\([^()\s]{0,50}\)){1,300}))"
    # perhaps with a title: '(file.md "Title")'
    r"(?: [^)\n]{0,100})?\)"
    # or else a wiki link: "[[name]]" or "[[name|label]]"
    r"|\[\[(?P<wiki>[^\[\]|#\n]{1,200})[^\[\]\n]{0,200}\]\]"
)
# "https://example.com", "#section" or "//example.com"
_NOT_A_FILE = re.compile(r"[A-Za-z][\w+.-]+:|#|//")


@dataclass(frozen=True)
class Pointer:
    """A link in a text."""

    line: int
    """Counted from 0."""
    label: str
    target: str
    written: str
    """The whole link, as it is in the text."""
    is_wiki: bool = False


def prose_of(content: str) -> str:
    """Return the text with its code and comments blanked. Every line keeps its number."""
    if "```" in content or "~~~" in content:
        outline = Outline(content)
        for index in outline.fenced:
            outline.lines[index] = ""
        content = "\n".join(outline.lines)
    return _COMMENT_OR_CODE.sub(_blanked, content)


def _blanked(match: re.Match[str]) -> str:
    line_breaks = "\n" * match[0].count("\n")
    return line_breaks or " "


def links_in(content: str) -> Iterator[Pointer]:
    """Yield the links to files, and the wiki links."""
    if "](" not in content and "[[" not in content:
        return
    prose = prose_of(content)
    line = 0
    counted_to = 0
    for link in _LINK.finditer(prose):
        line += prose.count("\n", counted_to, link.start())
        counted_to = link.start()
        if link["wiki"]:
            yield Pointer(line, link["wiki"], link["wiki"].strip(), link[0], is_wiki=True)
            continue
        target = link["bracketed"] or link["target"]
        if not _NOT_A_FILE.match(target):
            path = re.split("[#?]", target)[0]
            yield Pointer(line, link["label"], unquote(path, errors="surrogateescape"), link[0])


def resolve_link(target: str, linking_file: str) -> str:
    """Return the store path that a link in `linking_file` leads to."""
    if target.startswith(("/", "~/")):
        return target.removeprefix("/")
    return posixpath.normpath(posixpath.join(posixpath.dirname(linking_file), target))
