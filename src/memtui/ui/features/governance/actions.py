"""This feature's rows of the action table. Their functions are imported on first use."""

from typing import TYPE_CHECKING

from memtui.ui.action import Action, Target, Topic
from memtui.ui.availability import needs_memory, needs_row
from memtui.ui.late import LateModule
from memtui.ui.view_names import AUDIT, HEALTH, INBOX, INCIDENTS, LAYERS, QUEUE, START, TABS, TASKS

if TYPE_CHECKING:
    from memtui.ui.features.governance import audit, secrets
else:
    audit = LateModule("memtui.ui.features.governance.audit")
    secrets = LateModule("memtui.ui.features.governance.secrets")


ACTIONS = [
    Action(name="export", keys="", description="Export these entries as Markdown",
           group=Topic.WORK, order=150, views=(AUDIT,), run=audit.export_entries, why_not=needs_row),
    Action(name="undo", keys="z", description="Undo your last change (in Audit, this entry)", footer="undo",
           group=Topic.VIEW, order=40, run=audit.undo),
    Action(name="entries", keys="", description="Show this memory's audit entries",
           group=Topic.VIEW, order=80, views=(LAYERS,), target=Target.ONE_ROW,
           run=audit.show_memory_entries, why_not=needs_memory),
    Action(name="redo", keys="Z", description="Redo what was undone",
           group=Topic.MORE, order=20, run=audit.redo),
    Action(name="commit", keys="c", description="Commit the audited changes to git", footer="commit",
           group=Topic.MORE, order=30, views=TABS, run=audit.commit),
    Action(name="reveal", keys="", description="Show or mask secrets",
           group=Topic.GOVERNANCE, order=30, run=secrets.toggle_secrets),
    Action(name="redact", keys="", description="Redact a secret from every copy",
           group=Topic.GOVERNANCE, order=40,
           views=(START, LAYERS, QUEUE, INBOX, INCIDENTS, HEALTH, AUDIT, TASKS), target=Target.ONE_ROW,
           run=secrets.redact, why_not=needs_row),
]  # fmt: skip
