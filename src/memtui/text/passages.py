"""Cut a text into passages, its smallest blocks, so that two texts can be compared by their words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import field, replace
from functools import lru_cache
from itertools import pairwise
from threading import Condition
from typing import NamedTuple

from cachetools import LRUCache, cached

from memtui.frozen import frozen
from memtui.text.blocks.tree import Block, Kind
from memtui.text.frontmatter import read_header, second_header
from memtui.text.outline import Outline, outline_of_body, outline_of_file
from memtui.text.parts import SEPARATORS, Span, entry_spans, sentence_spans, text_start
from memtui.text.regex import Regex

# The "(a.md)" of a link, which a move may change, and the marks of emphasis and code.
# Each choice starts with one fixed character, which makes the search several times quicker.
_MARKUP = Regex(r"\((?<=\]\()[^()\s]*(?:\([^()\s]*\)[^()\s]*)*\)|\*|_|`|\[|\]|\\")
# The date and the number that a tool may put before a title: "2030-01-31: ", "12. "
_TITLE_PREFIX = Regex(r"^(?:\d{4}-\d\d-\d\d\S*\s+|\d+\.\s+|decision:\s+|[—–-]\s+)+")
_CACHE_CHARACTERS = 3_000_000
_PASSAGE_OVERHEAD = 200
_PIN = "📌"
"""It starts a note of its own, even with no blank line above it."""
_QUOTE_MARKS = Regex(r"^[ \t]*(?:>[ \t]?)+")


class Sentence(NamedTuple):
    text: str
    key: str
    """Its words. They stay the same when it is wrapped anew, moved, or made a list item."""


@frozen(slots=True)
class Passage:
    """A heading, a paragraph, an item's own text, an index entry, a table row, a comment or some code."""

    kind: Kind
    start: int = field(compare=False)
    """Its first line, counted from 0."""
    end: int = field(compare=False)
    text: str
    sentences: tuple[Sentence, ...]
    """For code, its lines."""
    headings: tuple[str, ...] = ()
    """The titles of the sections that it is in, outermost first."""
    lead_in: str = ""
    """The text that introduces it: its parent item, its table's first row, or a line that ends in a colon."""
    is_generated: bool = False
    is_label: bool = False
    """It only introduces the entries on its line."""


class _Setting(NamedTuple):
    headings: tuple[str, ...] = ()
    lead_in: str = ""
    is_generated: bool = False


def words_of(text: str) -> str:
    """Return a text without its markup, its link targets, its case and its last full stop."""
    return " ".join(without_markup(text).casefold().split()).strip(SEPARATORS + ".:")


def without_markup(text: str) -> str:
    return _MARKUP.sub("", text)


def without_bold(text: str) -> str:
    """Remove the marks of bold text. In code, as in `src/**`, they are a part of it."""
    return re.sub(r"(`[^`]*`)|(?<!/)\*\*(?!/)", r"\1", text).strip()


