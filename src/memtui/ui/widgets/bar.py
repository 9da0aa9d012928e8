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


def _looks(parts: Sequence[Part]) -> list[object]:
    return [(text, text.style) for text, _ in parts]  # two Texts that differ in their own style are equal


class Bar(Widget):
    ALLOW_SELECT = False

    @dataclass
    class Clicked(Message):
        name: str
        clicked_at: float

    def __init__(self, parts: Callable[[int], Sequence[Part]], id: str | None = None) -> None:
        """`parts` is given the width."""
        super().__init__(id=id)
        self._parts = parts
        self._drawn: Sequence[Part] = ()

    def keep_up(self) -> None:
        """It is painted again only if it has something else to say."""
        if _looks(self._parts(self.size.width)) != _looks(self._drawn):
            self.refresh()

    def render_line(self, y: int) -> Strip:
        self._drawn = self._parts(self.size.width)
        text = Text.assemble(*(text for text, _ in self._drawn))
        text.truncate(self.size.width, overflow="ellipsis", pad=True)
        return Strip(text.render(console_for(self.app))).apply_style(self.rich_style)

    def on_click(self, event: events.Click) -> None:
        edge = self.gutter.left
        for text, name in self._parts(self.size.width):
            edge += text.cell_len
            if event.x < edge:
                if name:
                    self.post_message(self.Clicked(name, event.time))
                return


def hint(key: str, label: str, name: str = "", is_available: bool = True) -> Part:
    styles = ("key", "") if is_available else ("faint", "faint")
    return Text.assemble(" ", (key, styles[0]), " ", (label, styles[1]), " "), name
