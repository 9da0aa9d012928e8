"""What every tab has: lists at the left, and a detail pane for the row under the cursor."""

from typing import Any, ClassVar

from textual.containers import Horizontal
from textual.message import Message

from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.ui.backend import Backend, Loaded
from memtui.ui.widgets.row_list import RowList
from memtui.ui.widgets.text_view import TextView

_WIDE_ENOUGH_FOR_TWO = 96


class View(Horizontal):
    label: ClassVar[str]

    class Changed(Message):
        """What the keys can do here may be different now."""

    def __init__(self, backend: Backend) -> None:
        super().__init__(id=self.label.lower(), classes="view")
        self.backend = backend
        self.loaded: Loaded | None = None
        self.detail = TextView(id=f"{self.id}-detail")

    @property
    def rows(self) -> RowList[Any]:
        """The list that the keys act on."""
        raise NotImplementedError

    @property
    def memory(self) -> Memory | None:
        """The one under the cursor."""
        return None

    @property
    def memories(self) -> list[Memory]:
        """Those that the keys act on."""
        return [self.memory] if self.memory else []

    @property
    def subject(self) -> object:
        """What a key that writes would act on; None while its preview is not ready. See `guard.py`."""
        return self.rows.chosen_keys, [memory.hash for memory in self.memories]

    @property
    def hidden_selection(self) -> int:
        """How many selected rows are not in the list that the keys act on."""
        return len(self.rows.hidden_marks)

    def unselect_hidden(self) -> None:
        self.rows.hidden_marks.clear()

    @property
    def profile(self) -> Profile | None:
        """The one that the meter should show while this view is open."""
        return None

    @property
    def badge(self) -> str:
        return ""

    def show(self, loaded: Loaded, by_others: bool) -> None:
        self.loaded = loaded
        self.rebuild()

    def opened(self) -> None:
        """For what is too slow to do while it is out of sight."""

    def rebuild(self) -> None:
        """Fill the lists, then the detail pane."""
        raise NotImplementedError

    def describe(self) -> None:
        """Fill the detail pane."""
        raise NotImplementedError

    def cycle(self, direction: int) -> None:
        (self.rows if self.detail.has_focus else self.detail).focus()

    @property
    def has_inner_state(self) -> bool:
        has_selection = bool(self.rows.marked or self.hidden_selection)
        return self.has_class("zoomed") or self.detail.has_focus or has_selection

    def back(self) -> None:
        """Leave the innermost temporary state."""
        if self.has_class("zoomed") or self.detail.has_focus:
            self.remove_class("zoomed")
            self.rows.focus()
        elif self.hidden_selection:
            self.unselect_hidden()
            self.post_message(self.Changed())
        elif self.rows.marked:
            self.rows.mark_all(False)
        else:
            self.clear_filters()

    def clear_filters(self) -> None:
        """The outermost temporary state."""

    def zoom(self) -> None:
        self.toggle_class("zoomed")
        (self.detail if self.has_class("zoomed") else self.rows).focus()

    def on_row_list_moved(self) -> None:
        self.describe()
        self.post_message(self.Changed())

    def on_row_list_opened(self) -> None:
        self.detail.focus()


class Walk(View):
    """A view that is opened on a subject and then left, instead of being a tab."""

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self.unfolded = False
        self._side_by_side: bool | None = None

    @property
    def has_sides(self) -> bool:
        is_wide = self.detail.size.width >= _WIDE_ENOUGH_FOR_TWO
        return is_wide if self._side_by_side is None else self._side_by_side

    def show(self, loaded: Loaded, by_others: bool) -> None:
        self.loaded = loaded
        if self.display:
            self.rebuild()

    def toggle_sides(self) -> None:
        self._side_by_side = not self.has_sides
        self.describe()

    def toggle_folds(self) -> None:
        self.unfolded = not self.unfolded
        self.describe()
