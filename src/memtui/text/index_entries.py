"""Remove, replace and add the entries of an index or of a hub note. Other entries stay byte for byte."""

import posixpath
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property

from memtui.text.blocks.fences import indent_of
from memtui.text.blocks.tree import Block, Kind
from memtui.text.content import line_end, split_lines
from memtui.text.link_places import Entry, Prose, cell_around, entries_in, is_in_list_of_links, prose_at
from memtui.text.links import Pointer, links_in, wiki_name, with_links_replaced, with_references_inlined
from memtui.text.outline import outline_of_file
from memtui.text.parts import Span, text_start, without_part
from memtui.text.regex import Regex
from memtui.text.removal import without_blocks

IsGone = Callable[[Pointer], bool]

# An item that only names the group below it: "Billing:" or "**Billing**"
_GROUP_LABEL = Regex(r"[^\n\[]{1,60}:[*_]*|\*\*[^*\n\[]{1,40}(?<![.!])\*\*")


def without_entries(
    content: str, lines: Sequence[int], is_gone: IsGone, *, is_index: bool, successor: str = ""
) -> str:
    """Remove the entries whose link `is_gone`. Only the blocks at these sorted lines are looked at.

    In an index, any other such link becomes its label. In a note, only its lists of links are changed.
    `successor` is an entry, without a bullet, that takes the place of the first one in a list.
    """
    if not lines:
        return content
    if is_index:
        content, more_lines = with_references_inlined(content, is_gone)
        lines = sorted({*lines, *more_lines})
    outline = outline_of_file(content)
    found = prose_at(outline, lines)
    editor = _Editor(content, is_gone)
    if not is_index:
        found = [prose for prose in found if is_in_list_of_links(prose, editor.lines)]
    replaced = next((prose for prose in found if successor and editor.has_gone_entry(prose)), None)
    for prose in reversed(found):  # an item's children first, since what is left of them may have to stay
        editor.remove_entries(prose, successor if prose is replaced else "")
        if is_index:
            editor.unlink(prose)
    return editor.result()


class _Editor:
    def __init__(self, content: str, is_gone: IsGone) -> None:
        self.lines = split_lines(content)
        """Each keeps its position. The new text of a paragraph is all in its first line."""
        self._content = content
        self._is_gone = is_gone
        self._removed: set[int] = set()
        self._needs_tidying = False

    @cached_property
    def _link_counts(self) -> Counter[str]:
        return Counter(map(_note_of, links_in(self._content)))

    def has_gone_entry(self, prose: Prose) -> bool:
        entries = _entries_of(prose, prose.text_in(self.lines))
        return prose.kind is Kind.PARAGRAPH and any(self._is_gone(entry.link) for entry in entries)

    def remove_entries(self, prose: Prose, successor: str) -> None:
        text = prose.text_in(self.lines)
        entries = _entries_of(prose, text)
        gone = [entry for entry in entries if self._is_gone(entry.link)]
        if not gone:
            return
        is_all_gone = len(gone) == len(entries)
        if is_all_gone and prose.kind is Kind.ROW:
            if not self._only_links_in(text):
                self._remove(prose.lines, prose.siblings)
            return

        for entry in reversed(gone):
            kept = self._only_links_in(text[entry.span.start : entry.span.end])
            if successor and entry is gone[0]:
                kept.insert(0, successor)
            if kept:
                text = text[: entry.span.start] + " · ".join(kept) + text[entry.span.end :]
            else:
                text = _without_entry(prose.kind, text, entry.span)
        is_emptied = not text[entries[0].span.start :].strip()
        if is_all_gone and prose.item:
            self._remove_details(prose.item, outdent=is_emptied)
        if is_emptied:
            self._remove(prose.lines, prose.siblings)
            self._remove_emptied_groups(prose)
        else:
            self._write(prose, text)

    def unlink(self, prose: Prose) -> None:
        """Turn each link that is gone into its label."""
        if prose.lines.start in self._removed:
            return
        text = prose.text_in(self.lines)
        gone = [link for link in links_in(text) if self._is_gone(link)]
        if gone:
            self._write(prose, with_links_replaced(text, [(link, link.label) for link in gone]))

    def _only_links_in(self, leaving_text: str) -> list[str]:
        """Return the links that must outlive this text, as nothing else in the file leads to their notes."""
        only_links = []
        for link in links_in(leaving_text):
            if not self._leads_to_live_note(link):
                continue
            if self._link_counts[_note_of(link)] > 1:
                self._link_counts[_note_of(link)] -= 1
            else:
                only_links.append(link.written)
        return only_links

    def _leads_to_live_note(self, link: Pointer) -> bool:
        return (link.is_wiki or link.target.endswith(".md")) and not self._is_gone(link)

    def _remove_details(self, item: Block, outdent: bool) -> None:
        """Remove what is below an item's own text, except the blocks that point to live notes."""
        for child in item.inner_blocks:
            left = [index for index in child.lines if index not in self._removed]
            text = "".join(self.lines[index] for index in left)
            self._needs_tidying = True
            if not any(map(self._leads_to_live_note, links_in(text))):
                self._removed.update(child.lines)
            elif outdent:
                width = indent_of(text.expandtabs(4)) - indent_of(self.lines[item.start].expandtabs(4))
                for index in left:
                    self.lines[index] = _outdented(self.lines[index], width)

    def _remove_emptied_groups(self, prose: Prose) -> None:
        for parent in reversed(prose.parents):
            if parent.kind is not Kind.ITEM or parent is prose.item:
                continue
            label = self.lines[parent.start]
            below = [index for index in parent.lines[1:] if self.lines[index].strip()]
            if self._removed.issuperset(below) and _GROUP_LABEL.fullmatch(label[text_start(label) :].strip()):
                self._remove(parent.lines, siblings=())

    def _write(self, prose: Prose, text: str) -> None:
        for index in prose.lines:
            self.lines[index] = ""
        self.lines[prose.lines.start] = text

    def _remove(self, lines: range, siblings: Sequence[Block]) -> None:
        self._removed.update(lines)
        if not self._leaves_no_gap(lines, siblings):
            self._needs_tidying = True

    def _leaves_no_gap(self, lines: range, siblings: Sequence[Block]) -> bool:
        """Tell whether it is an item that touches another. Then a long index need not be parsed again."""
        line = self.lines[lines.start]
        if not text_start(line.lstrip()):
            return False
        position = bisect_left(siblings, lines.start, key=lambda block: block.start)
        items = [block for block in siblings[max(0, position - 1) : position + 2] if block.kind is Kind.ITEM]
        if any(item.end == lines.start for item in items):
            return True
        if lines.stop in self._removed or not any(item.start == lines.stop for item in items):
            return False
        below = self.lines[lines.stop]
        return below[: text_start(below)] == line[: text_start(line)]

    def result(self) -> str:
        if not self._needs_tidying:
            for index in self._removed:
                self.lines[index] = ""
            return "".join(self.lines)
        spans = []
        position = 0
        for index, text in enumerate(self.lines):
            if index in self._removed and text:
                spans.append(range(position, position + len(split_lines(text))))
            position += text.count("\n")
        return without_blocks("".join(self.lines), spans)


