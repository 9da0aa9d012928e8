"""A viewer for text and diffs of any length. The first screenful is laid out at once, the rest in slices."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from rich.console import RenderableType
from rich.segment import Segment
from textual.geometry import Size
from textual.strip import Strip

from memtui.ui.widgets.line_view import LineView

Page = Callable[[], Iterable[RenderableType]]

_SLICE = 120


class TextView(LineView):
    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._page: Page = tuple
        self._subject: object = None
        self._strips: list[Strip] = []
        self._rest: Iterator[Strip] | None = None
        self._width = 0

    def show(self, title: str, page: Page, subject: object = None) -> None:
        """While `subject` stays the same, so does the scroll position."""
        self.set_title(title)
        if subject is None or subject != self._subject:
            self.scroll_to(y=0, animate=False, immediate=True, force=True)
        self._page, self._subject = page, subject
        self._lay_out()

    def _lay_out(self) -> None:
        self._width = self.scrollable_content_region.width
        self._strips, self._rest = [], self._lines() if self._width > 0 else None
        self._fill(self._rest, self.scroll_offset.y + self.size.height + 1)

    def _lines(self) -> Iterator[Strip]:
        console = self.console
        options = console.options.update(width=self._width, overflow="fold")
        for renderable in self._page():
            yield from map(Strip, Segment.split_lines(console.render(renderable, options)))

    def _fill(self, source: Iterator[Strip] | None, count: int | None = _SLICE) -> None:
        if source is None or source is not self._rest:  # another page has been shown since
            return
        taken = list(islice(source, count))
        self._strips += taken
        self.virtual_size = Size(0, len(self._strips))
        self.refresh()
        if len(taken) == count:
            self.call_after_refresh(self._fill, source)
        else:
            self._rest = None

    def jump(self, to_end: bool) -> None:
        if to_end:
            self._fill(self._rest, None)
        super().jump(to_end)

    def render_line(self, y: int) -> Strip:
        position = y + self.scroll_offset.y
        return self.fitted(self._strips[position] if position < len(self._strips) else Strip([]))

    def on_resize(self) -> None:
        if self.scrollable_content_region.width != self._width:
            self._lay_out()
