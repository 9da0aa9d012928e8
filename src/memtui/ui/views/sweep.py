"""A walk that gives each memory a fate. Nothing is written until all are previewed as one Change."""

from collections.abc import Iterator
from itertools import groupby

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult

from memtui.actions.lifecycle.tidy import Close, Tidy
from memtui.errors import NotFound
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.tidy import TidyAction, TidyItem, TidyReason, closing_items, tidy_items
from memtui.text.display import shorten
from memtui.ui.backend import Backend
from memtui.ui.render.memory import memory_page
from memtui.ui.render.parts import marked
from memtui.ui.styles import line
from memtui.ui.views.view import Walk
from memtui.ui.widgets.row_list import Group, RowList

_ADVICE = {
    TidyReason.DOUBTED: "It has proved wrong several times. Is it still true, or should it go?",
    TidyReason.EXPIRED: "Its time is up. Extend or pin it if it is still of use.",
    TidyReason.SUPERSEDED: "It is marked as superseded, but it is not in an archive.",
    TidyReason.DUE: "Is it still true?",
    TidyReason.OLD_LOG: "Old logs go, whole, into one archive file a month.",
    TidyReason.UNDATED: "With no date, nothing will ever age it out. Confirm, pin or archive it.",
    TidyReason.LESSON: "It is a lesson, or has been used or proposed. Should it rise?",
    TidyReason.REST: "Unless it rises, it goes to the archive.",
}
_FATES = {
    TidyAction.ARCHIVE: ("archive", "removed"),
    TidyAction.ROLL: ("roll up", "removed"),
    TidyAction.FLAG: ("flag", "warning"),
    TidyAction.CONFIRM: ("still true", "met"),
    TidyAction.EXTEND: ("extend", "met"),
    TidyAction.PIN: ("pin", "met"),
    TidyAction.PROMOTE: ("rise", "key"),
    TidyAction.LEAVE: ("leave", "muted"),
}


class TidyView(Walk):
    label = "Tidy"

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._list: RowList[TidyItem] = RowList(lambda chore: chore.memory.ref, self._draw)
        self._list.empty_text = "Nothing has expired, is due or needs a ruling. Esc goes back."
        self._fates: dict[tuple[str, str], TidyAction] = {}
        """By ref and hash, so that a ruling does not outlive the text that it was made on."""

    def compose(self) -> ComposeResult:
        yield self._list.add_class("lists")
        yield self.detail

    @property
    def rows(self) -> RowList[TidyItem]:
        return self._list

    @property
    def memory(self) -> Memory | None:
        return self._list.current.memory if self._list.current else None

    @property
    def memories(self) -> list[Memory]:
        return [chore.memory for chore in self._list.chosen]

    def _chores(self, snapshot: Snapshot) -> list[TidyItem]:
        return tidy_items(snapshot)

    def _fate(self, chore: TidyItem) -> TidyAction:
        return self._fates.get((chore.memory.ref, chore.memory.hash), chore.action)

    @property
    def fates(self) -> dict[str, TidyAction]:
        return {
            chore.memory.ref: self._fate(chore)
            for chore in self._list.items
            if self._fate(chore) is not chore.action
        }

    def intent(self) -> Tidy | Close:
        return Tidy(self.fates)

    def _draw(self, chore: TidyItem) -> tuple[Text, Text]:
        return Text.assemble(" ", line(shorten(chore.memory.title, 200))), Text(*_FATES[self._fate(chore)])

    def rule(self, fate: TidyAction) -> None:
        """The same key again takes the ruling back."""
        for chore in self._list.chosen:
            wanted = (
                TidyAction.ROLL if (fate, chore.reason) == (TidyAction.ARCHIVE, TidyReason.OLD_LOG) else fate
            )
            is_again = self._fates.get((chore.memory.ref, chore.memory.hash)) is wanted
            self._fates[chore.memory.ref, chore.memory.hash] = chore.action if is_again else wanted
        self._list.marked.clear()
        self._list.step(1)

    def forget_rulings(self) -> None:
        self._fates.clear()

    def rebuild(self) -> None:
        assert self.loaded
        rows: list[TidyItem | Group] = []
        for matter, members in groupby(self._chores(self.loaded.snapshot), lambda chore: chore.reason):
            group = list(members)
            rows += [Group(f"{matter} {len(group)}"), *group]
        self._list.set_rows(rows)
        self.describe()

    def describe(self) -> None:
        chores, current, loaded = self._list.items, self._list.current, self.loaded
        acted_on = sum(self._fate(chore) is not TidyAction.LEAVE for chore in chores)
        self._list.set_title(f"{acted_on} of {len(chores)} will change")
        if current is None or loaded is None:
            self.detail.show("", tuple)
            return

        def page() -> Iterator[RenderableType]:
            yield marked("?", "key", Text(_ADVICE[current.reason], "strong"))
            yield from memory_page(loaded.snapshot, current.memory, False, ())

        self.detail.show(current.memory.title, page, current.memory.ref)


class CloseView(TidyView):
    label = "Close"
    workstream = ""

    @property
    def badge(self) -> str:
        return shorten(self.workstream, 16)

    def _chores(self, snapshot: Snapshot) -> list[TidyItem]:
        try:
            return closing_items(snapshot, self.workstream)
        except NotFound:
            return []

    def intent(self) -> Close:
        return Close(self.workstream, self.fates)
