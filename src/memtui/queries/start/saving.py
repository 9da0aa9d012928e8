"""Say what a fit would save, for a profile that is over its limit or that could be much smaller."""

import math
import shlex
from collections.abc import Iterator

from memtui.frozen import frozen
from memtui.model.layer import Layer
from memtui.model.profile import Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.fit import FitPlan, plan_by_age
from memtui.queries.budget.slimming.notes import git_days_of
from memtui.queries.budget.slimming.step import Reason, Step, Way
from memtui.queries.start.todo import MOST_EXAMPLES, Place, Rank, Todo
from memtui.text.display import counted, format_token_count

_LEAST_TOKENS = 1000
_LEAST_SHARE = 0.15
"""Within its limit, a profile must be able to shed both this many tokens and this share of them."""
_TARGET_STEP = 100


@frozen
class Fitting:
    """A plan, and the moves that give the saving."""

    plan: FitPlan
    moves: dict[str, Way]

    @property
    def tokens_after(self) -> int:
        return self.plan.projected(self.moves)[0].tokens


def saving_todos(snapshot: Snapshot) -> Iterator[Todo]:
    over = [profile for profile in snapshot.profiles if profile.is_over_limit]
    if over:
        yield _over_budget(snapshot, over)
    elif snapshot.profiles and snapshot.profiles[0].tokens > _LEAST_TOKENS:
        yield from _large_saving(snapshot, snapshot.profiles[0])


def opening_fit(snapshot: Snapshot, profile_name: str, limit: int, folder: str) -> Fitting:
    """Return the plan with which the Fit screen opens, and the moves that are ticked.

    If the default moves save too little, as when a policy file weighs most, take those of Start here.
    """
    plan = plan_by_age(snapshot, profile_name, limit, folder)
    default = Fitting(plan, plan.first_choice())
    if limit or folder or not profile_name:
        return default
    profile = plan.profiles[0]
    if profile.cut_policy:
        with_rules = [step.memory for step in plan.steps if step.rules_leaving]
        return Fitting(plan, plan.propose(kept=with_rules, with_policy=True))
    most_tokens = default.tokens_after - 1
    if not profile.is_over_limit:
        most_tokens = min(most_tokens, _after_large_saving(profile))
    elif plan.is_met(default.moves):
        return default
    return _harmless_fit(plan, most_tokens) or default


def _after_large_saving(profile: Profile) -> int:
    return profile.tokens - max(_LEAST_TOKENS, round(_LEAST_SHARE * profile.tokens))


def _over_budget(snapshot: Snapshot, over: list[Profile]) -> Todo:
    profile = max(over, key=lambda profile: profile.tokens - profile.limit)
    fitting = opening_fit(snapshot, profile.name, limit=0, folder="")
    saving = profile.tokens - fitting.tokens_after
    limit = format_token_count(profile.limit)
    advice = f"{profile.name} loads {_tokens(profile.tokens)} at every start, and its limit is {limit}. "
    if saving > 0:
        text = f"Over budget; fit saves {_tokens(saving)}"
        advice += f"A fit brings it to about {format_token_count(fitting.tokens_after)}, and loses no text."
    else:
        text = f"{_tokens(profile.tokens - profile.limit)} over budget"
        advice += "Nothing can move without your choice, and the fit screen shows what weighs most."
    if len(over) > 1:
        advice += f" {counted(len(over) - 1, 'other profile is', 'other profiles are')} over too."
    return _todo("budget", Rank.OVER_BUDGET, text, advice, fitting)


def _large_saving(snapshot: Snapshot, profile: Profile) -> Iterator[Todo]:
    fitting = _harmless_fit(FitPlan(snapshot, profile.name), _after_large_saving(profile))
    if not fitting:
        return
    text = f"Fit can save {_tokens(profile.tokens - fitting.tokens_after)} a start"
    advice = (
        f"{profile.name} loads {_tokens(profile.tokens)} at every start. A fit brings it to about "
        f"{format_token_count(fitting.tokens_after)}. The rules stay, and the rest can be read on demand."
    )
    yield _todo("saving", Rank.SAVING, text, advice, fitting)


def _flags_for(fitting: Fitting) -> list[str]:
    """Return the flags with which the verb makes the same moves."""
    if not fitting.plan.limit:
        return ["--partial"] if fitting.moves else []
    flags = ["--tokens", str(fitting.plan.limit)]
    if any(fitting.plan.by_ref[ref].reason.is_policy for ref in fitting.moves):
        flags.append("--include-policy")
    return flags


def _harmless_fit(whole: FitPlan, most_tokens: int) -> Fitting | None:
    """Aim for the size that the harmless steps would give, and return what `fit` does for that target.

    `whole` is the plan for one profile, with its own limit. Return None if more than `most_tokens` are left.
    """
    for with_policy in (False, True):
        steps = [
            step for step in whole.steps if _is_harmless(step) and (with_policy or not step.reason.is_policy)
        ]
        smallest = Fitting(whole, whole.worthwhile({step.ref: step.default for step in steps})).tokens_after
        if smallest > most_tokens:
            continue
        plan = whole.with_limit(math.ceil(smallest / _TARGET_STEP) * _TARGET_STEP)
        plan.order_by_age(plan.git_days or git_days_of(plan.snapshot, plan.steps))
        fitting = Fitting(plan, plan.propose(with_policy=with_policy))
        moves_rules = any(plan.by_ref[ref].rules_leaving for ref in fitting.moves)
        if fitting.tokens_after <= most_tokens and not moves_rules:
            return fitting
    return None


def _is_harmless(step: Step) -> bool:
    """Tell whether it is worth offering when no limit forces it. Decisions in force and open work are not."""
    if step.loses_text or step.rules_leaving or step.reason.keeps_title:
        return False
    return step.reason is not Reason.REST or step.memory.layer is Layer.INDEX


def _tokens(count: int) -> str:
    return f"{format_token_count(count)} tokens"


def _todo(kind: str, rank: Rank, text: str, advice: str, fitting: Fitting) -> Todo:
    plan = fitting.plan
    by_file = plan.saved_by_file(fitting.moves).most_common(MOST_EXAMPLES)
    return Todo(
        kind=kind,
        rank=rank,
        text=text,
        gain="more room for the work",
        advice=advice,
        count=len(by_file),
        examples=[(path, f"about {_tokens(saved)} fewer") for path, saved in by_file],
        command=shlex.join(["memtui", "fit", "--profile", plan.profile_name, *_flags_for(fitting)]),
        place=Place.FIT,
        target=fitting,
    )
