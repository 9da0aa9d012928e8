"""Bring a profile under a limit, as one Change."""

from dataclasses import dataclass
from itertools import chain

from memtui.actions.budget.loading import stage_load
from memtui.actions.engine import gates
from memtui.actions.engine.batch import find_memories
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle.archive import stage_archive
from memtui.model.layer import Load
from memtui.queries.budget.fit import EvictTo, Moves
from memtui.queries.budget.profiles import find_profile


@dataclass(frozen=True)
class Fit(Intent):
    profile: str
    limit: int
    moves: Moves
    reason: str = ""
    is_partial: bool = False
    """It may be applied even if the limit is not met."""

    def stage(self, staging: Staging) -> Outcome:
        profile = find_profile(staging.base, self.profile)
        memories = {
            way: find_memories(staging, [ref for ref, own in self.moves.items() if own is way])
            for way in EvictTo
        }
        staging.needs_confirmation = True
        for memory in chain(*memories.values()):
            staging.check(gates.fit_gates(memory), memory.title)
        for memory in memories[EvictTo.ON_DEMAND]:
            stage_load(staging, memory, Load.ON_DEMAND, memory.title)
        stage_archive(staging, memories[EvictTo.ARCHIVE])
        staging.aim = (profile.name, self.limit, self.is_partial)
        tally = f"archive {len(memories[EvictTo.ARCHIVE])}, load {len(memories[EvictTo.ON_DEMAND])} on demand"
        return Outcome("fit", f"Fit {profile.name} to {self.limit:,} tokens: {tally}", self.reason)
