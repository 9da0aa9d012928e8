"""The parsed entries of the audit log, kept between runs.

An entry counts only while its files have the same signatures. Every verb loads every entry, so an entry is
saved as a plain dict of its attributes, which `marshal` loads fastest. Its diffs are most of its size, and
few verbs need them, so they stay packed until they are used.
"""

import marshal
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import fields
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from msgspec import MsgspecError, msgpack

from memtui.model.audit import AuditEntry
from memtui.model.change import Subject
from memtui.store.cache import files as cache_files
from memtui.store.signature import Signature
from memtui.text.diff import FileDiff

_NAME = "audit"
_DIFF_FIELDS = ("files", "kept")
_Item = TypeVar("_Item")

Signatures = tuple[Signature | None, Signature | None]
"""Those of an entry's file, and of its private part if it has one."""


class _CachedEntry(AuditEntry):
    packed_diffs: bytes

    @cached_property
    def _diffs(self) -> tuple[FileDiff, ...]:
        return _unpack(self.packed_diffs)

    @cached_property
    def files(self) -> tuple[FileDiff, ...]:
        return tuple(diff for diff in self._diffs if not diff.kept)

    @cached_property
    def kept(self) -> tuple[FileDiff, ...]:
        return tuple(diff for diff in self._diffs if diff.kept)


def recall_entries(root: Path) -> Iterator[tuple[Signatures, AuditEntry]]:
    data = cache_files.load(root, _NAME)
    if data is None:
        return
    for signatures, values in marshal.loads(data):
        values["time"] = datetime.fromisoformat(values["time"])
        for name in ("subjects", "attestations"):
            if name in values:
                values[name] = tuple([_restore(Subject, subject) for subject in values[name]])
        yield signatures, _restore(_CachedEntry, values)


def _restore(kind: type[_Item], attributes: dict[str, Any]) -> _Item:
    """Make a dataclass from its attributes. The class itself has the default of any that is left out."""
    item = object.__new__(kind)
    item.__dict__ = attributes
    return item


def save_entries(root: Path, entries: Iterable[tuple[Signatures, AuditEntry]]) -> None:
    rows = []
    for signatures, entry in entries:
        packed_diffs = entry.packed_diffs if isinstance(entry, _CachedEntry) else _pack(entry)
        if packed_diffs is None:
            continue
        values = _attributes(entry)
        values.update(time=entry.time.isoformat(), text_hashes=entry.text_hashes, packed_diffs=packed_diffs)
        for name in ("subjects", "attestations"):
            if name in values:
                values[name] = [_attributes(subject) for subject in values[name]]
        rows.append((signatures, values))
    cache_files.save(root, _NAME, marshal.dumps(rows))


def _attributes(item: AuditEntry | Subject) -> dict[str, Any]:
    """Return the fields that do not have their default, apart from the diffs."""
    saved = (field for field in fields(item) if field.name not in _DIFF_FIELDS)
    return {field.name: value for field in saved if (value := getattr(item, field.name)) != field.default}


def _pack(entry: AuditEntry) -> bytes | None:
    """Return None if the diffs cannot be cached, such as those that have bytes which are not UTF-8."""
    diffs = entry.files + entry.kept
    try:
        data = zlib.compress(msgpack.encode(diffs), level=1)
        # Only decoding checks the types, and an entry that was edited by hand may have any.
        return data if _unpack(data) == diffs else None
    except (UnicodeEncodeError, OverflowError, TypeError, MsgspecError):
        return None


def _unpack(data: bytes) -> tuple[FileDiff, ...]:
    return msgpack.decode(zlib.decompress(data), type=tuple[FileDiff, ...])
