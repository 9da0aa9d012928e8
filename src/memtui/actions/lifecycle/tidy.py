"""Rule on many memories in one Change: a tidy, and the closing of a workstream."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from memtui.actions.engine import gates
from memtui.actions.engine.moving import MoveOptions, stage_move
from memtui.actions.engine.open_proposals import close_proposals
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle import dates
from memtui.actions.lifecycle.archive import record_arrival, stage_archive
from memtui.errors import UsageError
from memtui.layouts.protocol import Place
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.proposal import Justification
from memtui.queries.lifecycle.tidy import (
    TidyAction,
    TidyItem,
    closing_items,
    day_of_log,
    find_workstream,
    tidy_items,
)
from memtui.queries.lookup import find_memory
from memtui.text.content import line_end

_DATED = {
    TidyAction.CONFIRM: dates.confirmation,
    TidyAction.EXTEND: dates.extension,
    TidyAction.PIN: dates.pinning,
}


@dataclass(frozen=True)
class Tidy(Intent):
    fates: Mapping[str, TidyAction] = field(default_factory=dict)
    """By name, where the person rules otherwise than the default."""
    options: MoveOptions = field(default_factory=MoveOptions)

    def stage(self, staging: Staging) -> Outcome:
        staging.refreshes_all = True
        tally = _sweep(staging, tidy_items(staging.base), self.fates, self.options, Layer.DECISION)
        return Outcome("tidy", f"Tidy: {tally or 'refresh the index'}", self.options.reason)


@dataclass(frozen=True)
class Close(Intent):
    workstream: str
    fates: Mapping[str, TidyAction] = field(default_factory=dict)
    options: MoveOptions = field(default_factory=MoveOptions)
    to: Layer = Layer.DECISION

    def stage(self, staging: Staging) -> Outcome:
        name = staging.scope = find_workstream(staging.base, self.workstream)
        staging.check(gates.owner_gate(staging.base.context, staging.actor, Layer.WORKSTREAM, name))
        ruling = replace(
            self.options,
            justification=self.options.justification.over(Justification(sources=(f"workstream:{name}",))),
        )
        tally = _sweep(staging, closing_items(staging.base, name), self.fates, ruling, self.to)
        return Outcome("close", f"Close {name}: {tally or 'nothing is left in it'}", self.options.reason)


def _sweep(
    staging: Staging,
    chores: Sequence[TidyItem],
    fates: Mapping[str, TidyAction],
    ruling: MoveOptions,
    to: Layer,
) -> str:
    """Returns what it does, in a few words."""
    rulings = {chore.memory.ref: (chore.memory, chore.action) for chore in chores}
    for name, fate in fates.items():
        memory = find_memory(staging.base, name)
        if staging.scope and memory.ref not in rulings:
            raise UsageError(f"{memory.id} is not in the workstream {staging.scope}")
        rulings[memory.ref] = (memory, fate)
    by_fate = {fate: [memory for memory, own in rulings.values() if own is fate] for fate in TidyAction}
    staging.needs_confirmation = True
    staging.reviewed += [
        memory.hash + fate for memory, fate in rulings.values() if fate is not TidyAction.LEAVE
    ]
    for fate, dates_of in _DATED.items():
        for memory in by_fate[fate]:
            dates.stage_dates(staging, memory, dates_of(staging.context, memory), memory.title)
    for memory in by_fate[TidyAction.FLAG]:
        staging.check(gates.change_gates(staging, memory), memory.title)
        dates.stage_amendment(
            staging, memory, staging.layout(memory.layout).archiver.with_doubt(memory, True), {}
        )
    for memory in by_fate[TidyAction.PROMOTE]:
        stage_move(staging, memory, to, ruling, about=memory.title)
    stage_archive(staging, by_fate[TidyAction.ARCHIVE])
    _roll_up(staging, by_fate[TidyAction.ROLL])
    tally: Counter[TidyAction] = Counter(fate for _, fate in rulings.values() if fate is not TidyAction.LEAVE)
    return ", ".join(
        f"{'roll up' if fate is TidyAction.ROLL else fate} {tally[fate]}"
        for fate in TidyAction
        if tally[fate]
    )


def _roll_up(staging: Staging, logs: Sequence[Memory]) -> None:
    """Each log goes whole, header and all, under a heading that names the file it was."""
    places = []
    for log in sorted(logs, key=lambda log: log.path):
        staging.check(gates.change_gates(staging, log), log.title)
        layout, month = staging.layout(log.layout), f"{day_of_log(log):%Y-%m}"
        path = layout.archiver.month_file(log, month)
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
