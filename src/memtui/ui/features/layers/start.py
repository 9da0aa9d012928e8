"""The Start here pane: the few things most worth doing, worked out in the background."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.text import Text
from textual.message import Message

from memtui.queries.health.rules import findings_of
from memtui.queries.start.ranking import MOST_SHOWN, all_clear, all_todos, urgent_todos
from memtui.queries.start.todo import Todo
from memtui.ui.backend import Coalescer, Loaded, in_background
from memtui.ui.key_hints import key_for
from memtui.ui.render.parts import Divider, marked
from memtui.ui.styles import block, line
from memtui.ui.widgets.row_list import Group, RowList

_CHECKING = "Checking…"


def _draw(todo: Todo) -> tuple[Text, Text]:
    if todo.rank.is_alarming:
        mark = Text("✗ ", "error")
    elif todo.rank.is_optional:
        mark = Text("· ", "muted")
    else:
        mark = Text("! ", "warning")
    return Text.assemble(mark, line(todo.text)), Text()


class StartPane(RowList[Todo]):
    class Updated(Message):
        """Its rows have changed."""

    def __init__(self, loaded: Loaded) -> None:
        super().__init__(lambda todo: todo.kind, _draw, id="start")
        self._loaded = loaded
        self._checked: Loaded | None = None
        """What the rows were worked out from, once that has ended."""
        self._todos: Sequence[Todo] = ()
        self._all_clear = ""
        self._checker = Coalescer(self, self._check)

    @property
    def is_checking(self) -> bool:
        return self._checked is not self._loaded

    @property
    def wanted_rows(self) -> int:
        """The first check keeps room for all that it may find."""
        return max(1, len(self.rows)) if self._checked else MOST_SHOWN

    def show(self, loaded: Loaded) -> None:
        self._loaded = loaded
        self._fill()

    def check(self) -> None:
        if self.is_checking:
            self._checker.request()

    async def _check(self) -> None:
        loaded = self._loaded
        snapshot = loaded.snapshot
        if not self._checked:
            # These outrank all the others, so later rows only come below them.
            self._todos = await in_background(lambda: urgent_todos(snapshot, loaded.rows))
            self._fill()
        findings = await in_background(lambda: findings_of(snapshot))
        if loaded is not self._loaded:
            return
        self._todos = await in_background(lambda: all_todos(snapshot, loaded.rows, findings))
        self._all_clear = all_clear(snapshot, findings)
        self._checked = loaded
        self._fill()

    def _fill(self) -> None:
        rows: list[Todo | Group] = [*self._todos[:MOST_SHOWN]]
        title = "Start here"
        if len(self._todos) > MOST_SHOWN:
            title += f" · {MOST_SHOWN} of {len(self._todos)}"
        elif rows:
            title += f" · {len(rows)}"
        if rows and self.is_checking:
            title += " · checking…"
        self.empty_text = _CHECKING if self.is_checking else self._all_clear
        self.set_title(title)
        self.set_rows(rows)
        self.post_message(self.Updated())

    def detail_page(self) -> Iterator[RenderableType]:
        todo = self.current
        if not todo:
            yield from self._empty_page()
            return
        yield block(todo.gain)
        yield Text.assemble((key_for("open"), "key"), (" goes there", "muted"))
        if todo.examples:
            yield Divider()
        for name, remark in todo.examples:
            yield marked("·", "muted", Text.assemble(line(_short(name)), " ", line(remark, "muted")))
        if todo.count > len(todo.examples):
            yield Text(f"… and {todo.count - len(todo.examples):,} more", "muted")
        if len(self._todos) > MOST_SHOWN:
            yield Text()
            yield Divider("less urgent")
            for other in self._todos[MOST_SHOWN:]:
                yield marked("·", "muted", line(other.text, "muted"))

    def _empty_page(self) -> Iterator[RenderableType]:
        if self.is_checking:
            yield Text("Looking for what is most worth doing. You need not wait.", "muted")
        elif self._loaded.snapshot.memories:
            yield Text(
                "There is no error or alarm, nothing waits for you, and every profile is within its limit."
            )
        else:
            yield Text.assemble((key_for("new"), "key"), " writes the first note.")
        yield Text.assemble((key_for("next-pane"), "key"), (" goes to the memories", "muted"))


def _short(name: str) -> str:
    """Of a long path, only the end matters."""
    is_path = " " not in name and name.count("/") > 2
    return "…/" + "/".join(name.split("/")[-2:]) if is_path else name
