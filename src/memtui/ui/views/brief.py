"""The brief, above whatever its line under the cursor is about."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult

from memtui.model.inbox import Incident, Task
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.inbox.brief import Brief, Line, make_brief
from memtui.queries.inbox.changes_since import RecentChange
from memtui.queries.inbox.messages import Thread
from memtui.ui.backend import Backend, Coalescer
from memtui.ui.render.comparison import comparison_page
from memtui.ui.render.inbox import incident_page, task_page, thread_page
from memtui.ui.render.memory import memory_page
from memtui.ui.render.parts import source_lines
from memtui.ui.render.profile import profile_page
from memtui.ui.styles import block, line
from memtui.ui.views.view import Walk
from memtui.ui.widgets.row_list import Group, RowList


def _draw(row: Line) -> tuple[Text, Text]:
    return Text.assemble(
        ("! " if row.is_urgent else "  ", "blocked"), line(row.text, "" if row.target else "muted")
    ), Text()


class BriefView(Walk):
    label = "Brief"

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._list: RowList[Line] = RowList(lambda row: row.text, _draw, id="news")
        self._list.empty_text = "Reading what has changed…"
        self.brief: Brief | None = None
        self._fill = Coalescer(self, self._make)

    def compose(self) -> ComposeResult:
        yield self._list
        yield self.detail

    @property
    def rows(self) -> RowList[Line]:
        return self._list

    @property
    def memory(self) -> Memory | None:
        target = self._list.current and self._list.current.target
        return (
            target.difference.memory
            if isinstance(target, RecentChange)
            else target
            if isinstance(target, Memory)
            else None
        )

    @property
    def subject(self) -> object:
        """Every line, since the brief is marked read as a whole."""
        return [row.text for row in self._list.items] if self.brief else None

    def rebuild(self) -> None:
        self._fill.request()

    async def _make(self) -> None:
        assert self.loaded
        snapshot = self.loaded.snapshot
        brief = await self.backend.run(lambda curator: make_brief(snapshot, curator.actor))
        parts = await self.backend.run(lambda _: brief.parts())
        rows: list[Line | Group] = []
        for part in parts:
            rows += [Group(part.title), *part.lines]
        self.brief = brief
        self._list.set_rows(rows)
        self._list.set_title(brief.headline)
        self.describe()

    def describe(self) -> None:
        row, brief = self._list.current, self.brief
        if row and brief:
            self.detail.show("", lambda: self._page(brief.snapshot, row), row.text)

    def _page(self, snapshot: Snapshot, row: Line) -> Iterator[RenderableType]:
        match row.target:
            case Thread() as thread:
                yield from thread_page(snapshot, thread)
            case Incident() as incident:
                yield from incident_page(snapshot, incident)
            case Task() as task:
                yield from task_page(snapshot, task)
            case Proposal() as proposal:
                yield from source_lines((proposal.subject or proposal).text)
            case Memory() as memory:
                yield from memory_page(snapshot, memory, False, ())
            case Profile() as profile:
                yield from profile_page(snapshot, profile)
            case RecentChange(difference):
                yield line(difference.path, "muted")
                if difference.was and difference.before is None:
                    yield Text("Its earlier text is not at hand.", "muted")
                yield from comparison_page(
                    difference.before or "",
                    difference.after,
                    self.has_sides,
                    self.unfolded,
                    difference.layer is Layer.POLICY,
                )
            case _:
                yield block(row.text)
