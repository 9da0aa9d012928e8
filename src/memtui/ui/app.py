"""The app: it finds the store and opens the right screen."""

from pathlib import Path

from rich.segment import Segments
from rich.traceback import Traceback
from textual import events
from textual.app import App

from memtui.curator.curator import Curator
from memtui.model.errors import NoStore
from memtui.ui.main_screen import MainScreen
from memtui.ui.stores import StoresScreen


class MemtuiApp(App[None]):
    TITLE = "memtui"
    CSS_PATH = "memtui.tcss"
    ENABLE_COMMAND_PALETTE = False  # the action table has its own
    VERTICAL_BREAKPOINTS = [(0, "short"), (34, "tall")]  # noqa: RUF012

    def __init__(self, start: Path | None) -> None:
        """With no `start`, the person picks a store."""
        super().__init__()
        self._start = start
        self.theme = "tokyo-night"
        self.animation_level = "none"

    def on_mount(self) -> None:
        if self._start is None:
            self.push_screen(StoresScreen(), self._open)
            return
        try:
            self._open(Curator.open(self._start))
        except NoStore as error:
            from memtui.ui.welcome import WelcomeScreen  # late: it brings in the demo

            self.push_screen(WelcomeScreen(self._start, str(error)), self._open)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded and isinstance(self.screen, MainScreen):
            await self.screen.finish_flow()
        await super().on_event(event)

    def _open(self, curator: Curator | None) -> None:
        if curator:
            self.push_screen(MainScreen(curator))

    def _fatal_error(self) -> None:
        """Textual's own report prints local variables, which here hold people's memory."""
        self._exit_renderables.append(Segments(self.console.render(Traceback(), self.console.options)))
        self._close_messages_no_wait()
