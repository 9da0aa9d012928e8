"""Name a run of lines by its hash, and find it again in a text.

A move may change a heading's level, and the folders in a link. These "parts" are left out of the hash and
listed in the span, so one hash finds the lines in both places, and each place gets its exact lines back.
"""

import hashlib
import zlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from memtui.frozen import frozen
from memtui.text.content import split_end
from memtui.text.regex import Regex

# The "##" of "## Title", or the "../notes/" of "[Title](../notes/a.md)"
_PART = Regex(r"^#{1,6}(?= )|(?<=\]\()(?:[\w.%~-]+/)*")
# The second of these, with the "](" before it. A pattern with a fixed start is much quicker.
_FOLDERS = Regex(r"\]\((?:[\w.%~-]+/)*")
_GAP = "\n"
"""Stands for a part in a shape. No line holds it."""
_DIGEST_LENGTH = 20
# A text of many equal lines must not make one search take minutes.
_MOST_LINES_HASHED = 2_000_000


@frozen
class Place:
    """Where a span's lines were: in a file, or in a git blob. With neither, the audit log has them."""

    path: str = ""
    line: int = 0
    blob: str = ""


@frozen
class Span:
    """Stands for a run of lines."""

    count: int
    anchor: int
    """The position of its longest line, by which it is searched for."""
    anchor_checksum: str
    digest: str
    parts: tuple[str, ...]
    place: Place
    has_last_end: bool = True
    """False if its last line is the last of a file, and has no line end."""


def shape_of(line: str) -> str:
    """Return a line without its end, and with a gap for each part."""
    text, _ = split_end(line)
    if text.startswith("#"):
        return _PART.sub(_GAP, text)
    return _FOLDERS.sub("](" + _GAP, text)


def checksum_of(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='surrogatepass')):08x}"


def _digest_of(shapes: Sequence[str]) -> str:
    digest = hashlib.sha256()
    for shape in shapes:
        digest.update(f"{len(shape)}:{shape}".encode(errors="surrogatepass"))
    return digest.hexdigest()[:_DIGEST_LENGTH]


def span_of(lines: Sequence[str], place: Place) -> Span:
    shapes = [shape_of(line) for line in lines]
    longest = max(shapes, key=len)
    parts = [part for line in lines for part in _PART.findall(split_end(line)[0])]
    return Span(
        count=len(lines),
        anchor=shapes.index(longest),
        anchor_checksum=checksum_of(longest),
        digest=_digest_of(shapes),
        parts=tuple(parts),
        place=place,
        has_last_end=lines[-1].endswith("\n"),
    )


class Haystack:
    """Lines in which spans are looked for."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines

    @cached_property
    def _checksums(self) -> str:
        """Those of the lines' shapes, each on a line. For a huge file, a dict would be too large."""
        return "".join(checksum_of(shape_of(line)) + "\n" for line in self._lines)

    def _positions_of(self, checksum: str) -> Iterator[int]:
        wanted = checksum + "\n"
        found_at = self._checksums.find(wanted)
        while found_at >= 0:
            yield found_at // len(wanted)
            found_at = self._checksums.find(wanted, found_at + 1)

    @cached_property
    def by_checksum(self) -> dict[str, str]:
        """Each line without its end, by its checksum."""
        texts = (split_end(line)[0] for line in self._lines)
        return {checksum_of(text): text for text in texts}

    def find(self, span: Span, end: str) -> list[str] | None:
        """Return the span's lines, each with that end, or None if they are not here."""
        candidates = self._positions_of(span.anchor_checksum)
        for position in islice(candidates, 1 + _MOST_LINES_HASHED // span.count):
            start = position - span.anchor
            if start < 0:
                continue
            own_lines = self._lines[start : start + span.count]
            shapes = [shape_of(line) for line in own_lines]
            if _digest_of(shapes) != span.digest:
                continue
            if sum(shape.count(_GAP) for shape in shapes) != len(span.parts):
                return None
            lines = (text + end for text in _with_parts(shapes, span.parts))
            # Equal lines are shared, so that a huge text is in memory only once.
            return [own if own == line else line for own, line in zip(own_lines, lines, strict=True)]
        return None


def _with_parts(shapes: Sequence[str], parts: Sequence[str]) -> Iterator[str]:
    waiting = iter(parts)
    for shape in shapes:
        first, *others = shape.split(_GAP)
        yield first + "".join(next(waiting) + piece for piece in others)


@frozen
class Neighbour:
    """Stands for an unchanged line beside a hunk. It has all that a search for the hunk needs."""

    kind: str
    """A heading's level, `t` for other text, `r` for a rule or spaces, or `_` for an empty line."""
    checksum: str
    end: str


@frozen
class ShortHunk:
    """A `Hunk` as the audit log records it."""

    old_start: int
    new_start: int
    above: tuple[Neighbour, ...]
    removed: tuple[str | Span, ...]
    added: tuple[str | Span, ...]
    below: tuple[Neighbour, ...]

    @property
    def spans(self) -> list[Span]:
        return [item for item in self.removed + self.added if isinstance(item, Span)]
