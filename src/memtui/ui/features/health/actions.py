"""This feature's rows of the action table. Their functions are imported on first use."""

from typing import TYPE_CHECKING

from memtui.ui.action import Action, Target, Topic, always
from memtui.ui.late import LateModule
from memtui.ui.view_names import HEALTH, HEALTH_VIEWS, UNDONE

if TYPE_CHECKING:
    from memtui.ui.features.health import fixing
else:
    fixing = LateModule("memtui.ui.features.health.fixing")


ACTIONS = [
    Action(name="fix", keys="a", description="Apply the suggested fix", footer="fix",
           group=Topic.HEALTH, order=10, views=(HEALTH,), target=Target.SELECTION,
           run=fixing.fix, why_not=fixing.needs_fixable, writes_at_once=always),
    Action(name="fix-rule", keys="", description="Fix every finding of this rule",
           group=Topic.HEALTH, order=20, views=(HEALTH,), target=Target.SELECTION,
           run=fixing.fix_rule, why_not=fixing.needs_fixable),
    Action(name="dismiss", keys="r", description="Dismiss it, with a reason", footer="dismiss",
           group=Topic.HEALTH, order=30, views=(HEALTH,), target=Target.SELECTION,
           run=fixing.dismiss, why_not=fixing.needs_finding),
    Action(name="keep-in-use", keys="a", description="Keep the text in use", footer="keep",
           group=Topic.HEALTH, order=31, views=(UNDONE,), target=Target.SELECTION, run=fixing.keep_in_use),
    Action(name="retire", keys="r,x", description="Take the text out of use again", footer="retire again",
           group=Topic.HEALTH, order=32, views=(UNDONE,), target=Target.SELECTION,
           run=fixing.fix, why_not=fixing.needs_retirable, writes_at_once=always),
    Action(name="open-group", keys="", description="Open or close a group of findings",
           group=Topic.HEALTH, order=33, views=HEALTH_VIEWS,
           run=fixing.toggle_fold, why_not=fixing.needs_group),
    Action(name="all-rules", keys="", description="Run every rule, or only the default ones",
           group=Topic.HEALTH, order=36, views=HEALTH_VIEWS, run=fixing.toggle_all_rules),
    Action(name="dismissed", keys="", description="Show or hide the dismissed findings",
           group=Topic.HEALTH, order=40, views=HEALTH_VIEWS, run=fixing.toggle_dismissed),
    Action(name="problems", keys="", description="Show the problems in this store",
           group=Topic.VIEW, order=100, run=fixing.open_health),
]  # fmt: skip
