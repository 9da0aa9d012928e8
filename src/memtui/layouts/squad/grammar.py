"""Recognise dates, titles and authors as Squad's agents write them."""

import re
from collections.abc import Mapping

from memtui.layouts.squad.supersession import HEADING_TAG
from memtui.text.outline import plain
from memtui.text.regex import Regex

AUTHOR_LABELS = ("by", "author", "authors", "decided by", "proposed by", "decision by", "from", "agent")
# These also turn up on the parts of a plan, so alone they do not mark the start of an entry.
WEAK_AUTHOR_LABELS = ("owner", "reviewer", "prepared by", "requested by")

# "2030-01-31", "2030-01-30/31", "2030-01-31T09:30:00Z" or "2030-01-31 09:30 UTC"
_TIMESTAMP = (
    r"\d{4}-\d\d-\d\d(?:/\d\d)?"
    r"(?:(?:T\d\d[:-]?|[ _]\d\d:)\d\d(?:[:-]?\d\d)?(?:\.\d+)?(?:Z|[+-]\d\d[:-]?\d\d| UTC)?)?"
)
# "2030-01-31: " or "[2030-01-31] " at the start of a title
LEADING_DATE = Regex(rf"\[?{_TIMESTAMP}\]?(?:\s*[:—–-]\s*|\s+|$)")
# " (2030-01-31)" at the end of a title
_TRAILING_DATE = Regex(rf" \({_TIMESTAMP}\)$")
# "Decision: "
DECISION_PREFIX = Regex(r"decision\s*[:—–]\s*", re.IGNORECASE)

# "1.", "2.3 ", "D-4:" or "Phase 2"
_NUMBERED = Regex(
    r"\W*(?:[A-Z]{0,3}-?\d+[a-z]?(?:\.\d+)*[.):]|\d+\.\d+ |(?:phase|step|stage|option|part) )", re.IGNORECASE
)
# "User directive", "Ada's directive" or "Directive: ..."
_DIRECTIVE_TITLE = Regex(
    r"\b(?:user|owner|team|human|\w+'s) directives?\b|^directive\b|\bdirective ?[:—–]", re.IGNORECASE
)
# "### 2030-01-31: User directive"
_DIRECTIVE_HEADING = Regex(r"^#{1,6} .{0,40}\buser directive", re.IGNORECASE | re.MULTILINE)
# What ends the name in "Ada (Lead), via chat" or "Ada - Lead"
_END_OF_NAME = Regex(r" *[(,;|·—–]| - ")
# The words of which titles such as "Next steps" and "Root cause" are made
_SECTION_WORD = Regex(
    r"(?:action|affected|alternative|and|approach|assessment|background|cause|change|changed|consequence"
    r"|consideration|considered|constraint|context|criteria|decision|detail|evidence|executive|file|finding"
    r"|fix|fixe|follow|followup|future|goal|impact|implementation|implication|item|key|learning|made|modified"
    r"|next|note|open|outcome|overview|problem|proposal|proposed|question|rationale|reasoning|recommendation"
    r"|recommended|reference|related|required|result|risk|rollout|root|scope|solution|statement|status|step"
    r"|success|summary|team|test|testing|the|up|validation|verification|what|why)s?"
)


def clean_title(heading: str) -> str:
    """Remove the date, the word "Decision:" and any "(superseded)" tag from a heading."""
    title = plain(HEADING_TAG.sub("", heading))
    for prefix in (LEADING_DATE, DECISION_PREFIX):
        if match := prefix.match(title):
            title = title[match.end() :]
    return _TRAILING_DATE.sub("", title).strip() or plain(heading)


def is_section_name(title: str) -> bool:
    """Say whether a title names a part of a document, as "Context" and "Open questions" do."""
    words = set(re.findall(r"\w+", title.lower()))
    return bool(words) and all(map(_SECTION_WORD.fullmatch, words))


def is_numbered(title: str) -> bool:
    return _NUMBERED.match(title) is not None


def author_in(fields: Mapping[str, str]) -> str:
    """Return just the author's name: "Ada" for `**By:** Ada (Lead), via chat`."""
    for label in AUTHOR_LABELS + WEAK_AUTHOR_LABELS:
        if fields.get(label):
            return _END_OF_NAME.split(plain(fields[label]))[0].strip()
    return ""


def is_directive(title: str, fields: Mapping[str, str], text: str) -> bool:
    """Say whether an entry is a person's instruction. Squad calls it a directive, or adds "via Copilot"."""
    byline = " ".join(fields.get(label, "") for label in AUTHOR_LABELS).lower()
    is_relayed = "via copilot" in byline or "directive" in byline
    return is_relayed or bool(_DIRECTIVE_TITLE.search(title) or _DIRECTIVE_HEADING.search(text))
