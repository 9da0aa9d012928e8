"""Import a table's rows into the native layout. Rows that are decisions or policies wait in the queue."""

import re

from memtui.actions.engine.audit_action import AuditAction, NeedsOwner
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.queue.propose import stage_proposal
from memtui.frozen import frozen
from memtui.layouts.archiver import Place
from memtui.model.import_table import Table, TableRow
from memtui.model.layer import Layer
from memtui.model.proposal import Justification
from memtui.queries.governance.content_checks import find_secret
from memtui.text.content import line_end, text_sha256
from memtui.text.display import counted, one_line
from memtui.text.frontmatter import UnsafeEdit, read_header, set_keys
from memtui.text.header_repair import repair_header
from memtui.text.splice import slug

_LAYERS = {
    **dict.fromkeys(("policy", "policies", "rule", "rules"), Layer.POLICY),
    **dict.fromkeys(("decision", "decisions", "adr"), Layer.DECISION),
    **dict.fromkeys(("scratch", "daily", "tmp"), Layer.SCRATCH),
}
_CONTAINERS = ("memory", "workstream", "workstreams", "project", "projects")
"""Folder names in a key that are not the name of a workstream."""


@frozen
class Import(Intent):
    table: Table
    workstream: str = ""
    """The workstream for the rows whose keys do not name one."""
    reason: str = ""

    audit = AuditAction("import", needs_owner=NeedsOwner.TO_UNDO)

    def stage(self, staging: Staging) -> Outcome:
        imported = {
            (memory.other_keys.get("imported_key"), memory.other_keys.get("imported_sha256"))
            for memory in staging.base.memories
        }
        staging.note_workstream(self.workstream)
        skipped = list(self.table.errors)
        count = 0
        for row in self.table.rows:
            key = one_line(row.key)
            content_hash = text_sha256(row.content)[:12]
            secret = find_secret(f"{row.key}\n{row.content}")
            if secret:
                skipped.append(f"{row.place}: it holds {secret.what}")
            elif (key, content_hash) not in imported:
                imported.add((key, content_hash))
                try:
                    self._stage_row(staging, row, key, content_hash)
                    count += 1
                except UnsafeEdit as error:
                    skipped.append(f"{row.place}: {error}")
        for message in skipped:
            staging.warn("skipped", message)
        staging.require_confirmation()
        staging.expect_unchanged(str(count))
        return Outcome(f"Import {counted(count, 'memory', 'memories')} from {self.table.name}", self.reason)

    def _stage_row(self, staging: Staging, row: TableRow, key: str, content_hash: str) -> None:
        folders, name = _split_key(row.key)
        top_folder = folders[0] if folders else ""
        layer = _LAYERS.get(row.layer) or _LAYERS.get(top_folder)
        if layer is Layer.SCRATCH:
            folder = f"{staging.context.folder_for('scratch')}/scratch"
        else:
            workstream = top_folder if top_folder and not layer else slug(self.workstream or "imported")
            folder = f"{staging.context.folder_for('workstreams')}/workstreams/{workstream}"
        file_name = "-".join([*folders[1:], name])[:100]
        path = staging.workspace.free_path(f"{folder}/{file_name}.md")

        keys: dict[str, str | list[str] | None] = {
            "sources": [*read_header(row.content).items("sources"), f"import:{self.table.name}"],
            "imported_key": key,
            "imported_sha256": content_hash,
        }
        staging.workspace.write(path, set_keys(repair_header(row.content), keys, line_end(row.content)))
        memory = staging.memory_at(Place(path))
        if layer and layer.rank > Layer.WORKSTREAM.rank:
            proposal_id = f"p-{text_sha256(path + content_hash)[:8]}"
            stage_proposal(staging, proposal_id, memory, layer, Justification())
        else:
            staging.entry.record(memory)


def _split_key(key: str) -> tuple[list[str], str]:
    """Split a key such as `projects/billing/retries.md` into its folders and its name, as slugs."""
    parts = [slug(part) for part in re.split(r"[/\\:]+", key.removesuffix(".md")) if part.strip(". ")]
    if not parts:
        return [], "note"
    return [part for part in parts[:-1] if part not in _CONTAINERS], parts[-1]
