"""This feature's rows of the action table. Their functions are imported on first use."""

from typing import TYPE_CHECKING

from memtui.ui.action import Action, Topic
from memtui.ui.late import LateModule
from memtui.ui.view_names import LAYERS, START, TABS

if TYPE_CHECKING:
    from memtui.ui.features.setup import personal, store
else:
    personal = LateModule("memtui.ui.features.setup.personal")
    store = LateModule("memtui.ui.features.setup.store")


ACTIONS = [
    Action(name="theme", keys="", description="Choose a theme",
           group=Topic.MORE, order=40, run=personal.choose_theme),
    Action(name="rebind", keys="", description="Change an action's key",
           group=Topic.MORE, order=50, run=personal.choose_keys),
    Action(name="set-up", keys="", description="Set up agents, CI or a state branch",
           group=Topic.GOVERNANCE, order=50, views=TABS, run=store.set_up),
    Action(name="import", keys="", description="Import memories from a database or a table",
           group=Topic.MORE, order=10, views=(LAYERS, START), run=store.import_table),
]  # fmt: skip
