"""Follow each memory through the audit log, and gather what the log says about it."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from memtui.model.audit_entry import AuditEntry
from memtui.model.change import NO_MARK, Mark, Subject

Records = Mapping[tuple[str, str], "AuditRecord"]
"""Each memory's record, by the (path, id) at which the log last saw it."""


class AuditRecord:
    """What the audit log says about one memory, followed through its moves."""

    subject: Subject
    """The memory as the latest entry left it."""
    successors: Sequence["AuditRecord"] = ()
    replaced_in: AuditEntry | None = None

    def __init__(self) -> None:
        self.steps: list[tuple[AuditEntry, Subject]] = []

    @cached_property
    def entries(self) -> list[AuditEntry]:
        return [entry for entry, _ in self.steps]

    @cached_property
    def ids(self) -> set[str]:
        return {name for _, subject in self.steps for name in (subject.id, subject.old_id) if name}

    @cached_property
    def marks(self) -> dict[str, str]:
        return {mark: value for _, subject in self.steps for mark, value in subject.marks.items()}

    def count(self, mark: Mark) -> int:
        """Return the number that a mark holds, or 0."""
        written = self.marks.get(mark, "")
        return int(written) if written.isdecimal() else 0

    def copy(self) -> "AuditRecord":
        record = AuditRecord()
        record.subject = self.subject
        record.successors = self.successors
        record.replaced_in = self.replaced_in
        record.steps = list(self.steps)
        return record


def records_after(earlier: Records, entries: Sequence[AuditEntry]) -> Records:
    """Return the records with these entries added. The earlier ones stay as they are."""
    records = _copied_for(earlier, entries) if earlier else {}
    for entry in entries:
        # Every subject leaves its old place first, since a successor can take its predecessor's id.
        moved = [records.pop((subject.old_path, subject.old_id), None) for subject in entry.subjects]
        updated = []
        is_supersession = False
        for subject, moved_record in zip(entry.subjects, moved, strict=True):
            key = (subject.path, subject.id)
            record = records[key] = moved_record or records.get(key) or AuditRecord()
            record.subject = subject
            record.steps.append((entry, subject))
            updated.append((subject, record))
            if subject.marks and Mark.REPLACED in subject.marks:
                is_supersession = True
        if is_supersession:
            _link_successors(entry, updated)
    return records


def _copied_for(earlier: Records, entries: Sequence[AuditEntry]) -> dict[tuple[str, str], AuditRecord]:
    """Copy the records that these entries will change, and those that may lead to them as successors."""
    keys = {key for key, record in earlier.items() if record.successors}
    for entry in entries:
        for subject in entry.subjects:
            keys.update([(subject.path, subject.id), (subject.old_path, subject.old_id)])
    copies = {earlier[key]: earlier[key].copy() for key in keys if key in earlier}
    for record in copies.values():
        record.successors = [copies.get(successor, successor) for successor in record.successors]
    return {**earlier, **{key: copies[earlier[key]] for key in keys if key in earlier}}


def _link_successors(entry: AuditEntry, updated: list[tuple[Subject, AuditRecord]]) -> None:
    """Point each superseded record at the records whose `replaces` mark has the same number."""
    for subject, record in updated:
        number = subject.marks.get(Mark.REPLACED)
        if number:
            record.successors = [new for other, new in updated if other.marks.get(Mark.REPLACES) == number]
            record.replaced_in = None if number == NO_MARK else entry
