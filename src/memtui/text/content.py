"""A file's bytes as text, without loss, and the ways in which that text is hashed and shown."""

import codecs
import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Self

_MARKS = {"utf-8-sig": codecs.BOM_UTF8, "utf-16-le": codecs.BOM_UTF16_LE, "utf-16-be": codecs.BOM_UTF16_BE}
ENCODINGS = ("utf-8", *_MARKS)

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
SURROGATE = re.compile("[\ud800-\udfff]")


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
    found = None if content.isascii() else SURROGATE.search(content)
    return content.count("\n", 0, found.start()) + 1 if found else None
