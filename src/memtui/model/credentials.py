"""Keys, tokens and passwords in a text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MASK = "•••secret•••"
REDACTED = "<redacted>"
# Each has words of which one must be in the text, and a pattern whose group is the secret itself.
_KINDS = {
    "a private key": (
        ("private key",),
        r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s{1,12}[\w+/=:,-]{1,200}(?=\s|"
        r"\Z)(?![ \t]+\S))*(?:\s{0,12}-----END [A-Z ]{0,20}PRIVATE KEY-----)?)",
    ),
    "a password in a URL": (
        ("://",),
        r"://[^\s:/@]{1,80}:(?![$<{*%•]|(?:password|pass|token|secret|\w*xxx|[A-Z_]*_[A-Z_]*)@)([^\s/@]{4,200})@\w",
    ),
    "an AWS key": (("akia", "asia"), r"\b((?:AKIA|ASIA)[0-9A-Z]{16})\b"),
    "a GitHub token": (
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        r"\b(gh[pousr]_[A-Za-z0-9]{30,255}|github_pat_\w{40,255})",
    ),
    "a Slack token": (("xox",), r"\b(xox[abprs]-[0-9A-Za-z-]{20,255})"),
    "an API key": (
        ("sk-", "k_live_", "aiza"),
        r"\b(sk-(?=[\w-]{0,80}\d)[\w-]{32,255}|[sr]k_live_\w{16,255}|AIza[\w-]{35,255})",
    ),
    "a credential": (
        ("passw", "secret", "key", "token"),
        r"(?i:password|passwd|secret|api[_-]?key|token)[\"']? ?[=:] ?[\"']?"
        r"(?=[\w+/-]{0,40}\d)(?=[\w+/-]{0,40}[A-Za-z])([\w+/-]{20,200})(?![\w.(])",
    ),
}
_LONG_VALUE = re.compile(r"[=:] ?[\"']?[\w+/-]{20}")
_KEY_LINE = r"(?m)^([-+ ]?)(?=\S*[g-z])(?=\S*[A-Z])[A-Za-z0-9+/]{60,76}={0,2}(?=\r?$)"


class Secret(NamedTuple):
    kind: str
    start: int
    value: str


def secrets_in(text: str) -> Iterator[Secret]:
    lowered = text.lower()
    has_long_value = _LONG_VALUE.search(text)
    for kind, (signs, pattern) in _KINDS.items():
        if (has_long_value or kind != "a credential") and any(sign in lowered for sign in signs):
            yield from (Secret(kind, found.start(1), found[1]) for found in re.finditer(pattern, text))


def masked_text(text: str) -> str:
    """For display, line for line. A diff shows a key's lines without its first, so those go too."""
    for secret in sorted(secrets_in(text), key=lambda secret: -len(secret.value)):
        text = text.replace(secret.value, "\n".join([MASK] * (secret.value.count("\n") + 1)))
    return re.sub(_KEY_LINE, rf"\1{MASK}", text) if len(text) >= 60 else text
