"""The base of the list and the text viewer, which draw only the lines that are in view."""

from rich.console import Console
from rich.segment import Segment
from rich.text import Text
from textual.cache import LRUCache
from textual.content import Content
from textual.scroll_view import ScrollView
from textual.strip import Strip

from memtui.text.display import visible_line
from memtui.ui.styles import console_for, secret_mask


class LineView(ScrollView, can_focus=True, inherit_bindings=False):
    """Its keys come from the action table, which calls `step` and `jump`."""

    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._drawn: LRUCache[object, Strip] = LRUCache(256)

    @property
    def console(self) -> Console:
        return console_for(self.app)

    @property
    def page(self) -> int:
        return max(1, self.size.height - 1)

    def step(self, lines: int) -> None:
        self.scroll_to(y=self.scroll_y + lines, animate=False, immediate=True)

    def jump(self, to_end: bool) -> None:
        self.scroll_to(y=self.max_scroll_y if to_end else 0, animate=False, immediate=True)

    def set_title(self, title: str | Content) -> None:
        """A border's title is parsed as markup unless it is Content."""
        self.border_title = Content(visible_line(secret_mask(title))) if isinstance(title, str) else title

    def strip_of(self, text: Text, style: str = "") -> Strip:
        key = (text.plain, text.style, *text.spans, style, self.size.width, self.console, self.rich_style)
        if key not in self._drawn:
            segments = Text.assemble(text, style=style).render(self.console)
            if style:
                segments = Segment.apply_style(segments, self.console.get_style(style))
            self._drawn[key] = self.fitted(Strip(segments))
        return self._drawn[key]

    def fitted(self, strip: Strip) -> Strip:
        return strip.adjust_cell_length(self.size.width).apply_style(self.rich_style)
