"""Find the `@path` imports in a file, as Claude Code reads them."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from memtui.layouts.claude.header import client_header
from memtui.layouts.imports import ImportName
from memtui.text.content import with_lf
from memtui.text.regex import Regex

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

DEEPEST_IMPORT = 4

_IMPORT = Regex(r"(?<!\S)@((?:~/|[A-Za-z0-9._/-])(?:\\ |[^\s\\#])*)")
# An "@" that is not in the middle of an email address
_MAY_BE_IMPORT = Regex(r"(?<![A-Za-z0-9])@[~A-Za-z0-9._/-]")
# The punctuation after "see @a.md". After any other suffix, it counts as part of the name.
_CLOSING_MARKS = Regex(r"(?<=\.md)[.,;:!?)\]}]+$")
_COMMENT = Regex(r"<!--.*?-->", re.DOTALL)
_TEXT_SUFFIXES = """
    md txt text rst adoc asciidoc org tex latex log lock diff patch csv json yaml yml toml xml env ini cfg
    conf config properties html htm css scss sass less vue svelte astro ejs hbs pug jade erb js ts tsx jsx
    mjs cjs mts cts py pyi pyw rb rake go rs java kt kts scala c cpp cc cxx h hpp hxx cs swift sh bash zsh
    fish ps1 bat cmd sql graphql gql proto php pl pm lua r dart ex exs erl hrl clj cljs cljc edn hs lhs elm
    ml mli f f90 f95 for cmake make makefile gradle sbt
"""


def is_text_file(path: str) -> bool:
    """Tell whether Claude Code imports a file with this suffix. It imports any file that has none."""
    suffix = posixpath.splitext(path)[1].removeprefix(".").lower()
    return not suffix or suffix in _TEXT_SUFFIXES.split()


@lru_cache(maxsize=256)
def imported_names(content: str) -> Sequence[ImportName]:
    """List the imports in a file's text, in their order."""
    body_start = client_header(content).body_start
    body = content[body_start:]
    if not _MAY_BE_IMPORT.search(body):
        return ()
    lines = body.split("\n")
    lines_above = content.count("\n", 0, body_start)
    imports = []
    for block_lines, text in _searched_texts(body):
        for written in _IMPORT.findall(text):
            holders = (index for index in block_lines if f"@{written}" in lines[index])
            index = next(holders, block_lines.start)
            name = _CLOSING_MARKS.sub("", written.replace("\\ ", " "))
            imports.append(ImportName(lines_above + index + 1, name))
    return tuple(dict.fromkeys(imports))


def _searched_texts(body: str) -> Iterator[tuple[range, str]]:
    """Yield each piece of text in which Claude Code looks for imports, with the lines of its block."""
    open_blocks: list[str] = []
    body = with_lf(body).replace("\r", " ")  # a lone CR would end a line for the parser, but not for memtui
    body = body.replace("\\@", "at")  # the parser would drop the backslash that makes it no import
    references: dict[str, object] = {}
    for token in _block_parser().parse(body, references):
        if token.nesting > 0:
            open_blocks.append(token.type)
        elif token.nesting < 0:
            open_blocks.pop()
        elif token.map and "@" in token.content:
            is_item_text = open_blocks[-2:] == ["list_item_open", "paragraph_open"]
            for text in _texts_of(token, is_item_text, references):
                yield range(*token.map), text


def _texts_of(token: "Token", is_item_text: bool, references: dict[str, object]) -> Iterator[str]:
    if token.type == "html_block" and token.content.lstrip().startswith("<!--") and "-->" in token.content:
        yield _COMMENT.sub("", token.content)
    if token.type != "inline":
        return
    if is_item_text:  # there it also finds an import inside a code span or a comment
        yield token.content
    [inline] = _parser().parseInline(token.content, references)
    for piece in inline.children or ():
        if piece.type == "text":
            yield piece.content


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # late: it is slow to load, and most files import nothing

    return MarkdownIt()


@cache
def _block_parser() -> "MarkdownIt":
    """Return a parser that leaves the text inside each block unread. Few blocks have an "@"."""
    from markdown_it import MarkdownIt  # late, as above

    return MarkdownIt().disable(["inline"])
