"""Which files a commit takes, and what its message says."""

from collections.abc import Mapping
from dataclasses import dataclass

from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.config import AUDIT, STATE_FOLDER
from memtui.model.errors import GitFailed
from memtui.model.text import counted, shorten, visible_line
from memtui.store.git import Git


@dataclass(frozen=True)
class CommitPlan:
    entries: tuple[AuditEntry, ...]
    files: Mapping[str, bool]
    """Each path, and whether git tracks it already."""
    message: str


def plan_commit(git: Git, log: AuditLog, reason: str) -> CommitPlan:
    """The audit entries that HEAD lacks, their files, and of what agents wrote, only the state branch."""
    if not git.is_repository:
        raise GitFailed("this store is not in a git repository; every change is on disk and audited already")
    committed, uncommitted = git.committed(AUDIT), git.uncommitted()

    def paths(entry: AuditEntry) -> set[str]:
        return {entry.path, *(file.path for file in entry.files)} & uncommitted.keys()

    entries = tuple(entry for entry in log.entries if entry.path not in committed and paths(entry))
    state = {path for path in uncommitted if path.startswith(STATE_FOLDER + "/")}
    files = {path: uncommitted[path] for path in sorted(state.union(*map(paths, entries)))}
    lines = [visible_line(entry.public_summary) for entry in entries]
    subject = (
        visible_line(reason)
        or f"memtui: {lines[0] if len(lines) == 1 else counted(len(lines), 'change') if lines else 'state'}"
    )
    details = "".join(f"\n- {line} ({entry.id})" for line, entry in zip(lines, entries, strict=True))
    return CommitPlan(entries, files, f"{subject if reason else shorten(subject, 72)}\n{details}")
