"""The Start here pane: the few things most worth doing, worked out in the background."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text
from textual.message import Message

from memtui.model.snapshot import Snapshot
from memtui.queries.start.ranking import MOST_SHOWN, all_clear, ranked
from memtui.queries.start.todo import Todo
from memtui.text.display import shorten_path
from memtui.ui.backend import Backend, Coalescer, Loaded
from memtui.ui.background import in_background
from memtui.ui.key_hints import key_for
from memtui.ui.late import LateModule
from memtui.ui.render.parts import Divider, marked
from memtui.ui.styles import block, line
from memtui.ui.widgets.row_list import RowList

if TYPE_CHECKING:
    from memtui.queries.changes.rows import Changes
    from memtui.queries.start import changes, findings as start_findings, saving, waiting
else:
    changes = LateModule("memtui.queries.start.changes")
    start_findings = LateModule("memtui.queries.start.findings")
    saving = LateModule("memtui.queries.start.saving")
    waiting = LateModule("memtui.queries.start.waiting")

_BACKGROUND_CHECK_LIMIT = 2000
"""In a store with more memories than this, the checks start only while the pane has the focus."""


class StartPane(RowList[Todo]):
    class Updated(Message):
        """Its rows have changed."""

    def __init__(self, backend: Backend, loaded: Loaded) -> None:
        super().__init__(lambda todo: todo.kind, self._draw_todo, id="start")
        self._backend = backend
        self._loaded = loaded
        self._changes: Changes | None = None
        self._checked: Loaded | None = None
        """The reading of the store for which every check has ended."""
        self._fitted: Snapshot | None = None
        """The Snapshot whose saving is known. That is slow to work out, and two readings may share one."""
        self._found: dict[str, list[Todo]] = {}
        """The latest answer of each source. The quick ones are shown without waiting for the slow ones."""
        self._all_clear = ""
        self._todos: Sequence[Todo] = ()
        self._was_complete = False
        self._may_check = False
        self._checker = Coalescer(self, self._check)

    @property
    def _needs_check(self) -> bool:
        return self._checked is not self._loaded

    @property
    def is_checking(self) -> bool:
        return self._needs_check or not self._changes or self._changes.after is not self._loaded.snapshot

    @property
    def _is_paused(self) -> bool:
        is_large = len(self._loaded.snapshot.memories) > _BACKGROUND_CHECK_LIMIT
        return is_large and not self.has_focus and self._needs_check and self._checker.idle.is_set()

    @property
    def wanted_rows(self) -> int:
        """The first check keeps room for what it may find. Less urgent rows are reached by scrolling."""
        return min(max(1, len(self.rows)), MOST_SHOWN) if self._was_complete else MOST_SHOWN

    def show(self, loaded: Loaded) -> None:
        self._loaded = loaded
        self._fill()

    def show_changes(self, found: "Changes | None") -> None:
        self._changes = found
        self._found["changes"] = list(changes.change_todos(found)) if found else []
        self._fill()

    def begin_checking(self) -> None:
        self._may_check = True
        self.check()

    def check(self) -> None:
        if self._may_check and self._needs_check and not self._is_paused:
            self._checker.request()
        self._show_state()

    async def _check(self) -> None:
        loaded = self._loaded
        if not self._needs_check:
            return
        snapshot = loaded.snapshot
        chores = self._backend.chores
        self._add("waiting", await in_background(lambda: list(waiting.waiting_todos(snapshot, loaded.rows))))
        if loaded is not self._loaded:
            return
        if snapshot is not self._fitted:
            self._add("saving", await chores.run(lambda: list(saving.saving_todos(snapshot))))
            self._fitted = snapshot
        if loaded is not self._loaded:
            return
        findings = await self._backend.findings(snapshot)
        self._add(
            "findings", await chores.run(lambda: list(start_findings.finding_todos(snapshot, findings)))
        )
        self._checked = loaded
        self._all_clear = all_clear(snapshot, findings)
        self._fill()

    def _add(self, source: str, todos: list[Todo]) -> None:
        self._found[source] = todos
        self._fill()

    def _draw_todo(self, todo: Todo) -> tuple[Text, Text]:
        if todo.rank.is_alarming:
            mark = Text("✗ ", "error")
        elif todo.rank.is_optional:
            mark = Text("· ", "muted")
        else:
            mark = Text("! ", "warning")
        text = Text.assemble(mark, line(todo.text))
        with_gain = Text.assemble(text, (f" → {todo.gain}", "muted"))
        has_room = with_gain.cell_len + 2 <= self.size.width
        return with_gain if todo.gain and has_room else text, Text()

    def _fill(self) -> None:
        self._todos = ranked(chain.from_iterable(self._found.values()))
        self._was_complete = self._was_complete or not self.is_checking
        # A cursor that nobody has moved stays on the most urgent row.
        self.set_rows(self._todos, keep_cursor=self.has_focus and self.cursor > 0)
        self._show_state()
        self.post_message(self.Updated())

    def _show_state(self) -> None:
        state = "not checked yet" if self._is_paused else "checking…"
        parts = ["Start here"]
        if len(self._todos) > MOST_SHOWN:
            parts.append(f"{MOST_SHOWN} of {len(self._todos)}")
        elif self._todos:
            parts.append(str(len(self._todos)))
        if self._todos and self.is_checking:
            parts.append(state)
        self.empty_text = state.capitalize() if self.is_checking else self._all_clear
        self.set_title(" · ".join(parts))

    def detail_page(self) -> Iterator[RenderableType]:
        todo = self.current
        if not todo:
            yield from self._empty_page()
            return
        yield block(todo.advice)
        if todo.gain:
            yield marked("→", "met", Text(todo.gain, "met"))
        yield Text.assemble((key_for("open"), "key"), (" goes there", "muted"))
        if todo.examples:
            yield Divider()
        for name, remark in todo.examples:
            yield marked("·", "muted", Text.assemble(line(_short(name)), "  ", line(remark, "muted")))
        if todo.count > len(todo.examples):
            yield Text(f"… and {todo.count - len(todo.examples):,} more", "muted")
        further_down = self._todos[max(MOST_SHOWN, self.cursor + 1) :]
        if further_down:
            yield Text()
            yield Divider("further down")
            for other in further_down:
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
    """Shorten a name if it is a path."""
    return name if " " in name else shorten_path(name, 3)
