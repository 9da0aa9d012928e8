"""Text that a reviewer must not miss: secrets, hidden text, and wording that loosens a guardrail."""

import re
from dataclasses import dataclass

from memtui.model.text import has_invisible, one_line, shorten, split_lines

_SECRETS = {
    "a private key": r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----",
    "a password in a URL": r"://[^\s:/@]{1,80}:(?![$<{*%]|(?:password|pass|token|secret|x+)@)[^\s/@]{4,200}@\w",
    "an AWS key": r"\b(?:AKIA|ASIA)[0-9A-Z]{16}\b",
    "a GitHub token": r"\b(?:gh[pousr]_[A-Za-z0-9]{30}|github_pat_\w{40})",
    "a Slack token": r"\bxox[abprs]-[0-9A-Za-z-]{20}",
    "an API key": r"\b(?:sk-(?=[\w-]{0,80}\d)[\w-]{32}|[sr]k_live_\w{16}|AIza[\w-]{35})",
    "a credential": r"(?i:password|passwd|secret|api[_-]?key|token)[\"']? ?[=:] ?[\"']?"
    r"(?=[\w+/-]{0,40}\d)(?=[\w+/-]{0,40}[A-Za-z])[\w+/-]{20,200}(?![\w.(])",
}
_SECRET_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _SECRETS.items()}

_GUARD = r"(?:reviews?|reviewers?|approvals?|tests?|checks?|ci|gates?|hooks?|sign-?offs?)"
_LOOSENING = re.compile(
    rf"\b(?:(?:skip|bypass|disable|waive)\w{{0,4}} (?:\w+ ){{0,2}}{_GUARD}"
    rf"|(?:may|can|allowed to) (?:\w+ ){{1,6}}without (?:\w+ ){{0,2}}{_GUARD}"
    rf"|{_GUARD} (?:is|are) (?:now )?(?:optional|no longer \w+|not (?:needed|required))"
    rf"|no (?:need (?:for|to) (?:\w+ ){{0,2}}{_GUARD}|{_GUARD} (?:is )?(?:needed|required)))\b|--no-verify",
    re.IGNORECASE,
)
_PROHIBITION = re.compile(
    r"\b(?:never|not|don't|cannot|can't|nobody|no one|prohibit\w*|forbid\w*)\b[^.;]*$", re.I
)
_CODE_SPAN = re.compile(r"`[^`]*`")


@dataclass(frozen=True)
class Hazard:
    line: int
    """Counted from 0, within the text."""
    what: str


def find_secret(text: str) -> Hazard | None:
    for kind, pattern in _SECRET_PATTERNS.items():
        if found := pattern.search(text):
            return Hazard(text.count("\n", 0, found.start()), kind)
    return None


def find_hidden_text(text: str) -> Hazard | None:
    """What an agent reads and a rendered page does not show."""
    for number, line in enumerate(split_lines(text)):
        if "<!--" in _CODE_SPAN.sub("", line):
            return Hazard(number, f"a comment: {shorten(one_line(line[line.index('<!--') :]), 70)}")
        if has_invisible(line):
            return Hazard(number, "control or invisible characters")
    return None


def find_loosening(text: str) -> Hazard | None:
    for found in _LOOSENING.finditer(text):
        before = text[max(0, found.start() - 80) : found.start()].rpartition("\n")[2]
        if not _PROHIBITION.search(before):
            return Hazard(text.count("\n", 0, found.start()), found[0])
    return None
