"""Pieces that several pages are made of."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from rich.console import Console, ConsoleOptions, OverflowMethod, RenderableType, RenderResult
from rich.text import Text

from memtui.model.finding import Finding, Severity
from memtui.text.content import split_end, split_lines
from memtui.text.diff import FileDiff, moved_lines, paired_moves
from memtui.ui.styles import block, line, secret_mask
from memtui.ui.widgets.text_view import SLOW

LONG = 20_000
_SHORT_MARK, _NARROWEST_COLUMN = 8, 40
SEVERITY_MARKS = {Severity.ERROR: "✗", Severity.WARNING: "⚠", Severity.NOTE: "·"}
_DIFF_STYLES = {"+": "added", "-": "removed", " ": ""}


@dataclass(frozen=True)
class Hanging:
    """Text that wraps beside its mark, or below it if that would leave too narrow a column."""

    mark: Text
    text: Text

    def rows(self, console: Console, width: int) -> Iterator[Text]:
        indent, text, mark = self.mark.cell_len, self.text, self.mark
        if indent > _SHORT_MARK and width - indent < _NARROWEST_COLUMN:
            indent, text, mark = 2, Text.assemble(mark, text), Text()
        for position, wrapped in enumerate(text.wrap(console, max(4, width - indent), overflow="fold")):
            yield Text.assemble(" " * indent if position else mark, wrapped)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield from self.rows(console, options.max_width)


@dataclass(frozen=True)
class Clipped:
    """One row, however long the text is."""

    text: Text
    overflow: OverflowMethod = "ellipsis"

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        clipped = self.text.copy()
        clipped.truncate(options.max_width, overflow=self.overflow)
        yield clipped


@dataclass(frozen=True)
class Divider:
    title: str = ""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        titled = Hanging(Text("── ", "faint"), line(self.title, "strong"))
        *above, last = titled.rows(console, options.max_width) if self.title else [Text()]
        yield from above
        gap = " " * (0 < last.cell_len < options.max_width)
        yield Text.assemble(last, gap, ("─" * (options.max_width - last.cell_len - len(gap)), "faint"))


def marked(mark: str, style: str, text: str | Text) -> Hanging:
    return Hanging(Text(f"{mark} ", style), block(text) if isinstance(text, str) else text)


def labelled(label: str, value: str) -> Hanging:
    return Hanging(Text(f"{label} ", "muted"), block(value))


def slow_if_long(*texts: str) -> Iterator[RenderableType]:
    if sum(map(len, texts)) > LONG:
        yield SLOW


def source_lines(text: str) -> Iterator[RenderableType]:
    yield from slow_if_long(text)
    yield from (block(split_end(one)[0]) for one in split_lines(secret_mask(text)))


def diff_lines(diffs: Iterable[FileDiff]) -> Iterator[RenderableType]:
    for diff, source in paired_moves(list(diffs)):
        if source:
            yield Divider(f"{source.path} → {diff.path.rpartition('/')[0]}/")
            yield from (
                _changed_line(mark, text) for mark, text in secret_mask.diff(moved_lines(source, diff))
            )
            continue
        yield Divider(diff.path + {"created": " (new)", "removed": " (removed)"}.get(diff.verb, ""))
        if diff.hunks is None:
            yield Text("This diff is private to another clone, or is damaged.", "muted")
        for hunk in diff.hunks or ():
            if diff.verb == "changed":
                yield Text(hunk.header, "faint")
            for mark, text in secret_mask.diff(hunk.marked_lines()):
                is_context = mark == " "
                yield (
                    Clipped(block(f"  {split_end(text)[0]}", "muted"))
                    if is_context
                    else _changed_line(mark, text)
                )


def _changed_line(mark: str, text: str) -> Hanging:
    style = _DIFF_STYLES[mark]
    return Hanging(Text(f"{mark} ", style), block(split_end(text)[0], style))


def finding_lines(findings: Iterable[Finding]) -> Iterator[RenderableType]:
    for finding in findings:
        yield marked(SEVERITY_MARKS[finding.severity], finding.severity, str(finding))


def age(day: date | None, today: date) -> str:
    if day is None:
        return ""
    days = (today - day).days
    if days <= 0:
        return "today" if days == 0 else "future"
    return f"{days} d" if days < 100 else f"{days // 30} mo" if days < 730 else f"{days // 365} y"
