"""Write the body of an entry in format 2, and read it back. docs/formats.md is the specification."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from memtui.store.audit.diffs import escape_line, unescape_line
from memtui.text.diff import FileDiff
from memtui.text.display import counted, escape, unescape
from memtui.text.regex import Regex
from memtui.text.spans import Neighbour, Place, ShortHunk, Span

_OPENING, _CLOSING = "```diff\n", "```\n"
_FILE_MARK = "=== "
_LINE = Regex(r"(.*)\n")
_ENDS = {"lf": "\n", "crlf": "\r\n", "none": ""}
_END_NAMES = {end: name for name, end in _ENDS.items()}
# "@@ -12 +12 @@ 2:1a2b3c4d _ | _ t:5e6f7a8b"
_HUNK_HEADER = Regex(r"@@ -(\d+) \+(\d+) @@([^|]*)\|([^|]*)")
_NEIGHBOUR = Regex(r"(?:_|([1-6tr]):([0-9a-f]{8}))(?:/(lf|crlf|none))?")
# "40 lines to notes/a.md:3; 2.1a2b3c4d.5e6f…; ##|../"
_SPAN = Regex(
    r"(?P<count>[1-9][\d,]*) lines? "
    r"(?:(?:to|from) (?P<path>.+):(?P<line>\d+)|in git blob (?P<blob>[0-9a-f]{40,64})|in the log); "
    r"(?P<anchor>\d+)\.(?P<checksum>[0-9a-f]{8})\.(?P<digest>[0-9a-f]+)(?P<no_end>/none)?"
    r"(?:; (?P<parts>\S*))?",
    re.DOTALL,
)
# An escaped character starts with a letter, so no line of text starts like this.
_SPAN_START = Regex(r"⟦\d")


def text_in_header(diff: FileDiff) -> str:
    """Return the one span that is a whole file, if the header can have it. Then the body has no block."""
    if diff.verb == "changed" or len(diff.short) != 1:
        return ""
    [hunk] = diff.short
    items = hunk.removed + hunk.added
    span = items[0]
    # The folders in a link are the file's own text, and `redact` cannot take text out of a header.
    if len(items) > 1 or not isinstance(span, Span) or any(part.strip("#./") for part in span.parts):
        return ""
    return _render_span(span, "to" if hunk.removed else "from")


def parse_text_in_header(written: str, is_removed: bool) -> list[ShortHunk]:
    lines = _HunkLines()
    side = lines.removed if is_removed else lines.added
    side.append(_parse_span(written))
    return [lines.as_hunk()]


def render_body(diffs: Sequence[FileDiff]) -> str:
    """Write one fenced block for all the files. Every line of text has a mark, so none can close it."""
    if not diffs:
        return ""
    text = io.StringIO()
    text.write(_OPENING)
    for diff in diffs:
        text.write(f"{_FILE_MARK}{diff.verb} {escape(diff.path)}\n")
        text.writelines(_render_hunks(diff))
    text.write(_CLOSING)
    return text.getvalue()


def _render_hunks(diff: FileDiff) -> Iterator[str]:
    # A diff that is not short holds all its lines, and has no context.
    whole = (ShortHunk(h.old_start, h.new_start, (), h.removed, h.added, ()) for h in diff.hunks or ())
    for hunk in diff.short or whole:
        if diff.verb == "changed":
            above = [_render_neighbour(line, diff.line_end) for line in hunk.above]
            below = [_render_neighbour(line, diff.line_end) for line in hunk.below]
            yield " ".join([f"@@ -{hunk.old_start + 1} +{hunk.new_start + 1} @@", *above, "|", *below]) + "\n"
        for mark, direction, items in (("-", "to", hunk.removed), ("+", "from", hunk.added)):
            for item in items:
                if isinstance(item, Span):
                    yield f"{mark}⟦{_render_span(item, direction)}⟧\n"
                else:
                    yield f"{mark}{escape_line(item, diff.line_end)}\n"


def _render_neighbour(neighbour: Neighbour, default_end: str) -> str:
    written = f"{neighbour.kind}:{neighbour.checksum}" if neighbour.checksum else neighbour.kind
    if neighbour.end != default_end:
        written += f"/{_END_NAMES[neighbour.end]}"
    return written


def _render_span(span: Span, direction: str) -> str:
    place = "in the log"
    if span.place.path:
        place = f"{direction} {escape(span.place.path)}:{span.place.line}"
    elif span.place.blob:
        place = f"in git blob {span.place.blob}"
    written = f"{counted(span.count, 'line')} {place}; {span.anchor}.{span.anchor_checksum}.{span.digest}"
    if not span.has_last_end:
        written += "/none"
    if span.parts:
        written += "; " + "|".join(span.parts)
    return written


@dataclass
class _HunkLines:
    """One hunk, as it is read."""

    old_start: int = 0
    new_start: int = 0
    above: tuple[Neighbour, ...] = ()
    below: tuple[Neighbour, ...] = ()
    removed: list[str | Span] = field(default_factory=list)
    added: list[str | Span] = field(default_factory=list)

    def as_hunk(self) -> ShortHunk:
        return ShortHunk(
            old_start=self.old_start,
            new_start=self.new_start,
            above=self.above,
            removed=tuple(self.removed),
            added=tuple(self.added),
            below=self.below,
        )


def parse_body(body: str, line_ends: Sequence[str]) -> list[list[ShortHunk]]:
    """Return the hunks of each file, in order. Raise ValueError if `render_body` did not write `body`."""
    files: list[list[_HunkLines]] = []
    for match in _LINE.finditer(body):
        line = match[1]
        if line.startswith(_FILE_MARK):
            files.append([])
        elif not 0 < len(files) <= len(line_ends):
            continue
        elif line.startswith("@@ "):
            files[-1].append(_parse_hunk_header(line, line_ends[len(files) - 1]))
        elif line.startswith(("-", "+")):
            if not files[-1]:  # a whole file has no hunk header
                files[-1].append(_HunkLines())
            hunk = files[-1][-1]
            side = hunk.removed if line[0] == "-" else hunk.added
            side.append(_parse_item(line[1:], line_ends[len(files) - 1]))
    if len(files) != len(line_ends):
        raise ValueError("its body and its header list different files")
    return [[hunk.as_hunk() for hunk in hunks] for hunks in files]


def _parse_hunk_header(line: str, default_end: str) -> _HunkLines:
    match = _HUNK_HEADER.fullmatch(line)
    if not match:
        raise ValueError(f"not a hunk header: {line}")
    return _HunkLines(
        old_start=int(match[1]) - 1,
        new_start=int(match[2]) - 1,
        above=tuple(_parse_neighbour(word, default_end) for word in match[3].split()),
        below=tuple(_parse_neighbour(word, default_end) for word in match[4].split()),
    )


def _parse_neighbour(word: str, default_end: str) -> Neighbour:
    match = _NEIGHBOUR.fullmatch(word)
    if not match:
        raise ValueError(f"not a line's checksum: {word}")
    kind, checksum, end_name = match.groups()
    return Neighbour(kind or "_", checksum or "", _ENDS.get(end_name, default_end))


def _parse_item(written: str, default_end: str) -> str | Span:
    if _SPAN_START.match(written):
        return _parse_span(written[1:-1])
    return unescape_line(written, default_end)


def _parse_span(written: str) -> Span:
    match = _SPAN.fullmatch(written)
    if not match:
        raise ValueError(f"not a reference to lines: {written}")
    return Span(
        count=int(match["count"].replace(",", "")),
        anchor=int(match["anchor"]),
        anchor_checksum=match["checksum"],
        digest=match["digest"],
        parts=() if match["parts"] is None else tuple(match["parts"].split("|")),
        place=Place(unescape(match["path"] or ""), int(match["line"] or 0), match["blob"] or ""),
        has_last_end=not match["no_end"],
    )
