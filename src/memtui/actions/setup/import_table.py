"""Bring a table's rows into the native layout. Would-be decisions and policies wait in the queue."""

import re
from dataclasses import dataclass

from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.queue.propose import stage_proposal
from memtui.layouts.protocol import Place
from memtui.model.change import Check, Verdict
from memtui.model.import_table import Table, TableRow
from memtui.model.layer import Layer
from memtui.model.proposal import Justification
from memtui.queries.governance.content_checks import find_secret
from memtui.text.content import line_end, text_sha256
from memtui.text.display import counted, one_line
from memtui.text.frontmatter import UnsafeEdit, read_header, set_keys
from memtui.text.header_repair import repaired
from memtui.text.splice import slug

_LAYERS = {
    **dict.fromkeys(("policy", "policies", "rule", "rules"), Layer.POLICY),
    **dict.fromkeys(("decision", "decisions", "adr"), Layer.DECISION),
    **dict.fromkeys(("scratch", "daily", "tmp"), Layer.SCRATCH),
}
_CONTAINERS = ("memory", "workstream", "workstreams", "project", "projects")


@dataclass(frozen=True)
class Import(Intent):
    table: Table
    workstream: str = ""
    """For the rows whose keys name none."""
    reason: str = ""

    def stage(self, staging: Staging) -> Outcome:
        known = {
            (memory.other_keys.get("imported_key"), memory.other_keys.get("imported_sha256"))
            for memory in staging.base.memories
        }
        staging.name_workstream(self.workstream)
        skipped, count = list(self.table.errors), 0
        for row in self.table.rows:
            stamp = (one_line(row.key), text_sha256(row.content)[:12])
            if secret := find_secret(f"{row.key}\n{row.content}"):
                skipped.append(f"{row.place}: it holds {secret.what}")
            elif stamp not in known:
                known.add(stamp)
                try:
                    self._stage_row(staging, row, stamp)
                    count += 1
                except UnsafeEdit as error:
                    skipped.append(f"{row.place}: {error}")
        staging.check(Check("skipped", Verdict.WARNING, message) for message in skipped)
        staging.needs_confirmation = True
        staging.reviewed.append(str(count))
        return Outcome(
            "import", f"Import {counted(count, 'memory', 'memories')} from {self.table.name}", self.reason
        )

    def _stage_row(self, staging: Staging, row: TableRow, stamp: tuple[str, str]) -> None:
        parts = [
            slug(part) for part in re.split(r"[/\\:]+", row.key.removesuffix(".md")) if part.strip(". ")
        ] or ["note"]
        folders = [part for part in parts[:-1] if part not in _CONTAINERS]
        claimed = _LAYERS.get(row.layer) or (_LAYERS.get(folders[0]) if folders else None)
        usual = slug(self.workstream or "imported")
        inner = (
            "scratch"
            if claimed is Layer.SCRATCH
            else f"workstreams/{usual if claimed or not folders else folders[0]}"
        )
        name = "-".join([*folders[1:], parts[-1]])[:100]
        path = staging.workspace.free_path(
            f"{staging.context.folder_for(inner.partition('/')[0])}/{inner}/{name}.md"
        )
        sources = [*read_header(row.content).items("sources"), f"import:{self.table.name}"]
        keys: dict[str, str | list[str] | None] = {
            "sources": sources,
            "imported_key": stamp[0],
            "imported_sha256": stamp[1],
        }
        staging.workspace.write(path, set_keys(repaired(row.content), keys, line_end(row.content)))
        memory = staging.memory_at(Place(path))
        if claimed and claimed.rank > Layer.WORKSTREAM.rank:
            stage_proposal(staging, f"p-{text_sha256(path + stamp[1])[:8]}", memory, claimed, Justification())
        else:
            staging.record(memory)
