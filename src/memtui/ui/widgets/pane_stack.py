"""Lists one above another, which share the height by what they hold."""

import math
from collections.abc import Sequence
from typing import Any

from textual.containers import Vertical

from memtui.ui.widgets.row_list import RowList

_BORDERS = 2
_SMALLEST_BOX = _BORDERS + 2
_OPEN_HEIGHT = 16
"""What the open pane may take before any other gets more than its title."""
_LEAST_OPEN_HEIGHT = 12
"""The open pane makes do with this, if every other pane can then show some rows."""


def share_height(height: int, row_counts: Sequence[int], open_position: int | None) -> list[int]:
    """Return each pane's height. A pane that is empty, or that there is no room for, is only its title."""
    needs = [count + _BORDERS if count else 1 for count in row_counts]
    weights = [math.log2(count + 1) for count in row_counts]
    heights = [1 for _ in needs]
    if open_position is not None:
        others = [need for position, need in enumerate(needs) if position != open_position]
        room = height - sum(min(need, _SMALLEST_BOX) for need in others)
        if room >= min(needs[open_position], _LEAST_OPEN_HEIGHT):
            heights = [min(need, _SMALLEST_BOX) for need in needs]
        else:
            room = height - len(others)
        heights[open_position] = max(1, min(needs[open_position], _OPEN_HEIGHT, room))
    while True:
        spare = height - sum(heights)
        next_heights = [
            max(each + 1, min(need, _SMALLEST_BOX)) for each, need in zip(heights, needs, strict=True)
        ]
        growing = [
            position
            for position, next_height in enumerate(next_heights)
            if next_height <= min(needs[position], heights[position] + spare)
        ]
        if not growing:
            break
        position = max(growing, key=lambda position: weights[position] / next_heights[position])
        heights[position] = next_heights[position]
    boxes = [position for position, each in enumerate(heights) if each > 1]
    if boxes and spare > 0:
        heights[max(boxes, key=needs.__getitem__)] += spare
    return heights


class PaneStack(Vertical):
    """Call `share` whenever the rows, or the open pane, have changed."""

    def __init__(self, panes: Sequence[RowList[Any]], id: str | None = None) -> None:
        super().__init__(*panes, id=id)
        self._panes = panes
        self._row_counts = [0 for _ in panes]
        self._open_position: int | None = None

    def share(self, open_pane: RowList[Any]) -> None:
        self._row_counts = [len(pane.rows) for pane in self._panes]
        self._open_position = self._panes.index(open_pane) if open_pane in self._panes else None
        self.on_resize()

    def on_resize(self) -> None:
        if not self.size.height:
            return
        heights = share_height(self.size.height, self._row_counts, self._open_position)
        for pane, height in zip(self._panes, heights, strict=True):
            pane.set_height(height)
