"""Render the trend of a repeated message, for its row and for its page."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from rich.console import RenderableType
from rich.text import Text

from memtui.queries.inbox.trend import Pace, Trend
from memtui.ui.render.parts import marked
from memtui.ui.styles import joined, line

_BARS = "▁▂▃▄▅▆▇█"
_LONGEST_SPARKLINE = 16
_SHORTEST_SPARKLINE = 5
"""Fewer values are all written out."""


def _sparkline(values: Sequence[float]) -> Text:
    """Draw the latest values, on a scale that starts at zero."""
    latest = values[-_LONGEST_SPARKLINE:]
    highest = max(latest) or 1
    return Text("".join(_BARS[round(value / highest * (len(_BARS) - 1))] for value in latest), "key")


def trend_remark(trend: Trend, width: int) -> Text:
    """Return the trend in one line. If it is too wide, the frequency is left out."""
    parts = [Text(trend.how_often, "muted")]
    if trend.pace:
        parts.append(Text(trend.pace, "error" if trend.pace is Pace.SPEEDING_UP else "muted"))
    if trend.measure:
        parts.append(line(str(trend.measure), "muted"))
    if joined(parts).cell_len > width and len(parts) > 1:
        del parts[0]
    text = joined(parts)
    if trend.measure and trend.count >= _SHORTEST_SPARKLINE:
        with_sparkline = Text.assemble(text, " ", _sparkline(trend.measure.values))
        if with_sparkline.cell_len <= width:
            return with_sparkline
    return text


def trend_lines(trend: Trend, now: datetime) -> Iterator[RenderableType]:
    style = "error" if trend.pace is Pace.SPEEDING_UP else ""
    yield marked("came", "key", Text(trend.describe_timing(now), style))
    measure = trend.measure
    if measure:
        parts = [line(str(measure))]
        if trend.count >= _SHORTEST_SPARKLINE:
            parts.append(_sparkline(measure.values))
        yield marked(measure.direction or "varies", "key", joined(parts, " "))
