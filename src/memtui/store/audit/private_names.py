"""Keep the names of private files out of the shared audit log. The private part of an entry has the key."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from memtui.model.audit import PRIVATE_NAME, AuditEntry
from memtui.model.change import Mark, Subject
from memtui.model.machine import is_outside


def masked(entry: AuditEntry) -> tuple[AuditEntry, dict[str, str]]:
    """The entry with a number in place of each private name, and each number's name."""
    names = sorted(entry.private_paths) + [
        folder for folder in entry.folders if _holds_private(folder, entry)
    ]
    for subject in entry.subjects + entry.attestations:
        if subject.path in entry.private_paths:
            names += [subject.id, subject.proposal, subject.author, subject.marks.get(Mark.SOURCES, "")]
        if subject.old_path in entry.private_paths:
            names += [subject.old_id, subject.proposal]
    tokens = {
        name: f"{PRIVATE_NAME}{entry.id}.{number}"
        for number, name in enumerate(dict.fromkeys(filter(None, names)))
    }
    return _renamed(entry, lambda name: tokens.get(name, name)), {
        token: name for name, token in tokens.items()
    }


def unmasked(entry: AuditEntry, names: Mapping[str, str]) -> AuditEntry:
    paths = [
        *(file.path for file in entry.files + entry.kept),
        *(p for s in entry.subjects + entry.attestations for p in (s.path, s.old_path)),
    ]
    private = frozenset(names.get(path, path) for path in paths if path.startswith(PRIVATE_NAME))
    return (
        replace(_renamed(entry, lambda name: names.get(name, name)), private_paths=private)
        if private
        else entry
    )


def _holds_private(folder: str, entry: AuditEntry) -> bool:
    return is_outside(folder) or any(path.startswith(folder + "/") for path in entry.private_paths)


def _renamed(entry: AuditEntry, name: Callable[[str], str]) -> AuditEntry:
    def subject(old: Subject) -> Subject:
        keys = ("id", "path", "old_id", "old_path", "proposal", "author")
        marks = {mark: name(value) for mark, value in old.marks.items()}
        id_, path, old_id, old_path, proposal, author = (name(getattr(old, key)) for key in keys)
        return replace(
            old,
            id=id_,
            path=path,
            old_id=old_id,
            old_path=old_path,
            proposal=proposal,
            author=author,
            marks=marks,
        )

    return replace(
        entry,
        subjects=tuple(map(subject, entry.subjects)),
        attestations=tuple(map(subject, entry.attestations)),
        files=tuple(replace(file, path=name(file.path)) for file in entry.files),
        kept=tuple(replace(file, path=name(file.path)) for file in entry.kept),
        folders=tuple(map(name, entry.folders)),
    )
