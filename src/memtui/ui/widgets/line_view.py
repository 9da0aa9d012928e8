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
    """A scrolling view with no keys of its own. The action table calls `step` and `jump`."""

    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._strip_cache: LRUCache[object, Strip] = LRUCache(256)

    @property
    def console(self) -> Console:
        return console_for(self.app)

    @property
    def page(self) -> int:
        """The number of lines that page up and page down move by."""
        return max(1, self.size.height - 1)

    def step(self, lines: int) -> None:
        self.scroll_to(y=self.scroll_y + lines, animate=False, immediate=True)

    def jump(self, to_end: bool) -> None:
        self.scroll_to(y=self.max_scroll_y if to_end else 0, animate=False, immediate=True)

    def set_title(self, title: str) -> None:
        self.border_title = Content(visible_line(secret_mask(title)))  # Textual would parse a str as markup

    def to_strip(self, text: Text, style: str = "") -> Strip:
        """Render one line of text at the view's width. The result is cached."""
        key = (text.plain, text.style, *text.spans, style, self.size.width, self.console, self.rich_style)
        if key not in self._strip_cache:
            segments = Text.assemble(text, style=style).render(self.console)
            if style:
                segments = Segment.apply_style(segments, self.console.get_style(style))
            self._strip_cache[key] = self.fit_to_width(Strip(segments))
        return self._strip_cache[key]

    def fit_to_width(self, strip: Strip) -> Strip:
        return strip.adjust_cell_length(self.size.width).apply_style(self.rich_style)
