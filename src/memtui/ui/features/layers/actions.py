"""This feature's rows of the action table. Their functions are imported on first use."""

from typing import TYPE_CHECKING

from memtui.ui.action import Action, Target, Topic, always
from memtui.ui.availability import needs_memories_in_use, needs_memory
from memtui.ui.late import LateModule
from memtui.ui.view_names import CHANGES, HEALTH, LAYERS, OUTLINE, TABS, WEIGHTS

if TYPE_CHECKING:
    from memtui.ui.features.layers import browsing, outline, pairs
else:
    browsing = LateModule("memtui.ui.features.layers.browsing")
    outline = LateModule("memtui.ui.features.layers.outline")
    pairs = LateModule("memtui.ui.features.layers.pairs")


ACTIONS = [
    Action(name="search", keys="slash", description="Search titles and text, archives included",
           footer="search", group=Topic.VIEW, order=30, views=TABS, run=browsing.search),
    Action(name="source", keys="t", description="Switch between source and rendered text",
           group=Topic.VIEW, order=70, views=(LAYERS,), run=browsing.toggle_source, why_not=needs_memory),
    Action(name="passage", keys="", description="Open its outline, to work on its blocks",
           group=Topic.CHANGE, order=25, views=(LAYERS, CHANGES, WEIGHTS, HEALTH), target=Target.ONE_ROW,
           run=outline.open_outline, why_not=needs_memory),
    Action(name="block-up", keys="less_than_sign", description="Move the block up", footer="up",
           group=Topic.UPKEEP, order=24, views=(OUTLINE,), target=Target.SELECTION,
           run=outline.move_up, why_not=needs_memories_in_use, writes_at_once=always),
    Action(name="block-down", keys="greater_than_sign", description="Move the block down", footer="down",
           group=Topic.UPKEEP, order=25, views=(OUTLINE,), target=Target.SELECTION,
           run=outline.move_down, why_not=needs_memories_in_use, writes_at_once=always),
    Action(name="fold-all", keys="t", description="Fold or unfold every block; enter folds one",
           footer="fold all", group=Topic.VIEW, order=25, views=(OUTLINE,), run=outline.toggle_all_folds),
    Action(name="similar", keys="", description="List the most similar pairs of memories",
           group=Topic.VIEW, order=35, views=TABS, run=pairs.open_pairs),
]  # fmt: skip
