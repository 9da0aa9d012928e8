"""This feature's rows of the action table. Their functions are imported on first use."""

from typing import TYPE_CHECKING

from memtui.ui.action import Action, Target, Topic, always
from memtui.ui.availability import needs_row
from memtui.ui.late import LateModule
from memtui.ui.view_names import CHANGES_VIEWS, RETURNED, TABS

if TYPE_CHECKING:
    from memtui.ui.features.changes import deciding, marks
else:
    deciding = LateModule("memtui.ui.features.changes.deciding")
    marks = LateModule("memtui.ui.features.changes.marks")


ACTIONS = [
    Action(name="keep", keys="a", description="Keep the change, and take it off the list", footer="keep",
           group=Topic.STEPS, order=10, views=CHANGES_VIEWS, target=Target.SELECTION,
           run=deciding.keep, why_not=needs_row, writes_at_once=always),
    Action(name="revert", keys="r", description="Revert the change, or restore the rule", footer="revert",
           group=Topic.STEPS, order=20, views=CHANGES_VIEWS, target=Target.SELECTION,
           run=deciding.revert, why_not=needs_row, writes_at_once=always),
    Action(name="retire-returned", keys="x", description="Retire the text again", footer="retire again",
           group=Topic.STEPS, order=25, views=(RETURNED,), target=Target.SELECTION,
           run=deciding.revert, why_not=deciding.needs_returned_text, writes_at_once=always),
    Action(name="brief", keys="", description="Show all that is new since your last look",
           group=Topic.REVIEW, order=10, views=TABS, run=marks.open_changes),
    Action(name="review", keys="", description="Show what is new in one workstream",
           group=Topic.REVIEW, order=20, views=TABS, run=marks.open_review, why_not=marks.needs_workstream),
    Action(name="mark", keys="", description="Mark a workstream as reviewed, for the team",
           group=Topic.REVIEW, order=22, views=CHANGES_VIEWS,
           run=marks.mark_reviewed, why_not=marks.needs_workstream),
    Action(name="mark-read", keys="", description="Mark all as seen, in your other clones too",
           group=Topic.REVIEW, order=24, views=CHANGES_VIEWS, run=marks.mark_read),
    Action(name="accept", keys="", description="Accept the present policies and decisions",
           group=Topic.GOVERNANCE, order=10, views=TABS,
           run=marks.accept, why_not=marks.needs_something_to_accept),
    Action(name="drift", keys="", description="Show the changes to policy since a date",
           group=Topic.GOVERNANCE, order=20, views=TABS, run=marks.open_drift),
]  # fmt: skip
