"""A tab that is one list beside its detail pane."""

from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult

from memtui.model.snapshot import Snapshot
from memtui.ui.backend import Backend
from memtui.ui.views.view import View
from memtui.ui.widgets.row_list import Group, RowList

Item = TypeVar("Item")


class Listing(View, Generic[Item]):
    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._list: RowList[Item] = RowList(self.key, self.draw)

    def compose(self) -> ComposeResult:
        yield self._list.add_class("lists")
        yield self.detail

    @property
    def rows(self) -> RowList[Item]:
        return self._list

    @property
    def snapshot(self) -> Snapshot:
        assert self.loaded
        return self.loaded.snapshot

    def key(self, item: Item) -> str:
        raise NotImplementedError

    def draw(self, item: Item) -> tuple[Text, Text]:
        raise NotImplementedError

    def fill(self) -> Sequence[Item | Group]:
        """The rows. It also sets the list's title, and its words for when it is empty."""
        raise NotImplementedError

    def page(self, item: Item) -> tuple[str, Iterable[RenderableType]]:
        raise NotImplementedError

    def rebuild(self) -> None:
        if self.loaded:
            self._list.set_rows(self.fill())
            self.describe()

    def describe(self) -> None:
        if (item := self._list.current) is None:
            self.detail.show("", tuple)
        else:
            self.detail.show(self.page(item)[0], lambda: self.page(item)[1], self.key(item))
