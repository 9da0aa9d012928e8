"""This feature's rows of the action table. Their functions are imported on first use."""

from typing import TYPE_CHECKING

from memtui.ui.action import Action, Target, Topic, always
from memtui.ui.availability import needs_memories_in_use, needs_memory, needs_row
from memtui.ui.late import LateModule
from memtui.ui.view_names import (
    CHANGES,
    CLOSE,
    FIT,
    HEALTH,
    HISTORY,
    INCIDENTS,
    LAYERS,
    MEMORY_VIEWS,
    OUTLINE,
    PAIRS,
    QUEUE,
    RETURNED,
    START,
    TABS,
    TASKS,
    TIDY,
    UNDONE,
)

if TYPE_CHECKING:
    from memtui.ui.features.changes import marks
    from memtui.ui.features.lifecycle import history, moving, relocating, supersede, tidy, upkeep, writing
else:
    marks = LateModule("memtui.ui.features.changes.marks")
    history = LateModule("memtui.ui.features.lifecycle.history")
    moving = LateModule("memtui.ui.features.lifecycle.moving")
    relocating = LateModule("memtui.ui.features.lifecycle.relocating")
    supersede = LateModule("memtui.ui.features.lifecycle.supersede")
    tidy = LateModule("memtui.ui.features.lifecycle.tidy")
    upkeep = LateModule("memtui.ui.features.lifecycle.upkeep")
    writing = LateModule("memtui.ui.features.lifecycle.writing")


ACTIONS = [
    Action(name="diff", keys="d", description="Show its history, with diffs", footer="diff",
           group=Topic.VIEW, order=50, views=(*MEMORY_VIEWS, TIDY, CLOSE, RETURNED, UNDONE),
           target=Target.ONE_ROW, run=history.open_history, why_not=needs_memory),
    Action(name="base", keys="space", description="Compare the others with this version",
           footer="compare with", group=Topic.STEPS, order=110, views=(HISTORY,),
           run=history.toggle_base, why_not=needs_row),
    Action(name="promote", keys="p", description="Promote to a higher layer", footer="promote",
           group=Topic.CHANGE, order=30, views=MEMORY_VIEWS, target=Target.SELECTION,
           run=moving.promote, why_not=moving.needs_promotable),
    Action(name="demote", keys="", description="Demote to a lower layer",
           group=Topic.CHANGE, order=90, views=(LAYERS, OUTLINE), target=Target.SELECTION,
           run=moving.demote, why_not=moving.needs_demotable),
    Action(name="move", keys="m", description="Move to another section, rule, skill, file or layer",
           footer="move", group=Topic.CHANGE, order=35, views=(*MEMORY_VIEWS, FIT, HISTORY, TIDY),
           target=Target.SELECTION, run=relocating.move, why_not=relocating.needs_movable),
    Action(name="supersede", keys="s", description="Supersede, merge, split or shorten", footer="supersede",
           group=Topic.CHANGE, order=40, views=(LAYERS, CHANGES, HEALTH, OUTLINE, PAIRS),
           target=Target.SELECTION, run=supersede.supersede, why_not=needs_memories_in_use),
    Action(name="close", keys="", description="Close a workstream",
           group=Topic.REVIEW, order=30, views=(LAYERS, START),
           run=tidy.open_close, why_not=marks.needs_workstream),
    Action(name="tidy", keys="", description="Tidy up what is expired, due or old",
           group=Topic.REVIEW, order=40, views=TABS, run=tidy.open_tidy),
    Action(name="sweep", keys="a", description="Preview and apply all the choices", footer="apply…",
           group=Topic.STEPS, order=40, views=(TIDY, CLOSE), run=tidy.apply_choices),
    Action(name="will-rise", keys="p", description="Choose to promote it to a decision", footer="promote",
           group=Topic.STEPS, order=50, views=(CLOSE,), target=Target.SELECTION,
           run=tidy.choose_to_promote, why_not=needs_row),
    Action(name="will-archive", keys="x", description="Choose to archive it", footer="archive",
           group=Topic.STEPS, order=60, views=(TIDY, CLOSE), target=Target.SELECTION,
           run=tidy.choose_to_archive, why_not=upkeep.needs_archivable),
    Action(name="will-confirm", keys="v", description="Choose to confirm that it is still true",
           footer="confirm", group=Topic.STEPS, order=70, views=(TIDY,), target=Target.SELECTION,
           run=tidy.choose_to_confirm, why_not=needs_row),
    Action(name="will-extend", keys="D", description="Choose to extend its expiry or review date",
           footer="extend", group=Topic.STEPS, order=80, views=(TIDY,), target=Target.SELECTION,
           run=tidy.choose_to_extend, why_not=needs_row),
    Action(name="will-pin", keys="", description="Choose to pin it",
           group=Topic.STEPS, order=90, views=(TIDY,), target=Target.SELECTION,
           run=tidy.choose_to_pin, why_not=needs_row),
    Action(name="will-leave", keys="l", description="Choose to leave it as it is", footer="leave",
           group=Topic.STEPS, order=100, views=(TIDY, CLOSE), target=Target.SELECTION,
           run=tidy.choose_to_leave, why_not=needs_row),
    Action(name="confirm", keys="v", description="Confirm that it is still true", footer="confirm",
           group=Topic.UPKEEP, order=10, views=MEMORY_VIEWS, target=Target.SELECTION,
           run=upkeep.confirm, why_not=needs_memories_in_use, writes_at_once=always),
    Action(name="archive", keys="x", description="Archive", footer="archive",
           group=Topic.CHANGE, order=52, views=MEMORY_VIEWS, target=Target.SELECTION,
           run=upkeep.archive, why_not=upkeep.needs_archivable, writes_at_once=always),
    Action(name="restore", keys="", description="Restore from the archive",
           group=Topic.UPKEEP, order=30, views=(LAYERS, HISTORY), target=Target.SELECTION,
           run=upkeep.restore, why_not=upkeep.needs_restorable, writes_at_once=always),
    Action(name="extend", keys="", description="Extend its expiry or review date",
           group=Topic.UPKEEP, order=50, views=MEMORY_VIEWS, target=Target.SELECTION,
           run=upkeep.extend, why_not=needs_memories_in_use, writes_at_once=always),
    Action(name="pin", keys="", description="Pin or unpin",
           group=Topic.UPKEEP, order=60, views=MEMORY_VIEWS, target=Target.SELECTION,
           run=upkeep.toggle_pin, why_not=needs_memories_in_use, writes_at_once=always),
    Action(name="dates", keys="D", description="Set its expiry, pin and review date",
           group=Topic.UPKEEP, order=70, views=MEMORY_VIEWS, target=Target.SELECTION,
           run=upkeep.set_dates, why_not=needs_memories_in_use),
    Action(name="used", keys="", description="Record that it worked or failed",
           group=Topic.UPKEEP, order=80, views=MEMORY_VIEWS, target=Target.ONE_ROW,
           run=upkeep.record_use, why_not=needs_memory),
    Action(name="edit", keys="e", description="Edit the text", footer="edit",
           group=Topic.CHANGE, order=50, views=(*MEMORY_VIEWS, RETURNED, UNDONE, QUEUE, INCIDENTS, TASKS),
           target=Target.ONE_TEXT, run=writing.edit, why_not=writing.needs_text),
    Action(name="new", keys="n", description="Write a new memory",
           group=Topic.CHANGE, order=130, views=(LAYERS, START), run=writing.write_memory),
    Action(name="jot", keys="", description="Add a line to today's log",
           group=Topic.CHANGE, order=140, views=(LAYERS, START), run=writing.add_log_line),
]  # fmt: skip
