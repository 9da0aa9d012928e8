"""Block a plan that memtui has chosen if it loses anything. Only a person may choose a loss."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from memtui.actions.engine.gates import blocked
from memtui.model.change import Check
from memtui.model.layer import Status
from memtui.model.memory import Memory, memory_with_line
from memtui.model.reach import Reach
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.lineage import lineage_of
from memtui.queries.lifecycle.tidy import is_old_log
from memtui.queries.reach.effect import Effect, Shift
from memtui.queries.reach.routes import reach_of
from memtui.text.blocks.tree import Kind
from memtui.text.display import counted, quoted
from memtui.text.mentions import Form, mentions_in
from memtui.text.parts import entry_spans

LOSES = "loses"
NEEDS_PERSON = "needs-person"
"""The name of the warning about a step that was left out, because it would lose something."""


class Loss(NamedTuple):
    profile: str
    shift: Shift

    def __str__(self) -> str:
        shift = self.shift
        what = f"{quoted(shift.sentence, 70)} ({shift.path}:{shift.line})"
        if shift.is_rule:
            what = f"the rule {what}"
        if shift.after is Reach.NONE:
            return f"{self.profile} would lose {what}"
        how = f"only {shift.scope}" if shift.scope else "only by a link"
        return f"{self.profile} would get {what} {how}"


def find_losses(
    effects: Sequence[Effect],
    before: Snapshot,
    after: Snapshot,
    chosen: Sequence[Memory] = (),
    chosen_files: Collection[str] = (),
) -> list[Loss]:
    """List each rule whose reach is lowered and each block that goes out of reach, rules first."""
    losses: dict[int, Loss] = {}
    checked: set[int] = set()
    for effect in effects:
        if id(effect.lost) in checked:  # profiles that change alike share their lists
            continue
        checked.add(id(effect.lost))
        for shift in (*effect.lost, *effect.deferred):
            # If the reach stays the same, the scope has changed, and the old scope loses the text.
            is_harmful = shift.is_rule or shift.after in (Reach.NONE, shift.before)
            if (
                is_harmful
                and shift.path not in chosen_files
                and not any(is_in(shift, memory) for memory in chosen)
                and not _may_go(shift, before, after)
            ):
                losses.setdefault(id(shift.passage), Loss(effect.profile, shift))
    return sorted(losses.values(), key=lambda loss: not loss.shift.is_rule)


def is_in(shift: Shift, memory: Memory) -> bool:
    return memory.path == shift.path and memory_with_line([memory], shift.line) is not None


def _may_go(shift: Shift, before: Snapshot, after: Snapshot) -> bool:
    """Tell whether it is no real loss: generated text, a mere title, a retired memory or a dead link."""
    is_title = shift.passage.kind in (Kind.SECTION, Kind.TABLE) or shift.passage.is_label
    is_only_a_title = is_title and not shift.is_rule
    if shift.is_derived or is_only_a_title:
        return True
    memory = shift.memory
    if memory and (memory.status is not Status.ACTIVE or lineage_of(before).successors(memory)):
        return True
    if memory and is_old_log(before, memory) and not reach_of(before).is_pointed_to(memory.path):
        return True
    return _points_to_nothing(shift, after)


def _points_to_nothing(shift: Shift, after: Snapshot) -> bool:
    """Tell whether a block is an index entry, and none of its links leads anywhere afterwards."""
    text = shift.passage.text
    if not entry_spans(text.replace("|", " ")):
        return False
    links = [
        mention for mention in mentions_in(text, shift.path).each if mention.form in (Form.LINK, Form.WIKI)
    ]
    return not any(map(reach_of(after).graph.leads_somewhere, links))


def loss_gate(losses: Sequence[Loss]) -> Iterator[Check]:
    if losses:
        more = f", and {counted(len(losses) - 1, 'more block')}" if len(losses) > 1 else ""
        yield blocked(LOSES, f"{losses[0]}{more}. Only a person may choose that")
