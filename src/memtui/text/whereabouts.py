"""Note where a block stands in its file, so that it can be put back there after the file has changed."""

from collections.abc import Iterator
from typing import Self

from memtui.frozen import frozen
from memtui.text.blocks.fences import indent_of
from memtui.text.blocks.tree import Block, Kind, blocks_around, walk
from memtui.text.content import line_end, split_lines, text_sha256, with_lf, with_line_end
from memtui.text.frontmatter import Header
from memtui.text.outline import Outline, outline_of_file
from memtui.text.parts import Span, entry_spans, sentence_spans
from memtui.text.passages import words_of
from memtui.text.sections import end_of_own_text, with_block_at

_HASH_LENGTH = 8


@frozen
class Whereabouts:
    line: int = 0
    """Counted from 1."""
    below: tuple[str, ...] = ()
    """The headings above it, outermost first, and for a row the heading of its table. They may go with it."""
    after: str = ""
    """A hash of the line or the part before it. Empty if it was the first below its heading."""
    before: str = ""
    """A hash of the line or the part after it."""
    joined_by: str = ""
    """For a part of a paragraph, the mark between the parts, or "space"."""

    def keys(self) -> dict[str, str | list[str]]:
        """Return it as the keys of a header."""
        return {
            "line": str(self.line),
            "below": list(self.below),
            "after": self.after,
            "before": self.before,
            "joined_by": self.joined_by,
        }

    @classmethod
    def of(cls, header: Header) -> Self:
        line = header.text("line")
        below = header.values.get("below")
        return cls(
            line=int(line) if line.isdecimal() and len(line) < 10 else 0,
            below=tuple(map(str, below)) if isinstance(below, list) else (),
            after=header.text("after"),
            before=header.text("before"),
            joined_by=header.text("joined_by"),
        )


def _hash(text: str) -> str:
    """The letter keeps YAML from reading the hash as a number."""
    return "h" + text_sha256(words_of(text))[:_HASH_LENGTH]


def whereabouts_of(content: str, span: Span, is_part: bool) -> Whereabouts:
    """Describe where a slice of a text stands."""
    outline = outline_of_file(content)
    first, last = (content.count("\n", 0, position) for position in span)
    around = [block for block in blocks_around(outline.blocks, first, first + 1) if block.start < first]
    sections = [block for block in around if block.kind is Kind.SECTION]
    below = [f"{'#' * section.level} {section.title}" for section in sections]
    if around and around[-1].kind is Kind.TABLE:
        below += outline.lines[around[-1].start :][:2]
    if is_part:
        return _whereabouts_of_part(content, span, Whereabouts(first + 1, tuple(below)))

    section_start = sections[-1].body_start if sections else 0
    above = outline.content_end(section_start, first)
    is_first = above == section_start
    following = outline.first_content(last + 1)
    return Whereabouts(
        first + 1,
        tuple(below),
        after="" if is_first else _hash(outline.lines[above - 1]),
        before="" if following is None else _hash(outline.lines[following]),
    )


def _paragraph_parts(content: str) -> Iterator[list[Span]]:
    """Yield the entries of each paragraph, and then its sentences, as spans of the whole text."""
    offsets = [0]
    for line in split_lines(content):
        offsets.append(offsets[-1] + len(line))
    for paragraph in outline_of_file(content).blocks_of_kind(Kind.PARAGRAPH):
        offset = offsets[paragraph.start]
        text = content[offset : offsets[paragraph.end]]
        for spans in (entry_spans(text), sentence_spans(text)):
            yield [Span(offset + start, offset + end) for start, end in spans]


def _whereabouts_of_part(content: str, part: Span, section: Whereabouts) -> Whereabouts:
    for spans in _paragraph_parts(content):
        if part in spans and len(spans) > 1:
            position = spans.index(part)
            left, right = spans[max(0, position - 1) :][:2]
            joined_by = content[left.end : right.start].strip() or "space"
            if position:
                return Whereabouts(section.line, section.below, _hash(content[slice(*left)]), "", joined_by)
            return Whereabouts(section.line, section.below, "", _hash(content[slice(*right)]), joined_by)
    return section


