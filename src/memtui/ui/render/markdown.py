"""Render Markdown so that nothing an agent would read is hidden from the reviewer."""

from itertools import pairwise
from typing import ClassVar

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown, MarkdownElement, TableElement
from rich.table import Table
from rich.text import Text

from memtui.text.display import visible
from memtui.ui.render.parts import marked
from memtui.ui.styles import secret_mask

# Without these rules, comments, link definitions and images stay on screen as the text that they are,
# and an entity cannot smuggle in a control character.
_PARSER = MarkdownIt().enable(["strikethrough", "table"])
_PARSER.disable(["html_block", "html_inline", "entity", "reference", "image", "link", "autolink", "lheading"])


class _LeftAlignedHeading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        self.text.justify = "left"
        yield self.text


class _PlainCode(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for code_line in self.text.plain.rstrip("\n").split("\n"):
            yield marked("│", "faint", Text(code_line, "markdown.code"))


class _WrappingTable(TableElement):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            if isinstance(table, Table):
                table.show_edge = False
                for column in table.columns:
                    column.overflow = "fold"
            yield table


class Rendered(Markdown):
    """Formatted Markdown, with secrets masked and invisible characters made visible."""

    elements: ClassVar[dict[str, type[MarkdownElement]]] = {
        **Markdown.elements,
        "heading_open": _LeftAlignedHeading,
        "table_open": _WrappingTable,
        "fence": _PlainCode,
        "code_block": _PlainCode,
    }

    def __init__(self, source: str) -> None:
        super().__init__("")
        self.parsed = _PARSER.parse(visible(secret_mask(source)).expandtabs(4))
        for token in self.parsed:
            _break_before_bold_labels(token.children or [])


def _break_before_bold_labels(tokens: list[Token]) -> None:
    """Keep a line that starts with bold text, such as "**Why:**", on a line of its own."""
    non_empty = [token for token in tokens if token.type != "text" or token.content]
    for token, following in pairwise(non_empty):
        if token.type == "softbreak" and following.type == "strong_open":
            token.type = "hardbreak"
