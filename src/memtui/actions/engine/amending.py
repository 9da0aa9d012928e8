"""Make a small edit to a memory, without moving it or making a new version."""

from collections.abc import Mapping

from memtui.actions.engine.open_proposals import update_proposals
from memtui.actions.engine.staging import Staging
from memtui.model.change import Mark
from memtui.model.memory import Memory


def stage_amendment(staging: Staging, memory: Memory, text: str, marks: Mapping[Mark, str]) -> None:
    """Record a small change that memtui makes to a memory's text, its marks, or both."""
    if text == memory.text:
        staging.entry.record(memory, memory, marks=marks)
        return
    amended = staging.memory_at(staging.rewrite(memory, text))
    staging.entry.record(amended, memory, marks=marks)
    update_proposals(staging, memory, amended)