def put_back(content: str, text: str, whereabouts: Whereabouts) -> tuple[str, int]:
    """Put a text where it was, or as near as can be. Return the new content, and the text's first line."""
    end = line_end(content)
    if whereabouts.joined_by:
        joined = _with_part(content, with_line_end(text, end).strip(), whereabouts)
        if joined:
            return joined
        text = f"- {text}" if entry_spans(text) else text
    outline = outline_of_file(content)
    headings = [line for line in whereabouts.below if line.startswith("#")]
    section, missing = _deepest_section(outline, headings)
    index = None if missing else _beside_neighbour(outline, section, text, whereabouts)
    if index is None:
        table_heading = "".join(f"{line}\n" for line in whereabouts.below if line not in headings)
        above = "".join(f"{heading}\n\n" for heading in missing) + table_heading
        index = _free_place(outline, section, above + text, whereabouts)
        new_content, line = with_block_at(content, with_lf(above + text), index, end)
        return new_content, line + above.count("\n")
    return with_block_at(content, with_lf(text), index, end)


def _with_part(content: str, part: str, whereabouts: Whereabouts) -> tuple[str, int] | None:
    mark = whereabouts.joined_by
    separator = {"space": " ", ",": ", ", ";": "; "}.get(mark, f" {mark} ")
    wanted = whereabouts.after or whereabouts.before
    neighbours = [
        span
        for spans in _paragraph_parts(content)
        for span in spans
        if _hash(content[slice(*span)]) == wanted
    ]
    if not neighbours:
        return None
    nearest = min(neighbours, key=lambda span: abs(content.count("\n", 0, span.start) + 1 - whereabouts.line))
    position = nearest.end if whereabouts.after else nearest.start
    added = separator + part if whereabouts.after else part + separator
    return content[:position] + added + content[position:], content.count("\n", 0, position) + 1


def _deepest_section(outline: Outline, headings: list[str]) -> tuple[Block | None, list[str]]:
    """Return the innermost of these sections that is still there, and the headings below it that are not."""
    section = None
    missing = headings
    for position, heading in enumerate(headings):
        title = heading.lstrip("#").strip()
        candidates = walk(section.children if section else outline.blocks)
        found = next(
            (block for block in candidates if block.kind is Kind.SECTION and block.title == title), None
        )
        if found:
            section, missing = found, headings[position + 1 :]
    # A file's title is never removed with a block, so it must have been changed.
    return section, [
        heading for heading in missing if not (heading.startswith("# ") and outline.title_heading())
    ]


def _beside_neighbour(
    outline: Outline, section: Block | None, text: str, whereabouts: Whereabouts
) -> int | None:
    """Return the line above which the text goes, if what was before it or after it is still there."""
    lines = range(section.body_start, section.end) if section else range(len(outline.lines))
    above = _nearest_line(outline, lines, whereabouts.after, whereabouts.line)
    if above is not None:
        around = blocks_around(outline.blocks, above, above + 1)
        # It goes after the whole of a neighbour that has grown since.
        for block in around:
            is_level = block.kind is not Kind.ITEM or indent_of(outline.lines[block.start]) >= indent_of(text)
            if block.kind not in (Kind.SECTION, Kind.REGION, Kind.TABLE) and is_level:
                return block.end
        return above + 1
    following = _nearest_line(outline, lines, whereabouts.before, whereabouts.line)
    if following is not None and (not whereabouts.below[-1:] or whereabouts.below[-1].startswith("#")):
        is_tight = not outline.is_filler(following - 1)
        return following if is_tight or not text.startswith("#") else outline.content_end(0, following)
    return None


def _nearest_line(outline: Outline, lines: range, wanted: str, near: int) -> int | None:
    matches = [
        index for index in lines if wanted and outline.lines[index] and _hash(outline.lines[index]) == wanted
    ]
    return min(matches, key=lambda index: abs(index - near), default=None)


def _free_place(outline: Outline, section: Block | None, text: str, whereabouts: Whereabouts) -> int:
    """Return a line above which the text can go without taking other text into its section."""
    end = section.end if section else outline.content_end(0, len(outline.lines))
    if not text.startswith("#"):
        return end_of_own_text(section) if section else end
    level = len(text) - len(text.lstrip("#"))
    blocks = section.children if section else outline.blocks
    starts = [block.start for block in blocks if block.kind is Kind.SECTION and block.level <= level]
    following = [start for start in starts if _hash(outline.lines[start]) == whereabouts.before]
    return outline.content_end(0, following[0]) if following else end
