"""How Squad's agents spell dates, titles and authors."""

import re
from collections.abc import Mapping

from memtui.layouts.squad.supersession import HEADING_TAG
from memtui.text.outline import plain

AUTHOR_LABELS = ("by", "author", "authors", "decided by", "proposed by", "decision by", "from", "agent")
# These also turn up on the parts of a plan, so alone they do not mark the start of an entry.
WEAK_AUTHOR_LABELS = ("owner", "reviewer", "prepared by", "requested by")

_STAMP = (
    r"\d{4}-\d\d-\d\d(?:/\d\d)?"
    r"(?:(?:T\d\d[:-]?|[ _]\d\d:)\d\d(?:[:-]?\d\d)?(?:\.\d+)?(?:Z|[+-]\d\d[:-]?\d\d| UTC)?)?"
)
LEADING_DATE = re.compile(rf"\[?{_STAMP}\]?(?:\s*[:—–-]\s*|\s+|$)")
_TRAILING_DATE = re.compile(rf" \({_STAMP}\)$")
DECISION_PREFIX = re.compile(r"decision\s*[:—–]\s*", re.IGNORECASE)

_NUMBERED = re.compile(
    r"\W*(?:[A-Z]{0,3}-?\d+[a-z]?(?:\.\d+)*[.):]|\d+\.\d+ |(?:phase|step|stage|option|part) )", re.I
)
_DIRECTIVE_TITLE = re.compile(
    r"\b(?:user|owner|team|human|\w+'s) directives?\b|^directive\b|\bdirective ?[:—–]", re.I
)
_DIRECTIVE_HEADING = re.compile(r"^#{1,6} .{0,40}\buser directive", re.IGNORECASE | re.MULTILINE)
_SECTION_WORD = re.compile(
    r"(?:action|affected|alternative|and|approach|assessment|background|cause|change|changed|consequence"
    r"|consideration|considered|constraint|context|criteria|decision|detail|evidence|executive|file|finding"
    r"|fix|fixe|follow|followup|future|goal|impact|implementation|implication|item|key|learning|made|modified"
    r"|next|note|open|outcome|overview|problem|proposal|proposed|question|rationale|reasoning|recommendation"
    r"|recommended|reference|related|required|result|risk|rollout|root|scope|solution|statement|status|step"
    r"|success|summary|team|test|testing|the|up|validation|verification|what|why)s?"
)


def clean_title(heading: str) -> str:
    """Without the date and the word Decision, which the entry's other parts carry."""
    title = plain(HEADING_TAG.sub("", heading))
    for prefix in (LEADING_DATE, DECISION_PREFIX):
        if found := prefix.match(title):
            title = title[found.end() :]
    return _TRAILING_DATE.sub("", title).strip() or plain(heading)


def is_section_name(title: str) -> bool:
    """Context, Open questions, Files changed: a part of a document, not a subject of its own."""
    words = set(re.findall(r"\w+", title.lower()))
    return bool(words) and all(map(_SECTION_WORD.fullmatch, words))


def is_numbered(title: str) -> bool:
    return _NUMBERED.match(title) is not None


def author_in(fields: Mapping[str, str]) -> str:
    """The bare name: `Ada (Lead), via chat` is Ada."""
    named = next((fields[label] for label in AUTHOR_LABELS + WEAK_AUTHOR_LABELS if fields.get(label)), "")
    return re.split(r" *[(,;|·—–]| - ", plain(named))[0].strip()


def is_directive(title: str, fields: Mapping[str, str], text: str) -> bool:
    """Squad files a person's orders under this word, or signs them as relayed by Copilot."""
    byline = " ".join(fields.get(label, "") for label in AUTHOR_LABELS).lower()
    is_relayed = "via copilot" in byline or "directive" in byline
    return is_relayed or bool(_DIRECTIVE_TITLE.search(title) or _DIRECTIVE_HEADING.search(text))
