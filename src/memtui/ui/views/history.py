"""A memory's chain and its own past as a timeline, above the difference between any two versions."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult

from memtui.model.memory import Memory
from memtui.queries.lifecycle.versions import Version, chain_of, history_of
from memtui.text.display import shorten
from memtui.ui.backend import Backend, Coalescer
from memtui.ui.render.comparison import comparison_page
from memtui.ui.render.parts import labelled, source_lines
from memtui.ui.styles import block, joined, line
from memtui.ui.views.view import Walk
from memtui.ui.widgets.row_list import Group, RowList


def _stamp(version: Version) -> str:
    return f"{shorten(version.title, 28)} ({version.day or 'undated'})"


class HistoryView(Walk):
    label = "History"

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._list: RowList[Version] = RowList(lambda version: version.name, self._draw, id="timeline")
        self._subject: Memory | None = None
        self._base = ""
        """The version that the others are compared with; empty for each one's predecessor."""
        self._fill = Coalescer(self, self._read_versions)

    def compose(self) -> ComposeResult:
        yield self._list
        yield self.detail

    @property
    def rows(self) -> RowList[Version]:
        return self._list

    @property
    def memory(self) -> Memory | None:
        return self._list.current.memory if self._list.current else None

    def _draw(self, version: Version) -> tuple[Text, Text]:
        glyph = "?" if version.text is None else "◆" if version.name == self._base else "○"
        title = line(shorten(version.title, 200), "warning" if version.text is None else "")
        left = Text.assemble((f"{glyph} ", "key"), (str(version.day or "").ljust(11), "muted"), title)
        return left, line(" · ".join(filter(None, [shorten(version.who, 20), version.what])), "muted")

    def start(self, memory: Memory) -> None:
        self._subject, self._base = memory, ""
        self._list.empty_text = "Reading its past…"
        self._list.set_rows([])
        self._list.set_title(memory.title)
        self.rebuild()

    def rebuild(self) -> None:
        self._fill.request()

    async def _read_versions(self) -> None:
        assert self.loaded and self._subject
        snapshot, subject = self.loaded.snapshot, self._subject
        moved = (
            m for m in snapshot.memories if (record := snapshot.record_of(m)) and subject.id in record.ids
        )
        memory = snapshot.by_ref.get(subject.ref) or next(moved, subject)
        chain, own = await self.backend.run(
            lambda _: (chain_of(snapshot, memory), history_of(snapshot, memory))
        )
        rows: list[Version | Group] = [Group("chain, oldest first"), *chain] if chain else []
        if len(own) > 1 or not chain:
            rows += [Group("its own versions"), *own]
        is_new = not self._list.rows
        self._list.set_rows(rows)
        if is_new:
            follower = next((version.name for version in chain if version.follows == memory.ref), "")
            self._list.select(follower or (memory.ref if chain else own[-1].name))
        self.describe()

    def toggle_base(self) -> None:
        if current := self._list.current:
            self._base = "" if self._base == current.name or current.text is None else current.name
            self._list.refresh()
            self.describe()

    def describe(self) -> None:
        current, versions = self._list.current, self._list.items
        if current is None:
            self.detail.show("", tuple)
            return
        wanted = self._base if self._base not in ("", current.name) else current.follows
        other = next((version for version in versions if version.name == wanted), None)
        pair = sorted([other, current], key=versions.index) if other and current.text is not None else []
        title = " → ".join(map(_stamp, pair)) or _stamp(current)
        self.detail.show(title, lambda: self._page(current, pair), title)

    def _page(self, current: Version, pair: list[Version]) -> Iterator[RenderableType]:
        if current.text is None:
            yield block(f"{current.title} is {current.what}. memtui does not guess which memory is meant.")
            return
        where = current.memory and f"{current.memory.layer} · {current.memory.path}"
        yield joined([line(current.who), line(str(current.day or ""), "muted"), line(where or "", "muted")])
        if current.why:
            yield labelled("why", shorten(current.why, 300))
        if pair:
            yield from comparison_page(
                pair[0].text or "", pair[1].text or "", self.has_sides, self.unfolded, pair[0].is_policy
            )
        else:
            yield Text("Nothing comes before it. space makes it the one to compare with.", "muted")
            yield from source_lines(current.text)
