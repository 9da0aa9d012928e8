"""Suggest where text can move to, so that it no longer loads at every start."""

from collections.abc import Sequence

from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.globs import suggested_globs
from memtui.queries.lifecycle.places import ON_DEMAND, SECTION, places_for, scoped_place, text_to_move
from memtui.queries.reach.contents import passages_of_memory, rules_of


def default_place(snapshot: Snapshot, memories: Sequence[Memory]) -> str:
    """Suggest a place for text that loads at start. For any other text, return ""."""
    if not all(memory.loads_at_start for memory in memories):
        return ""
    if memories[0].layer is Layer.POLICY and suggested_globs(snapshot, text_to_move(memories)):
        return scoped_place(places_for(snapshot, memories), memories[0]) or ON_DEMAND
    is_single_rule = len(memories) == 1 and _is_only_rules(snapshot, memories[0])
    if is_single_rule and SECTION in places_for(snapshot, memories):
        return SECTION  # a pointer would be as long, and the rule would no longer load
    return ON_DEMAND


def _is_only_rules(snapshot: Snapshot, memory: Memory) -> bool:
    passages = passages_of_memory(snapshot, memory)
    return len(passages) == 1 and len(rules_of(snapshot, memory)) == len(passages[0].sentences)
