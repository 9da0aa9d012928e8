"""The built-in editor, for when neither $VISUAL nor $EDITOR is set."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import TextArea

from memtui.curator.editor import DraftFile
from memtui.errors import WriteFailed
from memtui.text.content import with_lf
from memtui.text.display import escape, unescape, visible
from memtui.ui.dialogs.dialog import Dialog
from memtui.ui.widgets.bar import Part, hint

_SAVE_EVERY_SECONDS = 1


class EditorDialog(Dialog[str]):
    """Edits a draft. Control characters and invalid bytes appear as escapes, so that none is lost."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "save"), Binding("ctrl+g", "ask_model")]

    def __init__(self, title: str, draft: DraftFile, offers_model: bool = False) -> None:
        super().__init__(title)
        self._offers_model = offers_model
        self.asks_model = False
        """Whether it was left in order to ask for a model's draft."""
        self._draft = draft
        self._area = TextArea(escape(with_lf(draft.text)), compact=True, show_line_numbers=True)

    @property
    def edited(self) -> str:
        return unescape(self._area.text)

    def body(self) -> ComposeResult:
        yield self._area

    def on_mount(self) -> None:
        self.set_focus(self._area)
        if self._draft.line > 1:
            self.call_after_refresh(self._area.move_cursor, (self._draft.line - 1, 0), center=True)
        self.set_interval(_SAVE_EVERY_SECONDS, self.save_draft)

    def save_draft(self) -> None:
        try:
            self._draft.save(self.edited)
        except WriteFailed as error:  # the text is still in memory, and can still be applied
            self.notify(visible(str(error)), severity="warning", markup=False)

    def hints(self) -> Sequence[Part]:
        hints = [hint("ctrl+s", "save", "save")]
        if self._offers_model:
            hints.append(hint("ctrl+g", "model's draft", "ask_model"))
        return [*hints, hint("esc", "close, and keep the draft", "cancel")]

    def action_ask_model(self) -> None:
        if self._offers_model:
            self.asks_model = True
            self.dismiss(self.edited)  # a form follows, so nothing is written unseen

    def action_save(self) -> None:
        self.answer(self.edited)
