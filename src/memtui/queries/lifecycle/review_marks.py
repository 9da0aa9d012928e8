"""Find when a workstream was last marked reviewed, and count what is new since."""

from collections.abc import Iterable

from memtui.model.audit import AuditEntry
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot

MARK = "review"


def last_mark(snapshot: Snapshot, workstream: str) -> AuditEntry | None:
    """Return the audit entry that last marked the workstream as reviewed."""
    for entry in reversed(snapshot.context.audit.in_effect):
        if entry.action == MARK and entry.scope.casefold() == workstream.casefold():
            return entry
    return None


def unreviewed_count(snapshot: Snapshot, workstream: str, members: Iterable[Memory]) -> int | None:
    """Count the memories that are new or changed since the last review. Return None if there was none."""
    mark = last_mark(snapshot, workstream)
    if not mark:
        return None
    reviewed_hashes = {subject.text_sha256 for subject in mark.subjects}
    return sum(memory.hash not in reviewed_hashes for memory in members)
