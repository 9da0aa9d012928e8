"""Keep the names of private files out of the shared audit log.

The shared entry has a placeholder for each name. Its private part says which name each one stands for.
"""

from collections.abc import Mapping
from dataclasses import replace

from memtui.model.audit import PRIVATE_NAME, AuditEntry
from memtui.model.change import Mark, Subject
from memtui.model.machine import is_outside


def hide_private_names(entry: AuditEntry) -> tuple[AuditEntry, dict[str, str]]:
    """Return the entry with a placeholder for each private name, and the names by placeholder."""
    placeholders: dict[str, str] = {}
    for name in _private_names(entry):
        if name and name not in placeholders:
            placeholders[name] = f"{PRIVATE_NAME}{entry.id}.{len(placeholders)}"
    names = {placeholder: name for name, placeholder in placeholders.items()}
    return _renamed(entry, placeholders), names


def restore_private_names(entry: AuditEntry, names: Mapping[str, str]) -> AuditEntry:
    """Put the names back. In another clone `names` is empty, and the placeholders stay."""
    paths = [file.path for file in entry.files + entry.kept]
    for subject in entry.subjects + entry.attestations:
        paths += [subject.path, subject.old_path]
    private_paths = frozenset(names.get(path, path) for path in paths if path.startswith(PRIVATE_NAME))
    if not private_paths:
        return entry
    return replace(_renamed(entry, names), private_paths=private_paths)


def _private_names(entry: AuditEntry) -> list[str]:
    """List the private paths, the folders that hold them, and all that names a private memory."""
    names = sorted(entry.private_paths)
    for folder in entry.folders:
        if is_outside(folder) or any(path.startswith(folder + "/") for path in entry.private_paths):
            names.append(folder)
    for subject in entry.subjects + entry.attestations:
        if subject.path in entry.private_paths:
            names += [subject.id, subject.proposal, subject.author, subject.marks.get(Mark.SOURCES, "")]
        if subject.old_path in entry.private_paths:
            names += [subject.old_id, subject.proposal]
    return names


def _renamed(entry: AuditEntry, new_names: Mapping[str, str]) -> AuditEntry:
    def rename(name: str) -> str:
        return new_names.get(name, name)

    def rename_subject(subject: Subject) -> Subject:
        return replace(
            subject,
            id=rename(subject.id),
            path=rename(subject.path),
            old_id=rename(subject.old_id),
            old_path=rename(subject.old_path),
            proposal=rename(subject.proposal),
            author=rename(subject.author),
            marks={mark: rename(value) for mark, value in subject.marks.items()},
        )

    return replace(
        entry,
        subjects=tuple(map(rename_subject, entry.subjects)),
        attestations=tuple(map(rename_subject, entry.attestations)),
        files=tuple(replace(file, path=rename(file.path)) for file in entry.files),
        kept=tuple(replace(file, path=rename(file.path)) for file in entry.kept),
        folders=tuple(map(rename, entry.folders)),
    )
