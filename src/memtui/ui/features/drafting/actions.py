"""This feature's rows of the action table. Their functions are imported on first use."""

from typing import TYPE_CHECKING

from memtui.ui.action import Action, AppScreen, Topic
from memtui.ui.features.budget.meter import needs_profile
from memtui.ui.features.drafting.waiting import is_waiting
from memtui.ui.late import LateModule
from memtui.ui.view_names import TABS

if TYPE_CHECKING:
    from memtui.ui.features.drafting import reviewing
else:
    reviewing = LateModule("memtui.ui.features.drafting.reviewing")


def why_no_review(screen: AppScreen) -> str:
    return "a review is under way" if is_waiting(screen.app) else needs_profile(screen)


ACTIONS = [
    Action(name="draft-review", keys="", description="Ask your agent to find contradictions and repeats",
           group=Topic.UPKEEP, order=200, views=TABS, run=reviewing.ask_for_review, why_not=why_no_review),
    Action(name="drafter", keys="", description="Choose which agent drafts, or turn drafts off",
           group=Topic.MORE, order=45, run=reviewing.choose),
]  # fmt: skip
