"""The edits that several fixes share within one Change."""

from collections.abc import Callable

from memtui.actions.engine import gates
from memtui.actions.engine.amending import stage_amendment
from memtui.actions.engine.moving import MoveOptions, stage_new
from memtui.actions.engine.staging import Regenerate, Staging
from memtui.actions.lifecycle.archive import stage_archive
from memtui.layouts.native.index import generated_lines
from memtui.layouts.protocol import Draft
from memtui.model.finding import Finding
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.queries.health.rules import memory_of_finding
from memtui.text.content import split_lines


class FixBatch:
    """Lets each memory be fixed once, and holds back the edits that would move other findings' lines."""

    def __init__(self, staging: Staging) -> None:
        self.staging = staging
        self._claimed_refs: set[str] = set()
        self._index_edits: dict[str, dict[int, str]] = {}
        """For each index's path, the new text of each changed line."""
        self._orphans_by_layout: dict[str, list[Memory]] = {}
        self._to_archive: list[Memory] = []
        self._drafts: list[tuple[Draft, Memory]] = []

    def claim(self, finding: Finding) -> bool:
        """Reserve a finding's memories for its fix, and check the gates for changing them.

        Return False if an earlier fix has one of them. The next `memtui fix` finds the problem again.
        """
        memory = memory_of_finding(self.staging.base, finding)
        other = self.staging.base.by_ref.get(finding.other)
        refs = {item.ref for item in (memory, other) if item and item.layer is not Layer.INDEX}
        if refs & self._claimed_refs and not self._only_needs_index_line(finding, memory):
            return False
        self._claimed_refs |= refs
        if memory:
            self.staging.check(gates.change_gates(self.staging, memory), finding.path)
            if memory.layer is Layer.POLICY:
                self.staging.require_confirmation()
        return True

    def _only_needs_index_line(self, finding: Finding, memory: Memory | None) -> bool:
        """Tell whether it is an orphan that stays in place. Its fix does not edit the memory itself."""
        if finding.rule != "orphan":
            return False
        return self.staging.workspace.exists(finding.path) and memory not in self._to_archive

    def memory_of(self, finding: Finding) -> Memory:
        """Return the memory of a finding whose rule always has one."""
        memory = memory_of_finding(self.staging.base, finding)
        assert memory
        return memory

    def rewrite_lines(self, finding: Finding, rewrite: Callable[[str], str], count: int = 1) -> None:
        """Replace `count` lines, from the finding's line on, with what `rewrite` makes of them."""
        memory = self.memory_of(finding)
        lines = split_lines(memory.text)
        start = finding.line - memory.line
        if memory.layer is not Layer.INDEX:
            old_text = "".join(lines[start : start + count])
            lines[start : start + count] = [rewrite(old_text)]
            stage_amendment(self.staging, memory, "".join(lines), {})
        elif finding.line in generated_lines(memory.text):
            self.regenerate_indexes()
        else:
            edits = self._index_edits.setdefault(memory.path, {})
            numbers = range(finding.line, finding.line + count)
            old_text = "".join(edits.get(number, lines[number - memory.line]) for number in numbers)
            edits.update(dict.fromkeys(numbers, ""))
            edits[finding.line] = rewrite(old_text)

    def remove_lines(self, finding: Finding, count: int = 1) -> None:
        self.rewrite_lines(finding, lambda _: "", count)

    def regenerate_indexes(self) -> None:
        self.staging.regenerate(Regenerate.ALL)

    def add_to_index(self, memory: Memory) -> None:
        self._orphans_by_layout.setdefault(memory.layout, []).append(memory)

    def archive(self, memory: Memory) -> None:
        self._to_archive.append(memory)

    def create_from_index(self, draft: Draft, index: Memory) -> None:
        self._drafts.append((draft, index))

    def finish(self) -> None:
        """Stage the edits that were held back."""
        staging = self.staging
        for path, edits in self._index_edits.items():
            [index] = staging.base.by_path[path]
            lines = [edits.get(number, line) for number, line in enumerate(split_lines(index.text), 1)]
            stage_amendment(staging, index, "".join(lines), {})
        for layout_name, orphans in self._orphans_by_layout.items():
            staging.layout(layout_name).finish([], orphans, staging.workspace)
            for memory in orphans:
                staging.entry.record(memory, memory)
        stage_archive(staging, self._to_archive)
        for draft, index in self._drafts:
            self._stage_draft(draft, index)

    def _stage_draft(self, draft: Draft, index: Memory) -> None:
        from_layer = Layer.DECISION if draft.layer is Layer.POLICY else Layer.SCRATCH
        arrival = stage_new(self.staging, draft, MoveOptions(), [index], from_layer)
        if arrival:
            created = self.staging.memory_at(arrival.place)
            self.staging.entry.record(created, marks=arrival.marks)
            self.staging.note_copy(index, created)
