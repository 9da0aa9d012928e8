"""The edits that several fixes share within one Change."""

from collections.abc import Sequence

from memtui.actions.changes.retire_again import stage_retire_again
from memtui.actions.engine import gates
from memtui.actions.engine.amending import stage_amendment
from memtui.actions.engine.moving import MoveOptions, stage_new
from memtui.actions.engine.staging import Regenerate, Staging
from memtui.actions.health.index_edits import IndexEdits
from memtui.actions.health.repairs import memories_in, stage_text
from memtui.actions.lifecycle.archive import stage_archive
from memtui.actions.lifecycle.succession import stage_move_and_supersede
from memtui.layouts.native.index import generated_lines
from memtui.layouts.protocol import Draft
from memtui.model.finding import Finding, Repair
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.queries.health.lifecycle import RETIRE_OLD_MEMORY
from memtui.queries.health.rules import RULES, memory_of_finding
from memtui.text.removal import without_blocks


class FixBatch:
    """Lets each memory be fixed once, and holds back the edits that would move other findings' lines."""

    def __init__(self, staging: Staging) -> None:
        self.staging = staging
        self._claimed_refs: set[str] = set()
        self._repaired_paths: set[str] = set()
        self._repaired_lines: dict[str, set[int]] = {}
        self._removed_lines: dict[str, list[range]] = {}
        self._index_edits: dict[str, IndexEdits] = {}
        self._orphans_by_layout: dict[str, list[Memory]] = {}
        self._to_archive: list[Memory] = []
        self._superseded_by: dict[str, list[Memory]] = {}
        """The old memories to archive, by the ref of the one that replaces them."""
        self.retired: list[Memory] = []
        """What is retired again. A person has chosen to lose it already."""

    def retire_again(self, findings: Sequence[Finding]) -> list[Finding]:
        """Fix the findings about reviews that were undone. Their files get no other fix in this Change."""
        undone = [finding for finding in findings if RULES[finding.rule].is_about_review]
        if undone:
            self.retired = stage_retire_again(self.staging, [finding.other for finding in undone])
            self._repaired_paths.update(finding.path for finding in undone)
            self._repaired_paths.update(self.staging.workspace.touched)
            self._claimed_refs.update(memory.holder.ref for memory in self.retired)
        return undone

    def claim(self, finding: Finding) -> bool:
        """Reserve a finding's memories for its fix, and check the gates for changing them.

        Return False if an earlier fix has one of them. The next `memtui fix` finds the problem again.
        """
        if finding.path in self._repaired_paths:
            return False
        memory = memory_of_finding(self.staging.base, finding)
        other = self.staging.base.by_ref.get(finding.other)
        refs = {item.ref for item in (memory, other) if item and item.layer is not Layer.INDEX}
        if finding.replacement == RETIRE_OLD_MEMORY and finding.subject in self._superseded_by:
            refs.discard(finding.subject)  # it supersedes all its old memories in one step
        if refs & self._claimed_refs and not self._only_needs_index_line(finding, memory):
            return False
        self._claimed_refs |= refs
        if memory:
            self.staging.check(gates.change_gates(self.staging, memory), finding.path)
            if memory.layer is Layer.POLICY:
                self.staging.require_confirmation()
        return True

    def claim_for_repair(self, finding: Finding, repair: Repair) -> bool:
        """Reserve a repair's files, or its one line, as `claim` does memories. Repairs are staged first."""
        paths = repair.paths or [finding.path]
        real_paths = {*paths, *map(self.staging.workspace.real, paths)}
        lines = self._repaired_lines.get(finding.path)
        is_of_lines = repair.new_line or repair.removed_lines
        is_another_line = is_of_lines and lines and finding.line not in lines
        if real_paths & self._repaired_paths and not is_another_line:
            return False
        self._repaired_paths |= real_paths
        if repair.removed_lines:
            span = range(repair.removed_lines[0], repair.removed_lines[-1] + 1)
            self._removed_lines.setdefault(finding.path, []).append(span)
        if is_of_lines:
            self._repaired_lines.setdefault(finding.path, set()).add(finding.line)
        self.staging.require_confirmation()
        for path in paths:
            for memory in memories_in(self.staging.base, path):
                self._claimed_refs.add(memory.ref)
                self.staging.check(gates.change_gates(self.staging, memory), path)
        return True

    def _only_needs_index_line(self, finding: Finding, memory: Memory | None) -> bool:
        """Tell whether it is an orphan that stays in place. Its fix does not edit the memory itself."""
        if finding.rule != "orphan":
            return False
        is_superseded = any(memory in olds for olds in self._superseded_by.values())
        return not is_superseded and memory not in self._to_archive

    def memory_of(self, finding: Finding) -> Memory:
        """Return the memory of a finding whose rule always has one."""
        memory = memory_of_finding(self.staging.base, finding)
        assert memory
        return memory

    def is_in_generated_index(self, finding: Finding) -> bool:
        memory = self.memory_of(finding)
        return memory.layer is Layer.INDEX and finding.line in generated_lines(memory.text)

    def edits_of(self, index: Memory) -> IndexEdits:
        return self._index_edits.setdefault(index.path, IndexEdits(index.text))

    def regenerate_indexes(self) -> None:
        self.staging.regenerate(Regenerate.ALL)

    def add_to_index(self, memory: Memory) -> None:
        self._orphans_by_layout.setdefault(memory.layout, []).append(memory)

    def archive(self, memory: Memory) -> None:
        self._to_archive.append(memory)

    def supersede(self, old: Memory, new: Memory) -> None:
        self._superseded_by.setdefault(new.ref, []).append(old)

    def create_from_index(self, draft: Draft, index: Memory) -> Memory | None:
        """Write a memory with text from an index, and return it. Return None if a gate leaves it no place."""
        from_layer = Layer.DECISION if draft.layer is Layer.POLICY else Layer.SCRATCH
        arrival = stage_new(self.staging, draft, MoveOptions(), [index], from_layer)
        if not arrival:
            return None
        created = self.staging.memory_at(arrival.place)
        self.staging.entry.record(created, marks=arrival.marks)
        self.staging.note_copy(index, created)
        return created

    def finish(self) -> None:
        """Stage the edits that were held back."""
        staging = self.staging
        for path, spans in self._removed_lines.items():
            stage_text(staging, path, without_blocks(staging.workspace.content(path), spans))
        for path, edits in self._index_edits.items():
            [index] = staging.base.by_path[path]
            stage_amendment(staging, index, edits.result(), {})
        for layout_name, orphans in self._orphans_by_layout.items():
            staging.layout(layout_name).finish([], orphans, staging.workspace)
            for memory in orphans:
                staging.entry.record(memory, memory)
        for ref, olds in self._superseded_by.items():
            new = staging.base.by_ref[ref]
            stage_move_and_supersede(staging, new, new.layer, MoveOptions(), olds)
        stage_archive(staging, self._to_archive)
