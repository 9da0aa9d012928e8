"""Find where a hunk belongs in a file that was edited after the hunk was recorded.

Each place that holds the hunk's old or new lines is scored by the context found around it. The best one is
taken only if no other part of the file looks nearly as likely.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from memtui.frozen import frozen
from memtui.text.diff import CONTEXT, Hunk, without_line_ends
from memtui.text.twins import has_text, heading_level, is_section

# The edges of the file are context too. No real line can equal these, since none holds a line end.
_START, _END = "\nstart", "\nend"
# Context still counts if this many lines were inserted into it.
_SLACK = 3
_HEADING_WEIGHT = 3
# Another place is too likely if it has this share of the best score.
_RIVAL_SHARE = 2 / 3


@frozen
class HunkPlace:
    """The lines of a file that a hunk applies to."""

    start: int
    end: int
    is_done: bool = False
    """The hunk's new lines are there, not its old ones."""


@frozen
class Pattern:
    """A hunk without line ends. Both contexts have the nearest line first."""

    above: list[str]
    old: list[str]
    new: list[str]
    below: list[str]

    @cached_property
    def is_whole_section(self) -> bool:
        return is_section(self.old or self.new)

    @cached_property
    def repeats_a_neighbour(self) -> bool:
        """Whether a line of the context could be taken for one of the old lines."""
        return any(has_text(line) and line in self.old for line in self.above[:1] + self.below[:1])


@frozen
class _Match:
    place: HunkPlace
    above: list[int]
    """The positions at which lines of the context were found."""
    below: list[int]
    touches_above: bool
    """Nothing has come between the place and the text above it."""
    touches_below: bool


def patterns_of(hunks: Sequence[Hunk]) -> list[Pattern]:
    """Give each hunk its full context. Close hunks store a line only once, so they borrow from each other."""
    old_lines = {-1: _START}
    for hunk in hunks:
        first = hunk.old_start - len(hunk.above)
        old_lines.update(enumerate(without_line_ends(hunk.above + hunk.removed[:CONTEXT]), first))
        last_lines = hunk.removed[-CONTEXT:]
        first = hunk.old_start + len(hunk.removed) - len(last_lines)
        old_lines.update(enumerate(without_line_ends(last_lines + hunk.below), first))
    if hunks and len(hunks[-1].below) < CONTEXT:
        old_lines[max(old_lines) + 1] = _END
    patterns = []
    for hunk in hunks:
        start, end = hunk.old_start, hunk.old_start + len(hunk.removed)
        above = [old_lines[n] for n in range(start - 1, start - 1 - CONTEXT, -1) if n in old_lines]
        below = [old_lines[n] for n in range(end, end + CONTEXT) if n in old_lines]
        patterns.append(Pattern(above, without_line_ends(hunk.removed), without_line_ends(hunk.added), below))
    return patterns


def _weight(line: str) -> int:
    if line == _END or not has_text(line):  # the end of a file moves with every append
        return 0
    return _HEADING_WEIGHT if heading_level(line) else 1


def _is_most(found: Sequence[int], context: Sequence[str]) -> bool:
    """Say whether more than half of the context's lines of text were found."""
    return 2 * len(found) > sum(has_text(line) for line in context)


