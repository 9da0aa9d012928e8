"""The app: it finds the store and opens the right screen."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from rich.segment import Segments
from textual import events
from textual.app import ComposeResult

from memtui.curator.preferences import chosen_theme
from memtui.errors import NoStore
from memtui.ui.guard import GuardedApp
from memtui.ui.opening import Opening
from memtui.ui.theming import apply_theme

if TYPE_CHECKING:
    from memtui.curator.curator import Curator
    from memtui.ui.backend import Backend
    from memtui.ui.screen import MainScreen


class MemtuiApp(GuardedApp):
    """The Textual app. It imports nearly everything late, so that the first frame comes quickly."""

    TITLE = "memtui"
    CSS_PATH = "memtui.tcss"
    ENABLE_COMMAND_PALETTE = False  # the action table has its own

    def __init__(
        self,
        start: Path | None,
        is_person_confirmed: bool = False,
        when_loaded: Callable[[], None] = lambda: None,
    ) -> None:
        """Open the store at `start`, or let the person pick one if it is None.

        For `is_person_confirmed`, see `Curator.confirm_person`.
        `when_loaded` is called once the store is on the screen.
        """
        super().__init__()
        self._is_person_confirmed = is_person_confirmed
        self._start = start
        self._when_loaded = when_loaded
        self._opening = Opening()
        self._backend: Backend | None = None
        self._main: MainScreen | None = None
        self._typed_ahead: list[events.Key | events.Paste] | None = []
        """The keys typed while the store loads. It is None once a screen can take keys."""
        self.signal_status = 0
        """The exit status, once a signal has told the app to stop."""
        palette, self._theme_error = chosen_theme()
        apply_theme(self, palette)
        self.animation_level = "none"

    @property
    def unapplied_drafts(self) -> list[Path]:
        if not self._main:
            return []
        return [draft.path for draft in self._main.drafts.values() if draft.has_changes]

    def compose(self) -> ComposeResult:
        yield self._opening

    def on_mount(self) -> None:
        self.run_worker(self._find_store(), group="load")

    def on_unmount(self) -> None:
        if self._backend:
            self._backend.close()

    async def _find_store(self) -> None:
        await self._opening.wait_for_refresh()
        try:
            curator = await asyncio.to_thread(self._open_curator)
        except NoStore as error:
            from memtui.ui.welcome import WelcomeScreen

            welcome = WelcomeScreen(self._start or Path(), str(error), self._is_person_confirmed)
            await self.push_screen(welcome, self._start_loading)
        else:
            if curator:
                self._start_loading(curator)
                return
            from memtui.ui.stores import StoresScreen

            await self.push_screen(StoresScreen(), self._start_loading)
        self._replay_typed_keys()

    def _open_curator(self) -> "Curator | None":
        from memtui.curator.curator import Curator

        return Curator.open(self._start) if self._start else None

    def _start_loading(self, curator: "Curator | None") -> None:
        if curator:
            if self._is_person_confirmed:
                curator.confirm_person()
            self._typed_ahead = self._typed_ahead or []
            self.run_worker(self._load(curator), group="load")

    async def _load(self, curator: "Curator") -> None:
        from memtui.ui.backend import Backend

        self._backend = Backend(curator)
        loaded = await self._backend.open(self._opening.note_progress)
        from memtui.ui.screen import MainScreen

        self._opening.ticker.stop()
        self._main = MainScreen(self._backend, loaded, self._theme_error)
        await self.push_screen(self._main)
        await self._main.wait_for_refresh()
        self._when_loaded()
        await self._main.ask_opening_questions()
        self._replay_typed_keys()
        await self._backend.run(lambda opened: opened.save_cache())
        await self._main.finish_opening()

    def _replay_typed_keys(self) -> None:
        keys = self._typed_ahead or []
        self._typed_ahead = None
        for event in keys:
            self.post_message(event)  # the same event, so that it keeps the time at which it was typed

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            if self.signal_status:
                return
            if self._typed_ahead is not None:
                if _asks_to_quit(event, is_first=not self._typed_ahead):
                    self.exit()
                self._typed_ahead.append(event)
                return
            if self._main:
                self._main.backend.chores.note_key()
                await self._main.until_ready_for_keys()
        await super().on_event(event)

    def _fatal_error(self) -> None:
        """Report a crash without local variables. Textual would print them, and they hold people's memory."""
        from rich.traceback import Traceback

        self._exit_renderables.append(Segments(self.console.render(Traceback(), self.console.options)))
        self._close_messages_no_wait()


def _asks_to_quit(event: events.Key | events.Paste, is_first: bool) -> bool:
    if not isinstance(event, events.Key):
        return False
    # After other keys, a q may be part of a text.
    return event.key in ("ctrl+c", "ctrl+q") or (event.key == "q" and is_first)
