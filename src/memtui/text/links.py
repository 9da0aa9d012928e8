"""The links in a text, less those in code and in comments."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from memtui.text.outline import Outline

_HIDING = re.compile(r"<!--.*?(?:-->|\Z)|(?<!`)(`{1,3})(?!`)[^\n]{1,2000}?(?<!`)\1(?!`)", re.DOTALL)
_LINK = re.compile(
    r"\[((?:\\.|[^\[\]\\\n]|\[[^\[\]\n]{0,100}\]){0,300})\]"
    r"\(\s?(?:<([^<>\n]{1,300})>|((?:[^()\s]|\([^()\s]{0,50}\)){1,300}))(?: [^)\n]{0,100})?\)"
    r"|\[\[([^\[\]|#\n]{1,200})[^\[\]\n]{0,200}\]\]"
)
_NOT_A_FILE = re.compile(r"[A-Za-z][\w+.-]+:|#|//")


@dataclass(frozen=True)
class Pointer:
    line: int
    """From 0."""
    label: str
    target: str
    written: str
    is_wiki: bool = False


def prose_of(content: str) -> str:
    """With code and comments blanked, line for line."""
    if "```" in content or "~~~" in content:
        outline = Outline(content)
        content = "\n".join("" if i in outline.fenced else line for i, line in enumerate(outline.lines))
    return _HIDING.sub(lambda found: "\n" * found[0].count("\n") or " ", content)


def links_in(content: str) -> Iterator[Pointer]:
    """Those to files, and wiki links."""
    if "](" not in content and "[[" not in content:
        return
    prose, line, done = prose_of(content), 0, 0
    for found in _LINK.finditer(prose):
        line, done = line + prose.count("\n", done, found.start()), found.start()
        if found[4]:
            yield Pointer(line, found[4], found[4].strip(), found[0], is_wiki=True)
        elif not _NOT_A_FILE.match(target := found[2] or found[3]):
            yield Pointer(
                line, found[1], unquote(re.split("[#?]", target)[0], errors="surrogateescape"), found[0]
            )


def resolved(target: str, holder: str) -> str:
    """The store path that a link in the file `holder` leads to."""
    if target.startswith(("/", "~/")):
        return target.removeprefix("/")
    return posixpath.normpath(posixpath.join(posixpath.dirname(holder), target))
