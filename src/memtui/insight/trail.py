"""Questions to the audit log."""

from collections.abc import Iterator
from dataclasses import dataclass

from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.memory import Finding, Severity


@dataclass(frozen=True)
class TrailFilter:
    """An empty field lets everything through."""

    actor: str = ""
    """Any part of the name or the address."""
    action: str = ""
    memory: str = ""
    """An id, past or present."""


def trail(log: AuditLog, wanted: TrailFilter) -> list[AuditEntry]:
    """Newest first."""
    entries = log.about(wanted.memory) if wanted.memory else log.entries
    return [
        entry
        for entry in reversed(entries)
        if wanted.actor.casefold() in entry.actor.casefold() and wanted.action in ("", entry.action)
    ]


def verify(log: AuditLog) -> Iterator[Finding]:
    yield from log.unreadable
    known = {entry.hash for entry in log.entries}
    voided = {digest for e in log.entries if e.action == "redact" and not e.damage for digest in e.voids}
    restore = "restore the file from version control or a backup"
    for entry in log.entries:
        if entry.damage:
            yield Finding("audit-edited", entry.path, 1, f"{entry.damage}; {restore}", Severity.ERROR)
        elif not voided.issuperset(entry.redacted):
            message = f"text was taken out of it, and no redact entry allows that; {restore}"
            yield Finding("audit-edited", entry.path, 1, message, Severity.ERROR)
        for parent in sorted(set(entry.parents) - known):
            message = (
                f"its parent {parent[:12]} is missing: an entry was removed, or this one was cherry-picked"
            )
            yield Finding("audit-parent-missing", entry.path, 1, message)
