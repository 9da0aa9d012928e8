"""Link memories to the ones that they supersede, and archive those."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from memtui.actions.engine import gates, layer_gates, warnings
from memtui.actions.engine.batch import describe_memories, label
from memtui.actions.engine.moving import MoveOptions, stage_move
from memtui.actions.engine.omissions import check_rewrite
from memtui.actions.engine.open_proposals import update_proposals
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle.archive import may_name, move_to_archive, record_move
from memtui.layouts.archiver import Place
from memtui.model.change import Mark
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.model.proposal import Justification, Proposal, ProposalKind
from memtui.queries.lifecycle.availability import why_not_archivable
from memtui.queries.lifecycle.lineage import lineage_of


def stage_move_and_supersede(
    staging: Staging,
    memory: Memory,
    to: Layer,
    options: MoveOptions,
    olds: Sequence[Memory],
    proposal: Proposal | None = None,
    about: str = "",
) -> None:
    """Move a memory to a layer, where it supersedes `olds`, if there are any."""
    if not olds:
        stage_move(staging, memory, to, options, proposal, about)
    elif check_successor(staging, olds, memory, to) and check_archivable(staging, olds):
        staging.warn("supersedes", f"{describe_memories(olds)} will be archived", about)
        moved = move_successor(staging, memory, to, options, olds, proposal, about)
        if moved:
            link_successors(staging, olds, [moved])


def check_archivable(staging: Staging, olds: Sequence[Memory]) -> bool:
    """Add the checks for archiving these memories, and tell whether that is possible at all."""
    objections = [why_not_archivable(old) for old in olds]
    for old, objection in zip(olds, objections, strict=True):
        staging.check(gates.change_gates(staging, old, objection), label(old, olds))
    return not any(objections)


def check_successor(staging: Staging, olds: Sequence[Memory], new: Memory, to: Layer) -> bool:
    """Add a blocker for each of `olds` that `new` cannot supersede, and tell whether there is none."""
    lineage = lineage_of(staging.base)
    blockers = [check for old in olds for check in layer_gates.succession_gates(lineage, old, new, to)]
    staging.check(blockers)
    return not blockers


def move_successor(
    staging: Staging,
    new: Memory,
    to: Layer,
    options: MoveOptions,
    olds: Sequence[Memory],
    proposal: Proposal | None = None,
    about: str = "",
) -> Memory | None:
    """Move a successor to the layer `to`, unless it is there already. Return it as it will be."""
    is_submission = proposal is not None and proposal.kind is ProposalKind.SUBMISSION
    if to is new.layer and not is_submission:
        staging.check(gates.change_gates(staging, new), about)
        staging.check(warnings.about_text(staging.base, new, olds), about)
        staging.entry.record(new, new, proposal)
        return new
    proposed = proposal.justification if proposal else Justification()
    inherited = next((old.workstream for old in olds if old.layer is to), "")
    workstream = options.justification.workstream or proposed.workstream or inherited
    options = replace(options, justification=replace(options.justification, workstream=workstream))
    return stage_move(staging, new, to, options, proposal, about, olds)


def link_successors(
    staging: Staging,
    olds: Sequence[Memory],
    successors: Sequence[Memory],
    are_new: bool = False,
    marks: Mapping[Mark, str] = {},
) -> None:
    """Write the links in both directions, and archive the old memories.

    `are_new` says that this Change creates the successors. `marks` go on each of them in the audit entry.
    """
    if not successors:
        return
    check_rewrite(staging, olds, [new.text for new in successors])
    new_places = [_cite_predecessors(staging, new, olds) for new in successors]
    old_places = move_to_archive(staging, olds, successors)
    pair = next_pair(staging)
    inherits_always = are_new and any(old.load is Load.ALWAYS for old in olds)
    for new, place in zip(successors, new_places, strict=True):
        linked = staging.memory_at(place)
        all_marks = {**successor_marks(pair, linked, olds), **marks}
        staging.entry.record(linked, None if are_new else new, agree_always=inherits_always, marks=all_marks)
        update_proposals(staging, new, linked)
    for old, place in zip(olds, old_places, strict=True):
        record_move(staging, old, place, {Mark.REPLACED: pair})


def next_pair(staging: Staging) -> str:
    """Return a number that pairs old memories with their successors within the audit entry."""
    return str(len(staging.entry.subjects) + 1)


def _cite_predecessors(staging: Staging, new: Memory, olds: Sequence[Memory]) -> Place:
    """Make `new` say that it supersedes `olds`, as well as those that it names already."""
    archiver = staging.archiver(new)
    names = [link.name for link in new.supersedes if not link.in_part]
    cited_refs: set[str] = set()
    for name in names:
        cited_refs.update(old.ref for old in lineage_of(staging.base).named(name, new, in_use=True))
    names += [archiver.cite(old) for old in olds if old.ref not in cited_refs and may_name(new, old)]
    return staging.rewrite(new, archiver.with_predecessors(new, names))


def successor_marks(pair: str, new: Memory, olds: Sequence[Memory]) -> dict[Mark, str]:
    """Return a successor's marks. If it takes over an id, the old failures do not put it in doubt."""
    marks = {Mark.REPLACES: pair}
    failures = sum(old.failures for old in olds if old.id == new.id)
    if failures:
        marks[Mark.FAILURES] = str(failures)
    return marks
