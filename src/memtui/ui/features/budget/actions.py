"""This feature's rows of the action table. Their functions are imported on first use."""

from typing import TYPE_CHECKING

from memtui.ui.action import Action, Target, Topic, always
from memtui.ui.availability import needs_memories_in_use, needs_row
from memtui.ui.features.budget.meter import needs_profile
from memtui.ui.late import LateModule
from memtui.ui.view_names import BUDGET, CHANGES, FIT, HEALTH, LAYERS, OUTLINE, START, WEIGHTS

if TYPE_CHECKING:
    from memtui.ui.features.budget import fit, folding, profiles, weights
else:
    fit = LateModule("memtui.ui.features.budget.fit")
    folding = LateModule("memtui.ui.features.budget.folding")
    profiles = LateModule("memtui.ui.features.budget.profiles")
    weights = LateModule("memtui.ui.features.budget.weights")


ACTIONS = [
    Action(name="fit", keys="F", description="Slim what loads at start, to fit a token limit", footer="fit",
           group=Topic.BUDGET, order=30, views=(BUDGET, WEIGHTS, HEALTH, LAYERS, START),
           run=fit.open_fit, why_not=needs_profile),
    Action(name="tick", keys="space", description="Tick or untick", footer="tick",
           group=Topic.BUDGET, order=40, views=(FIT,), run=fit.toggle_tick, why_not=fit.needs_steps),
    Action(name="apply-fit", keys="a", description="Preview and apply the ticked moves", footer="apply…",
           group=Topic.BUDGET, order=42, views=(FIT,), run=fit.apply_fit, why_not=fit.needs_ticks),
    Action(name="tick-policy", keys="A", description="Tick or untick all that the policy files offer",
           footer="policy", group=Topic.BUDGET, order=44, views=(FIT,),
           run=fit.tick_policy, why_not=fit.needs_policy_steps),
    Action(name="fit-target", keys="e", description="Set the number of tokens to get under", footer="target…",
           group=Topic.BUDGET, order=46, views=(FIT,), run=fit.set_target),
    Action(name="fit-all", keys="f", description="Switch between this profile and all of them",
           footer="all profiles", group=Topic.BUDGET, order=48, views=(FIT,),
           run=fit.switch_profiles, why_not=needs_profile),
    Action(name="way", keys="", description="Switch between archiving and loading on demand",
           group=Topic.BUDGET, order=50, views=(FIT,), target=Target.ONE_ROW,
           run=fit.switch_way, why_not=fit.needs_step),
    Action(name="fold", keys="", description="Fold index entries into a hub note",
           group=Topic.UPKEEP, order=42, views=(LAYERS, OUTLINE), target=Target.SELECTION,
           run=folding.fold, why_not=folding.needs_foldable),
    Action(name="unfold", keys="", description="Unfold a hub note into its index",
           group=Topic.UPKEEP, order=43, views=(LAYERS, OUTLINE), target=Target.SELECTION,
           run=folding.unfold, why_not=folding.needs_hubs, writes_at_once=always),
    Action(name="agents-view", keys="t", description="Switch between the agent's text and the summary",
           footer="agent's view", group=Topic.BUDGET, order=20, views=(BUDGET,),
           run=profiles.toggle_text, why_not=needs_row),
    Action(name="load-from", keys="f", description="Show the load of any client, started in any folder",
           footer="from folder", group=Topic.BUDGET, order=25, views=(BUDGET,),
           run=profiles.choose_client_and_folder),
    Action(name="meter", keys="", description="Choose the profile that the meter shows",
           group=Topic.VIEW, order=90, run=profiles.choose_meter_profile, why_not=needs_profile),
    Action(name="weights", keys="", description="List its files and entries, largest first",
           group=Topic.BUDGET, order=10, views=(BUDGET,), run=weights.open_weights, why_not=needs_row),
    Action(name="unload", keys="", description="Load it on demand",
           group=Topic.BUDGET, order=70, views=(WEIGHTS,), target=Target.SELECTION,
           run=weights.toggle_load, why_not=needs_memories_in_use, writes_at_once=always),
    Action(name="raise", keys="less_than_sign", description="Move its line up in the index",
           group=Topic.BUDGET, order=80, views=(LAYERS, WEIGHTS), target=Target.ONE_ROW,
           run=weights.raise_index_line, why_not=weights.needs_index_line, writes_at_once=always),
    Action(name="load", keys="", description="Load it at every start, or on demand",
           group=Topic.UPKEEP, order=40, views=(LAYERS, CHANGES, OUTLINE), target=Target.SELECTION,
           run=weights.toggle_load, why_not=needs_memories_in_use, writes_at_once=always),
]  # fmt: skip
