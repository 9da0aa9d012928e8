"""This feature's rows of the action table. Their functions are imported on first use."""

from typing import TYPE_CHECKING

from memtui.ui.action import Action, Target, Topic, always
from memtui.ui.availability import needs_memory, needs_row
from memtui.ui.late import LateModule
from memtui.ui.view_names import INBOX, INCIDENTS, LAYERS, MEMORY_VIEWS, TASKS

if TYPE_CHECKING:
    from memtui.ui.features.inbox import incidents, messages, tasks
else:
    incidents = LateModule("memtui.ui.features.inbox.incidents")
    messages = LateModule("memtui.ui.features.inbox.messages")
    tasks = LateModule("memtui.ui.features.inbox.tasks")


ACTIONS = [
    Action(name="incidents", keys="", description="Go to the incidents",
           group=Topic.MOVE, order=138, run=incidents.go_to_incidents),
    Action(name="resolve", keys="a", description="Resolve the incident", footer="resolve",
           group=Topic.WORK, order=70, views=(INCIDENTS,), target=Target.ONE_ROW,
           run=incidents.resolve, why_not=incidents.needs_open_incident),
    Action(name="make-rule", keys="p", description="Make its rule permanent", footer="make the rule",
           group=Topic.WORK, order=65, views=(INCIDENTS,), target=Target.ONE_ROW,
           run=incidents.make_rule, why_not=incidents.needs_rule_to_raise),
    Action(name="without-rule", keys="f", description="Show only incidents with no rule in force, or all",
           footer="filter", group=Topic.WORK, order=102, views=(INCIDENTS,),
           run=incidents.toggle_without_rule),
    Action(name="propose-rule", keys="", description="Propose its rule, for the queue",
           group=Topic.WORK, order=80, views=(INCIDENTS,), target=Target.ONE_ROW,
           run=incidents.propose_rule, why_not=incidents.needs_no_rule, writes_at_once=always),
    Action(name="set-incident", keys="", description="Change its status and sections",
           group=Topic.WORK, order=90, views=(INCIDENTS,), target=Target.ONE_ROW,
           run=incidents.update_incident, why_not=needs_row),
    Action(name="new-incident", keys="n", description="Open an incident", footer="new",
           group=Topic.WORK, order=100, views=(INCIDENTS,), run=incidents.new_incident),
    Action(name="memory-to-incident", keys="", description="Turn it into an incident",
           group=Topic.CHANGE, order=110, views=MEMORY_VIEWS, target=Target.ONE_ROW,
           run=incidents.make_incident_from_memory, why_not=needs_memory, writes_at_once=always),
    Action(name="ack", keys="a", description="Acknowledge", footer="ack",
           group=Topic.WORK, order=10, views=(INBOX,), target=Target.SELECTION,
           run=messages.acknowledge, why_not=messages.needs_unread, writes_at_once=always),
    Action(name="reply", keys="R", description="Reply, and acknowledge", footer="reply",
           group=Topic.WORK, order=20, views=(INBOX,), target=Target.ONE_ROW,
           run=messages.reply, why_not=needs_row),
    Action(name="to-incident", keys="p", description="Make it an incident, with repeats", footer="incident",
           group=Topic.WORK, order=30, views=(INBOX,), target=Target.ONE_ROW,
           run=messages.make_incident, why_not=needs_row, writes_at_once=always),
    Action(name="to-task", keys="", description="Turn it into a task",
           group=Topic.WORK, order=40, views=(INBOX,), target=Target.ONE_ROW,
           run=messages.make_task, why_not=needs_row, writes_at_once=always),
    Action(name="to-note", keys="", description="Turn it into a scratch note",
           group=Topic.WORK, order=50, views=(INBOX,), target=Target.ONE_ROW,
           run=messages.make_note, why_not=needs_row, writes_at_once=always),
    Action(name="send", keys="n", description="Send a message", footer="new",
           group=Topic.WORK, order=60, views=(INBOX,), run=messages.send),
    Action(name="tasks", keys="", description="Go to the tasks",
           group=Topic.MOVE, order=139, run=tasks.go_to_tasks),
    Action(name="finish-task", keys="a", description="Mark the task as done", footer="done",
           group=Topic.WORK, order=105, views=(TASKS,), target=Target.ONE_ROW,
           run=tasks.finish_task, why_not=tasks.needs_open_task, writes_at_once=always),
    Action(name="set-task", keys="", description="Claim, end or change the task",
           group=Topic.WORK, order=110, views=(TASKS,), target=Target.ONE_ROW,
           run=tasks.update_task, why_not=tasks.needs_task),
    Action(name="new-task", keys="n", description="Add a task", footer="new",
           group=Topic.WORK, order=120, views=(TASKS,), run=tasks.new_task),
    Action(name="ended", keys="f", description="Show or hide the tasks that have ended", footer="show ended",
           group=Topic.WORK, order=130, views=(TASKS,), run=tasks.toggle_ended),
    Action(name="set-own-task", keys="", description="Claim, end or change the task",
           group=Topic.CHANGE, order=120, views=(LAYERS,), target=Target.ONE_ROW,
           run=tasks.update_task, why_not=tasks.needs_task),
]  # fmt: skip
