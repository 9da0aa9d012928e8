"""Bring a profile under a limit, as one Change."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from memtui.actions.budget.loading import stage_load
from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.batch import find_memories
from memtui.actions.engine.budget_checks import TokenGoal
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle.archive import stage_archive
from memtui.model.change import Check
from memtui.model.layer import Load
from memtui.model.memory import Memory
from memtui.queries.budget.fit import EvictTo, Moves, why_it_stays
from memtui.queries.budget.profiles import find_profile


@dataclass(frozen=True)
class Fit(Intent):
    profile: str
    limit: int
    moves: Moves
    reason: str = ""
    is_partial: bool = False
    """It may be applied even if the limit is not met."""

    audit = AuditAction("fit")

    def stage(self, staging: Staging) -> Outcome:
        profile = find_profile(staging.base, self.profile)
        moving = {to: self._find_moving(staging, to) for to in EvictTo}
        staging.require_confirmation()
        for memory in chain(*moving.values()):
            staging.check(_fit_gates(memory), memory.title)
        on_demand = moving[EvictTo.ON_DEMAND]
        archived = moving[EvictTo.ARCHIVE]
        for memory in on_demand:
            stage_load(staging, memory, Load.ON_DEMAND, memory.title)
        stage_archive(staging, archived)
        counts = f"archive {len(archived)}, load {len(on_demand)} on demand"
        goal = TokenGoal(profile.name, self.limit, may_fall_short=self.is_partial)
        return Outcome(f"Fit {profile.name} to {self.limit:,} tokens: {counts}", self.reason, goal=goal)

    def _find_moving(self, staging: Staging, to: EvictTo) -> list[Memory]:
        return find_memories(staging, [ref for ref in self.moves if self.moves[ref] is to])


def _fit_gates(memory: Memory) -> Iterator[Check]:
    kind = why_it_stays(memory)
    if kind:
        yield gates.blocked("stays", f"a fit never moves this kind: {kind}")
    if memory.boundary_doubt:
        yield gates.warning("boundary", memory.boundary_doubt)
