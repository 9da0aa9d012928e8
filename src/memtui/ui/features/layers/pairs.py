"""The Pairs view: the memories that are most alike, two by two, above their diff."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from memtui.frozen import frozen
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.similarity.similar_pairs import MIN_PAIR_PERCENT, Pair, similar_pairs
from memtui.text.display import counted, shorten
from memtui.ui.action import AppScreen
from memtui.ui.backend import Backend, Coalescer, Loaded
from memtui.ui.background import in_background
from memtui.ui.key_hints import key_for
from memtui.ui.render.comparison import comparison_page
from memtui.ui.render.memory_row import memory_title
from memtui.ui.render.parts import marked
from memtui.ui.styles import line
from memtui.ui.view import SubView
from memtui.ui.view_names import PAIRS

_FILE_NAME_WIDTH = 20


@frozen
class Side:
    """One memory of a pair. Each has a row, so that a key acts on the one that is meant."""

    pair: Pair
    is_first: bool

    @property
    def memory(self) -> Memory:
        return self.pair.first if self.is_first else self.pair.second

    @property
    def other(self) -> Memory:
        return self.pair.second if self.is_first else self.pair.first


class PairsView(SubView[Side]):
    label = PAIRS
    legend = "┌ └ the two memories of a pair, and how alike their words are"

    def __init__(self, backend: Backend, loaded: Loaded) -> None:
        super().__init__(backend, loaded)
        self.is_unfolded = True
        self._pairs: list[Pair] = []
        self._compared: Snapshot | None = None
        """The snapshot that the pairs are from."""
        self._loader = Coalescer(self, self._load_pairs)

    @property
    def memory(self) -> Memory | None:
        return self.rows.current.memory if self.rows.current else None

    @property
    def memories(self) -> list[Memory]:
        return list({side.memory.ref: side.memory for side in self.rows.chosen}.values())

    @property
    def counterpart(self) -> Memory | None:
        chosen = self.rows.chosen
        return chosen[0].other if len(chosen) == 1 else None

    def row_key(self, item: Side) -> str:
        return f"{item.memory.ref}\n{item.other.ref}"

    def draw_row(self, item: Side) -> tuple[Text, Text]:
        title = memory_title(item.memory)
        bracket = f"{item.pair.percent:>3}% ┌ " if item.is_first else "     └ "
        file_name = shorten(item.memory.path.rpartition("/")[2], _FILE_NAME_WIDTH)
        tag = line(f"{file_name} · {item.memory.layer}", "muted")
        return Text.assemble((bracket, "muted"), title), tag

    def build_rows(self) -> list[Side]:
        if self._compared is self.snapshot:
            self.rows.empty_text = (
                f"No two memories are {MIN_PAIR_PERCENT}% alike. {key_for('back')} goes back."
            )
        else:
            self.rows.empty_text = "Comparing the memories…"
            self._loader.request()
        # Until the new pairs are ready, the old ones stay, less those with a memory that has changed.
        pairs = [
            pair for pair in self._pairs if self._is_current(pair.first) and self._is_current(pair.second)
        ]
        self.rows.set_title(counted(len(pairs), "similar pair") if pairs else "Similar pairs")
        return [Side(pair, is_first) for pair in pairs for is_first in (True, False)]

    def _is_current(self, memory: Memory) -> bool:
        return self.snapshot.by_ref.get(memory.ref) == memory

    async def _load_pairs(self) -> None:
        snapshot = self.snapshot
        if snapshot is self._compared:
            return
        self._pairs = await in_background(lambda: similar_pairs(snapshot))
        self._compared = snapshot
        self.rebuild()
        self.post_message(self.Changed())

    def detail_title(self, item: Side) -> str:
        advice = f"{key_for('supersede')} merges or supersedes, {key_for('archive')} archives"
        return f"{item.pair.percent}% alike · {advice}"

    def detail_page(self, item: Side) -> Iterator[RenderableType]:
        first, second = item.pair.first, item.pair.second
        for mark, style, memory in (("-", "removed", first), ("+", "added", second)):
            place = f"{memory.path}:{memory.line}" if memory.is_entry else memory.path
            yield marked(mark, style, line(place, "strong" if memory is item.memory else "muted"))
        yield from comparison_page(first.text, second.text, self.is_side_by_side, self.is_unfolded)


def open_pairs(screen: AppScreen) -> None:
    view = screen.get_view(PairsView)
    view.rows.clear_marks()
    screen.open_view(view)
    view.rebuild()
