"""The Outline view: a memory's blocks as a tree that folds, beside the text of the one under the cursor."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.text import Text

from memtui.actions.lifecycle.reorder import Reorder
from memtui.model.layer import Direction
from memtui.model.memory import Memory
from memtui.queries.evidence.dates import DatedLines, Dates, dated_lines
from memtui.queries.lifecycle.following import present_version
from memtui.queries.lifecycle.neighbours import joined_where_adjacent
from memtui.queries.reach.outline import OutlineRow, outline_of
from memtui.queries.reach.routes import reach_of
from memtui.text.display import counted
from memtui.ui.action import AppScreen
from memtui.ui.backend import Backend, Coalescer, Loaded
from memtui.ui.background import in_background
from memtui.ui.key_hints import key_for
from memtui.ui.render.outline import OUTLINE_LEGEND, block_page, outline_row
from memtui.ui.view import SubView
from memtui.ui.view_names import OUTLINE

_MOST_ROWS_UNFOLDED = 60
"""A longer outline opens with its sections folded."""


class OutlineView(SubView[OutlineRow]):
    label = OUTLINE
    shows_evidence = True
    legend = OUTLINE_LEGEND

    def __init__(self, backend: Backend, loaded: Loaded) -> None:
        super().__init__(backend, loaded)
        self._is_unfolded: dict[str, bool] = {}
        """What the person has folded or unfolded, by each row's id."""
        self._opens_folded = False
        self._top: OutlineRow | None = None
        """The row of the memory itself. None while that memory is gone."""
        self._last_top: OutlineRow | None = None
        """That row as it last was, from which the memory is found again."""
        self._reach_loader = Coalescer(self, self._load_reach)
        self._dated_top: OutlineRow | None = None
        """The outline to which `_dated_lines` belongs."""
        self._dated_lines: DatedLines | None = None
        self._date_loader = Coalescer(self, self._load_dates)

    @property
    def memory(self) -> Memory | None:
        return self.rows.current.memory if self.rows.current else None

    @property
    def memories(self) -> list[Memory]:
        return [row.memory for row in self.rows.chosen]

    @property
    def joined_refs(self) -> tuple[str, ...]:
        return tuple(memory.ref for memory in joined_where_adjacent(self.snapshot, self.memories))

    @property
    def editable_name(self) -> str:
        return next(iter(self.joined_refs), "")

    def start(self, memory: Memory) -> None:
        """Show the outline of a memory. For a block, show its memory's, with the cursor on that block."""
        self._top = self._last_top = outline_of(self.snapshot, memory.holder)
        rows = [row for row in self._top.walk() if not row.is_sentence]
        self._opens_folded = len(rows) > _MOST_ROWS_UNFOLDED and not memory.is_block
        self._is_unfolded = {}
        self.rows.clear_marks()
        self.rows.set_rows([])
        self.rebuild()
        if not (memory.is_block and self.rows.select(memory.ref)):
            self.rows.move_to(1)

    def row_key(self, item: OutlineRow) -> str:
        return item.memory.ref

    def build_rows(self) -> Sequence[OutlineRow]:
        self._follow_holder()
        if not self._top:
            back, undo = key_for("back"), key_for("undo")
            self.rows.empty_text = f"This memory is no longer here. {back} goes back, and {undo} undoes."
            return []
        if not reach_of(self.snapshot).is_ready:
            self._reach_loader.request()
        if self._dated_top is not self._top:
            self._date_loader.request()
        blocks = sum(not row.is_sentence for row in self._top.walk()) - 1
        self.rows.set_title(f"Outline · {counted(blocks, 'block')}")
        return list(self._visible_rows(self._top))

    def _follow_holder(self) -> None:
        """Outline the memory as it is in a newer snapshot. One that has gone may come back by an undo."""
        last = self._last_top
        if last and last.snapshot is not self.snapshot:
            holder = present_version(last.memory, last.snapshot, self.snapshot)
            if holder and holder.is_archived == last.memory.is_archived:
                self._top = self._last_top = outline_of(self.snapshot, holder)
            else:
                self._top = None

    async def _load_reach(self) -> None:
        reach = reach_of(self.snapshot)
        await in_background(lambda: reach.routes)
        self.rows.refresh()
        self.show_detail()

    async def _load_dates(self) -> None:
        top = self._top
        if top and top is not self._dated_top:
            path = top.memory.path
            files = await in_background(lambda: dated_lines(top.snapshot, [path]))
            self._dated_top, self._dated_lines = top, files[path]
            self.show_evidence()

    def _dates_of(self, memory: Memory) -> Dates:
        if not memory.is_block:
            return self.evidence.dates_of(memory)
        if self._dated_lines and self._dated_top is self._top:
            return self._dated_lines.dates_of(memory)
        return Dates()

    def _visible_rows(self, row: OutlineRow) -> Iterator[OutlineRow]:
        yield row
        if self._shows_children(row):
            for child in row.children:
                yield from self._visible_rows(child)

    def _shows_children(self, row: OutlineRow) -> bool:
        by_default = not row.depth or not (self._opens_folded or row.has_only_sentences)
        return self._is_unfolded.get(row.memory.ref, by_default)

    @property
    def can_fold(self) -> bool:
        row = self.rows.current
        return row is not None and row.depth > 0 and bool(row.children) and not self.detail.has_focus

    def toggle_fold(self) -> None:
        row = self.rows.current
        assert row
        self._is_unfolded[row.memory.ref] = not self._shows_children(row)
        self.rebuild()

    def toggle_all_folds(self) -> None:
        self._opens_folded = not self._opens_folded
        self._is_unfolded = {}
        self.rebuild()

    def draw_row(self, item: OutlineRow) -> tuple[Text, Text]:
        return outline_row(item, self._shows_children(item), self._dates_of(item.memory))

    def detail_title(self, item: OutlineRow) -> str:
        return item.memory.title

    def detail_page(self, item: OutlineRow) -> Iterator[RenderableType]:
        return block_page(item, self._dates_of(item.memory))


def open_outline(screen: AppScreen) -> None:
    memory = screen.view.memory
    assert memory
    view = screen.get_view(OutlineView)
    view.start(memory)
    screen.open_view(view)


async def reorder(screen: AppScreen, direction: Direction) -> None:
    view = screen.view
    marked = set(view.rows.marked)
    await screen.perform("move", Reorder(view.memory_refs, direction))
    view.rows.marked = marked  # so that the same key moves them further
    view.rebuild()


def toggle_all_folds(screen: AppScreen) -> None:
    screen.get_view(OutlineView).toggle_all_folds()


async def move_up(screen: AppScreen) -> None:
    await reorder(screen, Direction.UP)


async def move_down(screen: AppScreen) -> None:
    await reorder(screen, Direction.DOWN)
