"""An owner's walk through what has happened in a workstream since its last review."""

from collections.abc import Iterator
from itertools import groupby

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult

from memtui.errors import NotFound
from memtui.model.memory import Memory
from memtui.queries.lifecycle.differences import Attribution, Difference, Event
from memtui.queries.lifecycle.review import Review, review_of
from memtui.text.display import shorten
from memtui.ui.backend import Backend, Coalescer
from memtui.ui.render.comparison import comparison_page
from memtui.ui.render.parts import Divider, labelled, source_lines
from memtui.ui.styles import line
from memtui.ui.views.view import Walk
from memtui.ui.widgets.row_list import Group, RowList

_LOOKS = {
    Event.ADDED: ("+", "added"),
    Event.CHANGED: ("~", "warning"),
    Event.REMOVED: ("-", "removed"),
    Event.UNCHANGED: ("=", "muted"),
}
_GROUPS = {"state": "state", "log": "log"}


def _seen_as(difference: Difference) -> tuple[str, str]:
    """A text that changes after it was kept must be looked at again."""
    return difference.id, difference.after


class ReviewView(Walk):
    label = "Review"

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._list: RowList[Difference] = RowList(
            lambda d: f"{d.event is Event.REMOVED} {d.id}", self._draw, id="changes"
        )
        self.workstream = ""
        self.review: Review | None = None
        self._kept: set[tuple[str, str]] = set()
        self._makers: dict[tuple[str, str], str] = {}
        self._find_maker = Coalescer(self, self._ask_who)

    def compose(self) -> ComposeResult:
        yield self._list.add_class("lists")
        yield self.detail

    @property
    def rows(self) -> RowList[Difference]:
        return self._list

    @property
    def memory(self) -> Memory | None:
        current = self._list.current
        return current.memory if current and current.event is not Event.REMOVED else None

    @property
    def subject(self) -> object:
        return [_seen_as(difference) for difference in self._list.chosen]

    @property
    def badge(self) -> str:
        return shorten(self.workstream, 16)

    @property
    def unseen(self) -> list[Difference]:
        changes = self.review.changes if self.review else []
        return [change for change in changes if _seen_as(change) not in self._kept]

    def _draw(self, difference: Difference) -> tuple[Text, Text]:
        glyph, style = _LOOKS[difference.event]
        is_kept = _seen_as(difference) in self._kept
        tag = (
            Text("✓ kept", "met")
            if is_kept
            else Text("" if difference.event is Event.UNCHANGED else difference.event, "muted")
        )
        return Text.assemble((f"{glyph} ", style), line(shorten(difference.title, 200))), tag

    def start(self, workstream: str) -> None:
        self.workstream = workstream
        self._list.set_rows([])
        self.rebuild()

    def rebuild(self) -> None:
        assert self.loaded
        try:
            self.review = review_of(self.loaded.snapshot, self.workstream)
        except NotFound:  # its last memory has just gone, and it was never reviewed
            self.review = None
        rows: list[Difference | Group] = []
        differences = self.review.differences if self.review else ()
        for title, group in groupby(differences, lambda d: _GROUPS.get(d.kind, "memory")):
            rows += [Group(title), *group]
        self._list.empty_text = "Nothing has changed since its last review. Esc goes back."
        self._list.set_rows(rows)
        self.describe()

    def keep(self) -> None:
        """Go on to the next that has not been looked at."""
        if current := self._list.current:
            self._kept.add(_seen_as(current))
        unseen = set(map(_seen_as, self.unseen))
        waiting = [
            i
            for i, row in enumerate(self._list.rows)
            if isinstance(row, Difference) and _seen_as(row) in unseen
        ]
        self._list.move_to(
            next((i for i in waiting if i > self._list.cursor), waiting[0] if waiting else self._list.cursor)
        )

    def describe(self) -> None:
        review, current = self.review, self._list.current
        if review:
            since = f"since {review.mark.time:%m-%d}" if review.mark else "first review"
            self._list.set_title(f"{len(self.unseen)} of {len(review.changes)} to go · {since}")
        if current is None:
            self.detail.show("", tuple)
            return
        self.detail.show(current.title, lambda: self._page(current), current.id)
        if _seen_as(current) not in self._makers:
            self._find_maker.request()

    async def _ask_who(self) -> None:
        current, review, loaded = self._list.current, self.review, self.loaded
        if current and review and loaded and _seen_as(current) not in self._makers:
            maker = await self.backend.run(
                lambda _: Attribution(loaded.snapshot, review.since).describe(current)
            )
            self._makers[_seen_as(current)] = maker
            self.describe()

    def _page(self, difference: Difference) -> Iterator[RenderableType]:
        memory, was, maker = difference.memory, difference.was, self._makers.get(_seen_as(difference), "")
        yield line(
            f"{difference.event} by {maker}" if maker else difference.event, _LOOKS[difference.event][1]
        )
        yield line(difference.path, "muted")
        if memory and difference.event is Event.REMOVED:
            yield labelled(
                "now", f"{memory.status if memory.is_archived else memory.layer}, in {memory.path}"
            )
        if was and difference.before is None:
            yield Text("Its reviewed text is private to another clone.", "muted")
        yield Divider()
        if difference.event is Event.UNCHANGED:
            yield from source_lines(memory.body if memory else "")
            return
        unfolded = self.unfolded or difference.kind == "state"
        yield from comparison_page(difference.before or "", difference.after, self.has_sides, unfolded)
