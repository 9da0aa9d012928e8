"""Rule on many memories in one Change: a tidy, and the closing of a workstream."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from memtui.actions.engine import gates
from memtui.actions.engine.moving import Ruling, stage_move
from memtui.actions.engine.open_proposals import close_proposals
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle import dates
from memtui.actions.lifecycle.archive import record_arrival, stage_archive
from memtui.errors import UsageError
from memtui.layouts.protocol import Place
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.proposal import Grounds
from memtui.queries.lifecycle.tidy import (
    Chore,
    Fate,
    closing_chores,
    day_of_log,
    find_workstream,
    tidy_chores,
)
from memtui.queries.lookup import find_memory
from memtui.text.content import line_end

_DATED = {Fate.CONFIRM: dates.confirmation, Fate.EXTEND: dates.extension, Fate.PIN: dates.pinning}


@dataclass(frozen=True)
class Tidy(Intent):
    fates: Mapping[str, Fate] = field(default_factory=dict)
    """By name, where the person rules otherwise than the default."""
    ruling: Ruling = field(default_factory=Ruling)

    def stage(self, staging: Staging) -> Outcome:
        staging.refreshes_all = True
        tally = _sweep(staging, tidy_chores(staging.base), self.fates, self.ruling, Layer.DECISION)
        return Outcome("tidy", f"Tidy: {tally or 'refresh the index'}", self.ruling.reason)


@dataclass(frozen=True)
class Close(Intent):
    workstream: str
    fates: Mapping[str, Fate] = field(default_factory=dict)
    ruling: Ruling = field(default_factory=Ruling)
    to: Layer = Layer.DECISION

    def stage(self, staging: Staging) -> Outcome:
        name = staging.scope = find_workstream(staging.base, self.workstream)
        staging.check(gates.owner_gate(staging.base.setting, staging.actor, Layer.WORKSTREAM, name))
        ruling = replace(
            self.ruling, grounds=self.ruling.grounds.over(Grounds(sources=(f"workstream:{name}",)))
        )
        tally = _sweep(staging, closing_chores(staging.base, name), self.fates, ruling, self.to)
        return Outcome("close", f"Close {name}: {tally or 'nothing is left in it'}", self.ruling.reason)


def _sweep(
    staging: Staging, chores: Sequence[Chore], fates: Mapping[str, Fate], ruling: Ruling, to: Layer
) -> str:
    """Returns what it does, in a few words."""
    rulings = {chore.memory.ref: (chore.memory, chore.fate) for chore in chores}
    for name, fate in fates.items():
        memory = find_memory(staging.base, name)
        if staging.scope and memory.ref not in rulings:
            raise UsageError(f"{memory.id} is not in the workstream {staging.scope}")
        rulings[memory.ref] = (memory, fate)
    by_fate = {fate: [memory for memory, own in rulings.values() if own is fate] for fate in Fate}
    staging.needs_confirmation = True
    staging.reviewed += [memory.hash + fate for memory, fate in rulings.values() if fate is not Fate.LEAVE]
    for fate, dates_of in _DATED.items():
        for memory in by_fate[fate]:
            dates.stage_dates(staging, memory, dates_of(staging.setting, memory), memory.title)
    for memory in by_fate[Fate.FLAG]:
        staging.check(gates.keeper_gates(staging, memory), memory.title)
        dates.stage_amendment(
            staging, memory, staging.layout(memory.layout).shelf.with_doubt(memory, True), {}
        )
    for memory in by_fate[Fate.PROMOTE]:
        stage_move(staging, memory, to, ruling, about=memory.title)
    stage_archive(staging, by_fate[Fate.ARCHIVE])
    _roll_up(staging, by_fate[Fate.ROLL])
    tally: Counter[Fate] = Counter(fate for _, fate in rulings.values() if fate is not Fate.LEAVE)
    return ", ".join(
        f"{'roll up' if fate is Fate.ROLL else fate} {tally[fate]}" for fate in Fate if tally[fate]
    )


def _roll_up(staging: Staging, logs: Sequence[Memory]) -> None:
    """Each log goes whole, header and all, under a heading that names the file it was."""
    places = []
    for log in sorted(logs, key=lambda log: log.path):
        staging.check(gates.keeper_gates(staging, log), log.title)
        layout, month = staging.layout(log.layout), f"{day_of_log(log):%Y-%m}"
        path = layout.shelf.month_file(log, month)
        staging.workspace.append(path, f"## {log.path}", f"# Logs of {month}\n")
        content = staging.workspace.content(path)
        staging.workspace.write(
            path, content + line_end(content) + log.text + "\n" * (not log.text.endswith("\n"))
        )
        staging.workspace.remove(log)
        close_proposals(staging, log)
        places.append((log, Place(path)))
    for log, place in places:
        record_arrival(staging, log, place)
