"""The screen that opens when no store is found."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from memtui.actions.setup.init import Init
from memtui.curator.curator import Curator
from memtui.demo.build import build_demo
from memtui.errors import MemtuiError
from memtui.text.display import visible
from memtui.ui.guard import guard_of
from memtui.ui.render.parts import Hanging
from memtui.ui.styles import block
from memtui.ui.widgets.bar import Bar, hint
from memtui.ui.widgets.text_view import TextView

# The key, the action and the description of each choice.
_CHOICES = (
    ("i", "init", "Start a store here, in memory/ and .memtui/"),
    ("d", "demo", "Look around a sample store, in a temporary folder"),
    ("q", "quit", "Leave this folder as it is"),
)


class WelcomeScreen(Screen[Curator]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding(key, name) for key, name, _ in _CHOICES]

    def __init__(self, start: Path, looked_for: str, is_person_confirmed: bool) -> None:
        super().__init__()
        self._is_person_confirmed = is_person_confirmed
        self._start = start if start.is_dir() else start.parent
        self._looked_for = looked_for
        self._text = TextView()

    @property
    def subject(self) -> object:
        return self._start

    def compose(self) -> ComposeResult:
        yield self._text
        yield Bar(lambda _width: [hint(key, name, name) for key, name, _ in _CHOICES], id="footer")

    def on_mount(self) -> None:
        self._text.show("memtui", self._page)

    def _page(self) -> Iterator[RenderableType]:
        yield block(self._looked_for)
        yield Text()
        for key, name, description in _CHOICES:
            yield Hanging(Text.assemble((f"{key}  ", "key"), (f"{name}  ", "strong")), Text(description))

    async def on_bar_clicked(self, event: Bar.Clicked) -> None:
        guard_of(self).note_input(event.clicked_at)
        await self.run_action(event.name)

    def _open(self, make_curator: Callable[[], Curator]) -> None:
        try:
            if self.is_active:
                self.dismiss(make_curator())
        except MemtuiError as error:
            self.notify(visible(str(error)), severity="error", markup=False)

    def action_init(self) -> None:
        def create_store() -> Curator:
            curator = Curator(self._start)
            if self._is_person_confirmed:
                curator.confirm_person()
            curator.apply(curator.plan(Init()))
            return curator

        if guard_of(self).may_write(self):
            self._open(create_store)

    def action_demo(self) -> None:
        self._open(lambda: Curator(build_demo(None)))

    def action_quit(self) -> None:
        self.app.exit()
