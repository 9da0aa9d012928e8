"""A viewer for text and diffs of any length. The first screenful is laid out at once, the rest in batches."""

import asyncio
import math
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from rich.console import Group, RenderableType
from rich.segment import Segment
from textual.strip import Strip

from memtui.ui.widgets.line_view import LineView

Page = Callable[[], Iterable[RenderableType]]
"""A function that yields what to show. It is called again whenever the width changes."""
SLOW = Group()
"""A page yields this before work that would delay a key. The rest is then laid out on a thread."""

_Lines = Iterator[Strip | None]
"""The lines of a page, with None where the page yielded `SLOW`."""
_BATCH_SIZE = 60
_THREAD_BATCH_SIZE = 1200


class TextView(LineView):
    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._page: Page = lambda: ()
        self._subject: object = None
        self._strips: list[Strip] = []
        self._pending: _Lines | None = None
        """The lines that are not laid out yet."""
        self._wanted_y: float | None = None
        """Where to scroll, once that much is laid out."""
        self._width = 0

    def show(self, title: str, page: Page, subject: object = None) -> None:
        """Show a page. It keeps the scroll position if `subject` is the same as last time."""
        self.set_title(title)
        if subject is None or subject != self._subject:
            self.scroll_to(y=0, animate=False, immediate=True, force=True)
            self._wanted_y = None
        self._page = page
        self._subject = subject
        self._start_layout()

    def _start_layout(self) -> None:
        self._width = self.scrollable_content_region.width
        self._strips = []
        self._pending = None
        if self._width > 0:
            self._pending = self._render_page()
            self._lay_out_batch(self._pending, self.scroll_offset.y + self.size.height + 1)

    def _render_page(self) -> _Lines:
        console = self.console
        options = console.options.update(width=self._width, overflow="fold")
        for renderable in self._page():
            if renderable is SLOW:
                yield None
            for segments in Segment.split_lines(console.render(renderable, options)):
                yield Strip(segments)

    def _lay_out_batch(self, lines: _Lines, count: int = _BATCH_SIZE) -> None:
        """Lay out `count` more lines, and schedule the rest."""
        if lines is not self._pending:  # another page has been shown since
            return
        batch = []
        is_slow = False
        for strip in islice(lines, count):
            if strip is None:
                is_slow = True
                break
            batch.append(strip)
        if is_slow:
            self._wanted_y = self._wanted_y or self.scroll_y
            self.run_worker(self._lay_out_on_thread(lines), group="layout")
        elif len(batch) == count:
            self.call_after_refresh(self._lay_out_batch, lines)
        else:
            self._pending = None
        self._add_lines(batch)

    async def _lay_out_on_thread(self, lines: _Lines) -> None:
        count = _BATCH_SIZE  # a small first batch fills the screen sooner
        while lines is self._pending:
            batch = await asyncio.to_thread(list, islice(lines, count))
            if lines is not self._pending:
                return
            if len(batch) < count:
                self._pending = None
            self._add_lines([strip for strip in batch if strip is not None])
            count = _THREAD_BATCH_SIZE

    def _add_lines(self, strips: list[Strip]) -> None:
        are_in_view = len(self._strips) < self.scroll_offset.y + self.size.height
        self._strips += strips
        self._update_scrolling()
        if are_in_view:
            self.refresh()

    def _update_scrolling(self) -> None:
        """Fit the scroll range to the lines laid out so far, and scroll towards the wanted position."""
        self.set_line_count(len(self._strips))
        if self._wanted_y:
            y = min(self._wanted_y, self.max_scroll_y)
            self.scroll_to(y=y, animate=False, immediate=True, force=True)
        if self._pending is None:
            self._wanted_y = None

    def step(self, lines: int) -> None:
        self._wanted_y = None
        super().step(lines)

    def jump(self, to_end: bool) -> None:
        self._wanted_y = math.inf if to_end and self._pending else None
        super().jump(to_end)

    def render_line(self, y: int) -> Strip:
        position = y + self.scroll_offset.y
        if position >= len(self._strips):
            return self.fit_to_width(Strip([]))
        return self.fit_to_width(self._strips[position])

    def on_resize(self) -> None:
        if self.scrollable_content_region.width != self._width:
            self._start_layout()
        else:
            self._update_scrolling()
