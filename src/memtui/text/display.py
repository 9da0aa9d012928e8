"""Prepare a text to be shown or compared: make hidden characters visible, shorten it, and count things."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime, timedelta

from memtui.text.content import SURROGATE, with_lf
from memtui.text.regex import Regex

# Characters that draw nothing, move the cursor or reorder text. Joiners (U+200C, U+200D) are left
# alone because emoji and several scripts need them.
INVISIBLE = (
    "\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069"
    "\ufeff\ufffe\uffff\ud800-\udfff\U000e0000-\U000e007f"
)
_INVISIBLE = Regex(f"[{INVISIBLE}]")
_ESCAPABLE = Regex(f"[{INVISIBLE}⟦]")
# "⟦xFF⟧" for a byte that is not UTF-8, or "⟦u200B⟧" for a character
_ESCAPE = Regex(r"⟦(?:x([89A-F][0-9A-F])|u((?:10|[0-9A-F])?[0-9A-F]{4}))⟧")
# A byte that is not UTF-8 is decoded to this code plus its own value.
_BYTE_OFFSET = 0xDC00

_SHORTEST_QUOTE = 20
MOST_NAMED = 4
"""How many names a message lists before it says "and 7 more"."""


def has_invisible(content: str) -> bool:
    return _INVISIBLE.search(SURROGATE.sub("", with_lf(content))) is not None


def escape_character(character: str) -> str:
    code = ord(character)
    if 0x80 <= code - _BYTE_OFFSET <= 0xFF:
        return f"⟦x{code - _BYTE_OFFSET:02X}⟧"
    return f"⟦u{code:04X}⟧"


def visible(content: str) -> str:
    """Escape hidden characters, so that nothing can drive a terminal or hide from a reviewer."""
    return _INVISIBLE.sub(lambda match: escape_character(match[0]), with_lf(content))


def folded(content: str) -> str:
    """Normalize a text for matching, so that case, composed accents and kinds of space do not matter."""
    if not content.isascii():
        content = unicodedata.normalize("NFKC", content)
    return content.casefold()


def one_line(content: str) -> str:
    """Replace each run of spaces, tabs and line breaks with one space."""
    if not content.isprintable() or "  " in content:  # most texts need no search
        content = re.sub(r"[ \t\r\n]+", " ", content)
    return content.strip(" ")


def visible_line(content: str) -> str:
    return visible(one_line(content))


def escape(content: str) -> str:
    """Escape hidden characters so that `unescape` gives back exactly the same text."""
    return _ESCAPABLE.sub(lambda match: escape_character(match[0]), content)


def unescape(content: str) -> str:
    return _ESCAPE.sub(_unescape_character, content)


def _unescape_character(match: re.Match[str]) -> str:
    byte, code = match.groups()
    if byte:
        return chr(_BYTE_OFFSET + int(byte, 16))
    return chr(int(code, 16))


def shorten(content: str, length: int) -> str:
    if len(content) <= length:
        return content
    return content[: length - 1].rstrip() + "…"


def shorten_path(path: str, most_parts: int) -> str:
    """Of a path with more parts than that, keep only the file and its folder."""
    parts = path.split("/")
    return "/".join(["…", *parts[-2:]]) if len(parts) > most_parts else path


def shorten_at_word(content: str, length: int) -> str:
    """Shorten text that is written into a file. A word is cut only if it is very long."""
    whole_words = content[:length].rpartition(" ")[0].rstrip(" ,;:—–-")
    if len(content) <= length or len(whole_words) < length / 2:
        return shorten(content, length)
    return whole_words + "…"


def quoted_apart(first: str, second: str, length: int) -> tuple[str, str]:
    """Quote two texts. A long start that they share is left out, so that the quotes show how they differ."""
    first, second = one_line(first), one_line(second)
    shared = 0
    while shared < min(len(first), len(second)) and first[shared] == second[shared]:
        shared += 1
    if shared > length // 2 and max(len(first), len(second)) > length:
        start = first.rfind(" ", 0, shared - length // 4) + 1
        if start:
            first, second = f"…{first[start:]}", f"…{second[start:]}"
    return quoted(first, length), quoted(second, length)


def quoted(content: str, length: int = 80) -> str:
    """Put a text on one line, shorten it, and put it in double quotes."""
    return f'"{shorten(one_line(content), length)}"'


def shorten_quote(message: str, length: int) -> str:
    """Shorten what a message quotes, so that the message has this length. A few words always stay."""
    before, _, rest = message.partition('"')
    quote, _, after = rest.rpartition('"')
    if not quote or '"' in quote:
        return message
    room = length - (len(message) - len(quote))
    return f'{before}"{shorten(quote, max(room, _SHORTEST_QUOTE))}"{after}'


def counted(number: int, noun: str, plural: str = "") -> str:
    """Format a number with its noun: "1 file", "1,200 files"."""
    if number != 1:
        noun = plural or noun + "s"
    return f"{number:,} {noun}"


def elapsed(moment: datetime | None, now: datetime) -> str:
    """Format the time since `moment`: "now", "5 min", "30 h", "3 d"."""
    if moment is None:
        return ""
    minutes = int((now - moment).total_seconds() // 60)
    if minutes <= -5:  # clocks may differ by a few minutes
        return "future"
    if minutes < 1:
        return "now"
    hours = minutes // 60
    if minutes < 60:
        return f"{minutes} min"
    if hours < 48:
        return f"{hours} h"
    return f"{hours // 24} d"


def duration(span: timedelta) -> str:
    """Format a length of time, rounded to the nearest unit: "5 min", "90 min", "30 h", "3 d"."""
    minutes = round(span.total_seconds() / 60)
    if minutes < 58 or 63 < minutes < 110:
        return f"{minutes} min"
    if minutes < 48 * 60:
        return f"{round(minutes / 60)} h"
    return f"{round(minutes / 1440)} d"


def format_token_count(tokens: int) -> str:
    """Format an estimate of tokens with few digits: "950", "1.2k", "120k"."""
    if abs(tokens) < 1000:
        return str(tokens)
    decimals = 1 if abs(tokens) < 99_950 else 0
    return f"{tokens / 1000:.{decimals}f}".removesuffix(".0") + "k"


def join_names(names: Sequence[str], most: int = MOST_NAMED) -> str:
    """Join the first names and count the rest: "a, b, c, d and 7 more"."""
    left_out = len(names) - most
    if left_out <= 1:
        return ", ".join(names)
    return f"{', '.join(names[:most])} and {left_out:,} more"
