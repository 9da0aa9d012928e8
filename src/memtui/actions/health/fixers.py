"""How each kind of finding is mended. Every mend passes the gates of the memory that it touches."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby
from textwrap import dedent

from rapidfuzz import fuzz, process

from memtui.actions.engine import gates
from memtui.actions.engine.moving import MoveOptions, stage_new
from memtui.actions.engine.staging import Staging
from memtui.actions.inbox.tasks import AddTask
from memtui.actions.lifecycle.archive import stage_archive
from memtui.actions.lifecycle.dates import stage_amendment
from memtui.actions.lifecycle.supersede import stage_rise
from memtui.layouts.native.index import generated_lines
from memtui.layouts.protocol import Draft, Place
from memtui.model.change import Mark
from memtui.model.finding import Finding
from memtui.model.layer import BY_REVIEW, Layer
from memtui.model.memory import Memory
from memtui.model.proposal import Justification
from memtui.queries.health.content import OPEN_ITEM
from memtui.queries.health.lifecycle import RETIRE
from memtui.queries.similarity.statements import sentences
from memtui.text.content import line_end, split_end, split_lines, text_sha256, with_lf
from memtui.text.display import one_line, shorten, visible_line
from memtui.text.frontmatter import set_keys
from memtui.text.header_repair import repaired
from memtui.text.outline import Outline, plain
from memtui.text.splice import append_block


class Fixer:
    """A memory is mended once in a Change. What else is wrong with it is found again, in its new text."""

    def __init__(self, staging: Staging) -> None:
        self.staging, self.base = staging, staging.base
        self._touched: set[str] = set()
        self._lines: dict[str, dict[int, str]] = {}
        """By path, each line's replacement. They are written together, so that line numbers hold."""
        self._orphans: dict[str, list[Memory]] = {}
        self._to_archive: list[Memory] = []
        self._drafts: list[tuple[Draft, Memory]] = []

    def replacement(self, finding: Finding) -> bool:
        memory = self.base.by_ref.get(finding.subject) or self._holder(finding)
        refs = {
            m.ref for m in (memory, self.base.by_ref.get(finding.other)) if m and m.layer is not Layer.INDEX
        }
        if refs & self._touched and (
            finding.rule != "orphan"
            or not self.staging.workspace.exists(finding.path)
            or memory in self._to_archive
        ):
            return False
        self._touched |= refs
        if memory:
            self.staging.check(gates.change_gates(self.staging, memory), finding.path)
            self.staging.needs_confirmation |= memory.layer is Layer.POLICY
        FIXES[finding.rule](self, finding, memory)
        return True

    def _holder(self, finding: Finding) -> Memory | None:
        above = [memory for memory in self.base.by_path.get(finding.path, ()) if memory.line <= finding.line]
        return above[-1] if above else None

    def finish(self) -> None:
        staging = self.staging
        for path, changed in self._lines.items():
            [index] = self.base.by_path[path]
            lines = (changed.get(number, line) for number, line in enumerate(split_lines(index.text), 1))
            stage_amendment(staging, index, "".join(lines), {})
        for name, orphans in self._orphans.items():
            staging.layout(name).finish([], orphans, staging.workspace)
            for memory in orphans:
                staging.record(memory, memory)
        stage_archive(staging, self._to_archive)
        for draft, index in self._drafts:
            start = Layer.DECISION if draft.layer is Layer.POLICY else Layer.SCRATCH
            if arrival := stage_new(staging, draft, MoveOptions(), [index], start):
                made = staging.memory_at(arrival.place)
                staging.record(made, marks=arrival.marks)
                staging.moves.append((replace(index, is_fixed_in_place=True), made))

    def _rewrite(
        self, finding: Finding, memory: Memory, change: Callable[[str], str], count: int = 1
    ) -> None:
        """`count` lines, from the finding's."""
        lines, offset = split_lines(memory.text), finding.line - memory.line
        if memory.layer is not Layer.INDEX:
            lines[offset : offset + count] = [change("".join(lines[offset : offset + count]))]
            stage_amendment(self.staging, memory, "".join(lines), {})
        elif finding.line in generated_lines(memory.text):
            self.staging.refreshes_all = True
        else:
            changed = self._lines.setdefault(memory.path, {})
            text = "".join(changed.get(finding.line + i, lines[offset + i]) for i in range(count))
            changed |= {finding.line + i: "" if i else change(text) for i in range(count)}

    def header(self, finding: Finding, memory: Memory | None) -> None:
        if memory and memory.line == 1:
            stage_amendment(self.staging, memory, repaired(memory.text), {})
        else:
            self.staging.workspace.write(finding.path, repaired(self.staging.workspace.content(finding.path)))

    def leftover(self, finding: Finding, memory: Memory | None) -> None:
        if memory and finding.subject:
            self._to_archive.append(memory)
        elif memory and finding.other:
            self._rewrite(finding, memory, lambda _: "")
        else:
            self.staging.refreshes_all = True

    def orphan(self, finding: Finding, memory: Memory | None) -> None:
        assert memory
        if self.staging.layout(memory.layout).is_generated(finding.other):
            self.staging.refreshes_all = True
        else:
            self._orphans.setdefault(memory.layout, []).append(memory)

    def link(self, finding: Finding, memory: Memory | None) -> None:
        assert memory
        target = re.compile(rf"(?<=[(<@]){re.escape(finding.other)}")
        self._rewrite(
            finding,
            memory,
            lambda line: target.sub(lambda _: finding.replacement, line) if finding.replacement else "",
        )

    def hook(self, finding: Finding, memory: Memory | None) -> None:
        assert memory
        self._rewrite(
            finding,
            memory,
            lambda line: visible_line(finding.replacement).join(line.rsplit(finding.other, 1)),
        )

    def rename(self, finding: Finding, memory: Memory | None) -> None:
        assert memory
        old = re.compile(rf"(?<![\w/-])(\./)?{re.escape(finding.other)}(?![\w/]|\.\w)")

        def renamed(text: str) -> str:
            return old.sub(lambda found: (found[1] or "") + finding.replacement, text)

        is_marked = finding.rule == "unenforced" and memory.enforced_by not in memory.text
        marks = {Mark.ENFORCED_BY: renamed(memory.enforced_by)} if is_marked else {}
        stage_amendment(self.staging, memory, renamed(memory.text), marks)

    def describe(self, finding: Finding, memory: Memory | None) -> None:
        assert memory
        stage_amendment(
            self.staging,
            memory,
            set_keys(memory.text, {"description": finding.replacement}, line_end(memory.text)),
            {},
        )

    def archive(self, finding: Finding, memory: Memory | None) -> None:
        assert memory
        self._to_archive.append(memory)

    def chain(self, finding: Finding, memory: Memory | None) -> None:
        assert memory
        if not (old := self.base.by_ref.get(finding.other)):
            self._to_archive.append(memory)
        elif finding.replacement == RETIRE:
            stage_rise(self.staging, memory, memory.layer, MoveOptions(), [old])
        else:
            archiver = self.staging.layout(memory.layout).archiver
            names = [*(link.name for link in memory.supersedes), archiver.cite(old)]
            stage_amendment(self.staging, memory, archiver.with_predecessors(memory, names), {})

    def merge(self, finding: Finding, memory: Memory | None) -> None:
        """What only the copy says is added, unless that would pass a gate or leave a private file."""
        assert memory
        kept = self.base.by_ref[finding.other]
        theirs = [text for _, text in sentences(kept.body)]
        new = [
            pair
            for pair in sentences(memory.body)
            if not process.extractOne(pair[1], theirs, scorer=fuzz.ratio, score_cutoff=80)
        ]
        own = "\n".join(
            " ".join(text for _, text in group) for _, group in groupby(new, lambda pair: pair[0])
        )
        if own and kept.layer is memory.layer and not self.staging.context.is_private(memory.path):
            text = append_block(kept.text, own, line_end(kept.text))
            self.staging.check(gates.secret_gate(own, "the merged text, line "))
            stage_amendment(self.staging, kept, text, {})
            kept = self.staging.memory_at(Place(kept.path, kept.line, text))
        stage_rise(self.staging, kept, kept.layer, MoveOptions(), [memory])

    def rehome(self, finding: Finding, memory: Memory | None) -> None:
        assert memory
        layout, body = self.staging.layout(memory.layout), dedent(with_lf(finding.other)).strip("\n")
        title = (
            shorten(one_line(plain(Outline(body).title().strip("`"))), 60).rstrip(".")
            or "Notes from the index"
        )
        beside = (m for m in self.base.memories if layout.index_of(m) == memory.path and m.own_provenance)
        workstream = next((m.workstream for m in beside), "") or layout.own_workstream(memory) or "notes"
        is_rule = finding.rule == "index-rule"
        draft = Draft(
            title,
            body,
            Layer.POLICY,
            self.staging.actor.name,
            Justification(enforced_by=BY_REVIEW),
            layout=layout.name,
        )
        if not is_rule or not layout.destinations(draft):
            keys = {"kind": "lesson" if is_rule else "fact"}
            draft = replace(draft, layer=Layer.WORKSTREAM, justification=Justification(workstream), keys=keys)
        self.staging.needs_confirmation |= draft.layer is Layer.POLICY
        self._drafts.append((draft, memory))
        self._rewrite(finding, memory, lambda _: "", len(split_lines(finding.other)))

    def tasks(self, finding: Finding, memory: Memory | None) -> None:
        assert memory
        items, end = finding.other.split("\n"), line_end(memory.text)
        for item in filter(None, map(OPEN_ITEM.match, items)):
            nonce = text_sha256(memory.hash + item[1])[:4]
            AddTask(plain(item[1]), workstream=memory.workstream, nonce=nonce).stage(self.staging)
        self.staging.quoted.add(memory.path)

        def without_items(text: str) -> str:
            rest = "".join(line for line in split_lines(text) if split_end(line)[0] not in items)
            return f"- Open items: `memtui task list`{end}{rest}"

        self._rewrite(
            finding, memory, without_items, len(split_lines(memory.text)) - finding.line + memory.line
        )

    def command(self, finding: Finding, memory: Memory | None) -> None:
        assert memory
        self._rewrite(
            finding,
            memory,
            lambda _: finding.replacement + line_end(memory.text),
            finding.other.count("\n") + 1,
        )


# In the order in which they are tried: headers first, and what goes before what is polished.
FIXES: dict[str, Callable[[Fixer, Finding, Memory | None], None]] = {
    "bad-frontmatter": Fixer.header,
    "merge-leftover": Fixer.leftover,
    "expired": Fixer.archive,
    "broken-chain": Fixer.chain,
    "duplicate": Fixer.merge,
    "unenforced": Fixer.rename,
    "stale-reference": Fixer.rename,
    "broken-link": Fixer.link,
    "stale-index-line": Fixer.hook,
    "typed-checklist": Fixer.tasks,
    "derivable": Fixer.command,
    "index-rule": Fixer.rehome,
    "index-content": Fixer.rehome,
    "vague-description": Fixer.describe,
    "orphan": Fixer.orphan,
}
