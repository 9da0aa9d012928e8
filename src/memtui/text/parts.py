"""Find the parts of a paragraph: its index entries, and its sentences. A span is a slice of its text."""

from itertools import pairwise
from typing import NamedTuple

from memtui.text.blocks.scanner import ITEM_MARKER
from memtui.text.links import Pointer, inline_prose_of, links_in
from memtui.text.regex import Regex

# Stars, emoji and bold marks, which may stand before an entry's link
_DECORATION = r"(?:[^\w\s·•;,|/.:→\[\]()`\"']|_|[ \t])*"
_CHECKBOX = r"(?:\[[ xX]\] )?"
_LEAD_IN = Regex(rf"{_CHECKBOX}(?:(?P<words>[^\n]{{1,80}}(?::|→|->| [—–-])[*_]*\s+))?{_DECORATION}")
_SEPARATOR = Regex(rf"(?P<separator>\s*[·•;,|]\s*|\s+/\s+|(?<=[.!?])\s+|\s*\n[ \t]*){_DECORATION}\Z")
_END_AT_MARK = Regex(
    # The mark comes first, since looking back from every character is slow.
    r"[.!?。！？](?:(?<=[。！？])(?P<wide_gap>\s*)"
    r"|(?<!\be\.g.)(?<!\bi\.e.)(?<!\bvs.)(?<!\bcf.)(?<!\bincl.)[*_\"'”’)]{0,4}(?P<gap>\s+))"
)
_END_AT_MARK_OR_BOLD = Regex(
    _END_AT_MARK.pattern +
    # A byline ends with its line.
    r"|\*\*(?:By|Authors?|Date|Status|Proposed|Sources|Owner|From):?\*\*[^\n*]{0,120}?(?P<after_byline>\s*\n\s*)"
    # A field, such as "**Why:**", starts a sentence too. In "old or **new**:" the sentence goes on.
    r"|\S(?P<before_field>\s+)(?!(?<=[a-z,] )\*\*[a-z])(?=\*\*[^*:\n]{1,40}(?::\*\*|\*\*:))"
)
_CODE_OR_LABEL = Regex(r"`[^`\n]*`|\[[^\[\]]{1,300}\]\(")
# What may stand between two parts, and belongs to neither
SEPARATORS = " \t\r\n·•;,|/"
_LOOK_BACK = 40


class Span(NamedTuple):
    start: int
    end: int


def text_start(text: str) -> int:
    """Return where the words of a paragraph or an item start: after any indent, bullet or number."""
    start = len(text) - len(text.lstrip())
    while marker := ITEM_MARKER.match(text, start):
        start = marker.end()
    return start


def entry_spans(text: str) -> list[Span]:
    """Return a span for each link with its hook. Prose that only has a link in it has none."""
    links = list(links_in(text))
    if not links:
        return []
    first = text_start(text)
    lead_in = _LEAD_IN.fullmatch(text, first, links[0].start)
    if not lead_in:
        return []
    starts = [lead_in.end("words") if lead_in["words"] else first]
    ends = []
    is_item = bool(text[:first].strip())
    is_in_hook = False
    for previous, link in pairwise(links):
        gap = _gap_before(text, previous, link, wraps=is_item)
        # In "see [a](a.md), [b](b.md)" both links are part of the hook.
        continues_hook = is_in_hook and gap is not None and gap.start == previous.end
        if gap is None or continues_hook or _is_in_brackets(text[starts[-1] : link.start]):
            is_in_hook = True
            continue
        is_in_hook = False
        ends.append(gap.start)
        starts.append(gap.end)
    ends.append(len(text.rstrip()))
    return [Span(start, end) for start, end in zip(starts, ends, strict=True)]


def _gap_before(text: str, previous: Pointer, link: Pointer, wraps: bool) -> Span | None:
    """Return what separates a link from the entry before it, or None if it is part of that entry."""
    if not text[previous.end : link.start].strip():
        return Span(previous.end, link.start)
    match = _SEPARATOR.search(text[: link.start], max(previous.end, link.start - _LOOK_BACK))
    if not match:
        return None
    is_only_wrapped = wraps and match["separator"].isspace() and text[match.start() - 1] not in ".!?"
    return None if is_only_wrapped else Span(*match.span("separator"))


def _is_in_brackets(before: str) -> bool:
    prose = inline_prose_of(before)
    return prose.count("(") > prose.count(")")


def sentence_spans(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """Return a span for each sentence. None ends in code, in a link's label or in bold text."""
    text = text[:end].rstrip()
    start = max(start, text_start(text))
    prose = _CODE_OR_LABEL.sub(lambda match: "x" * len(match[0]), text)
    spans = []
    bold_marks = 0
    counted_to = start
    sentence_end = _END_AT_MARK_OR_BOLD if "**" in prose else _END_AT_MARK
    for match in sentence_end.finditer(prose, start):
        assert match.lastgroup
        gap_start, gap_end = match.span(match.lastgroup)
        bold_marks += prose.count("**", counted_to, gap_start)
        counted_to = gap_start
        if bold_marks % 2 == 0:
            spans.append(Span(start, gap_start))
            start = gap_end
    if start < len(text):
        spans.append(Span(start, len(text)))
    return spans


def without_part(text: str, part: Span) -> str:
    """Remove a part with the separator on one side of it. Return "" if no words would be left."""
    before, after = text[: part.start], text[part.end :]
    rest = after.lstrip(SEPARATORS)
    if rest:
        return before + rest
    if part.start <= text_start(text):
        return ""
    line_end = after[len(after.rstrip("\r\n")) :]
    return before.rstrip(SEPARATORS) + line_end
