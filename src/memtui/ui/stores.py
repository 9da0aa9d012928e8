"""The screen of `memtui --all`: a list of the stores that this machine's agent tools know of."""

import asyncio
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from memtui.curator.curator import Curator
from memtui.curator.stores import KnownStore, known_stores
from memtui.text.display import counted, format_token_count
from memtui.ui.render.meter import gauge
from memtui.ui.styles import line
from memtui.ui.widgets.bar import Bar, hint
from memtui.ui.widgets.row_list import RowList


def _draw(store: KnownStore) -> tuple[Text, Text]:
    summary = Text()
    if store.proposals:
        summary.append(f"{counted(store.proposals, 'proposal')}  ", "muted")
    profile = store.heaviest
    if profile:
        tokens = f" ≈{format_token_count(profile.tokens)} / {format_token_count(profile.limit)}"
        summary.append(gauge(profile, 12))
        summary.append(tokens.rjust(15), "error" if profile.is_over_limit else "")
    return line(store.name), summary


class StoresScreen(Screen[Curator]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "step(1)"),
        Binding("k,up", "step(-1)"),
        Binding("enter", "open"),
        Binding("q,ctrl+c", "app.quit"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._list: RowList[KnownStore] = RowList(lambda store: store.name, _draw)

    def compose(self) -> ComposeResult:
        yield self._list
        hints = [hint("enter", "open", "open"), hint("j k", "move"), hint("q", "quit", "app.quit")]
        yield Bar(lambda _width: hints, id="footer")

    def on_mount(self) -> None:
        self._list.set_title("Stores on this machine, with the estimated tokens of their largest profile")
        self._list.empty_text = "Looking…"
        self._list.focus()
        self.run_worker(self._find_stores())

    async def _find_stores(self) -> None:
        stores = await asyncio.to_thread(known_stores)
        self._list.empty_text = "No agent tool here knows of a store. To open a folder, run: memtui PATH"
        self._list.set_rows(stores)

    async def on_bar_clicked(self, event: Bar.Clicked) -> None:
        await self.run_action(event.name)

    def action_step(self, lines: int) -> None:
        self._list.step(lines)

    def action_open(self) -> None:
        if self._list.current and self.is_active:
            self.dismiss(Curator(self._list.current.root))

    on_row_list_opened = action_open
