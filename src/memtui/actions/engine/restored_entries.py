"""Give notes that leave the archive their old lines in a hand-written index, from the audit log."""

import posixpath
from collections.abc import Collection, Sequence

from memtui.actions.engine.staging import Staging
from memtui.model.audit import AuditEntry
from memtui.model.memory import Memory
from memtui.text.entries_back import IsWanted, with_entries_back, with_entry_from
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
    if not workspace.exists(index):
        return
    content = workspace.content(index)
    targets = LinkTargets({note.path: note.aliases for note in notes})
    unlisted = {note.path for note in notes} - {targets.path_of(link, index) for link in links_in(content)}

    def leads_to(paths: Collection[str]) -> IsWanted:
        return lambda link: targets.path_of(link, index) in paths

    diffs = staging.base.context.audit.diffs(archiving)
    changed = {diff.path: diff for diff in diffs if diff.verb == "changed" and not diff.short}
    real_index = workspace.real(index)
    if real_index in changed:
        content = with_entries_back(content, changed.pop(real_index), leads_to(unlisted))
    # A line that was folded into a hub note beside the index has the owner's words too.
    for hub, diff in changed.items():
        if posixpath.dirname(hub) == posixpath.dirname(real_index):
            for path in sorted(unlisted):
                content = with_entry_from(content, diff, leads_to([path]))
    workspace.write(index, content)
