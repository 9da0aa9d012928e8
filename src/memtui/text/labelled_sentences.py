"""List the sentences of a text, each with the part that it is in, such as "Decision" or "Why".

A part is a section at any depth, or a field such as "**Why:** it is faster".
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from functools import lru_cache

from memtui.frozen import frozen
from memtui.text.blocks.tree import Kind
from memtui.text.passages import Passage, Sentence, passages_of
from memtui.text.regex import Regex
from memtui.text.rule_wording import plain_words
from memtui.text.rules import is_byline


class Part(Enum):
    RULE = auto()
    DECISION = auto()
    RECOMMENDATION = auto()
    VERDICT = auto()
    CONCLUSION = auto()
    TLDR = auto()
    WHAT = auto()
    FIX = auto()
    SUMMARY = auto()
    WHY = auto()
    CAUSE = auto()
    CONTEXT = auto()
    EVIDENCE = auto()
    SET_ASIDE = auto()
    """What was not chosen, or is not settled."""
    BYLINE = auto()
    """Who wrote it, when, and the like."""
    OTHER = auto()


_NAMES = {
    Part.RULE: r"rules?|directive|lessons?(?: learned)?|takeaways?|规则|ルール",
    Part.DECISION: r"decisions?(?: outcome| made)?|decided|resolution|决定|决策|決定",
    Part.RECOMMENDATION: r"recommendations?|proposal|建议",
    Part.VERDICT: r"verdict",
    Part.CONCLUSION: r"conclusions?|bottom line|结论|結論",
    Part.TLDR: r"tl;? ?dr|in short",
    Part.WHAT: r"what(?: changed| we decided)?",
    Part.FIX: r"fix|solution",
    Part.SUMMARY: r"summary|摘要|概要",
    Part.WHY: r"why(?: (?:this|it) matters)?|rationale|reasons?|reasoning|motivation|justification|理由|原因",
    Part.CAUSE: r"root causes?(?: of .*)?|cause|problems?(?: statement)?",
    Part.CONTEXT: r"context(?: and problem statement)?|background|what happened|symptoms?|背景|来源",
    Part.EVIDENCE: r"findings?|evidence|decision drivers",
    Part.SET_ASIDE: r"(?:\w+ )?(?:alternatives?|options)(?: considered)?|pros and cons.*|open questions",
    Part.BYLINE: (
        r"by|authors?|date|status|deciders|reviewers?|references?|refs|related|links|see also|branch|commit"
        r"|pr|issue|sources?|participants|supersedes|enforced by|technical story|table of contents|\w+ed by"
    ),
}
# "2. Final verdict (after the fix)" names a part. "Decision tree" does not.
_PATTERNS = {
    part: Regex(
        r"(?:(?:the|our|final|key|permanent|overall|executive|proposed|blocking|core) )?"
        rf"(?:{names})(?: \d+)?(?: ?\(.*\))?\W*"
    )
    for part, names in _NAMES.items()
}
_BOLD_LABEL = Regex(r"\*\*(?P<name>[^*:：\n]{1,40})(?:[:：]\*\*|\*\*[:：]|\.?\*\*$)\s*")
_PLAIN_LABEL = Regex(r"(?P<name>[^\W\d][\w; ]{1,24})(?::(?:\s+|$)|：| [—–] )")
# Some tools paste a whole document after a label: "**Why:** ## Context"
_HEADING_AFTER_LABEL = Regex(r"^\*\*\w+:\*\* +(?=#{1,6} )", re.MULTILINE)
# A label starts a sentence, even if the line above has no full stop.
_LINE_WITH_LABEL = Regex(r"(?<=\S)[ \t]*\n(?=(?:Why|Rationale|Reason|Decision|Rule|Context): )")
_PROSE = (Kind.PARAGRAPH, Kind.ITEM, Kind.ENTRY)


@frozen(kw_only=True, eq=False)
class LabelledSentence:
    position: int
    sentence: Sentence
    passage: Passage
    part: Part
    text: str
    """The sentence without the label that names its part."""
    is_prose: bool
    is_local: bool
    """Its part is inside a section on something else, as the verdict on one finding of many is."""


@lru_cache(maxsize=64)
def labelled_sentences(body: str) -> list[LabelledSentence]:
    """Return every sentence below the title, in order. A line of code or of a table counts as one."""
    body = _LINE_WITH_LABEL.sub("\n\n", _HEADING_AFTER_LABEL.sub("\n", body.replace("\r\n", "\n")))
    passages = list(passages_of(body))
    title = ""
    if passages and passages[0].kind is Kind.SECTION and passages[0].sentences:
        title = passages.pop(0).sentences[0].text

    found: list[LabelledSentence] = []
    open_field = None
    """The part of a field whose text goes on below it, as a list does."""
    for index, passage in enumerate(passages):
        is_label_alone = bool(found) and not found[-1].text
        if passage.kind is Kind.SECTION or not (passage.kind is Kind.ITEM or is_label_alone):
            open_field = None
        part = open_field or _part_of_section(passage, title)
        sentences = list(_label(passage, part, len(found), title, is_first=index == 0))
        found += _with_fix_as_what(sentences)
        if sentences and passage.kind is Kind.PARAGRAPH:
            last = sentences[-1]
            goes_on = not last.text or last.text.rstrip("*_").endswith(":")
            open_field = last.part if goes_on else None
    return found


def _with_fix_as_what(sentences: list[LabelledSentence]) -> list[LabelledSentence]:
    """In "**What:** It was slow. Fix: cache it.", the fix is what was done, and the rest is its cause."""
    meanings = {Part.WHAT: Part.CAUSE, Part.FIX: Part.WHAT}
    if not meanings.keys() <= {found.part for found in sentences}:
        return sentences
    return [replace(found, part=meanings.get(found.part, found.part)) for found in sentences]


@lru_cache(maxsize=1024)
def part_named(name: str) -> Part | None:
    """Return the part that a label or a heading names, if it names one."""
    words = plain_words(name)
    return next((part for part, pattern in _PATTERNS.items() if pattern.fullmatch(words)), None)


def split_heading(heading: str) -> tuple[Part | None, str]:
    """Return the part that a heading names, and what else it says, as in "Verdict: ship it"."""
    name, *rest = re.split(r": | [—–-] |：", heading, maxsplit=1)
    return part_named(name), "".join(rest)


def _part_of_section(passage: Passage, title: str) -> Part:
    """Go by the nearest heading that names a part. A title such as "Decision: use X" names none."""
    for heading in reversed(passage.headings):
        part, rest = split_heading(heading)
        if part and not (heading == title and rest):
            return part
    return Part.OTHER


def _label(
    passage: Passage, part: Part, position: int, title: str, is_first: bool
) -> Iterator[LabelledSentence]:
    """Yield the sentences of one passage. A field lasts until the next one, or the end of the passage."""
    outer_part = part
    headings = [heading for heading in passage.headings if heading != title]
    top_part = split_heading(headings[0])[0] if headings else Part.OTHER
    for offset, sentence in enumerate(passage.sentences):
        found = LabelledSentence(
            position=position + offset,
            sentence=sentence,
            passage=passage,
            part=part,
            text=sentence.text,
            is_prose=passage.kind in _PROSE,
            is_local=top_part is None,
        )
        if passage.kind is Kind.SECTION:
            named, rest = split_heading(sentence.text)
            if named and rest:
                found = replace(found, part=named, text=rest, is_prose=True)
        elif found.is_prose:
            found = _with_field(found, outer_part, is_first)
            part = found.part
        if top_part is Part.EVIDENCE and found.part is not Part.EVIDENCE:
            found = replace(found, is_local=True)
        yield found


def _with_field(found: LabelledSentence, outer_part: Part, is_first: bool) -> LabelledSentence:
    """Read the label that a sentence may start with. Unknown fields right below the title are a byline."""
    bold = _BOLD_LABEL.match(found.text)
    label = bold or _PLAIN_LABEL.match(found.text)
    named = part_named(label["name"]) if label else None
    if label and named and outer_part is not Part.SET_ASIDE:
        return replace(found, part=named, text=found.text[label.end() :])
    is_field = bold is not None and ":" in bold[0]
    if is_byline(found.text) or (is_field and is_first and found.passage.kind is Kind.PARAGRAPH):
        return replace(found, part=Part.BYLINE)
    return replace(found, part=outer_part) if is_field else found