def _entries_of(prose: Prose, text: str) -> list[Entry]:
    """List the entries, unless it is a plain paragraph with words on both sides of its one link."""
    entries = entries_in(prose.kind, text)
    if len(entries) == 1 and prose.kind is Kind.PARAGRAPH and not prose.item:
        link, span = entries[0]
        if span.start > text_start(text) and text[link.end :].strip(" .\r\n"):
            return []
    return entries


def _note_of(link: Pointer) -> str:
    """Return a name that is the same for a wiki link and a Markdown link to one note."""
    return wiki_name(posixpath.normpath(link.target))


def _without_entry(kind: Kind, text: str, span: Span) -> str:
    if kind is not Kind.ROW:
        return without_part(text, span)
    start, end = cell_around(text, span.start)
    cell = without_part(text[start:end], Span(span.start - start, span.end - start))
    return text[:start] + cell + text[end:]


def _outdented(text: str, width: int) -> str:
    lines = []
    for line in split_lines(text):
        words = line.lstrip(" \t")
        indent = line.removesuffix(words)
        if "\t" in indent and width % 4 == 0:
            lines.append(indent.replace("\t", "", width // 4) + words)
        else:
            lines.append(indent.expandtabs(4)[width:] + words)
    return "".join(lines)


def with_entry(content: str, entry: str, after_lines: Sequence[int] = ()) -> str:
    """Add a list item below the last item that has one of these sorted lines, or else at the end."""
    outline = outline_of_file(content)
    lines = split_lines(content)
    position = len(lines)
    bullet = "- "
    if outline.unclosed_fences and not outline.first_content(outline.unclosed_fences[-1].end):
        position = outline.unclosed_fences[-1].start
    for line in reversed(after_lines):
        items = [prose.item for prose in prose_at(outline, [line]) if prose.item]
        if items:
            position = items[0].end
            first_line = outline.lines[items[0].start]
            bullet = first_line[: text_start(first_line)]
            break
    end = line_end(content)
    if position and not lines[position - 1].endswith("\n"):
        lines[position - 1] += end
    lines.insert(position, bullet + entry + end)
    return "".join(lines)
