"""Questions to the audit log."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from memtui.errors import UsageError
from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.audit_names import REDACT
from memtui.model.finding import Finding, Severity
from memtui.text.dates import parse_when


@dataclass(frozen=True)
class AuditFilter:
    """An empty field lets everything through."""

    actor: str = ""
    """Any part of the name or the address."""
    action: str = ""
    memory: str = ""
    """An id, past or present."""
    since: datetime | None = None
    until: datetime | None = None

    def describe(self) -> str:
        period = {"since": self.since, "until": self.until}
        dated = [f"{word} {moment:%Y-%m-%d %H:%M}" for word, moment in period.items() if moment]
        return " · ".join(filter(None, [self.actor, self.action, self.memory, *dated]))


def parse_moment(written: str, now: datetime, day_ends: bool = False) -> datetime | None:
    try:
        return parse_when(written, now, day_ends) if written.strip() else None
    except ValueError as error:
        raise UsageError(str(error)) from None


def audit_entries(log: AuditLog, wanted: AuditFilter) -> list[AuditEntry]:
    """Newest first."""
    entries = log.about(wanted.memory) if wanted.memory else log.entries
    return [
        entry
        for entry in reversed(entries)
        if wanted.actor.casefold() in entry.actor.casefold()
        and wanted.action in ("", entry.action)
        and (wanted.since or entry.time) <= entry.time <= (wanted.until or entry.time)
    ]


def verify_log(log: AuditLog) -> Iterator[Finding]:
    yield from log.unreadable
    known = {entry.hash for entry in log.entries}
    voided = {digest for e in log.entries if e.action == REDACT and not e.damage for digest in e.voids}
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
