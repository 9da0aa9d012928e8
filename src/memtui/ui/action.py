"""One row of the action table, and the names of the views in which it can apply."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING

from textual.keys import key_to_character

if TYPE_CHECKING:
    from memtui.ui.main_screen import MainScreen

LAYERS, QUEUE, AUDIT = "Layers", "Queue", "Audit"
DRIFT, HISTORY, REVIEW, TIDY, CLOSE = "Drift", "History", "Review", "Tidy", "Close"
INBOX, INCIDENTS, TASKS, BRIEF = "Inbox", "Incidents", "Tasks", "Brief"
HEALTH, BUDGET, WEIGHTS, FIT = "Health", "Budget", "Weights", "Fit"
TABS = (LAYERS, QUEUE, INBOX, INCIDENTS, HEALTH, BUDGET, AUDIT, TASKS)
EVERYWHERE = (*TABS, HISTORY, REVIEW, TIDY, CLOSE, BRIEF, WEIGHTS, FIT, DRIFT)
KEY_NAMES = {
    "slash": "/",
    "question_mark": "?",
    "exclamation_mark": "!",
    "plus": "+",
    "asterisk": "*",
    "number_sign": "#",
    "comma": ",",
    "percent_sign": "%",
    "equals_sign": "=",
    "circumflex_accent": "^",
    "colon": ":",
    "left_square_bracket": "[",
    "right_square_bracket": "]",
    "escape": "esc",
    "down": "↓",
    "up": "↑",
    "pagedown": "pgdn",
    "pageup": "pgup",
}


class Target(Enum):
    """The rows that an action acts on. With nothing selected, that is the row under the cursor."""

    NO_ROW = auto()
    ONE_ROW = auto()
    SELECTION = auto()


@dataclass(frozen=True)
class Action:
    name: str
    keys: str
    """Textual's names, with commas between. The first is the one that is advertised."""
    description: str
    run: Callable[["MainScreen"], Awaitable[None] | None]
    views: tuple[str, ...] = EVERYWHERE
    footer: str = ""
    """Its word in the footer, if it has a place there. As many as fit are shown, in the table's order."""
    why_not: Callable[["MainScreen"], str] = lambda screen: ""
    target: Target = Target.NO_ROW
    writes: Callable[["MainScreen"], bool] = lambda screen: False
    """Whether it may write with no dialog first. Its key must then pass `guard.py`."""
    while_typing: bool = False
    group: str = ""

    @property
    def scope(self) -> str:
        return {EVERYWHERE: "everywhere", TABS: "every tab"}.get(self.views) or ", ".join(self.views)

    @property
    def key_names(self) -> list[str]:
        return list(map(_shown, self.keys.split(",")))


def _shown(key: str) -> str:
    return KEY_NAMES.get(key) or (key_to_character(key) or "").strip() * ("+" not in key) or key
