"""Pieces that several pages are made of."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date

from rich.console import Console, ConsoleOptions, OverflowMethod, RenderableType, RenderResult
from rich.text import Text

from memtui.frozen import frozen
from memtui.model.finding import Finding, Severity
from memtui.text.content import split_end, split_lines
from memtui.text.diff import FileDiff, moved_lines, paired_moves
from memtui.text.moved_lines import MOVED, MarkedLines, ShownDiff, with_moves_shown_once
from memtui.ui.styles import block, line, secret_mask
from memtui.ui.widgets.text_view import SLOW

SEVERITY_MARKS = {Severity.ERROR: "✗", Severity.WARNING: "⚠", Severity.NOTE: "·"}

_LONG_TEXT = 20_000
"""A page with more characters than this is laid out on a thread."""
_MAX_SHORT_MARK = 8
_MIN_COLUMN_WIDTH = 40
_DIFF_STYLES = {"+": "added", "-": "removed", " ": "", MOVED: "muted"}
_FILE_SUFFIXES = {"created": " (new)", "removed": " (removed)"}


@frozen
class Hanging:
    """Text with a hanging indent: it wraps beside its mark, or below a mark that leaves too little room."""

    mark: Text
    text: Text

    def rows(self, console: Console, width: int) -> Iterator[Text]:
        mark, text = self.mark, self.text
        indent = mark.cell_len
        if indent > _MAX_SHORT_MARK and width - indent < _MIN_COLUMN_WIDTH:
            text = Text.assemble(mark, text)
            mark = Text()
            indent = 2
        prefix = mark
        for row in text.wrap(console, max(4, width - indent), overflow="fold"):
            yield Text.assemble(prefix, row)
            prefix = Text(" " * indent)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield from self.rows(console, options.max_width)


@frozen
class Clipped:
    """Text that is cut to one row."""

    text: Text
    overflow: OverflowMethod = "ellipsis"

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        clipped = self.text.copy()
        clipped.truncate(options.max_width, overflow=self.overflow)
        yield clipped


@frozen
class Divider:
    """A horizontal line across the page, with an optional title."""

    title: str = ""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width = options.max_width
        last_row = Text()
        if self.title:
            heading = marked("──", "faint", line(self.title, "strong"))
            *first_rows, last_row = heading.rows(console, width)
            yield from first_rows
        if 0 < last_row.cell_len < width:
            last_row.append(" ")
        yield Text.assemble(last_row, ("─" * (width - last_row.cell_len), "faint"))


def marked(mark: str, style: str, text: str | Text) -> Hanging:
    """Return `text` after a mark that is drawn in `style`."""
    if isinstance(text, str):
        text = block(text)
    return Hanging(Text(f"{mark} ", style), text)


def labelled(label: str, value: str) -> Hanging:
    return marked(label, "muted", value)


def fact_lines(facts: Mapping[str, str]) -> Iterator[RenderableType]:
    """Yield a labelled line for each fact that has a value."""
    for label, value in facts.items():
        if value:
            yield labelled(line(label).plain, value)  # a label can be a key from a file's header


def finding_lines(findings: Iterable[Finding]) -> Iterator[RenderableType]:
    for finding in findings:
        yield marked(SEVERITY_MARKS[finding.severity], finding.severity, str(finding))


def slow_if_long(*texts: str) -> Iterator[RenderableType]:
    """Yield `SLOW` if the texts are long, so that the rest of the page is laid out on a thread."""
    if sum(len(text) for text in texts) > _LONG_TEXT:
        yield SLOW


def source_lines(text: str) -> Iterator[RenderableType]:
    """Yield a text line by line as it is written, with its secrets masked."""
    yield from slow_if_long(text)
    for source_line in split_lines(secret_mask(text)):
        content, _ = split_end(source_line)
        yield block(content)


def diff_lines(diffs: Iterable[FileDiff]) -> Iterator[RenderableType]:
    """Yield the diff of each file. Text that moves is shown once."""
    pairs = paired_moves(list(diffs))
    masked = [
        ShownDiff(diff, [secret_mask.diff(hunk.marked_lines()) for hunk in diff.hunks or ()])
        for diff, source in pairs
        if not source
    ]
    shown = iter(with_moves_shown_once(masked))
    for diff, source in pairs:
        if source:
            yield from _move_lines(source, diff)
        else:
            yield from _file_diff_lines(*next(shown))


def _move_lines(source: FileDiff, target: FileDiff) -> Iterator[RenderableType]:
    folder = target.path.rpartition("/")[0]
    yield Divider(f"{source.path} → {folder}/")
    for mark, text in secret_mask.diff(moved_lines(source, target)):
        yield _changed_line(mark, text)


def _file_diff_lines(diff: FileDiff, hunks: Sequence[MarkedLines]) -> Iterator[RenderableType]:
    yield Divider(diff.path + _FILE_SUFFIXES.get(diff.verb, ""))
    if diff.hunks is None:
        yield Text("This diff cannot be shown: only another clone has it, or it is damaged.", "muted")
        return
    for hunk, lines in zip(diff.hunks, hunks, strict=True):
        if diff.verb == "changed":
            yield Text(hunk.header, "faint")
        for mark, text in lines:
            if mark == " ":
                content, _ = split_end(text)
                yield Clipped(block(f"  {content}", "muted"))
            else:
                yield _changed_line(mark, text)


def _changed_line(mark: str, text: str) -> Hanging:
    style = _DIFF_STYLES[mark]
    content, _ = split_end(text)
    return marked(mark, style, block(content, style))


def age(day: date | None, today: date) -> str:
    """Return the time since a day in a few characters, such as "3 d" or "2 y"."""
    if day is None:
        return ""
    days = (today - day).days
    if days < 0:
        return "future"
    if days == 0:
        return "today"
    if days < 100:
        return f"{days} d"
    if days < 730:
        return f"{days // 30} mo"
    return f"{days // 365} y"


def describe_age(event: str, short_age: str) -> str:
    """Return a phrase such as "verified 3 d ago" or "verified today", or nothing if there is no age."""
    if not short_age:
        return ""
    if short_age[0].isdigit():
        return f"{event} {short_age} ago"
    return f"{event} {short_age}"
