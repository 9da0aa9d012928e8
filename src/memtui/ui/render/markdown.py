"""Markdown, rendered so that nothing an agent would read is hidden from the reviewer."""

from itertools import pairwise
from typing import ClassVar

from markdown_it import MarkdownIt
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown, MarkdownElement, TableElement
from rich.table import Table
from rich.text import Text

from memtui.text.display import visible
from memtui.ui.render.parts import Hanging
from memtui.ui.styles import secret_mask

# Without these rules, comments, link definitions and images stay on screen as the text that they are,
# and an entity cannot smuggle in a control character.
_PARSER = MarkdownIt().enable(["strikethrough", "table"])
_PARSER.disable(["html_block", "html_inline", "entity", "reference", "image", "link", "autolink", "lheading"])


class _LeftHeading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        self.text.justify = "left"
        yield self.text


class _PlainCode(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for code in self.text.plain.rstrip("\n").split("\n"):
            yield Hanging(Text("│ ", "faint"), Text(code, "markdown.code"))


class _FoldedTable(TableElement):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            if isinstance(table, Table):
                table.show_edge = False
                for column in table.columns:
                    column.overflow = "fold"
            yield table


class Rendered(Markdown):
    elements: ClassVar[dict[str, type[MarkdownElement]]] = {
        **Markdown.elements,
        "heading_open": _LeftHeading,
        "table_open": _FoldedTable,
        "fence": _PlainCode,
        "code_block": _PlainCode,
    }

    def __init__(self, source: str) -> None:
        super().__init__("")
        self.parsed = _PARSER.parse(visible(secret_mask(source)).expandtabs(4))
        for token in self.parsed:
            inline = [child for child in token.children or () if child.type != "text" or child.content]
            for child, following in pairwise(inline):
                # A bold label starts a line of its own, as its writer meant.
                if child.type == "softbreak" and following.type == "strong_open":
                    child.type = "hardbreak"
