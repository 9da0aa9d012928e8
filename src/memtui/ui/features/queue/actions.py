"""This feature's rows of the action table. Their functions are imported on first use."""

from typing import TYPE_CHECKING

from memtui.ui.action import Action, Target, Topic, always
from memtui.ui.availability import needs_memory, needs_row
from memtui.ui.late import LateModule
from memtui.ui.view_names import INCIDENTS, MEMORY_VIEWS, QUEUE

if TYPE_CHECKING:
    from memtui.ui.features.queue import condensing, deciding
else:
    condensing = LateModule("memtui.ui.features.queue.condensing")
    deciding = LateModule("memtui.ui.features.queue.deciding")


ACTIONS = [
    Action(name="approve-condensed", keys="h", description="Approve a short form; the rest goes on demand",
           footer="condense", group=Topic.CHANGE, order=21, views=(QUEUE,), target=Target.SELECTION,
           run=condensing.approve_condensed, why_not=condensing.needs_condensable_proposals),
    Action(name="condense", keys="h", description="Condense to a rule and a why; the rest goes on demand",
           footer="condense", group=Topic.CHANGE, order=55, views=(INCIDENTS, *MEMORY_VIEWS),
           target=Target.SELECTION, run=condensing.condense, why_not=condensing.needs_condensable),
    Action(name="approve", keys="a", description="Approve", footer="approve",
           group=Topic.CHANGE, order=10, views=(QUEUE,), target=Target.SELECTION,
           run=deciding.approve, why_not=needs_row, writes_at_once=always),
    Action(name="reject", keys="r", description="Reject, or put back the approved text", footer="reject",
           group=Topic.CHANGE, order=20, views=(QUEUE,), target=Target.SELECTION,
           run=deciding.reject, why_not=needs_row, writes_at_once=deciding.reject_restores),
    Action(name="file", keys="m", description="Approve it into a lower layer instead", footer="lower",
           group=Topic.CHANGE, order=22, views=(QUEUE,), target=Target.SELECTION,
           run=deciding.approve_into_lower_layer, why_not=deciding.needs_lower_layer),
    Action(name="later", keys="l", description="Hold it for later, or bring it back", footer="later",
           group=Topic.CHANGE, order=70, views=(QUEUE,), target=Target.SELECTION,
           run=deciding.toggle_hold, why_not=deciding.needs_written_proposal, writes_at_once=always),
    Action(name="approve-over", keys="s", description="Approve it as another memory's successor",
           footer="supersede", group=Topic.CHANGE, order=80, views=(QUEUE,), target=Target.ONE_ROW,
           run=deciding.approve_as_successor, why_not=needs_memory),
    Action(name="keep-other", keys="", description="Keep the other passage instead",
           group=Topic.CHANGE, order=85, views=(QUEUE,), target=Target.ONE_ROW,
           run=deciding.keep_other, why_not=deciding.needs_two_passages),
    Action(name="select-group", keys="S", description="Select its group: one run, or those that say the same",
           group=Topic.CHANGE, order=160, views=(QUEUE,),
           run=deciding.select_group, why_not=deciding.needs_group),
    Action(name="proposal-diff", keys="d", description="Show or hide the whole checklist and the diff",
           footer="diff", group=Topic.CHANGE, order=23, views=(QUEUE,), why_not=needs_row,
           run=deciding.toggle_diff),
    Action(name="proposal-source", keys="t", description="Switch between source and rendered text",
           group=Topic.VIEW, order=71, views=(QUEUE,), why_not=needs_row, run=deciding.toggle_source),
]  # fmt: skip
