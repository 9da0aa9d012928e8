"""Make a short diff whole again, from the texts that have its lines."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from memtui.text.diff import FileDiff, Hunk
from memtui.text.display import counted
from memtui.text.spans import Haystack, Neighbour, Span

Search = Callable[[Span], Iterable[Haystack]]
"""Yields the texts that may have a span's lines, the cheapest first."""

_UNKNOWN_TEXT = "⟦a line that has changed since⟧"
_UNKNOWN_RULE = "-- - --"


def filled(diff: FileDiff, search: Search, file: Haystack) -> FileDiff:
    """Return the diff with its lines, and with the context that `file` still has.

    A span that is not found becomes one line that describes it, and then the diff stays short.
    """
    if not diff.short:
        return diff
    found = {span: _find(span, search, diff.line_end) for hunk in diff.short for span in hunk.spans}
    hunks = []
    for hunk in diff.short:
        removed = _lines(hunk.removed, found, diff.line_end, "to")
        added = _lines(hunk.added, found, diff.line_end, "from")
        texts = (file, Haystack(removed + added))
        hunks.append(
            Hunk(
                old_start=hunk.old_start,
                new_start=hunk.new_start,
                above=tuple(_context_line(neighbour, texts) for neighbour in hunk.above),
                removed=removed,
                added=added,
                below=tuple(_context_line(neighbour, texts) for neighbour in hunk.below),
            )
        )
    missing = next((span for span, lines in found.items() if lines is None), None)
    if not missing:
        return replace(diff, hunks=tuple(hunks), short=(), missing_in="")
    was_removed = any(missing in hunk.removed for hunk in diff.short)
    return replace(diff, hunks=tuple(hunks), missing_in=missing.place.path if was_removed else diff.path)


def _find(span: Span, search: Search, end: str) -> list[str] | None:
    for haystack in search(span):
        lines = haystack.find(span, end)
        if lines:
            return lines
    return None


def _lines(
    items: Sequence[str | Span], found: Mapping[Span, list[str] | None], end: str, direction: str
) -> tuple[str, ...]:
    lines = []
    for item in items:
        if isinstance(item, str):
            lines.append(item)
        else:
            lines += found[item] or [_describe(item, direction) + end]
            if not item.has_last_end:
                lines[-1] = lines[-1].removesuffix(end)
    return tuple(lines)


def _describe(span: Span, direction: str) -> str:
    lines = counted(span.count, "line")
    if span.place.path:
        return f"⟦{lines} moved {direction} {span.place.path}:{span.place.line}, and changed since⟧"
    return f"⟦{lines} that the log no longer has⟧"


def _context_line(neighbour: Neighbour, texts: Sequence[Haystack]) -> str:
    """Return the line. If it has gone, return one of the same kind that matches nothing."""
    if neighbour.kind == "_":
        return neighbour.end
    for text in texts:
        if neighbour.checksum in text.by_checksum:
            return text.by_checksum[neighbour.checksum] + neighbour.end
    if neighbour.kind == "r":
        return _UNKNOWN_RULE + neighbour.end
    if neighbour.kind == "t":
        return _UNKNOWN_TEXT + neighbour.end
    return f"{'#' * int(neighbour.kind)} {_UNKNOWN_TEXT}{neighbour.end}"


def is_known_line(line: str) -> bool:
    """Tell whether a line of context is the real one, and no stand-in for a line that has gone."""
    return _UNKNOWN_TEXT not in line and line.strip() != _UNKNOWN_RULE
