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

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "save")]

    def __init__(self, title: str, draft: DraftFile) -> None:
        super().__init__(title)
        self._draft = draft
        self._area = TextArea(escape(with_lf(draft.text)), compact=True, show_line_numbers=True)

    @property
    def edited(self) -> str:
        return unescape(self._area.text)

    def body(self) -> ComposeResult:
        yield self._area

    def on_mount(self) -> None:
        self.set_focus(self._area)
        self.set_interval(_SAVE_EVERY_SECONDS, self.save_draft)

    def save_draft(self) -> None:
        try:
            self._draft.save(self.edited)
        except WriteFailed as error:  # the text is still in memory, and can still be applied
            self.notify(visible(str(error)), severity="warning", markup=False)

    def hints(self) -> Sequence[Part]:
        return [hint("ctrl+s", "save", "save"), hint("esc", "close, and keep the draft", "cancel")]

    def action_save(self) -> None:
        self.answer(self.edited)
