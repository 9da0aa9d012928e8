"""A profile's growth, as columns over time."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.text import Text

from memtui.queries.budget.growth import Point
from memtui.text.display import rounded
from memtui.ui.render.parts import Divider

_HEIGHT, _AXIS = 5, 7
_EIGHTHS = " ▁▂▃▄▅▆▇█"


@dataclass(frozen=True)
class Chart:
    points: Sequence[Point]
    limit: int

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        first, last = self.points[0], self.points[-1]
        width, times = max(8, min(72, options.max_width - _AXIS)), [point.time for point in self.points]
        moments = [first.time + (last.time - first.time) * (x + 1) / width for x in range(width - 1)]
        values = [self.points[max(0, bisect_right(times, moment) - 1)].tokens for moment in moments]
        values = [first.tokens, *values[1:], last.tokens]
        top = max(self.limit, *values)
        limit_row = min(_HEIGHT - 1, _HEIGHT * self.limit // top)
        for row in reversed(range(_HEIGHT)):
            label = rounded(top) if row == _HEIGHT - 1 else rounded(self.limit) if row == limit_row else ""
            text = Text.assemble((f"{label:>{_AXIS - 2}} ", "muted"), ("┤" if label else "│", "faint"))
            for value in values:
                filled = max(0, min(8, round(8 * (_HEIGHT * value / top - row))))
                if filled or row != limit_row:
                    text.append(_EIGHTHS[filled], "error" if value > self.limit else "workstream")
                else:
                    text.append("╌", "faint")
            yield text
        yield Text(f"{'':{_AXIS}}{first.time:%Y-%m-%d}{'now':>{max(4, width - 10)}}", "muted")
        yield Text(f"{first.tokens:,} → {last.tokens:,} tokens ({last.tokens - first.tokens:+,})", "muted")


def growth_lines(points: Sequence[Point] | None, limit: int) -> Iterator[RenderableType]:
    yield Divider("growth")
    if points is None:
        yield Text("Reading git history…", "muted")
    else:
        yield Chart(points, limit) if points[1:] else Text("No commit has its files yet.", "muted")
