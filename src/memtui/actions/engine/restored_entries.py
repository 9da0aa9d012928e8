"""Give notes that leave the archive their old lines in a hand-written index, from the audit log."""

from collections.abc import Sequence

from memtui.actions.engine.staging import Staging
from memtui.model.audit import AuditEntry
from memtui.model.memory import Memory
from memtui.text.entries_back import with_entries_back
from memtui.text.link_targets import LinkTargets
from memtui.text.links import links_in


def stage_restored_entries(staging: Staging) -> None:
    """Run this before the layouts finish, since they make up a line for any note that has none."""
    batches: dict[tuple[str, str], list[Memory]] = {}
    for old, new in staging.staged.moves:
        if not old.is_archived or new.is_archived:
            continue
        layout = staging.layout(new.layout)
        index = layout.index_of(new)
        archiving = _archiving_of(staging, old, new.path)
        if archiving and index and not layout.is_generated(index):
            batches.setdefault((archiving.id, index), []).append(new)
    log = staging.base.context.audit
    # The latest first, so that each finds the index as its own change left it.
    for entry_id, index in sorted(batches, key=lambda key: -log.positions[log.by_id[key[0]].hash]):
        _put_back(staging, log.by_id[entry_id], index, batches[entry_id, index])


def _archiving_of(staging: Staging, archived: Memory, path: str) -> AuditEntry | None:
    """Find the change that last took the memory from `path`, unless some of its text was redacted."""
    record = staging.base.record_of(archived)
    for entry, subject in reversed(record.steps) if record else ():
        if subject.old_path == path and subject.path != path:
            return None if entry.redacted else entry
    return None


def _put_back(staging: Staging, archiving: AuditEntry, index: str, notes: Sequence[Memory]) -> None:
    workspace = staging.workspace
    content = workspace.content(index)
    targets = LinkTargets({note.path: note.aliases for note in notes})
    unlisted = {note.path for note in notes} - {targets.path_of(link, index) for link in links_in(content)}
    for diff in staging.base.context.audit.diffs(archiving):
        if diff.path == workspace.real(index) and not diff.short and workspace.exists(index):
            restored = with_entries_back(content, diff, lambda link: targets.path_of(link, index) in unlisted)
            workspace.write(index, restored)
