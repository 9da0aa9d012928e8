"""Read an index as entries. An entry is a link and its hook, which may wrap or share its line with others."""

import re
from collections.abc import Iterator, Sequence

from memtui.frozen import frozen
from memtui.text.blocks.tree import Block, Kind
from memtui.text.content import split_lines
from memtui.text.display import one_line
from memtui.text.imperatives import is_command
from memtui.text.link_places import entries_in
from memtui.text.links import Pointer, links_in
from memtui.text.outline import outline_of_file
from memtui.text.parts import Span, entry_spans, text_start
from memtui.text.passages import passages_of
from memtui.text.regex import Regex
from memtui.text.rule_wording import plain_words
from memtui.text.rules import rules_in

# Such words say what a file is about, and not what it says: "how the kiln is fired", "notes on glaze".
_QUESTION = Regex(r"(?:how|why|what|when|where|which|who)\b", re.IGNORECASE)
_SUBJECT = Regex(r"(?:about|an?|(?:\w+ )?notes?)\b", re.IGNORECASE)
# A number, some code, or a second clause
_DETAIL = Regex(r"[\d`;:=→]|[.!?] ")
_STATEMENT_VERB = Regex(r"\b(?:is|are|uses|prefers|needs|runs|has|not?)\b", re.IGNORECASE)
_MAX_KEY_WORDS = 3
_MAX_SUBJECT_WORDS = 10


@frozen(slots=True)
class IndexEntry:
    lines: range
    """The lines of its paragraph, counted from 0."""
    paragraph: str
    span: Span
    """Where it is in the paragraph."""
    links: tuple[Pointer, ...]
    """Its own link, and then any in its hook."""
    hook: str
    headings: tuple[str, ...]
    has_children: bool
    """It is in a list item that has more blocks below it."""

    @property
    def number(self) -> int:
        """The line that its link is on, counted from 1."""
        return self.lines.start + self.links[0].line + 1

    @property
    def lead_in(self) -> str:
        """What stands before the first entry of its paragraph, with any bullet."""
        return self.paragraph[: entry_spans(self.paragraph)[0].start]

    @property
    def shares_line(self) -> bool:
        before = self.paragraph[: self.span.start].rpartition("\n")[2]
        after = self.paragraph[self.span.end :].partition("\n")[0]
        return any(links_in(before + after))

    @property
    def is_only_a_pointer(self) -> bool:
        """Whether its words only name its file's subject. Any others may be the last copy of a fact."""
        if self.has_children or len(self.links) > 1:
            return False
        lead_in = self.lead_in[text_start(self.lead_in) :].strip("*_:—–- ")
        label = self.links[0].label
        if len(label.split()) > _MAX_SUBJECT_WORDS or not all(map(_names_a_subject, (lead_in, self.hook))):
            return False
        passages = [passage for text in (lead_in, label, self.hook) for passage in passages_of(text)]
        if is_command(plain_words(self.hook)):
            return False
        return not any(rules_in(passage, is_policy=False, is_directive=False) for passage in passages)


def _names_a_subject(text: str) -> bool:
    if _DETAIL.search(text) or len(text.split()) > _MAX_SUBJECT_WORDS:
        return False
    if _QUESTION.match(text):
        return True
    if _STATEMENT_VERB.search(text):
        return False
    return bool(_SUBJECT.match(text)) or len(text.split()) <= _MAX_KEY_WORDS


def entries_of(index_text: str) -> tuple[IndexEntry, ...]:
    """Return the entries in order. Prose that only has a link in it is not an entry."""
    return tuple(_entries_in(outline_of_file(index_text).blocks, split_lines(index_text), ()))


def _entries_in(
    blocks: Sequence[Block], lines: Sequence[str], headings: tuple[str, ...], item: Block | None = None
) -> Iterator[IndexEntry]:
    for block in blocks:
        if block.kind is Kind.PARAGRAPH:
            has_children = item is not None and len(item.children) > 1 and block.start == item.start
            yield from _entries_of_paragraph(block, lines, headings, has_children)
        elif block.kind is Kind.SECTION:
            yield from _entries_in(block.children, lines, (*headings, block.title))
        elif block.kind is Kind.ITEM:
            yield from _entries_in(block.children, lines, headings, item=block)
        elif block.kind is Kind.REGION:
            yield from _entries_in(block.children, lines, headings)


def _entries_of_paragraph(
    block: Block, lines: Sequence[str], headings: tuple[str, ...], has_children: bool
) -> Iterator[IndexEntry]:
    paragraph = "".join(lines[block.start : block.end])
    links = list(links_in(paragraph))
    for own_link, span in entries_in(Kind.PARAGRAPH, paragraph):
        yield IndexEntry(
            lines=block.lines,
            paragraph=paragraph,
            span=span,
            links=tuple(link for link in links if span.start <= link.start < span.end),
            hook=one_line(paragraph[own_link.end : span.end]).strip(" —–:-"),
            headings=headings,
            has_children=has_children,
        )
