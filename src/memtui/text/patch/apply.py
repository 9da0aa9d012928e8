"""Apply a diff to a file that may have been edited since: change the right lines, or refuse."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from memtui.errors import Conflict
from memtui.text.content import (
    Text,
    hashed_prefix,
    line_end,
    split_end,
    split_lines,
    text_sha256,
    with_lf,
    with_line_end,
)
from memtui.text.diff import FileDiff, Hunk, join_lines, without_line_ends
from memtui.text.patch.hunk_search import Finder, HunkPlace, Pattern, patterns_of
from memtui.text.twins import Twins, count_twins, has_text, heading_level, key_lines, key_of, lines_outside


class Patched(NamedTuple):
    text: Text | None
    was_done: bool
    """Some or all of the change was in the file already."""


def apply_diff(diff: FileDiff, current: Text | None) -> Text | None:
    """Return `current` with the change made. Raise Conflict if that cannot be done safely."""
    return patch(diff, current).text


def patch(diff: FileDiff, current: Text | None) -> Patched:
    """Make the parts of the change that `current` lacks. Raise Conflict if that cannot be done safely."""
    assert diff.hunks is not None
    if diff.short:
        path = diff.missing_in or diff.path
        raise Conflict(f"{path} has been edited since, and no longer has the text that was moved there")
    current_sha256 = text_sha256(current.content) if current else None
    is_untouched = current_sha256 == diff.before_sha256
    if not is_untouched and current_sha256 == diff.after_sha256:
        return Patched(current, was_done=True)
    if current and not diff.hunks and diff.before_sha256 == diff.after_sha256:
        return Patched(Text(current.content, diff.encoding), was_done=False)  # only its encoding changed
    if diff.before_sha256 is None:
        return _create(diff, current)
    if current is None:
        if any(hunk.added for hunk in diff.hunks):
            raise Conflict(f"{diff.path} has been moved or removed since")
        return Patched(None, was_done=True)
    if diff.after_sha256 is None:
        if not is_untouched:
            raise Conflict(f"{diff.path} has been edited since")
        return Patched(None, was_done=False)

    lines = split_lines(current.content)
    places = _recorded_places(diff.hunks)
    if not is_untouched and not _was_only_appended_to(diff, lines):
        places = _search(diff, without_line_ends(lines))
    default_end = line_end(current.content) if "\n" in current.content else diff.line_end
    content = _rewrite(lines, diff.hunks, places, default_end)
    return Patched(Text(content, current.encoding), was_done=any(place.is_done for place in places))


def _create(diff: FileDiff, current: Text | None) -> Patched:
    content = diff.whole_text or ""
    if current is None:
        return Patched(Text(content, diff.encoding), was_done=False)
    if content and with_lf(current.content).startswith(with_lf(content)):
        return Patched(current, was_done=True)
    raise Conflict(f"{diff.path} has been created again since")


def _recorded_places(hunks: Sequence[Hunk]) -> list[HunkPlace]:
    return [HunkPlace(hunk.old_start, hunk.old_start + len(hunk.removed)) for hunk in hunks]


def _was_only_appended_to(diff: FileDiff, lines: list[str]) -> bool:
    """Say whether every line is where it was, and the new lines at the end have no bearing on the change."""
    assert diff.before_sha256
    length = hashed_prefix(lines, diff.before_sha256)
    if length is None:
        return False
    appended = set(map(key_of, lines[length:]))
    return all(appended.isdisjoint(key_lines(hunk.added)) for hunk in diff.hunks or ())


def _search(diff: FileDiff, lines: list[str]) -> list[HunkPlace]:
    """Find each hunk by its context, then check that nothing would be doubled or wrongly removed."""
    hunks = diff.hunks or ()
    patterns = patterns_of(hunks)
    finder = Finder(lines, patterns)
    recorded: Sequence[Twins | None] = diff.twins if len(diff.twins) == len(hunks) else [None] * len(hunks)
    places = []
    for hunk, pattern, twins in zip(hunks, patterns, recorded, strict=True):
        place = _place_of(pattern, twins, finder)
        if place is None:
            raise _edited(diff, hunk)
        places.append(place)

    pending = [(hunk, place) for hunk, place in zip(hunks, places, strict=True) if not place.is_done]
    for (_, earlier), (hunk, later) in pairwise(pending):
        if later.start < earlier.end:
            raise _edited(diff, hunk)

    rest = lines_outside(lines, sorted((place.start, place.end) for place in places))
    counted = count_twins([(pattern.old, pattern.new) for pattern in patterns], rest)
    for hunk, pattern, place, twins, now in zip(hunks, patterns, places, recorded, counted, strict=True):
        then = twins or Twins(0, 0)  # an older entry has no numbers, so any copy may be a new one
        if place.is_done:
            if now.of_removed > then.of_removed:  # the old lines were not removed, but moved
                raise _edited(diff, hunk)
            if now.of_added < then.of_added:  # what looks like the new lines may be their twin
                raise _edited(diff, hunk)
        elif now.of_removed < then.of_removed:  # one copy has gone, and it may be the one that we look for
            raise _edited(diff, hunk)
        elif now.of_added > then.of_added and _would_double(pattern, place, finder):
            raise Conflict(f"{diff.path} already has some of the text that would be put back")
    return places


def _edited(diff: FileDiff, hunk: Hunk) -> Conflict:
    return Conflict(f"{diff.path} has been edited since, near line {hunk.old_start + 1}")


def _place_of(pattern: Pattern, twins: Twins | None, finder: Finder) -> HunkPlace | None:
    """Find a hunk. A whole section that had no twin is known by its own text, wherever it is now."""
    if pattern.is_whole_section and not pattern.new:
        starts = finder.copies(pattern.old)
        if len(starts) == 1:
            place = HunkPlace(starts[0], starts[0] + len(pattern.old))
            # An older entry has no numbers, so there the context must not point somewhere else.
            had_twin = twins.of_removed > 0 if twins else finder.has_context_elsewhere(pattern, place)
            if not had_twin:
                return place
    if pattern.is_whole_section and not pattern.old and twins and twins.of_added == 0:
        section = _without_blank_edges(pattern.new)
        starts = finder.copies(section)
        if starts:
            return HunkPlace(starts[0], starts[0] + len(section), is_done=True)
    return finder.find(pattern)


def _without_blank_edges(lines: list[str]) -> list[str]:
    positions = [position for position, line in enumerate(lines) if has_text(line)]
    return lines[positions[0] : positions[-1] + 1]


def _would_double(pattern: Pattern, place: HunkPlace, finder: Finder) -> bool:
    """Say whether a new copy of the hunk's new lines is that same text, put back by someone else."""
    if not any(map(has_text, pattern.old)) or any(map(heading_level, pattern.new)):
        return True
    # The lines that replaced it are still there, so only a copy in the same section is the same text.
    nearby = set(map(key_of, finder.section_around(place)))
    return not nearby.isdisjoint(key_lines(pattern.new))


def _rewrite(lines: list[str], hunks: Sequence[Hunk], places: Sequence[HunkPlace], default_end: str) -> str:
    result: list[str] = []
    done = 0
    for hunk, place in zip(hunks, places, strict=True):
        if place.is_done:
            continue
        result += lines[done : place.start]
        if _ends_differ(hunk, lines, place):
            result += [with_line_end(line, default_end) for line in hunk.added]
        else:
            result += hunk.added
        done = place.end
    result += lines[done:]
    return join_lines(result, default_end)


def _ends_differ(hunk: Hunk, lines: list[str], place: HunkPlace) -> bool:
    """Say whether the file's line ends were converted after the hunk was recorded."""
    recorded = hunk.above + hunk.removed + hunk.below
    found = lines[max(0, place.start - len(hunk.above)) : place.end + len(hunk.below)]
    pairs = zip(map(split_end, recorded), map(split_end, found), strict=False)
    return any(then == now and old and new and old != new for (then, old), (now, new) in pairs)
