"""The parsed entries of the audit log, kept between runs.

An entry counts only while its files have the same signatures. Its diffs are most of its size, and few verbs
need them, so they are decoded when they are first used.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from msgspec import MsgspecError, Raw, Struct, msgpack

from memtui.model.audit import AuditEntry
from memtui.store.cache import files as cache_files
from memtui.store.cache.entries import fields_to_save
from memtui.store.signature import Signature
from memtui.text.diff import FileDiff

_NAME = "audit"

Signatures = tuple[Signature | None, Signature | None]
"""Those of an entry's file, and of its private part if it has one."""


class _CachedEntry(AuditEntry):
    row: "_Row"

    @cached_property
    def files(self) -> tuple[FileDiff, ...]:
        return _DIFFS.decode(self.row.files)

    @cached_property
    def kept(self) -> tuple[FileDiff, ...]:
        return _DIFFS.decode(self.row.kept)


class _Row(Struct, array_like=True, gc=False):
    signatures: Signatures
    header: Raw
    text_hashes: tuple[str, ...]
    files: Raw
    kept: Raw

    def entry(self) -> _CachedEntry:
        entry = _HEADER.decode(self.header)
        entry.row = self
        entry.text_hashes = self.text_hashes
        del entry.files, entry.kept  # they are the empty defaults, which would hide the properties
        return entry


_HEADER = msgpack.Decoder(_CachedEntry)
_DIFFS = msgpack.Decoder(tuple[FileDiff, ...])


def recall_entries(root: Path) -> Iterator[tuple[Signatures, AuditEntry]]:
    data = cache_files.load(root, _NAME)
    if data is not None:
        for row in msgpack.decode(data, type=list[_Row]):
            yield row.signatures, row.entry()


def save_entries(root: Path, entries: Iterable[tuple[Signatures, AuditEntry]]) -> None:
    rows = [_row_for(signatures, entry) for signatures, entry in entries]
    cache_files.save(root, _NAME, msgpack.encode([row for row in rows if row]))


def _row_for(signatures: Signatures, entry: AuditEntry) -> _Row | None:
    """Return None if the entry cannot be cached, such as one that quotes bytes which are not UTF-8."""
    if isinstance(entry, _CachedEntry):
        return entry.row
    header = fields_to_save(entry)
    header["subjects"] = [fields_to_save(subject) for subject in entry.subjects]
    header["attestations"] = [fields_to_save(subject) for subject in entry.attestations]
    header.pop("files", None)
    header.pop("kept", None)
    try:
        row = _Row(
            signatures=signatures,
            header=Raw(msgpack.encode(header)),
            text_hashes=entry.text_hashes,
            files=Raw(msgpack.encode(entry.files)),
            kept=Raw(msgpack.encode(entry.kept)),
        )
        # Only decoding checks the types, and an entry that was edited by hand may have any.
        decoded = row.entry()
        is_same = decoded.files == entry.files and decoded.kept == entry.kept
    except (UnicodeEncodeError, OverflowError, TypeError, MsgspecError):
        return None
    return row if is_same else None
