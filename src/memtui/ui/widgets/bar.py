"""One line of text whose parts can be clicked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.text import Text
from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from memtui.ui.styles import console_for

Part = tuple[Text, str]
"""What is drawn, and the name of what a click on it does, if anything."""


def _appearance(parts: Sequence[Part]) -> list[object]:
    # The style is listed too, because == on a Text ignores its base style.
    return [(text, text.style) for text, _ in parts]


class Bar(Widget):
    ALLOW_SELECT = False

    @dataclass
    class Clicked(Message):
        """A click on a part that has a name."""

        name: str
        clicked_at: float

    def __init__(self, draw: Callable[[int], Sequence[Part]], id: str | None = None) -> None:
        """Make a bar. `draw` is given the width, and returns the parts."""
        super().__init__(id=id)
        self._draw = draw
        self._drawn: Sequence[Part] = ()

    def refresh_if_changed(self) -> None:
        """Repaint the bar, but only if its parts have changed."""
        if _appearance(self._draw(self.size.width)) != _appearance(self._drawn):
            self.refresh()

    def render_line(self, y: int) -> Strip:
        self._drawn = self._draw(self.size.width)
        text = Text.assemble(*(text for text, _ in self._drawn))
        text.truncate(self.size.width, overflow="ellipsis", pad=True)
        return Strip(text.render(console_for(self.app))).apply_style(self.rich_style)

    def on_click(self, event: events.Click) -> None:
        right_edge = self.gutter.left
        for text, name in self._draw(self.size.width):
            right_edge += text.cell_len
            if event.x < right_edge:
                if name:
                    self.post_message(self.Clicked(name, event.time))
                return


def hint(key: str, label: str, name: str = "", is_available: bool = True) -> Part:
    """Return the part that shows a key and what it does. It is dimmed if the key is not available."""
    key_style, label_style = ("key", "") if is_available else ("faint", "faint")
    return Text.assemble(" ", (key, key_style), " ", (label, label_style), " "), name
