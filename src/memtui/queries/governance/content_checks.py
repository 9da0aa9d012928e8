"""Find what a reviewer must not miss: secrets, hidden text, and wording that loosens a guardrail."""

import re

from memtui.frozen import frozen
from memtui.text.caching import cached_by_text
from memtui.text.content import split_lines
from memtui.text.display import has_invisible, one_line, shorten
from memtui.text.regex import Regex
from memtui.text.secrets.detection import secrets_in

_TEXTS_KEPT = 256
"""Every proposal is checked again after each decision on one of them."""

_GUARD = r"(?:reviews?|reviewers?|approvals?|tests?|checks?|ci|gates?|hooks?|sign-?offs?)"
_LOOSENING = Regex(
    rf"\b(?:(?:skip|bypass|disable|waive)\w{{0,4}} (?:\w+ ){{0,2}}{_GUARD}"
    rf"|(?:may|can|allowed to) (?:\w+ ){{1,6}}without (?:\w+ ){{0,2}}{_GUARD}"
    rf"|{_GUARD} (?:is|are) (?:now )?(?:optional|no longer \w+|not (?:needed|required))"
    rf"|no (?:need (?:for|to) (?:\w+ ){{0,2}}{_GUARD}|{_GUARD} (?:is )?(?:needed|required)))\b|--no-verify",
    re.IGNORECASE,
)
_PROHIBITION = Regex(r"\b(?:never|not|don't|cannot|can't|nobody|no one|prohibit\w*|forbid\w*)\b[^.;]*$", re.I)
_CODE_SPAN = Regex(r"`[^`]*`")


@frozen
class ContentIssue:
    line: int
    """Counted from 0, within the text."""
    what: str


def find_secret(text: str) -> ContentIssue | None:
    secret = next(secrets_in(text), None)
    if not secret:
        return None
    return ContentIssue(text.count("\n", 0, secret.start), secret.kind)


@cached_by_text(maxsize=_TEXTS_KEPT)
def find_hidden_text(text: str) -> ContentIssue | None:
    """Find the first text that an agent reads but a rendered page does not show."""
    for number, line in enumerate(split_lines(text)):
        if "<!--" in _CODE_SPAN.sub("", line):
            comment = line[line.index("<!--") :]
            return ContentIssue(number, f"a comment: {shorten(one_line(comment), 70)}")
        if has_invisible(line):
            return ContentIssue(number, "control or invisible characters")
    return None


@cached_by_text(maxsize=_TEXTS_KEPT)
def find_loosening(text: str) -> ContentIssue | None:
    """Find the first phrase such as "skip the review". "Never skip the review" does not count."""
    for match in _LOOSENING.finditer(text):
        before = text[max(0, match.start() - 80) : match.start()].rpartition("\n")[2]
        if not _PROHIBITION.search(before):
            return ContentIssue(text.count("\n", 0, match.start()), match[0])
    return None
