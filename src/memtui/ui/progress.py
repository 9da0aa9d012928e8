"""Show that long work is going on, and for how long it has."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from rich.text import Text
from textual.message_pump import MessagePump
from textual.timer import Timer

from memtui.ui.styles import line

_QUIET_SECONDS = 0.3
"""Work that ends sooner shows nothing, so that the screen does not flicker."""
_SECONDS_PER_FRAME = 0.1
_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"


@dataclass(eq=False)
class Work:
    label: str
    """What is being done. Any thread may change it, and nothing is shown while it is empty."""
    started: float = field(default_factory=time.monotonic)

    def start_again(self, label: str) -> None:
        self.label = label
        self.started = time.monotonic()


class Progress:
    """The work that one screen is waiting for. The newest is shown."""

    def __init__(self, owner: MessagePump, redraw: Callable[[], object]) -> None:
        self._owner = owner
        self._redraw = redraw
        self._running: list[Work] = []
        self._timer: Timer | None = None

    @contextmanager
    def working(self, label: str) -> Iterator[Work]:
        work = Work(label)
        self._running.append(work)
        if self._timer is None:
            self._timer = self._owner.set_interval(_SECONDS_PER_FRAME, self._redraw)
        try:
            yield work
        finally:
            self._running.remove(work)
            if not self._running and self._timer:
                self._timer.stop()
                self._timer = None
            self._redraw()

    def text(self) -> Text:
        """Return a spinner and a label, or an empty text if nothing has taken long."""
        for work in reversed(self._running):
            seconds = time.monotonic() - work.started
            if work.label and seconds >= _QUIET_SECONDS:
                frame = _SPINNER[int(seconds / _SECONDS_PER_FRAME) % len(_SPINNER)]
                elapsed = f" {seconds:.0f} s" if seconds >= 2 else ""
                return Text.assemble(" ", (frame, "key"), " ", line(work.label + elapsed, "muted"), " ")
        return Text()
