"""Two texts compared, side by side or unified, with the changed words marked."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.text import Text

from memtui.queries.compare import Comparison, Fold, ParagraphPair, Words, compare
from memtui.text.display import counted
from memtui.ui.render.parts import Divider, Hanging, marked, slow_if_long
from memtui.ui.styles import block, joined, secret_mask


def _words(words: Words, style: str) -> Text:
    return Text.assemble(
        *(block(text, f"{style}-word" if is_changed else style) for text, is_changed in words)
    )


def _sides(row: ParagraphPair) -> list[tuple[Text, Text] | None]:
    """The mark and the text of each side."""
    looks = [("  ", "muted")] * 2 if row.is_same else [("- ", "removed"), ("+ ", "added")]
    return [
        None if words is None else (Text(mark, style), _words(words, style))
        for words, (mark, style) in zip((row.old, row.new), looks, strict=True)
    ]


@dataclass(frozen=True)
class _SideBySide:
    row: ParagraphPair

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width = max(6, (options.max_width - 3) // 2)
        columns = [list(Hanging(*side).rows(console, width)) if side else [] for side in _sides(self.row)]
        for left, right in zip_longest(*columns, fillvalue=Text()):
            yield Text.assemble(left, " " * (width - left.cell_len), (" │ ", "faint"), right)


def comparison_page(
    old: str, new: str, has_sides: bool, unfolded: bool, is_policy: bool = False
) -> Iterator[RenderableType]:
    yield from slow_if_long(old, new)
    yield from compared_lines(
        compare(secret_mask(old), secret_mask(new), is_policy), has_sides and bool(old and new), unfolded
    )


def compared_lines(
    comparison: Comparison, has_sides: bool, unfolded: bool, hint: str = "; o unfolds"
) -> Iterator[RenderableType]:
    yield from (marked("⚠ loosens", "warning", what) for what in comparison.loosens)
    if comparison.verdict and not unfolded:
        yield Text(f"{comparison.verdict} o shows it.", "muted")
    else:
        for row in comparison.rows if unfolded else comparison.folded():
            if isinstance(row, Fold):
                yield Text(f"  ⋯ {counted(row.rows, 'paragraph')} the same{hint}", "faint")
            elif has_sides:
                yield _SideBySide(row)
            else:
                yield from (Hanging(*side) for side in _sides(row)[row.is_same :] if side)
    if comparison.metadata:
        yield Divider("metadata")
    for key, before, after in comparison.metadata:
        values = joined([block(before, "removed"), block(after, "added")], " → ")
        mark = "~" if before and after else "+" if after else "-"
        yield marked(mark, "muted", Text.assemble(block(f"{key} ", "muted"), values))
