"""Shape a new text so that it can stand where a block stood, and put blocks in another order."""

from collections.abc import Sequence
from textwrap import dedent, indent

from memtui.text.blocks.tree import Kind
from memtui.text.content import line_end, with_lf, with_line_end
from memtui.text.display import one_line
from memtui.text.frontmatter import read_header
from memtui.text.outline import Outline, close_fences, demote_headings
from memtui.text.parts import text_start
from memtui.text.regex import Regex

_NUMBER = Regex(r"\s*\d+(?=[.)]\s)")


def in_place_of(old: str, shape: Kind, new: str, old_title: str = "") -> str:
    """Give `new` the bullet, the indent or the heading that it needs to leave the blocks around it alone."""
    new = with_lf(new[read_header(new).body_start :]).strip("\n")
    if shape is Kind.SECTION:
        text = _as_section(old, new)
    elif shape in (Kind.ENTRY, Kind.SENTENCE):
        text = _without_title(new, old_title).strip()
        text = text[text_start(text) :]
        text = one_line(text) if "\n" not in old.rstrip() else text
    else:
        text = _as_block(old, shape, _without_title(new, old_title))
    return with_line_end(text + "\n", line_end(old))


def _closed_lines(outline: Outline, shallowest: int) -> list[str]:
    lines = demote_headings(outline.lines, outline.headings, shallowest)
    close_fences(lines, outline)
    return lines


def _as_section(old: str, new: str) -> str:
    old_outline, outline = Outline(old), Outline(new)
    heading = old_outline.headings[0]
    if outline.title_heading():
        return "\n".join(_closed_lines(outline, heading.level))
    heading_lines = old_outline.lines[: heading.end]
    return "\n".join([*heading_lines, "", *_closed_lines(outline, heading.level + 1)])


def _without_title(text: str, old_title: str) -> str:
    """A successor's text starts with `# Title`. In a list or a paragraph, that title becomes bold words."""
    outline = Outline(text)
    heading = outline.title_heading()
    if not heading or heading.level > 1:
        return text
    body = "\n".join(outline.lines[heading.end :]).strip("\n")
    if not body:
        return heading.title
    if heading.title == old_title or text_start(body):
        return body
    return f"**{heading.title.rstrip('.:')}:** {body}"


def _as_block(old: str, shape: Kind, new: str) -> str:
    outline = Outline(dedent(new))
    lines = list(outline.lines)
    close_fences(lines, outline)
    text = "\n".join(lines)
    margin = old[: len(old) - len(old.lstrip(" \t"))]
    if shape is Kind.CODE:
        return new
    if shape is Kind.ITEM and not text_start(text) and not outline.title_heading():
        marker = old[len(margin) : text_start(old)]
        first, _, rest = text.partition("\n")
        text = f"{marker}{first}\n{indent(rest, ' ' * len(marker))}".rstrip("\n")
    return indent(text, margin)


def reordered(content: str, spans: Sequence[tuple[int, int]], order: Sequence[int], needs_gaps: bool) -> str:
    """Fill each span with the text of the span that `order` names for it. What is between them stays.

    The numbers of a list stay where they are. With `needs_gaps`, blank lines keep unlike blocks apart.
    """
    end = line_end(content)
    pieces = []
    position = 0
    for (start, stop), source in zip(spans, order, strict=True):
        gap = content[position:start]
        if needs_gaps and position and gap.count("\n") == 1:
            gap += end
        text = content[slice(*spans[source])]
        number, own_number = _NUMBER.match(content[start:stop]), _NUMBER.match(text)
        if number and own_number:
            text = number[0] + text[own_number.end() :]
        pieces += [gap, text]
        position = stop
    rest = content[position:]
    if needs_gaps and rest.partition("\n")[2].partition("\n")[0].strip():
        rest = end + rest
    return "".join(pieces) + rest


def joined_texts(texts: Sequence[str]) -> str:
    """Join blocks that have LF line ends. A blank line parts them, unless both are items of a list."""
    joined = ""
    was_item = False
    for text in texts:
        is_item = bool(text[: text_start(text)].strip())
        if joined and not (was_item and is_item):
            joined += "\n"
        joined += text.rstrip("\n") + "\n"
        was_item = is_item
    return joined
