"""Draw a profile's growth as a column chart over time."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.text import Text

from memtui.frozen import frozen
from memtui.queries.budget.growth import Point
from memtui.text.display import format_token_count
from memtui.ui.render.parts import Divider

_HEIGHT = 5
_AXIS_WIDTH = 7
_MIN_WIDTH, _MAX_WIDTH = 8, 72
_BLOCKS = " ▁▂▃▄▅▆▇█"
"""A cell that is filled by 0 to 8 eighths."""


def growth_lines(points: Sequence[Point] | None, limit: int) -> Iterator[RenderableType]:
    """Yield the growth section of a profile's page. `points` is None while git is still being read."""
    yield Divider("growth")
    if points is None:
        yield Text("Reading git history…", "muted")
    elif len(points) < 2:
        yield Text("No history yet: its files have not been committed.", "muted")
    else:
        yield Chart(points, limit)


@frozen
class Chart:
    """Columns of tokens from the first point to the last, with a dashed line at the limit."""

    points: Sequence[Point]
    limit: int

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width = max(_MIN_WIDTH, min(_MAX_WIDTH, options.max_width - _AXIS_WIDTH))
        columns = self._sample(width)
        for row in reversed(range(_HEIGHT)):
            yield self._draw_row(row, columns)
        first, last = self.points[0], self.points[-1]
        start_date = f"{first.time:%Y-%m-%d}"
        yield Text(" " * _AXIS_WIDTH + start_date + "now".rjust(max(4, width - len(start_date))), "muted")
        yield Text(f"{first.tokens:,} → {last.tokens:,} tokens ({last.tokens - first.tokens:+,})", "muted")

    def _sample(self, width: int) -> list[int]:
        """Return the tokens at `width` evenly spaced moments."""
        first, last = self.points[0], self.points[-1]
        times = [point.time for point in self.points]
        columns = [first.tokens]
        for column in range(2, width):
            moment = first.time + (last.time - first.time) * column / width
            latest = max(0, bisect_right(times, moment) - 1)
            columns.append(self.points[latest].tokens)
        return [*columns, last.tokens]

    def _draw_row(self, row: int, columns: Sequence[int]) -> Text:
        """Draw one row of the chart. Row 0 is the lowest."""
        top = max(self.limit, *columns)
        is_limit_row = row == min(_HEIGHT - 1, _HEIGHT * self.limit // top)
        if row == _HEIGHT - 1:
            label, axis = format_token_count(top), "┤"
        elif is_limit_row:
            label, axis = format_token_count(self.limit), "┤"
        else:
            label, axis = "", "│"
        text = Text.assemble((f"{label} ".rjust(_AXIS_WIDTH - 1), "muted"), (axis, "faint"))
        for tokens in columns:
            height = _HEIGHT * tokens / top
            eighths = max(0, min(8, round(8 * (height - row))))
            if is_limit_row and not eighths:
                text.append("╌", "faint")
            else:
                text.append(_BLOCKS[eighths], "error" if tokens > self.limit else "workstream")
        return text
