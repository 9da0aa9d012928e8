"""Everything that a front can ask to be done. A new action is registered here."""

from memtui.actions.add import Add
from memtui.actions.approve import Approve
from memtui.actions.edit import Rewrite, editable
from memtui.actions.hold import Hold
from memtui.actions.init import Init
from memtui.actions.move import Move, Ruling
from memtui.actions.plan import Intent, Plan
from memtui.actions.propose import Propose
from memtui.actions.reject import Reject
from memtui.actions.undo import Redo, Undo

__all__ = [
    "Add",
    "Approve",
    "Hold",
    "Init",
    "Intent",
    "Move",
    "Plan",
    "Propose",
    "Redo",
    "Reject",
    "Rewrite",
    "Ruling",
    "Undo",
    "editable",
]
