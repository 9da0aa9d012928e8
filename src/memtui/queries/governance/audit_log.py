"""Filter the audit log, and verify that nobody has edited it."""

from collections.abc import Iterator
from datetime import datetime

from memtui.errors import UsageError
from memtui.frozen import frozen
from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.audit_names import REDACT
from memtui.model.finding import Finding, Severity
from memtui.text.dates import parse_when


@frozen
class AuditFilter:
    """Which entries to list. An empty field matches every entry."""

    actor: str = ""
    """Any part of the name or the address."""
    action: str = ""
    memory: str = ""
    """The memory's id, or one that it had before."""
    since: datetime | None = None
    until: datetime | None = None

    def describe(self) -> str:
        parts = [part for part in (self.actor, self.action, self.memory) if part]
        if self.since:
            parts.append(f"since {self.since:%Y-%m-%d %H:%M}")
        if self.until:
            parts.append(f"until {self.until:%Y-%m-%d %H:%M}")
        return " · ".join(parts)


def parse_moment(written: str, now: datetime, day_ends: bool = False) -> datetime | None:
    """Parse a time that a person typed. Return None if it is blank."""
    if not written.strip():
        return None
    try:
        return parse_when(written, now, day_ends)
    except ValueError as error:
        raise UsageError(str(error)) from None


def audit_entries(log: AuditLog, wanted: AuditFilter) -> list[AuditEntry]:
    """Return the entries that match the filter, newest first."""
    entries = log.about(wanted.memory) if wanted.memory else log.entries
    return [
        entry
        for entry in reversed(entries)
        if wanted.actor.casefold() in entry.actor.casefold()
        and wanted.action in ("", entry.action)
        and (not wanted.since or wanted.since <= entry.time)
        and (not wanted.until or entry.time <= wanted.until)
    ]


def verify_log(log: AuditLog) -> Iterator[Finding]:
    """Yield a finding for each entry that is unreadable, was edited, or has lost its parent."""
    yield from log.unreadable
    hashes = {entry.hash for entry in log.entries}
    redactions = [entry for entry in log.entries if entry.action == REDACT and not entry.damage]
    allowed_redactions = {digest for entry in redactions for digest in entry.voids}
    advice = "restore the file from version control or a backup"
    for entry in log.entries:
        if entry.damage:
            yield Finding("audit-edited", entry.path, 1, f"{entry.damage}; {advice}", Severity.ERROR)
        elif not allowed_redactions.issuperset(entry.redacted):
            message = f"text was taken out of it, and no redact entry allows that; {advice}"
            yield Finding("audit-edited", entry.path, 1, message, Severity.ERROR)
        if not entry.is_shared:  # it outlives the branch on which its parents were written
            continue
        for parent in sorted(set(entry.parents) - hashes):
            message = (
                f"its parent {parent[:12]} is missing: an entry was removed, or this one was cherry-picked"
            )
            yield Finding("audit-parent-missing", entry.path, 1, message)
