"""The base of the list and the text viewer, which draw only the lines that are in view."""

from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.cache import LRUCache
from textual.content import Content
from textual.events import Resize
from textual.geometry import Region, Size
from textual.screen import Screen
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from memtui.text.display import visible_line
from memtui.ui.styles import console_for, secret_mask


class LineView(ScrollView, can_focus=True, inherit_bindings=False):
    """A scrolling view with no keys of its own. The action table calls `step` and `jump`."""

    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._strip_cache: LRUCache[object, Strip] = LRUCache(256)
        self._knows_size = False
        self._line_width = 0
        self._line_style = Style()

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

    def set_line_count(self, count: int) -> None:
        """Set the scroll range. The screen is laid out again only if it has to be, since that is slow."""
        needs_scrollbar = count > self.size.height or self.styles.overflow_y == "scroll"
        if needs_scrollbar != self.show_vertical_scrollbar or self.styles.is_auto_height:
            self.virtual_size = Size(0, count)
            return
        self.set_reactive(LineView.virtual_size, Size(0, count))
        self.scroll_y = min(self.scroll_y, self.max_scroll_y)
        if needs_scrollbar:
            self.vertical_scrollbar.window_virtual_size = count

    def set_title(self, title: str) -> None:
        self.border_title = Content(visible_line(secret_mask(title)))  # Textual would parse a str as markup

    def on_resize(self) -> None:
        if not self._knows_size:
            self._knows_size = True
            self.refresh()

    def _resend_sizes(self) -> None:
        """Textual sends no first Resize if a size is read between a mount and the next layout."""
        if self._knows_size:
            return
        for widget in self.ancestors_with_self:
            if isinstance(widget, Widget) and not isinstance(widget, Screen):
                widget.post_message(Resize(widget.outer_size, widget.virtual_size, widget.container_size))

    def render_lines(self, crop: Region) -> list[Strip]:
        if not self._knows_size:  # it will be drawn again in a moment, with its columns or its wrapping
            self.call_later(self._resend_sizes)
            return [Strip.blank(crop.width, self.rich_style)] * crop.height
        # Textual works these out anew at each use, which would be for each line.
        self._line_width = self.size.width
        self._line_style = self.rich_style
        return super().render_lines(crop)

    def to_strip(self, text: Text, style: str = "") -> Strip:
        """Render one line of text at the view's width. The result is cached."""
        console = self.console
        key = (text.plain, text.style, *text.spans, style, self._line_width, console, self._line_style)
        if key not in self._strip_cache:
            segments = Text.assemble(text, style=style).render(console)
            if style:
                segments = Segment.apply_style(segments, console.get_style(style))
            self._strip_cache[key] = self.fit_to_width(Strip(segments))
        return self._strip_cache[key]

    def fit_to_width(self, strip: Strip) -> Strip:
        return strip.adjust_cell_length(self._line_width).apply_style(self._line_style)
