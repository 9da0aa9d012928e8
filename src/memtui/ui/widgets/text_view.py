"""A viewer for text and diffs of any length. The first screenful is laid out at once, the rest in slices."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from rich.console import Group, RenderableType
from rich.segment import Segment
from textual.geometry import Size
from textual.strip import Strip

from memtui.ui.widgets.line_view import LineView

Page = Callable[[], Iterable[RenderableType]]

_SLICE = 120
SLOW = Group()
"""A page yields this before work that would hold up a key. The rest is then laid out on a thread."""


class TextView(LineView):
    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._page: Page = tuple
        self._subject: object = None
        self._strips: list[Strip] = []
        self._rest: Iterator[Strip | None] | None = None
        self._wanted_y: float | None = None
        """Where to scroll, once that much is laid out."""
        self._width = 0

    def show(self, title: str, page: Page, subject: object = None) -> None:
        """While `subject` stays the same, so does the scroll position."""
        self.set_title(title)
        if subject is None or subject != self._subject:
            self.scroll_to(y=0, animate=False, immediate=True, force=True)
            self._wanted_y = None
        self._page, self._subject = page, subject
        self._lay_out()

    def _lay_out(self) -> None:
        self._width = self.scrollable_content_region.width
        self._strips, self._rest = [], self._lines() if self._width > 0 else None
        self._fill(self._rest, self.scroll_offset.y + self.size.height + 1)

    def _lines(self) -> Iterator[Strip | None]:
        console = self.console
        options = console.options.update(width=self._width, overflow="fold")
        for renderable in self._page():
            if renderable is SLOW:
                yield None
            yield from map(Strip, Segment.split_lines(console.render(renderable, options)))

    def _fill(self, source: Iterator[Strip | None] | None, count: int = _SLICE) -> None:
        if source is None or source is not self._rest:  # another page has been shown since
            return
        taken: list[Strip | None] = []
        for strip in islice(source, count):
            taken.append(strip)
            if strip is None:
                break
        if taken and taken[-1] is None:
            self._wanted_y = self._wanted_y or self.scroll_y
            self.run_worker(self._fill_slowly(source), group="layout")
        elif len(taken) == count:
            self.call_after_refresh(self._fill, source)
        else:
            self._rest = None
        self._add(taken)

    async def _fill_slowly(self, source: Iterator[Strip | None]) -> None:
        count = _SLICE
        while source is self._rest:
            taken = await asyncio.to_thread(list, islice(source, count))
            if source is self._rest:
                self._rest = source if len(taken) == count else None
                self._add(taken)
                count = 10 * _SLICE

    def _add(self, strips: list[Strip | None]) -> None:
        self._strips += [strip for strip in strips if strip is not None]
        # Every change of size lays the whole screen out again, so all pages that fit have the same.
        self.virtual_size = Size(0, len(self._strips) if len(self._strips) > self.size.height else 1)
        if self._wanted_y:
            self.scroll_to(
                y=min(self._wanted_y, self.max_scroll_y), animate=False, immediate=True, force=True
            )
        self._wanted_y = self._wanted_y if self._rest else None
        self.refresh()

    def step(self, lines: int) -> None:
        self._wanted_y = None
        super().step(lines)

    def jump(self, to_end: bool) -> None:
        self._wanted_y = float("inf") if to_end and self._rest else None
        super().jump(to_end)

    def render_line(self, y: int) -> Strip:
        position = y + self.scroll_offset.y
        return self.fitted(self._strips[position] if position < len(self._strips) else Strip([]))

    def on_resize(self) -> None:
        if self.scrollable_content_region.width != self._width:
            self._lay_out()
        else:
            self._add([])
