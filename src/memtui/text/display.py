"""Prepare a text to be shown or compared: make hidden characters visible, shorten it, and count things."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime

from memtui.text.content import SURROGATE, with_lf

# Characters that draw nothing, move the cursor or reorder text. Joiners (U+200C, U+200D) are left
# alone because emoji and several scripts need them.
INVISIBLE = (
    "\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069"
    "\ufeff\ufffe\uffff\ud800-\udfff\U000e0000-\U000e007f"
)
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_ESCAPABLE = re.compile(f"[{INVISIBLE}⟦]")
_ESCAPE = re.compile(r"⟦(?:x([89A-F][0-9A-F])|u((?:10|[0-9A-F])?[0-9A-F]{4}))⟧")


def has_invisible(content: str) -> bool:
    return _INVISIBLE.search(SURROGATE.sub("", with_lf(content))) is not None


def escape_character(character: str) -> str:
    code = ord(character)
    return f"⟦x{code - 0xDC00:02X}⟧" if 0xDC80 <= code <= 0xDCFF else f"⟦u{code:04X}⟧"


def visible(content: str) -> str:
    """For display: nothing in the result can drive a terminal or hide from a reviewer."""
    return _INVISIBLE.sub(lambda found: escape_character(found[0]), with_lf(content))


def folded(content: str) -> str:
    """For matching: case, composed accents and kinds of space make no difference."""
    return (content if content.isascii() else unicodedata.normalize("NFKC", content)).casefold()


def one_line(content: str) -> str:
    is_plain = content.isprintable() and "  " not in content
    return (content if is_plain else re.sub(r"[ \t\r\n]+", " ", content)).strip(" ")


def visible_line(content: str) -> str:
    return visible(one_line(content))


def escape(content: str) -> str:
    """Like `visible`, but `unescape` gives back exactly what went in."""
    return _ESCAPABLE.sub(lambda found: escape_character(found[0]), content)


def unescape(content: str) -> str:
    return _ESCAPE.sub(lambda m: chr(0xDC00 + int(m[1], 16) if m[1] else int(m[2], 16)), content)


def shorten(content: str, length: int) -> str:
    return content if len(content) <= length else content[: length - 1].rstrip() + "…"


def quoted(content: str, length: int = 80) -> str:
    return f'"{shorten(one_line(content), length)}"'


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def elapsed(moment: datetime | None, now: datetime) -> str:
    if moment is None:
        return ""
    minutes = int((now - moment).total_seconds() // 60)
    if minutes < 1:
        return "now" if minutes > -5 else "future"
    return (
        f"{minutes} min"
        if minutes < 60
        else f"{minutes // 60} h"
        if minutes < 2880
        else f"{minutes // 1440} d"
    )


MOST_NAMED = 4


def rounded(tokens: int) -> str:
    """A count of tokens, with no more digits than an estimate deserves."""
    if abs(tokens) < 1000:
        return str(tokens)
    return f"{tokens / 1000:.{1 if abs(tokens) < 99_950 else 0}f}".removesuffix(".0") + "k"


def some_of(names: Sequence[str], most: int = MOST_NAMED) -> str:
    rest = len(names) - most
    return ", ".join(names) if rest <= 1 else f"{', '.join(names[:most])} and {rest:,} more"
