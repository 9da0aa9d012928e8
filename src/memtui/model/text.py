"""A file's bytes as text, without loss, and the ways in which that text is hashed and shown."""

import codecs
import hashlib
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Self

_MARKS = {"utf-8-sig": codecs.BOM_UTF8, "utf-16-le": codecs.BOM_UTF16_LE, "utf-16-be": codecs.BOM_UTF16_BE}
ENCODINGS = ("utf-8", *_MARKS)

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_SURROGATE = re.compile("[\ud800-\udfff]")

# Characters that draw nothing, move the cursor or reorder text. Joiners (U+200C, U+200D) are left
# alone because emoji and several scripts need them.
INVISIBLE = (
    "\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069"
    "\ufeff\ufffe\uffff\ud800-\udfff\U000e0000-\U000e007f"
)
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_ESCAPABLE = re.compile(f"[{INVISIBLE}⟦]")
_ESCAPE = re.compile(r"⟦(?:x([89A-F][0-9A-F])|u((?:10|[0-9A-F])?[0-9A-F]{4}))⟧")


@dataclass(frozen=True, slots=True)
class Text:
    """Line ends are kept as they are, and bytes that are not UTF-8 are held as lone surrogates."""

    content: str
    encoding: str = "utf-8"
    modified: date | None = field(default=None, compare=False)
    """Never a memory's age; only a way to notice a date that is a year out."""

    @classmethod
    def decode(cls, data: bytes, modified: date | None = None) -> Self:
        for encoding, mark in _MARKS.items():
            if data.startswith(mark):
                try:
                    return cls(data[len(mark) :].decode(*_codec(encoding)), encoding, modified)
                except UnicodeDecodeError:
                    break
        return cls(data.decode("utf-8", "surrogateescape"), modified=modified)

    def encode(self) -> bytes:
        return _MARKS.get(self.encoding, b"") + _encode(self.content, self.encoding)

    @property
    def size(self) -> int:
        return len(self.encode())


def _codec(encoding: str) -> tuple[str, str]:
    return (encoding, "surrogatepass") if encoding.startswith("utf-16") else ("utf-8", "surrogateescape")


def _encode(content: str, encoding: str = "utf-8") -> bytes:
    try:
        return content.encode(*_codec(encoding))
    except UnicodeEncodeError:  # half a UTF-16 pair, moved into a UTF-8 file
        return content.encode("utf-8", "surrogatepass")


def text_sha256(content: str) -> str:
    """Over UTF-8 with LF, so that it holds in a clone that converts line ends."""
    return hashlib.sha256(_encode(with_lf(content))).hexdigest()


def hashed_prefix(lines: Iterable[str], sha256: str) -> int | None:
    """Return how many of the first lines make the text with that `text_sha256`, or None if none do."""
    running = hashlib.sha256()
    if running.hexdigest() == sha256:
        return 0
    for count, line in enumerate(lines, 1):
        running.update(_encode(with_lf(line)))
        if running.hexdigest() == sha256:
            return count
    return None


def split_lines(content: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, only LF ends one, as in git."""
    return _LINE.findall(content)


def split_end(line: str) -> tuple[str, str]:
    for end in ("\r\n", "\n"):
        if line.endswith(end):
            return line[: -len(end)], end
    return line, ""


def line_end(content: str) -> str:
    """The line end that most of `content` uses."""
    return "\r\n" if 2 * content.count("\r\n") > content.count("\n") else "\n"


def with_lf(content: str) -> str:
    return content.replace("\r\n", "\n")


def with_line_end(content: str, end: str) -> str:
    return with_lf(content).replace("\n", end)


def first_undecodable(content: str) -> int | None:
    """The line of the first byte that is not valid in the file's encoding."""
    found = None if content.isascii() else _SURROGATE.search(content)
    return content.count("\n", 0, found.start()) + 1 if found else None


def has_invisible(content: str) -> bool:
    return _INVISIBLE.search(_SURROGATE.sub("", with_lf(content))) is not None


def spell_out(character: str) -> str:
    code = ord(character)
    return f"⟦x{code - 0xDC00:02X}⟧" if 0xDC80 <= code <= 0xDCFF else f"⟦u{code:04X}⟧"


def visible(content: str) -> str:
    """For display: nothing in the result can drive a terminal or hide from a reviewer."""
    return _INVISIBLE.sub(lambda found: spell_out(found[0]), with_lf(content))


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
    return _ESCAPABLE.sub(lambda found: spell_out(found[0]), content)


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
