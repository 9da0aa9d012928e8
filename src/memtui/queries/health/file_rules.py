"""The rules whose findings are made while a file is read, by a layout, the snapshot or the store."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from memtui.layouts.adr.record import serial_number
from memtui.model.finding import OUTSIDE_FOLDER, Finding, Severity
from memtui.model.memory import Memory
from memtui.queries.health.check_context import CheckContext, finding_about
from memtui.queries.health.copies import has_same_setting
from memtui.queries.health.health_rule import HealthRule
from memtui.text.regex import Regex

_NOT_YAML = "put the value in double quotes"
_ANNEX = Regex(r"addendum|amendment|annex|appendix|supplement|\d[-_]\d{1,2}[-_]", re.IGNORECASE)


def found_while_reading(check: CheckContext) -> Iterator[Finding]:
    """Yield the findings that the snapshot already has. In an archive or a log, only errors count."""
    for finding in check.snapshot.findings:
        if finding.rule == "audit-edited":
            continue  # that rule's own finder reports it
        if finding.severity is Severity.ERROR or not _is_in_history(check, finding):
            yield _explained(check, finding)


def _explained(check: CheckContext, finding: Finding) -> Finding:
    """Add the cause and the fix that the reader of one file cannot know."""
    if finding.rule == "merge-leftover":
        return _with_safe_fix(check, finding)
    if finding.rule == "bad-frontmatter" and _NOT_YAML in finding.message:
        return replace(
            finding,
            cause="header values that need quotes",
            fix_label="Put the value in quotes",
            is_default=not finding.path.endswith(".mdc"),  # its tool does not read the header as YAML
        )
    if finding.rule == "bad-date":
        return replace(finding, cause=f"unclear dates in {finding.path}")
    return finding


def _with_safe_fix(check: CheckContext, finding: Finding) -> Finding:
    """Leave a repeated entry to a person if it stands under another heading, where it may mean more."""
    repeat = check.snapshot.by_ref.get(finding.subject)
    if not repeat:
        return finding
    first = next(memory for memory in check.snapshot.by_path[repeat.path] if memory.text == repeat.text)
    is_fixable = finding.is_fixable and has_same_setting(check, first, repeat)
    cause = f"repeated entries in {finding.path}"
    return replace(finding, is_fixable=is_fixable, cause=cause, fix_label="Archive the repeat")


def _is_in_history(check: CheckContext, finding: Finding) -> bool:
    memories = check.snapshot.by_path.get(finding.path)
    if not memories:
        return False
    if finding.rule == "bad-date":  # a log is rolled up by its date, so a bad one matters there
        return all(memory.is_archived for memory in memories)
    return all(memory.is_archived or memory.kind == "log" for memory in memories)


def repeated_numbers(check: CheckContext) -> Iterator[Finding]:
    """Yield a finding for each record that has the number of another in the same folder."""
    first_records: dict[tuple[str, int], Memory] = {}
    for record in check.snapshot.memories:
        number = serial_number(record.path) if record.numbered_in else None
        # A plan or a review that is filed beside its record has that record's number, and no status.
        if not number or "status" not in record.folded_text:
            continue
        first = first_records.setdefault((posixpath.dirname(record.path), number), record)
        if first is not record and not _belong_together(first, record):
            message = f"{first.path} has the number {number} too; give one of them a new number"
            cause = f"numbers used twice in {posixpath.dirname(record.path)}/"
            yield finding_about(record, "duplicate-id", message, other=first.ref, cause=cause)


def _belong_together(first: Memory, second: Memory) -> bool:
    """Tell whether one is a translation or an annex of the other, and has its number on purpose."""
    shorter, longer = sorted((posixpath.basename(first.path), posixpath.basename(second.path)), key=len)
    return longer.startswith(shorter.partition(".")[0]) or bool(_ANNEX.search(f"{shorter} {longer}"))


RULES = [
    HealthRule(
        name="bad-config",
        is_about_setup=True,
        order=10,
        why="A setting that memtui does not understand has no effect.",
        is_dismissible=False,
    ),
    HealthRule(
        name=OUTSIDE_FOLDER,
        is_about_setup=True,
        order=20,
        why="A cloned repository must not choose which of your folders memtui reads and changes.",
        is_dismissible=False,
    ),
    HealthRule(
        name="interrupted",
        is_about_setup=True,
        order=30,
        why="A write stopped before it finished, so the files need checking.",
        is_dismissible=False,
    ),
    HealthRule(
        name="unreadable",
        is_about_setup=True,
        order=90,
        why="You cannot review what memtui cannot read, and an agent may read it differently.",
    ),
    HealthRule(
        name="bad-frontmatter",
        order=120,
        why="Other tools ignore the whole header if it is not valid YAML.",
        fix_label="Repair the header",
    ),
    HealthRule(
        name="duplicate-id",
        order=140,
        why="A link or a proposal could mean either memory.",
        finder=repeated_numbers,
    ),
]
