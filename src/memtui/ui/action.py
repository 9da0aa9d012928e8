"""One row of the action table, and the part of the screen that an action may use."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from enum import Enum, StrEnum, auto
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from textual.app import App
from textual.keys import key_to_character

from memtui.frozen import frozen
from memtui.model.snapshot import Snapshot
from memtui.ui.backend import Backend
from memtui.ui.progress import Work
from memtui.ui.view import View
from memtui.ui.view_names import EVERYWHERE, TABS

if TYPE_CHECKING:
    from memtui.actions.engine.plan import Intent, Plan
    from memtui.curator.curator import Applied
    from memtui.curator.editor import DraftFile
    from memtui.ui.dialogs.dialog import Dialog
    from memtui.ui.dialogs.review import Field, ReviewDialog, Values

Answer = TypeVar("Answer")
SomeView = TypeVar("SomeView", bound=View)

KEY_NAMES = {
    "slash": "/",
    "question_mark": "?",
    "exclamation_mark": "!",
    "at": "@",
    "plus": "+",
    "asterisk": "*",
    "number_sign": "#",
    "comma": ",",
    "percent_sign": "%",
    "equals_sign": "=",
    "circumflex_accent": "^",
    "colon": ":",
    "tilde": "~",
    "left_square_bracket": "[",
    "right_square_bracket": "]",
    "escape": "esc",
    "down": "↓",
    "up": "↑",
    "pagedown": "pgdn",
    "pageup": "pgup",
}
"""How a key is shown, by Textual's name for it."""


class AppScreen(Protocol):
    """The main screen, as actions see it."""

    backend: Backend
    view: View
    """The view that is open."""
    tab: View
    """The tab that is open, or from which the open view was reached."""
    actions: Mapping[str, Action]
    """The action table by name, with the person's own keys."""
    drafts: dict[str, DraftFile]
    """Text that the person has written and not applied yet."""

    @property
    def app(self) -> App[Any]: ...

    @property
    def snapshot(self) -> Snapshot: ...

    def get_view(self, view_type: type[SomeView]) -> SomeView:
        """Return the one view of this type. It is made and mounted the first time."""

    def open_tab(self, label: str) -> None:
        """Show a tab's view in place of the open one."""

    def open_view(self, view: View) -> None:
        """Show a view in place of the open one."""

    def leave_view(self) -> None:
        """Go back to the view from which the open one was reached."""

    async def reload(self, by_others: bool = True) -> None:
        """Show the store as it is now. Pass False after memtui's own write."""

    def tell(self, message: str) -> None:
        """Show a short message."""

    def working(self, label: str) -> AbstractContextManager[Work]:
        """Show progress in the footer if the work inside takes long. Every action does so by itself."""

    async def ask(self, dialog: Dialog[Answer]) -> Answer | None:
        """Open a dialog and return its answer, or None if it was cancelled."""

    async def review(
        self,
        verb: str,
        build: Callable[[Values], Intent],
        fields: Sequence[Field] = (),
        notice: str = "",
        form: Callable[..., ReviewDialog] | None = None,
    ) -> Applied | None:
        """Show a form with a preview of the change, and apply the change if the person agrees."""

    async def perform(self, verb: str, intent: Intent) -> Applied | None:
        """Apply a change at once, or through `review` if its plan must be seen first.

        `verb` is the word that the dialog shows beside the enter key.
        """

    async def apply(self, plan: Plan) -> Applied:
        """Apply a plan that the person has already seen."""

    def rebind(self, name: str, keys: str | None) -> Action:
        """Give an action other keys, or its default keys for None."""


class Topic(StrEnum):
    """The headings in help, in order."""

    STEPS = "Step by step"
    HEALTH = "Health"
    BUDGET = "Budget"
    WORK = "Messages, incidents and tasks"
    CHANGE = "Decide and edit"
    UPKEEP = "Keep up to date"
    VIEW = "View"
    REVIEW = "Review"
    GOVERNANCE = "Governance"
    MOVE = "Move around"
    MORE = "More"


class Target(Enum):
    """The rows that an action acts on. With nothing selected, that is the row under the cursor."""

    NO_ROW = auto()
    ONE_ROW = auto()
    ONE_TEXT = auto()
    """One row, or blocks that follow each other."""
    SELECTION = auto()


def always(_screen: AppScreen) -> bool:
    return True


@frozen(kw_only=True)
class Action:
    name: str
    keys: str
    """Textual's key names, separated by commas. The footer and the palette show the first."""
    description: str
    run: Callable[[AppScreen], Awaitable[Action | None] | None]
    """A plain or an async function. An async one may return another action, which runs next."""
    group: Topic
    order: int
    """Its place in its group. The footer, help and the palette all use this order."""
    views: tuple[str, ...] = EVERYWHERE
    footer: str = ""
    """Its label in the footer, if it has one. The footer shows as many as fit."""
    why_not: Callable[[AppScreen], str] = lambda screen: ""
    """Returns why it cannot run now, or an empty string if it can."""
    target: Target = Target.NO_ROW
    writes_at_once: Callable[[AppScreen], bool] = lambda screen: False
    """Returns whether it may write with no dialog first. Its key must then pass `guard.py`."""
    while_typing: bool = False
    """Whether its key also works while the person types in the search box."""

    @property
    def scope(self) -> str:
        if self.views == EVERYWHERE:
            return "everywhere"
        if self.views == TABS:
            return "every tab"
        return ", ".join(self.views)

    @property
    def key_names(self) -> list[str]:
        return [_display_name(key) for key in self.keys.split(",") if key]

    @property
    def main_key(self) -> str:
        """The key that is shown, or "" if the action is only in the palette."""
        return next(iter(self.key_names), "")

    @property
    def hint(self) -> str:
        """What a message tells the person to type: its key, or else its name in the palette.

        Code that has no screen at hand gets the same from `key_hints.key_for`.
        """
        return self.main_key or f":{self.name}"


def actions_in_view(screen: AppScreen) -> list[Action]:
    return [action for action in screen.actions.values() if screen.view.context in action.views]


def _display_name(key: str) -> str:
    if key in KEY_NAMES:
        return KEY_NAMES[key]
    if "+" in key:
        return key
    character = key_to_character(key) or ""
    return character.strip() or key
