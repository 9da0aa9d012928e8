"""Cut a text into blocks by CommonMark's rules, with GitHub's tables. Only list items have children here.

It differs where an author plainly meant something else: a fence or a comment that is never closed hides
nothing below it, `---` below a sentence is a divider, and a tag does not swallow the lines after it.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from memtui.text.blocks.fences import CODE_INDENT, FENCE, end_of_fence, end_of_fence_in_item, indent_of
from memtui.text.blocks.tree import Block, Kind
from memtui.text.regex import Regex

# "## Title"
_HEADING = Regex(r"(#{1,6})(?:[ \t\xa0]+(.*))?$")
# "=====" or "-----" below a title
_UNDERLINE = Regex(r"(?:=+|-{2,})\s*$")
# A short line with no bold text, no colon and no full stop
_TITLE_LIKE = Regex(r"(?!.*\*\*)[^:|]{0,60}[^:|.,;!。]")
# "---", "***" or "_ _ _"
_DIVIDER = Regex(r"(?:-[ \t]*){3,}$|(?:\*[ \t]*){3,}$|(?:_[ \t]*){3,}$")
# "- " or "12. "
ITEM_MARKER = Regex(r"(?P<marker>[-*+]|(?P<number>[0-9]{1,9})[.)])(?P<gap>[ \t]+|$)")
# "- [Title](note.md)" or "- Words"
_DASH_AND_TEXT = Regex(r"- [\[A-Za-z]")
# "| --- | :-: |"
_TABLE_RULE = Regex(r"\|? *:?-+:? *(?:\| *:?-+:? *)*\|?")
_CELL_DIVIDER = Regex(r"(?<!\\)\|")
# "<name>", '<name key="value">' or "</name>"
TAG = Regex(r"<(?P<slash>/?)(?P<name>[A-Za-z][\w:-]*)(?:\s[^<>]*)?(?<!/)>\s*$")
_BLOCK_CHARACTERS = frozenset("#`~<>-*+_0123456789")
_DEEPEST_ITEM = 40


class _OpenItem(NamedTuple):
    block: Block
    indent: int
    """The column at which its text starts. A line that is indented this far belongs to it."""


def scan(lines: Sequence[str]) -> list[Block]:
    """Return the blocks of these lines, which have no line ends. A section here is only its heading."""
    lines = [line.expandtabs(CODE_INDENT) if "\t" in line[:40] else line for line in lines]
    scanner = _Scanner(lines, suspects_every_fence=False)
    if any(block.missing_fence for block in scanner.blocks):
        # The fence that was forgotten may belong to an earlier block.
        scanner = _Scanner(lines, suspects_every_fence=True)
    return scanner.blocks


class _Scanner:
    def __init__(self, lines: Sequence[str], suspects_every_fence: bool) -> None:
        self.blocks: list[Block] = []
        self._lines = lines
        self._suspects_every_fence = suspects_every_fence
        self._items: list[_OpenItem] = []
        self._margin = 0
        """The column at which the text of the innermost open item starts."""
        index = 0
        while index < len(lines):
            if self._is_one_line_item(index):
                self.blocks.append(
                    Block(Kind.ITEM, index, index + 1, [Block(Kind.PARAGRAPH, index, index + 1)])
                )
                index += 1
            elif lines[index].strip():
                index = self._read_block(index)
            else:
                index += 1

    def _is_one_line_item(self, index: int) -> bool:
        """Tell whether this is a line of text with a dash, above another item. An index has thousands."""
        if not _DASH_AND_TEXT.match(self._lines[index]) or index + 1 == len(self._lines):
            return False
        return self._lines[index + 1].startswith("- ")

    def _read_block(self, index: int) -> int:
        """Read the block that starts on this line, in the items that hold it. Return the line after it."""
        line = self._lines[index]
        column = indent_of(line)
        while self._items and (self._margin > column or self._is_after_empty_item(index)):
            self._items.pop()
            self._margin = self._items[-1].indent if self._items else 0
        column = self._open_items(index, column)
        end = index + 1
        if line[column:].strip():
            leaf = self._read_leaf(index, column)
            self._add(leaf)
            end = leaf.end
        for item in self._items:
            item.block.end = end
        return end

    def _is_after_empty_item(self, index: int) -> bool:
        item = self._items[-1].block
        return not item.children and index > item.end

    def _add(self, block: Block) -> None:
        siblings = self._items[-1].block.children if self._items else self.blocks
        siblings.append(block)

    def _open_items(self, index: int, column: int) -> int:
        """Open an item for each marker at the start of the line. Return the column of the text after them."""
        line = self._lines[index]
        while column - self._margin < CODE_INDENT and len(self._items) < _DEEPEST_ITEM:
            match = ITEM_MARKER.match(line, column)
            if not match or _DIVIDER.match(line, column):
                break
            column = match.end()
            indent = column
            if len(match["gap"]) > CODE_INDENT or column == len(line):
                indent = match.end("marker") + 1
            item = Block(Kind.ITEM, index, index + 1)
            self._add(item)
            self._items.append(_OpenItem(item, indent))
            self._margin = indent
        return column

    def _read_leaf(self, index: int, column: int) -> Block:
        text = self._lines[index][column:]
        if column - self._margin >= CODE_INDENT:
            return self._read_indented_code(index)
        block = self._read_marked_leaf(index, text) if text[0] in _BLOCK_CHARACTERS else None
        if block:
            return block
        if self._starts_table(index, text):
            return self._read_table(index)
        return self._read_paragraph(index, text)

    def _read_marked_leaf(self, index: int, text: str) -> Block | None:
        """Read a block whose first characters say what it is."""
        if heading := _HEADING.match(text):
            title = _without_closing_hashes(heading[2] or "")
            return Block(Kind.SECTION, index, index + 1, title=title, level=len(heading[1]))
        if fence := FENCE.match(text):
            return self._read_fence(index, fence)
        if _DIVIDER.match(text):
            return Block(Kind.DIVIDER, index, index + 1)
        if text.startswith(">"):
            return self._read_quote(index)
        if self._starts_comment(index, text):
            end = next(line for line in range(index, len(self._lines)) if "-->" in self._lines[line])
            return Block(Kind.COMMENT, index, end + 1)
        if not self._items and TAG.match(text):
            return Block(Kind.TAG, index, index + 1)
        return None

    def _starts_comment(self, index: int, text: str) -> bool:
        return text.startswith("<!--") and index <= self._last_comment_end

    @cached_property
    def _last_comment_end(self) -> int:
        return max((index for index, line in enumerate(self._lines) if "-->" in line), default=-1)

    def _read_fence(self, index: int, fence: re.Match[str]) -> Block:
        marker = fence["marker"]
        if self._items:
            end, is_closed = end_of_fence_in_item(self._lines, index, marker, self._margin)
        else:
            # A block of Markdown may well quote an entry.
            is_suspect = self._suspects_every_fence and fence["language"].strip() not in ("md", "markdown")
            end, is_closed = end_of_fence(self._lines, index, marker, is_suspect)
        if is_closed:
            return Block(Kind.FENCE, index, end)
        while not self._lines[end - 1].strip():
            end -= 1
        return Block(Kind.FENCE, index, end, missing_fence=" " * self._margin + marker)

    def _read_indented_code(self, index: int) -> Block:
        end = index + 1
        for later in range(end, len(self._lines)):
            line = self._lines[later]
            if not line.strip():
                continue
            if indent_of(line) < self._margin + CODE_INDENT:
                break
            end = later + 1
        return Block(Kind.CODE, index, end)

    def _read_quote(self, index: int) -> Block:
        end = index + 1
        while end < len(self._lines):
            line = self._lines[end]
            is_quoted = line.lstrip(" ").startswith(">") and indent_of(line) >= self._margin
            last_text = self._lines[end - 1].strip(" >")
            ends_in_paragraph = last_text and not _HEADING.match(last_text) and not FENCE.match(last_text)
            if not is_quoted and not (ends_in_paragraph and self._continues_text(end, is_paragraph=False)):
                break
            end += 1
        return Block(Kind.QUOTE, index, end)

    def _starts_table(self, index: int, text: str) -> bool:
        if "|" not in text or index + 1 == len(self._lines):
            return False
        below = self._lines[index + 1]
        if not 0 <= indent_of(below) - self._margin < CODE_INDENT or below.lstrip().startswith("- "):
            return False
        return bool(_TABLE_RULE.fullmatch(below.strip())) and _cell_count(text) == _cell_count(below)

    def _read_table(self, index: int) -> Block:
        rows = []
        end = index + 2
        while end < len(self._lines) and indent_of(self._lines[end]) >= self._margin:
            if not self._continues_text(end, is_paragraph=False):
                break
            rows.append(Block(Kind.ROW, end, end + 1))
            end += 1
        return Block(Kind.TABLE, index, end, rows)

    def _read_paragraph(self, index: int, text: str) -> Block:
        end = index + 1
        while end < len(self._lines):
            if self._is_underline(end, index, text):
                title = " ".join([text.strip(), *(line.strip() for line in self._lines[index + 1 : end])])
                level = 1 if "=" in self._lines[end] else 2
                return Block(Kind.SECTION, index, end + 1, title=title, level=level)
            if not self._continues_text(end, is_paragraph=True):
                break
            end += 1
        return Block(Kind.PARAGRAPH, index, end)

    def _is_underline(self, index: int, first: int, first_text: str) -> bool:
        """Tell whether this line makes a heading of the lines from `first` on."""
        line = self._lines[index]
        underline = line.strip()
        if not _UNDERLINE.match(underline) or not 0 <= indent_of(line) - self._margin < CODE_INDENT:
            return False
        if underline == "---":
            return index == first + 1 and _TITLE_LIKE.fullmatch(first_text.strip()) is not None
        return underline != "=======" or not self._has_merge_conflict

    @cached_property
    def _has_merge_conflict(self) -> bool:
        return any(line.startswith("<<<<<<<") for line in self._lines)

    def _continues_text(self, index: int, is_paragraph: bool) -> bool:
        """Tell whether a line goes on with the text above it, and starts no block."""
        line = self._lines[index]
        text = line.lstrip(" ")
        if not text.strip():
            return False
        if text[0] not in _BLOCK_CHARACTERS and "|" not in text:
            return True
        column = len(line) - len(text)
        margin = 0
        for open_item in self._items:
            if margin < open_item.indent <= column:
                margin = open_item.indent
        if column - margin >= CODE_INDENT:
            return True
        if is_paragraph and self._starts_table(index, text):
            return False
        if _HEADING.match(text) or FENCE.match(text) or _DIVIDER.match(text) or text.startswith(">"):
            return False
        if self._starts_comment(index, text) or (not margin and TAG.match(text)):
            return False
        item = ITEM_MARKER.match(text)
        if item and is_paragraph and margin == self._margin:
            # So a sentence that wraps before "2030. " does not start a list.
            return int(item["number"] or 1) != 1 or item.end() == len(text)
        return item is None


def _cell_count(row: str) -> int:
    return len(_CELL_DIVIDER.split(row.strip().removeprefix("|").removesuffix("|")))


def _without_closing_hashes(title: str) -> str:
    """Turn "Title ##" into "Title", but leave "C#" as it is."""
    title = title.strip()
    without_hashes = title.rstrip("#")
    if not without_hashes or without_hashes.endswith((" ", "\t")):
        return without_hashes.rstrip()
    return title
