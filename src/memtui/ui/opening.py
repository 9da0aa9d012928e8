"""The first frame. It imports next to nothing, so that it is on screen while the rest loads."""

from textual.content import Content
from textual.widget import Widget

_BAR_WIDTH = 24
_SECONDS_PER_FRAME = 0.1


class Opening(Widget):
    def __init__(self) -> None:
        super().__init__()
        self._progress = self._drawn = (0, 0)

    def on_mount(self) -> None:
        self.ticker = self.set_interval(_SECONDS_PER_FRAME, self._refresh_if_changed)

    def _refresh_if_changed(self) -> None:
        if self._progress != self._drawn:
            self.refresh()

    def note_progress(self, done: int, total: int) -> None:
        """Record how many files have been read. Any thread may call this."""
        self._progress = (done, total)

    def render(self) -> Content:
        done, total = self._drawn = self._progress
        filled = _BAR_WIDTH * done // max(1, total)
        return Content.assemble(
            (" memtui\n", "bold $accent"),
            " Reading ",
            ("█" * filled, "$secondary"),
            ("·" * (_BAR_WIDTH - filled), "dim"),
            f" {done:,} of {total:,} files" if total else "",
        )
