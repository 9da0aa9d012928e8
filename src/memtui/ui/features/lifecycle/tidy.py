"""The Tidy and Close views: choose what happens to each memory, then apply it all as one change."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich.console import RenderableType
from rich.text import Text

from memtui.actions.lifecycle.tidy import Close, Tidy
from memtui.errors import NotFound
from memtui.model.memory import Memory
from memtui.queries.lifecycle.tidy import TidyAction, TidyItem, TidyReason, closing_items, tidy_items
from memtui.text.display import shorten
from memtui.ui.action import AppScreen
from memtui.ui.backend import Backend, Loaded
from memtui.ui.dialogs.review import Values
from memtui.ui.features.changes.marks import choose_workstream
from memtui.ui.forms import move_fields, move_options
from memtui.ui.key_hints import key_for
from memtui.ui.render.memory import memory_page
from memtui.ui.render.parts import marked
from memtui.ui.styles import line
from memtui.ui.view import SubView, with_headings
from memtui.ui.view_names import CLOSE, TIDY
from memtui.ui.widgets.row_list import Group

_ADVICE = {
    TidyReason.DOUBTED: "It has failed several times. Confirm it if it is still true, or archive it.",
    TidyReason.EXPIRED: "It has expired. Extend or pin it if you still need it.",
    TidyReason.SUPERSEDED: "It is marked as superseded, but it is not in an archive.",
    TidyReason.DUE: "Is it still true?",
    TidyReason.OLD_LOG: "Old logs are moved into one archive file for each month.",
    TidyReason.LINKED_LOG: "Memory that agents read names this log. If it moves, they cannot find it.",
    TidyReason.UNDATED: "It has no date, so it never expires. Confirm, pin or archive it.",
    TidyReason.LESSON: "It is a lesson, or has been used or proposed. Should it be promoted?",
    TidyReason.REST: "It will be archived unless you promote it.",
}
_LABELS_AND_STYLES = {
    TidyAction.ARCHIVE: ("archive", "removed"),
    TidyAction.ROLL: ("roll up", "removed"),
    TidyAction.FLAG: ("flag", "warning"),
    TidyAction.CONFIRM: ("still true", "met"),
    TidyAction.EXTEND: ("extend", "met"),
    TidyAction.PIN: ("pin", "met"),
    TidyAction.PROMOTE: ("promote", "key"),
    TidyAction.LEAVE: ("leave", "muted"),
}


def _choice_key(item: TidyItem) -> tuple[str, str]:
    """Key a choice by the memory's hash too, so that it is dropped when the text changes."""
    return item.memory.ref, item.memory.hash


class TidyView(SubView[TidyItem]):
    label = TIDY
    shows_evidence = True

    def __init__(self, backend: Backend, loaded: Loaded) -> None:
        super().__init__(backend, loaded)
        self._choices: dict[tuple[str, str], TidyAction] = {}

    @property
    def memory(self) -> Memory | None:
        return self.rows.current.memory if self.rows.current else None

    @property
    def memories(self) -> list[Memory]:
        return [item.memory for item in self.rows.chosen]

    @property
    def overrides(self) -> dict[str, TidyAction]:
        """The choices that differ from what memtui suggests, by the memory's ref."""
        changed = [item for item in self.rows.items if self._action_for(item) is not item.action]
        return {item.memory.ref: self._action_for(item) for item in changed}

    def find_items(self) -> list[TidyItem]:
        return tidy_items(self.snapshot)

    def intent(self) -> Tidy | Close:
        return Tidy(self.overrides)

    def _action_for(self, item: TidyItem) -> TidyAction:
        return self._choices.get(_choice_key(item), item.action)

    def choose(self, action: TidyAction) -> None:
        """Choose an action for the selected rows. Choosing it again goes back to the suggested one."""
        for item in self.rows.chosen:
            choice = item.way_to_archive if action is TidyAction.ARCHIVE else action
            if self._choices.get(_choice_key(item)) is choice:
                choice = item.action
            self._choices[_choice_key(item)] = choice
        self.rows.marked.clear()
        self.rows.step(1)

    def forget_choices(self) -> None:
        self._choices.clear()

    def row_key(self, item: TidyItem) -> str:
        return item.memory.ref

    def draw_row(self, item: TidyItem) -> tuple[Text, Text]:
        label, style = _LABELS_AND_STYLES[self._action_for(item)]
        return Text.assemble(" ", line(shorten(item.memory.title, 200))), Text(label, style)

    def build_rows(self) -> Sequence[TidyItem | Group]:
        self.rows.empty_text = f"Nothing has expired or is due for review. {key_for('back')} goes back."
        return with_headings(self.find_items(), lambda item: item.reason, show_counts=True)

    def show_detail(self) -> None:
        items = self.rows.items
        changing = sum(self._action_for(item) is not TidyAction.LEAVE for item in items)
        self.rows.set_title(f"{changing} of {len(items)} will change")
        super().show_detail()

    def detail_title(self, item: TidyItem) -> str:
        return item.memory.title

    def detail_page(self, item: TidyItem) -> Iterator[RenderableType]:
        yield marked("?", "key", Text(_ADVICE[item.reason], "strong"))
        yield from memory_page(self.snapshot, item.memory, self.evidence.dates_of(item.memory))


class CloseView(TidyView):
    label = CLOSE
    workstream = ""

    @property
    def badge(self) -> str:
        return shorten(self.workstream, 16)

    def find_items(self) -> list[TidyItem]:
        try:
            return closing_items(self.snapshot, self.workstream)
        except NotFound:
            return []

    def intent(self) -> Close:
        return Close(self.workstream, self.overrides)


def _open(screen: AppScreen, view: TidyView) -> None:
    view.rows.clear_marks()
    view.rebuild()
    screen.open_view(view)


def open_tidy(screen: AppScreen) -> None:
    _open(screen, screen.get_view(TidyView))


async def open_close(screen: AppScreen) -> None:
    workstream = await choose_workstream(screen, "Close which workstream?")
    if workstream:
        view = screen.get_view(CloseView)
        view.workstream = workstream
        _open(screen, view)


def choose(screen: AppScreen, action: TidyAction) -> None:
    assert isinstance(screen.view, TidyView)
    screen.view.choose(action)


async def apply_choices(screen: AppScreen) -> None:
    view = screen.view
    assert isinstance(view, TidyView)
    intent = view.intent()
    plan = await screen.backend.run(lambda curator: curator.plan(intent))
    if plan.is_empty:
        screen.tell(f"Nothing would change. Choose an action for a row first; {key_for('back')} goes back.")
        return

    def build(values: Values) -> Tidy | Close:
        return replace(intent, options=move_options(values))

    if await screen.review(view.label.lower(), build, move_fields(screen.snapshot)):
        view.forget_choices()
        screen.leave_view()


def choose_to_promote(screen: AppScreen) -> None:
    choose(screen, TidyAction.PROMOTE)


def choose_to_archive(screen: AppScreen) -> None:
    choose(screen, TidyAction.ARCHIVE)


def choose_to_confirm(screen: AppScreen) -> None:
    choose(screen, TidyAction.CONFIRM)


def choose_to_extend(screen: AppScreen) -> None:
    choose(screen, TidyAction.EXTEND)


def choose_to_pin(screen: AppScreen) -> None:
    choose(screen, TidyAction.PIN)


def choose_to_leave(screen: AppScreen) -> None:
    choose(screen, TidyAction.LEAVE)
