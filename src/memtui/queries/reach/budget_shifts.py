"""Reduce an effect to the `budget` key of a writing verb's JSON."""

from collections.abc import Sequence

from memtui.frozen import frozen
from memtui.model.layer import Layer
from memtui.model.reach import Reach
from memtui.queries.reach.effect import Effect, Shift
from memtui.queries.reach.wording import split_reworded


@frozen
class BudgetShift:
    """What a change does to the text that one profile loads at start."""

    profile: str
    before: int
    after: int
    limit: int
    lost: tuple[str, ...]
    """What it would no longer load: a memory by its title, and an index entry by its words."""


def budget_shifts(effects: Sequence[Effect]) -> list[BudgetShift]:
    shifts = []
    for effect in effects:
        _, gone = split_reworded(effect)
        lowered = [shift for shift in (*gone, *effect.deferred) if shift.before is Reach.START]
        names = tuple(dict.fromkeys(_name_of(shift) for shift in lowered if not shift.is_derived))
        if names or effect.tokens_before != effect.tokens_after:
            shifts.append(
                BudgetShift(effect.profile, effect.tokens_before, effect.tokens_after, effect.limit, names)
            )
    return shifts


def _name_of(shift: Shift) -> str:
    if shift.memory and shift.memory.layer is not Layer.INDEX:
        return shift.memory.title
    return shift.sentence
