"""Render two texts side by side or one above the other, with the changed words marked."""

from collections.abc import Iterator
from itertools import zip_longest

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.text import Text

from memtui.frozen import frozen
from memtui.queries.compare import Comparison, Fold, ParagraphPair, Words, compare
from memtui.text.display import counted
from memtui.ui.key_hints import key_for
from memtui.ui.render.parts import Divider, Hanging, marked, slow_if_long
from memtui.ui.styles import block, joined, secret_mask

_SEPARATOR = " │ "
_MIN_COLUMN_WIDTH = 6


def comparison_page(
    old: str, new: str, side_by_side: bool, unfolded: bool, is_policy: bool = False
) -> Iterator[RenderableType]:
    """Compare two texts, and yield their differences. If one is empty, a single column is used."""
    yield from slow_if_long(old, new)
    comparison = compare(secret_mask(old), secret_mask(new), is_policy)
    yield from compared_lines(comparison, side_by_side and bool(old and new), unfolded)


def compared_lines(
    comparison: Comparison, side_by_side: bool, unfolded: bool, can_unfold: bool = True
) -> Iterator[RenderableType]:
    """Yield a comparison's lines. Unless `unfolded`, equal paragraphs become a count."""
    hint = f"; {key_for('folds')} shows them" if can_unfold else ""
    for loosening in comparison.loosens:
        yield marked("⚠ loosens", "warning", loosening)
    if comparison.verdict and not unfolded:
        yield Text(f"{comparison.verdict} Type {key_for('folds')} to show the text.", "muted")
    else:
        rows = comparison.rows if unfolded else comparison.folded()
        for row in rows:
            if isinstance(row, Fold):
                yield Text(f"  ⋯ {counted(row.rows, 'paragraph')} the same{hint}", "faint")
            elif side_by_side:
                yield _SideBySide(row)
            else:
                yield from _unified_lines(row)
    if comparison.metadata:
        yield Divider("metadata")
    for key, before, after in comparison.metadata:
        yield _metadata_line(key, before, after)


@frozen
class _SideBySide:
    pair: ParagraphPair

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width = max(_MIN_COLUMN_WIDTH, (options.max_width - len(_SEPARATOR)) // 2)
        columns = [side.rows(console, width) if side else () for side in _draw_sides(self.pair)]
        for left, right in zip_longest(*columns, fillvalue=Text()):
            padding = " " * (width - left.cell_len)
            yield Text.assemble(left, padding, (_SEPARATOR, "faint"), right)


def _unified_lines(pair: ParagraphPair) -> Iterator[Hanging]:
    old, new = _draw_sides(pair)
    if old and not pair.is_same:
        yield old
    if new:
        yield new


def _draw_sides(pair: ParagraphPair) -> tuple[Hanging | None, Hanging | None]:
    """Return the old and the new paragraph. A side that has no such paragraph is None."""
    if pair.is_same:
        return _draw_side(pair.old, " ", "muted"), _draw_side(pair.new, " ", "muted")
    return _draw_side(pair.old, "-", "removed"), _draw_side(pair.new, "+", "added")


def _draw_side(words: Words | None, mark: str, style: str) -> Hanging | None:
    if words is None:
        return None
    runs = [block(text, f"{style}-word" if is_changed else style) for text, is_changed in words]
    return marked(mark, style, Text.assemble(*runs))


def _metadata_line(key: str, before: str, after: str) -> Hanging:
    if not after:
        mark = "-"
    elif not before:
        mark = "+"
    else:
        mark = "~"
    values = joined([block(before, "removed"), block(after, "added")], " → ")
    return marked(mark, "muted", Text.assemble(block(f"{key} ", "muted"), values))
