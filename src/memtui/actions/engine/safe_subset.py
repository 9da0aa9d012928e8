"""Find those of memtui's own suggestions that can be carried out together with no loss."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from memtui.actions.engine.losses import Loss
from memtui.actions.engine.plan import Intent, effects_of, losses_of, stage_through_gates
from memtui.actions.engine.staging import Staging

Step = TypeVar("Step")

_MOST_TRIALS = 40
"""After this many, a group of steps that loses something is left out whole."""


def split_by_safety(
    staging: Staging,
    steps: Sequence[Step],
    intent_for: Callable[[Sequence[Step]], Intent],
    causes: Callable[[Step, Loss], bool] = lambda _step, _loss: False,
) -> tuple[list[Step], list[tuple[Step, Loss]]]:
    """Return the safe steps, and each of the others with what it would lose.

    A group that loses something is halved until the cause is found, unless `causes` can name it.
    Each trial has the safe steps so far, because two steps may each be safe alone,
    as when either of two copies may go.
    """
    safe: list[Step] = []
    unsafe: list[tuple[Step, Loss]] = []
    waiting = [steps] if steps else []
    trials = 0
    while waiting:
        group = waiting.pop()
        losses = _try_out(intent_for([*safe, *group]), staging)
        trials += 1
        blamed = {id(step): (step, loss) for loss in reversed(losses) for step in group if causes(step, loss)}
        if not losses:
            safe += group
        elif blamed:
            unsafe += blamed.values()
            waiting.append([step for step in group if id(step) not in blamed])
        elif len(group) == 1 or trials >= _MOST_TRIALS:
            unsafe += [(step, losses[0]) for step in group]
        else:
            middle = len(group) // 2
            waiting += [group[middle:], group[:middle]]
    return safe, unsafe


def _try_out(intent: Intent, staging: Staging) -> list[Loss]:
    trial = Staging(staging.base, staging.actor)
    outcome, after = stage_through_gates(intent, trial)
    assert after
    return losses_of(trial, outcome, after, effects_of(trial, outcome, after))
