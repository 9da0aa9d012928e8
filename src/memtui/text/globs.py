"""Patterns of paths, as rules and CODEOWNERS write them."""

import re
from functools import lru_cache

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


@lru_cache(maxsize=1024)
def compiled(pattern: str) -> re.Pattern[str]:
    def part(text: str) -> str:
        if text.startswith("{") and text.endswith("}"):
            return f"(?:{'|'.join(map(re.escape, text[1:-1].split(',')))})"
        return _WILDCARDS.get(text, re.escape(text))

    return re.compile(
        "".join(map(part, re.split(r"(\*\*/?|[*?]|\{[^{}]*\})", re.sub(r"\*{3,}", "**", pattern))))
    )


def matches(pattern: str, path: str) -> bool:
    """A pattern with no folder matches in any."""
    return compiled(pattern if "/" in pattern else f"**/{pattern}").fullmatch(path) is not None
