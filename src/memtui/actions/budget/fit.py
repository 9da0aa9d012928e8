"""Bring one profile, or all of them, under a limit, as one Change."""

from collections.abc import Sequence
from functools import partial

from memtui.actions.budget.aside import Aside, stage_asides
from memtui.actions.budget.fold import record_rewritten, stage_hub
from memtui.actions.budget.loading import stage_load
from memtui.actions.budget.relocate import stage_relocation
from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.budget_checks import TokenGoal
from memtui.actions.engine.losses import NEEDS_PERSON, Loss, is_in
from memtui.actions.engine.open_proposals import close_proposals
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.safe_subset import split_by_safety
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle.archive import stage_archive
from memtui.errors import Stale
from memtui.frozen import frozen
from memtui.model.change import Actor
from memtui.model.destination import Destination
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.queries.budget.fit import FitPlan
from memtui.queries.budget.slimming.indexes import fold_group_of
from memtui.queries.budget.slimming.sharing import shared_pointer
from memtui.queries.budget.slimming.step import Moves, Step, Way
from memtui.text.content import line_end, with_line_end
from memtui.text.display import counted, quoted


@frozen
class Fit(Intent):
    profile: str
    """Empty for all profiles."""
    limit: int
    """0 for each profile's own."""
    moves: Moves
    reason: str = ""
    is_partial: bool = False
    """It may be applied even if the limit is not met."""
    folder: str = ""
    """The subfolder in which the clients are started."""

    audit = AuditAction("fit")

    def stage(self, staging: Staging) -> Outcome:
        plan = FitPlan(staging.base, self.profile, self.limit, self.folder)
        for ref, way in self.moves.items():
            if ref not in plan.by_ref or way not in plan.by_ref[ref].savings:
                raise Stale("the store has changed since this fit was planned; plan it again")
        steps = [plan.by_ref[ref] for ref in self.moves]
        staging.expect_unchanged(*(step.memory.hash for step in steps))
        staging.require_confirmation()
        safe, unsafe = split_by_safety(staging, steps, partial(_Steps, plan, self.moves), _causes)
        for step, loss in unsafe:
            staging.warn(NEEDS_PERSON, f"{quoted(step.memory.title)} stays, because {loss}")
        outcome = _Steps(plan, self.moves, safe).stage(staging)
        moves_policy = any(step.reason.is_policy for step in steps)
        goals = [TokenGoal(profile, self.is_partial, moves_policy) for profile in plan.profiles]
        target = f"all profiles in {self.folder}/" if self.folder else "all profiles"
        if self.profile:
            target = f"{plan.profiles[0].label} to {plan.profiles[0].limit:,} tokens"
        summary = f"Fit {target}: {outcome.summary}"
        return Outcome(summary, self.reason, goals=goals, is_automatic=True, chosen=outcome.chosen)


def moves_for_fit(
    plan: FitPlan, actor: Actor, kept: Sequence[Memory], way: Way | None, with_policy: bool
) -> dict[str, Way]:
    """Like `FitPlan.propose`, with further moves that make up for those which would lose something."""
    moves = plan.propose(kept, way, with_policy)
    if not moves or not plan.is_met(moves):  # then there are no further ones
        return moves
    steps = [plan.by_ref[ref] for ref in moves]
    _, unsafe = split_by_safety(Staging(plan.snapshot, actor), steps, partial(_Steps, plan, moves), _causes)
    if not unsafe:
        return moves
    # They stay among the moves, so that the fit says why it leaves them out.
    left_out = {step.ref: moves[step.ref] for step, _ in unsafe}
    return plan.propose([*kept, *(step.memory for step, _ in unsafe)], way, with_policy) | left_out


@frozen
class _Steps(Intent):
    """Some of a fit's steps, so that they can be tried before they are taken."""

    plan: FitPlan
    moves: Moves
    steps: Sequence[Step]

    audit = Fit.audit

    def stage(self, staging: Staging) -> Outcome:
        going = {way: [step for step in self.steps if self.moves[step.ref] is way] for way in Way}
        for step in self.steps:
            staging.check(gates.change_gates(staging, step.memory), step.memory.title)
            if step.memory.boundary_doubt:
                staging.check([gates.warning("boundary", step.memory.boundary_doubt)], step.memory.title)
        self._stage_on_demand(staging, going[Way.ON_DEMAND])
        for step in going[Way.SCOPED]:
            stage_relocation(staging, [step.memory], Destination(paths=step.globs))
        stage_archive(staging, [step.memory for step in going[Way.ARCHIVE]])

        summary = f"load {len(going[Way.ON_DEMAND])} on demand"
        if going[Way.ARCHIVE]:
            summary = f"archive {len(going[Way.ARCHIVE])}, {summary}"
        if going[Way.SCOPED]:
            summary += f", scope {counted(len(going[Way.SCOPED]), 'section')}"
        # memtui never suggests moving a rule or archiving text in use, so a person has chosen these.
        chosen = [step.memory for step in self.steps if step.rules_leaving]
        chosen += [
            step.memory for step in going[Way.ARCHIVE] if step.default is not Way.ARCHIVE or step.loses_text
        ]
        goals = [TokenGoal(profile, may_fall_short=True) for profile in self.plan.profiles]
        return Outcome(summary, goals=goals, is_automatic=True, chosen=chosen)

    def _stage_on_demand(self, staging: Staging, steps: Sequence[Step]) -> None:
        asides = []
        for step in steps:
            if step.destination:
                asides.append(Aside(memories=[step.memory], when=step.when, stays=step.stays, text=step.goes))
            elif not step.shared_title:
                stage_load(staging, step.memory, Load.ON_DEMAND, step.memory.title)
        for group in self.plan.shared_groups({step.ref: Way.ON_DEMAND for step in steps}):
            if group[0].memory.layer is Layer.INDEX:
                _stage_fold(staging, group)
            else:
                asides.append(_shared_aside(staging, group))
        stage_asides(staging, asides)
        indexes = {step.path: step.memory.holder for step in steps if step.memory.layer is Layer.INDEX}
        for index in indexes.values():
            record_rewritten(staging, index)


def _causes(step: Step, loss: Loss) -> bool:
    """Tell whether the step moves the text that is lost, or the line that led to its file."""
    path = loss.shift.path
    names_its_file = path != step.path and path.rpartition("/")[2] in step.memory.text
    return names_its_file or is_in(loss.shift, step.memory)


def _stage_fold(staging: Staging, steps: Sequence[Step]) -> None:
    stage_hub(staging, steps[0].memory.holder, fold_group_of(staging.base, steps), hook="")
    for step in steps:
        close_proposals(staging, step.memory)
        if step.stays:
            staging.rewrite(step.memory, with_line_end(step.stays + "\n", line_end(step.memory.text)))
    staging.remove([step.memory for step in steps if not step.stays])


def _shared_aside(staging: Staging, steps: Sequence[Step]) -> Aside:
    pointer = shared_pointer(staging.base, steps)
    memories = [step.memory for step in steps]
    return Aside(
        memories=memories,
        title="" if pointer.title == memories[0].title else pointer.title,
        stays=pointer.stays,
    )
