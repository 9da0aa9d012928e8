"""Shorten a new audit entry, by naming the text that a file, an earlier entry or git still has.

Private diffs stay whole: no commit shows them, and git has no copy of their files.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.audit_texts import stored_lines
from memtui.model.change import Edit
from memtui.model.paths import OWN_SETTINGS
from memtui.model.ports import History
from memtui.text.content import split_lines
from memtui.text.diff import FileDiff
from memtui.text.short_diff.shortening import Sources, shortened
from memtui.text.spans import Place

_Texts = Iterator[tuple[Place, Sequence[str]]]


def compacted(entry: AuditEntry, edits: Sequence[Edit], log: AuditLog, history: History) -> AuditEntry:
    """Return the entry with short diffs in place of its shared ones."""
    undone = log.chain(log.by_id[entry.undoes]) if entry.undoes in log.by_id else []
    in_log = Sources((Place(), stored_lines(earlier.files)) for earlier in undone)
    # Removed lines count as kept only if they were added elsewhere, since an undo needs those unchanged
    # anyway. A copy that merely stands in another file could be edited, and then they would be lost.
    added = Sources(_added_texts(entry.files))
    before = Sources(_texts_before(edits))
    files = [
        diff if diff.private else shortened(diff, [in_log, added], [in_log, before]) for diff in entry.files
    ]
    entry = replace(entry, files=tuple(files))
    return replace(entry, kept=tuple(_kept_texts(entry, in_log, history)))


def _added_texts(diffs: Sequence[FileDiff]) -> _Texts:
    for diff in diffs:
        if not diff.private:
            yield from ((Place(diff.path, hunk.new_start + 1), hunk.added) for hunk in diff.hunks or ())


def _texts_before(edits: Sequence[Edit]) -> _Texts:
    for edit in edits:
        if edit.before and not edit.private:
            yield Place(edit.path, 1), split_lines(edit.before.content)


def _kept_texts(entry: AuditEntry, in_log: Sources, history: History) -> Iterator[FileDiff]:
    """Shorten each approved text by what git has, and by what the entry's diffs hold."""
    approved_hashes = {attestation.text_sha256 for attestation in entry.attestations}
    # The owners and signers must be known in every clone, even in a shallow one.
    approved = {
        (diff.path, diff.after_sha256)
        for diff in entry.kept
        if diff.after_sha256 in approved_hashes and not diff.private and diff.path not in OWN_SETTINGS
    }
    if not approved:
        yield from entry.kept
        return
    changed_paths = [diff.path for diff in entry.files if not diff.private]
    approved_paths = {path for path, _ in approved}
    blobs = history.committed_blobs({*changed_paths, *approved_paths})
    texts = history.blob_texts(blobs.values())

    def in_git(paths: Sequence[str]) -> Sources:
        names = [blobs[path] for path in paths if blobs.get(path) in texts]
        return Sources((Place(blob=name), split_lines(texts[name].content)) for name in names)

    by_path = {path: in_git([path]) for path in approved_paths}
    others = [Sources([(Place(), stored_lines(entry.files))]), in_log, in_git(changed_paths)]
    for diff in entry.kept:
        if (diff.path, diff.after_sha256) in approved:
            yield shortened(diff, [], [by_path[diff.path], *others])
        else:
            yield diff
