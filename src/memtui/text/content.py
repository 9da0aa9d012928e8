"""Decode a file's bytes without loss, hash its text, and handle its line ends."""

import codecs
import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import field
from datetime import date
from typing import Self

from memtui.frozen import frozen
from memtui.text.caching import cached_by_text
from memtui.text.regex import Regex

_BOMS = {"utf-8-sig": codecs.BOM_UTF8, "utf-16-le": codecs.BOM_UTF16_LE, "utf-16-be": codecs.BOM_UTF16_BE}
ENCODINGS = ("utf-8", *_BOMS)

# What a byte becomes if it cannot be decoded
SURROGATE = Regex("[\ud800-\udfff]")


@frozen(slots=True)
class Text:
    """A file's text. Line ends are kept, and bytes that are not UTF-8 become lone surrogates."""

    content: str
    encoding: str = "utf-8"
    modified: date | None = field(default=None, compare=False)
    """The day on which the file last changed."""

    @classmethod
    def decode(cls, data: bytes, modified: date | None = None) -> Self:
        for encoding, bom in _BOMS.items():
            if data.startswith(bom):
                try:
                    return cls(data[len(bom) :].decode(*_codec(encoding)), encoding, modified)
                except UnicodeDecodeError:
                    break
        return cls(data.decode("utf-8", "surrogateescape"), modified=modified)

    def encode(self) -> bytes:
        return _BOMS.get(self.encoding, b"") + _encode(self.content, self.encoding)

    @property
    def size(self) -> int:
        return len(self.encode())


def _codec(encoding: str) -> tuple[str, str]:
    """Return the codec and the error handler that keep every byte of a file in this encoding."""
    if encoding.startswith("utf-16"):
        return encoding, "surrogatepass"
    return "utf-8", "surrogateescape"


def _encode(content: str, encoding: str = "utf-8") -> bytes:
    try:
        return content.encode(*_codec(encoding))
    except UnicodeEncodeError:  # half a UTF-16 pair, moved into a UTF-8 file
        return content.encode("utf-8", "surrogatepass")


def text_sha256(content: str) -> str:
    """Hash a text as UTF-8 with LF, so that the hash is the same in a clone that converts line ends."""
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
    """Split a text into lines that keep their ends. Unlike in `str.splitlines`, only LF ends a line."""
    return list(_lines_of(content))


@cached_by_text(maxsize=0)  # only a huge text is worth keeping
def _lines_of(content: str) -> list[str]:
    *lines, last = content.split("\n")
    lines = [line + "\n" for line in lines]
    if last:
        lines.append(last)
    return lines


def positions_of(part: str, content: str) -> Iterator[int]:
    """Yield where each copy of `part` starts. This is much quicker than a search with a pattern."""
    position = content.find(part)
    while position >= 0:
        yield position
        position = content.find(part, position + len(part))


def bare_lines(content: str) -> list[str]:
    """Split a text into lines without their ends."""
    return with_lf(content).removesuffix("\n").split("\n") if content else []


def split_end(line: str) -> tuple[str, str]:
    """Split a line into its text and its line end."""
    for end in ("\r\n", "\n"):
        if line.endswith(end):
            return line[: -len(end)], end
    return line, ""


def line_end(content: str) -> str:
    """Return the line end that most of `content` uses."""
    if "\r" not in content:
        return "\n"
    return "\r\n" if 2 * content.count("\r\n") > content.count("\n") else "\n"


def with_lf(content: str) -> str:
    if "\r" not in content:  # one character is much quicker to look for than two
        return content
    return content.replace("\r\n", "\n")


def with_line_end(content: str, end: str) -> str:
    return with_lf(content).replace("\n", end)


def first_undecodable(content: str) -> int | None:
    """Return the line of the first byte that is not valid in the file's encoding."""
    if content.isascii():
        return None
    try:
        content.encode()
    except UnicodeEncodeError as error:
        return content.count("\n", 0, error.start) + 1
    return None
