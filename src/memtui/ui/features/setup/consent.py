"""Ask whether the project may use a folder outside it."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.binding import Binding, BindingType

from memtui.curator.curator import Curator
from memtui.model.finding import Finding
from memtui.ui.action import AppScreen
from memtui.ui.dialogs.dialog import TextDialog
from memtui.ui.styles import block
from memtui.ui.widgets.bar import Part, hint


class ConsentDialog(TextDialog):
    """A dialog that answers True to allow the folder, False to refuse it, and None to decide later."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("r", "refuse")]

    def __init__(self, question: Finding) -> None:
        super().__init__("Use a folder outside this project?", partial(_page, question), "allow")

    def hints(self) -> Sequence[Part]:
        return [
            hint("enter", "allow", "agree"),
            hint("r", "refuse", "refuse"),
            hint("esc", "later", "cancel"),
        ]

    def action_refuse(self) -> None:
        self.answer(False)


def _page(question: Finding) -> Iterator[RenderableType]:
    yield block(f"This project's {question.path} says that some of its memory is in:")
    yield Text()
    yield block(question.other, "strong")
    yield Text()
    yield Text(
        "If you allow it, memtui reads and changes the memory in that folder, and text from there can reach "
        "this project's audit log. Refuse it if you do not know why the project wants it."
    )
    yield Text()
    yield Text("Your answer is kept in your own settings, for this clone only.", "muted")


async def ask_about_folders(screen: AppScreen) -> None:
    for question in screen.snapshot.folders_to_ask_about:
        is_allowed = await screen.ask(ConsentDialog(question))
        if is_allowed is not None:
            await screen.backend.run(
                partial(Curator.allow_folder, folder=Path(question.other), is_allowed=is_allowed)
            )
            await screen.reload(by_others=False)