class Finder:
    """Searches one file, given as lines without their ends."""

    def __init__(self, lines: list[str], patterns: Sequence[Pattern]) -> None:
        self._lines = lines
        self._positions: dict[str, list[int]] = {}
        for pattern in patterns:
            openings = [next(filter(has_text, side), "") for side in (pattern.old, pattern.new)]
            self._positions |= {line: [] for line in (*pattern.above, *pattern.below, *openings)}
        for position in range(-1, len(lines) + 1):
            line = self._line(position)
            if line in self._positions:
                self._positions[line].append(position)

    def copies(self, text: list[str]) -> list[int]:
        """List where a pattern's old or new lines start. They must hold some text."""
        offset = next(n for n, line in enumerate(text) if has_text(line))
        starts = (position - offset for position in self._positions[text[offset]])
        return [start for start in starts if self._holds(start, text)]

    def section_around(self, place: HunkPlace) -> list[str]:
        """Return the other lines between the headings above and below a place."""
        start, end = place.start, place.end
        while start > 0 and not heading_level(self._lines[start - 1]):
            start -= 1
        while end < len(self._lines) and not heading_level(self._lines[end]):
            end += 1
        return self._lines[start : place.start] + self._lines[place.end : end]

    def find(self, pattern: Pattern) -> HunkPlace | None:
        """Return the one place where the pattern belongs, or None if there is doubt."""
        matches = [self._match(pattern, place) for place in self._places(pattern)]
        matches = [match for match in matches if self._is_plausible(pattern, match)]
        if not matches:
            return None
        matches.sort(key=lambda match: self._rank(pattern, match), reverse=True)
        best = matches[0]
        if len(matches) > 1 and self._rank(pattern, matches[1]) == self._rank(pattern, best):
            return None
        enough = self._score(best.above + best.below) * _RIVAL_SHARE
        return None if self._has_rival(pattern, best, enough) else best.place

    def has_context_elsewhere(self, pattern: Pattern, place: HunkPlace) -> bool:
        """Say whether most of the pattern's context is at some other place."""
        whole = sum(map(_weight, pattern.above + pattern.below))
        return self._has_rival(pattern, self._match(pattern, place), whole * _RIVAL_SHARE)

    def _line(self, position: int) -> str:
        if position < 0:
            return _START
        return self._lines[position] if position < len(self._lines) else _END

    def _holds(self, start: int, text: list[str]) -> bool:
        return 0 <= start <= len(self._lines) and self._lines[start : start + len(text)] == text

    def _places(self, pattern: Pattern) -> Iterator[HunkPlace]:
        for text, is_done in ((pattern.old, False), (pattern.new, True)):
            if any(map(has_text, text)):
                starts = self.copies(text)
            else:
                starts = [n for n in self._next_to_context(pattern, len(text)) if self._holds(n, text)]
            for start in starts:
                yield HunkPlace(start, start + len(text), is_done)

    def _next_to_context(self, pattern: Pattern, length: int) -> set[int]:
        """List where a run of `length` lines would start if a line of the context were still beside it."""
        starts: set[int] = set()
        for distance, line in enumerate(pattern.above):
            if has_text(line):
                starts.update(position + distance + 1 for position in self._positions[line])
                break
        for distance, line in enumerate(pattern.below):
            if has_text(line):
                starts.update(position - distance - length for position in self._positions[line])
                break
        return starts

    def _match(self, pattern: Pattern, place: HunkPlace) -> _Match:
        return _Match(
            place=place,
            above=self._find_context(pattern.above, place.start - 1, step=-1),
            below=self._find_context(pattern.below, place.end, step=1),
            touches_above=self._touches(pattern.above, place.start - 1, step=-1),
            touches_below=self._touches(pattern.below, place.end, step=1),
        )

    def _find_context(self, context: list[str], first: int, step: int) -> list[int]:
        """Walk away from a place, and list where the context's lines are. Stop at an unknown heading."""
        wanted = [line for line in context if has_text(line)]
        found = []
        for distance in range(len(context) + _SLACK):
            position = first + step * distance
            line = self._line(position)
            if line in wanted:
                found.append(position)
                wanted = wanted[wanted.index(line) + 1 :]
            elif heading_level(line):
                break
        return found

    def _touches(self, context: list[str], first: int, step: int) -> bool:
        for distance, line in enumerate(context):
            if self._line(first + step * distance) != line:
                return False
            if has_text(line):
                break
        return True

    def _lines_in_place(self, pattern: Pattern, place: HunkPlace) -> int:
        """Count the context's lines of text that are exactly as far from the place as they were."""
        expected = [(place.start - 1 - distance, line) for distance, line in enumerate(pattern.above)]
        expected += enumerate(pattern.below, place.end)
        return sum(self._line(position) == line for position, line in expected if _weight(line))

    def _score(self, positions: Collection[int]) -> int:
        return sum(_weight(self._line(position)) for position in positions)

    def _is_plausible(self, pattern: Pattern, match: _Match) -> bool:
        if not self._score(match.above + match.below):
            return False
        touches_both = match.touches_above and match.touches_below
        if match.place.is_done and not is_section(pattern.new) and not touches_both:
            return False  # what stands in the gap may be the old lines, edited
        if pattern.is_whole_section:
            return match.touches_above or match.touches_below
        # Lines belong to the section that they are in, so a heading below them proves nothing.
        own_heading = next(filter(heading_level, pattern.above), None)
        if own_heading and own_heading not in map(self._line, match.above):
            return False
        if touches_both:
            return _is_most(match.above + match.below, pattern.above + pattern.below)
        if pattern.repeats_a_neighbour:
            return False
        if _is_most(match.above, pattern.above):
            return match.touches_above or match.touches_below
        is_next_in_section = _weight(next(filter(has_text, pattern.below), "")) == 1
        return match.touches_below and is_next_in_section and _is_most(match.below, pattern.below)

    def _rank(self, pattern: Pattern, match: _Match) -> tuple[int, ...]:
        # Where lines were inserted at the very place, a section goes after them, and other text before.
        is_on_best_side = match.touches_below if pattern.is_whole_section else match.touches_above
        # A longer text is better evidence, except in a run of equal lines.
        length = 0 if pattern.repeats_a_neighbour else match.place.end - match.place.start
        return (
            self._score(match.above + match.below),
            match.touches_above + match.touches_below,
            self._lines_in_place(pattern, match.place),
            length,
            is_on_best_side,
        )

    def _has_rival(self, pattern: Pattern, best: _Match, enough: float) -> bool:
        """Say whether much of the context is also somewhere else, whatever stands in the middle there."""
        used = {*best.above, *best.below}
        for place in self._rival_places(pattern, enough):
            rival = self._match(pattern, place)
            if self._score({*rival.above, *rival.below} - used) >= enough:
                return True
        return False

    def _rival_places(self, pattern: Pattern, enough: float) -> Iterator[HunkPlace]:
        """Yield the places that could reach that score. Rare lines go first, so common ones are skipped."""
        context = [(line, distance, True) for distance, line in enumerate(pattern.above)]
        context += [(line, distance, False) for distance, line in enumerate(pattern.below)]
        context = [item for item in context if _weight(item[0])]
        context.sort(key=lambda item: len(self._positions[item[0]]))
        within_reach = sum(_weight(line) for line, _, _ in context)
        for line, distance, is_above in context:
            if within_reach < enough:
                return
            within_reach -= _weight(line)
            for position in self._positions[line]:
                for length in {len(pattern.old), len(pattern.new)}:
                    start = position + distance + 1 if is_above else position - distance - length
                    yield HunkPlace(start, start + length)
