"""The first frame. It imports next to nothing, so that it is up while the rest loads."""

from collections.abc import Sequence

from textual.content import Content
from textual.widget import Widget

_BAR = 24


class Opening(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.rows: Sequence[str] = ()
        """Already safe to show."""
        self._progress = (0, 0)

    def on_mount(self) -> None:
        self.ticker = self.set_interval(0.1, self.refresh)

    def note_progress(self, done: int, total: int) -> None:
        """From any thread."""
        self._progress = (done, total)

    def render(self) -> Content:
        done, total = self._progress
        filled = _BAR * done // max(1, total)
        return Content.assemble(
            (" memtui\n", "bold $accent"),
            " Reading ",
            ("█" * filled, "$secondary"),
            ("·" * (_BAR - filled), "dim"),
            f" {done:,} of {total:,} files" if total else "",
            ("\n As last seen" if self.rows else "", "bold"),
            *((f"\n  {row}", "dim") for row in self.rows),
        )
