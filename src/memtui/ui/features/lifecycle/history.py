"""The History view: a timeline of a memory's versions, above the diff between any two."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.versions import Version, chain_of, history_of
from memtui.text.display import shorten
from memtui.ui.action import AppScreen
from memtui.ui.backend import Backend, Coalescer, Loaded
from memtui.ui.key_hints import key_for
from memtui.ui.render.comparison import comparison_page
from memtui.ui.render.parts import labelled, source_lines
from memtui.ui.styles import block, joined, line
from memtui.ui.view import SubView
from memtui.ui.view_names import HISTORY
from memtui.ui.widgets.row_list import Group


def _find_again(snapshot: Snapshot, memory: Memory) -> Memory:
    """Return the memory as it is in a newer snapshot, also if it has moved."""
    if memory.ref in snapshot.by_ref:
        return snapshot.by_ref[memory.ref]
    for candidate in snapshot.memories:
        record = snapshot.record_of(candidate)
        if record and memory.id in record.ids:
            return candidate
    return memory


class HistoryView(SubView[Version]):
    label = HISTORY
    legend = "◆ the version that the others are compared with  ? a broken link"

    def __init__(self, backend: Backend, loaded: Loaded) -> None:
        super().__init__(backend, loaded)
        self._opened_on: Memory | None = None
        self._base_name = ""
        """The version that the others are compared with. If empty, each is compared with the one before."""
        self._loader = Coalescer(self, self._load_versions)

    @property
    def memory(self) -> Memory | None:
        return self.rows.current.memory if self.rows.current else None

    @property
    def row_id(self) -> str:
        version = self.rows.current
        if version and not version.memory:
            return version.name
        return super().row_id

    def row_key(self, item: Version) -> str:
        return item.name

    def draw_row(self, item: Version) -> tuple[Text, Text]:
        glyph, title_style = "○", ""
        if item.text is None:
            glyph, title_style = "?", "warning"
        elif item.name == self._base_name:
            glyph = "◆"
        day = str(item.day or "").ljust(11)
        left = Text.assemble(
            (f"{glyph} ", "key"), (day, "muted"), line(shorten(item.title, 200), title_style)
        )
        notes = [note for note in (shorten(item.who, 20), item.what) if note]
        return left, line(" · ".join(notes), "muted")

    def start(self, memory: Memory) -> None:
        self._opened_on = memory
        self._base_name = ""
        self.rows.empty_text = "Reading its history…"
        self.rows.set_rows([])
        self.rows.set_title(memory.title)
        self.rebuild()

    def rebuild(self) -> None:
        self._loader.request()

    async def _load_versions(self) -> None:
        assert self._opened_on
        snapshot = self.snapshot
        memory = _find_again(snapshot, self._opened_on)
        chain, versions = await self.backend.run(
            lambda _: (chain_of(snapshot, memory), history_of(snapshot, memory))
        )
        rows: list[Version | Group] = []
        if chain:
            rows += [Group("chain, oldest first"), *chain]
        if len(versions) > 1 or not chain:
            rows += [Group("its own versions"), *versions]
        is_first_load = not self.rows.rows
        self.rows.set_rows(rows)
        if is_first_load and chain:
            successors = (version.name for version in chain if version.follows == memory.ref)
            self.rows.select(next(successors, memory.ref))
        elif is_first_load:
            self.rows.select(versions[-1].name)
        self.show_detail()

    def toggle_base(self) -> None:
        current = self.rows.current
        assert current
        if self._base_name == current.name or current.text is None:
            self._base_name = ""
        else:
            self._base_name = current.name
        self.rows.refresh()
        self.show_detail()

    def _compared_pair(self, current: Version) -> list[Version]:
        """Return the two versions to compare, in the timeline's order, or none."""
        if current.text is None:
            return []
        other_name = current.follows if self._base_name in ("", current.name) else self._base_name
        versions = self.rows.items
        for other in versions:
            if other.name == other_name:
                return sorted([other, current], key=versions.index)
        return []

    def show_detail(self) -> None:
        current = self.rows.current
        if current is None:
            self.clear_detail()
            return
        pair = self._compared_pair(current)
        names = [
            f"{shorten(version.title, 28)} ({version.day or 'undated'})" for version in pair or [current]
        ]
        title = " → ".join(names)
        self.detail.show(title, lambda: self._diff_page(current, pair), title)

    def _diff_page(self, current: Version, pair: list[Version]) -> Iterator[RenderableType]:
        if current.text is None:
            yield block(f"{current.title} is {current.what}. memtui does not guess which memory is meant.")
            return
        place = f"{current.memory.layer} · {current.memory.path}" if current.memory else ""
        yield joined([line(current.who), line(str(current.day or ""), "muted"), line(place, "muted")])
        if current.why:
            yield labelled("why", shorten(current.why, 300))
        if pair:
            older, newer = pair
            yield from comparison_page(
                older.text or "", newer.text or "", self.is_side_by_side, self.is_unfolded, older.is_policy
            )
        else:
            yield Text(f"This is the first version. {key_for('base')} compares the others with it.", "muted")
            yield from source_lines(current.text)


def open_history(screen: AppScreen) -> None:
    memory = screen.view.memory
    assert memory
    view = screen.get_view(HistoryView)
    screen.open_view(view)
    view.start(memory)


def toggle_base(screen: AppScreen) -> None:
    screen.get_view(HistoryView).toggle_base()
