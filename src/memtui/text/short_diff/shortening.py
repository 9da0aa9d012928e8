"""Take out of a diff the lines that are kept elsewhere, and put spans in their place."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from memtui.text.content import split_end
from memtui.text.diff import FileDiff, with_short_hunks
from memtui.text.spans import Neighbour, Place, ShortHunk, Span, checksum_of, shape_of, span_of
from memtui.text.twins import has_text, heading_level

# A line that is in more places than this says little about where a run comes from.
_MOST_CANDIDATES = 16
# A shorter text takes less room than the span that would name it.
_SHORTEST_LINE = 60
_SHORTEST_RUN = 20
_NO_SHAPE = -1
"""Python gives no object this hash."""


class _Source(NamedTuple):
    place: Place
    shapes: Sequence[int]
    first_number: int
    """The lines of all the sources are numbered right through."""


class Sources:
    """Texts that a diff need not repeat, each with the place of its first line."""

    def __init__(self, texts: Iterable[tuple[Place, Sequence[str]]]) -> None:
        self._sources: list[_Source] = []
        # A file can have a million lines, so a shape is kept as its hash, and only a repeat gets a list.
        self._first_numbers: dict[int, int] = {}
        self._later_numbers: dict[int, list[int]] = {}
        line_count = 0
        for place, lines in texts:
            source = _Source(place, array("q", map(_shape_hash, lines)), line_count)
            self._sources.append(source)
            for number, (line, shape) in enumerate(zip(lines, source.shapes, strict=True), line_count):
                if has_text(line) and self._first_numbers.setdefault(shape, number) != number:
                    self._later_numbers.setdefault(shape, []).append(number)
            line_count += len(lines)

    def starts_of(self, shape: int) -> Iterator[tuple[_Source, int]]:
        """Yield each source that has a line of this shape, with that line's position in it."""
        later_numbers = self._later_numbers.get(shape, ())
        if shape not in self._first_numbers or len(later_numbers) >= _MOST_CANDIDATES:
            return
        for number in (self._first_numbers[shape], *later_numbers):
            source = self._sources[bisect_right(self._sources, number, key=attrgetter("first_number")) - 1]
            yield source, number - source.first_number


def _shape_hash(line: str) -> int:
    return hash(shape_of(line))


class _Run(NamedTuple):
    start: int
    end: int
    place: Place


def shortened(diff: FileDiff, for_removed: Sequence[Sources], for_added: Sequence[Sources]) -> FileDiff:
    """Return the diff with a span for each run of lines that the sources have, and with no context."""
    hunks = [
        ShortHunk(
            old_start=hunk.old_start,
            new_start=hunk.new_start,
            above=tuple(map(_neighbour, hunk.above)),
            removed=_with_spans(hunk.removed, diff.line_end, for_removed),
            added=_with_spans(hunk.added, diff.line_end, for_added),
            below=tuple(map(_neighbour, hunk.below)),
        )
        for hunk in diff.hunks or ()
    ]
    return with_short_hunks(diff, hunks)


def _neighbour(line: str) -> Neighbour:
    text, end = split_end(line)
    if not text:
        return Neighbour("_", "", end)
    if not has_text(text):
        return Neighbour("r", checksum_of(text), end)
    return Neighbour(str(heading_level(text) or "t"), checksum_of(text), end)


def _with_spans(lines: Sequence[str], end: str, all_sources: Sequence[Sources]) -> tuple[str | Span, ...]:
    # A span's lines all get the file's usual end, so a line with another end is stored.
    shapes = array(
        "q", (_shape_hash(line) if split_end(line)[1] in (end, "") else _NO_SHAPE for line in lines)
    )
    items: list[str | Span] = []
    done = position = 0
    while position < len(lines):
        run = _longest_run(shapes, position, done, all_sources)
        if run and _is_worth_a_span(lines[run.start : run.end]):
            items += lines[done : run.start]
            items.append(span_of(lines[run.start : run.end], run.place))
            done = position = run.end
        else:
            position += 1
    return (*items, *lines[done:])


def _longest_run(
    shapes: Sequence[int], position: int, first: int, all_sources: Sequence[Sources]
) -> _Run | None:
    """Find the longest run around `position` that a source has. It starts no earlier than `first`."""
    best = None
    for sources in all_sources:
        for source, found_at in sources.starts_of(shapes[position]):
            shift = found_at - position
            start, end = position, position + 1
            while start > max(first, -shift) and shapes[start - 1] == source.shapes[start - 1 + shift]:
                start -= 1
            limit = min(len(shapes), len(source.shapes) - shift)
            while end < limit and shapes[end] == source.shapes[end + shift]:
                end += 1
            if not best or end - start > best.end - best.start:
                place = source.place
                if place.path:
                    place = replace(place, line=place.line + start + shift)
                best = _Run(start, end, place)
    return best


def _is_worth_a_span(lines: Sequence[str]) -> bool:
    length = sum(len(line.strip()) for line in lines)
    return length >= (_SHORTEST_LINE if len(lines) == 1 else _SHORTEST_RUN)