def _size_of(passages: Sequence[Passage]) -> int:
    """Return their weight in the cache. It has a limit, so that any file fits twice: before and after."""
    size = sum(len(passage.text) + _PASSAGE_OVERHEAD for passage in passages)
    return min(1 + size, _CACHE_CHARACTERS // 3)


# The limit is in characters, since one file may be larger than a thousand others.
# With a condition, a thread waits for a file that another is parsing, and does not parse it too.
@cached(LRUCache(_CACHE_CHARACTERS, getsizeof=_size_of), condition=Condition())
def passages_of(content: str) -> tuple[Passage, ...]:
    """Return the passages of a file, in order. Its header has none."""
    return tuple(read_passages(content))


def read_passages(content: str) -> Iterator[Passage]:
    """Yield the same one by one, for a caller that may need only the start of a long file."""
    second = second_header(content, read_header(content).body_start) if content.startswith("---") else None
    outline = outline_of_body(content, second[1]) if second else outline_of_file(content)
    return _passages_in(outline.blocks, outline.lines, _Setting())


def _passages_in(blocks: Sequence[Block], lines: Sequence[str], setting: _Setting) -> Iterator[Passage]:
    current = setting
    for number, block in enumerate(blocks):
        if number and blocks[number - 1].kind is Kind.ITEM and block.kind is not Kind.ITEM:
            current = setting  # the lead-in's list has ended
        yield from _passages_of_block(block, lines, current)
        if block.kind is Kind.PARAGRAPH and lines[block.end - 1].rstrip("*_ ").endswith(":"):
            current = setting._replace(lead_in=_text_of(block.lines, lines))
        elif block.kind is not Kind.ITEM:
            current = setting


def _passages_of_block(block: Block, lines: Sequence[str], setting: _Setting) -> Iterator[Passage]:
    if block.kind is Kind.SECTION:
        title = Sentence(block.title, _TITLE_PREFIX.sub("", words_of(block.title)))
        yield _passage(Kind.SECTION, range(block.start, block.body_start), lines, [title], setting)
        below = setting._replace(headings=(*setting.headings, block.title), lead_in="")
        yield from _passages_in(block.children, lines, below)
    elif block.kind is Kind.REGION:
        inside = setting._replace(is_generated=setting.is_generated or block.is_generated)
        yield _by_lines(Kind.TAG, range(block.start, block.body_start), lines, inside)
        yield from _passages_in(block.children, lines, inside)
        yield _by_lines(Kind.TAG, range(block.end - 1, block.end), lines, inside)
    elif block.kind is Kind.ITEM:
        yield from _passages_of_item(block, lines, setting)
    elif block.kind is Kind.TABLE:
        yield _by_lines(Kind.TABLE, range(block.start, block.start + 2), lines, setting)
        yield from _passages_in(block.children, lines, setting._replace(lead_in=lines[block.start]))
    elif block.kind is Kind.QUOTE:
        yield from _passages_of_quote(block, lines, setting)
    elif block.kind is Kind.PARAGRAPH:
        yield from _passages_of_prose(Kind.PARAGRAPH, block.lines, lines, setting)
    elif block.kind is not Kind.DIVIDER:
        yield _by_lines(block.kind, block.lines, lines, setting)


def _passages_of_item(item: Block, lines: Sequence[str], setting: _Setting) -> Iterator[Passage]:
    children = item.children
    if children and children[0].kind is Kind.PARAGRAPH:
        own_lines, children = children[0].lines, children[1:]
        yield from _passages_of_prose(Kind.ITEM, own_lines, lines, setting)
        if not children:
            return
        setting = setting._replace(lead_in=_text_of(own_lines, lines))
    yield from _passages_in(children, lines, setting)


def _passages_of_quote(quote: Block, lines: Sequence[str], setting: _Setting) -> Iterator[Passage]:
    quoted_lines = lines[quote.start : quote.end]
    inside = Outline("\n".join(_QUOTE_MARKS.sub("", line[text_start(line) :]) for line in quoted_lines))
    for passage in _passages_in(inside.blocks, inside.lines, setting):
        span = range(quote.start + passage.start, quote.start + passage.end)
        yield replace(passage, start=span.start, end=span.stop, text=_text_of(span, lines))


def _passages_of_prose(kind: Kind, span: range, lines: Sequence[str], setting: _Setting) -> Iterator[Passage]:
    """Yield the paragraph, or each of its entries if it is a line of an index that has several."""
    pins = [index for index in span[1:] if lines[index].startswith(_PIN)]
    if pins:
        yield from _passages_of_prose(kind, range(span.start, pins[0]), lines, setting)
        for start, stop in pairwise([*pins, span.stop]):
            yield from _passages_of_prose(Kind.PARAGRAPH, range(start, stop), lines, setting)
        return
    text = _text_of(span, lines)
    (_, own_sentences), *entries = _cut_prose(text)
    if len(entries) < 2:
        sentences = own_sentences + (entries[0][1] if entries else ())
        yield Passage(kind, span.start, span.stop, text, sentences, *setting)
        return
    if own_sentences:
        lead_in = text[: entries[0][0].start].strip()
        yield Passage(kind, span.start, span.stop, lead_in, own_sentences, *setting, is_label=True)
    for entry, sentences in entries:
        first, last = (span.start + text.count("\n", 0, position) for position in entry)
        yield Passage(Kind.ENTRY, first, last + 1, text[entry.start : entry.end], sentences, *setting)


@lru_cache(maxsize=2**10)
def _cut_prose(text: str) -> list[tuple[Span, tuple[Sentence, ...]]]:
    """Return the text before a paragraph's first index entry, and then each entry, with their sentences."""
    entries = entry_spans(text)
    spans = [Span(0, entries[0].start if entries else len(text)), *entries]
    return [(span, _sentences(text, span)) for span in spans]


def _sentences(text: str, within: Span) -> tuple[Sentence, ...]:
    texts = (text[start:end] for start, end in sentence_spans(text, *within))
    return _with_words(Sentence(" ".join(sentence.split()), words_of(sentence)) for sentence in texts)


def _with_words(sentences: Iterable[Sentence]) -> tuple[Sentence, ...]:
    return tuple(sentence for sentence in sentences if sentence.key.strip("-|: …"))


def _by_lines(kind: Kind, span: range, lines: Sequence[str], setting: _Setting) -> Passage:
    texts = (lines[index].strip() for index in span)
    sentences = [Sentence(text, words_of(text)) for text in texts if not text.startswith(("```", "~~~"))]
    return _passage(kind, span, lines, sentences, setting)


def _passage(
    kind: Kind, span: range, lines: Sequence[str], sentences: Sequence[Sentence], setting: _Setting
) -> Passage:
    return Passage(
        kind,
        start=span.start,
        end=span.stop,
        text=_text_of(span, lines),
        sentences=_with_words(sentences),
        headings=setting.headings,
        lead_in=setting.lead_in,
        is_generated=setting.is_generated,
    )


def _text_of(span: range, lines: Sequence[str]) -> str:
    return "\n".join(lines[span.start : span.stop])
