"""What each file was found to hold, kept between runs in the user's cache folder.

It is only ever a short cut. An entry counts while its file's times, size and inode are the same. A cache
that is damaged, or was written by other code, is as good as none. It holds plain values, and never code.
"""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass
from datetime import date, datetime
from enum import Enum
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from memtui.model import finding, inbox, layer, memory, proposal
from memtui.model.finding import Finding
from memtui.model.snapshot import ParsedFile, Snapshot
from memtui.store.cache import files as cache_files
from memtui.store.disk import DiskFiles, Signature
from memtui.text.content import Text

_TYPES: dict[str, Any] = {
    name: kind
    for module in (inbox, finding, layer, memory, proposal)
    for name, kind in vars(module).items()
    if isinstance(kind, type) and (is_dataclass(kind) or issubclass(kind, Enum))
}
_PARTS = ("memories", "proposals", "findings", "uses", "work_items")
_PLAIN = (str, int, bool, type(None))
_LONGEST_COPIED = 200
_STALE_SHARE = 50
"""It is written again once one file in so many has changed."""


class ParseCache:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._cache_key: bytes | None = None
        self._entries: dict[str, Any] = {}
        self._recalled = 0
        self.seen: dict[str, tuple[Signature, Text]] = {}
        """The texts, for `DiskFiles` to check against the disk."""
        with suppress(ValueError, TypeError):
            self._cache_key, self._entries = cache_files.load(root, "parsed")
            self.seen = {
                path: (entry[0], Text(entry[1], entry[2], _decoded(entry[3])))
                for path, entry in self._entries.items()
            }

    def recall(self, cache_key: object) -> Mapping[str, ParsedFile]:
        """Each is of the text in `seen`."""
        entries, self._entries = self._entries if self._cache_key == _stamp(cache_key) else {}, {}
        parsed_files = {}
        for path, (_, content, _, _, parts) in entries.items():
            parsed_file = parsed_files[path] = object.__new__(ParsedFile)
            parsed_file.__dict__["source"] = self.seen[path][1]
            for part, items in parts:
                parsed_file.__dict__[part] = tuple([_instance(item, content) for item in items])
        self._recalled = len(parsed_files)
        return parsed_files

    def save(self, snapshot: Snapshot, files: DiskFiles) -> None:
        settled = files.settled()
        read = {
            path: r
            for path, r in snapshot.parsed_files.items()
            if path in settled and r.source is settled[path][1]
        }
        fresh = (
            sum(self.seen.get(path) is not settled[path] for path in read) if self._recalled else len(read)
        )
        if _STALE_SHARE * (fresh + max(0, self._recalled - len(read))) > len(read):
            entries = {path: _entry(settled[path], parsed_file) for path, parsed_file in read.items()}
            cache_files.save(self._root, "parsed", (_stamp(snapshot.cache_key), entries))


def _stamp(cache_key: object) -> bytes:
    return hashlib.sha256(ascii(cache_key).encode()).digest()


def _entry(seen: tuple[Signature, Text], parsed_file: ParsedFile) -> tuple[Any, ...]:
    signature, text = seen
    encoder = _Encoder(text.content)
    parts = [
        (part, list(map(encoder.instance, items))) for part in _PARTS if (items := getattr(parsed_file, part))
    ]
    return (signature, text.content, text.encoding, encoder.value(text.modified), parts)


@cache
def _defaults(kind: str) -> dict[str, object]:
    return {field.name: field.default for field in fields(_TYPES[kind])}


class _Encoder:
    """Anything but a plain value becomes a tuple whose first item says what it is."""

    def __init__(self, content: str) -> None:
        self._content, self._start = content, 0

    def instance(self, item: Any) -> tuple[Any, ...]:
        """Its type; its plain fields; those that are spans of the file; and the rest."""
        plain, spans, rest, values = {}, [], [], vars(item)
        for name, default in _defaults(type(item).__name__).items():
            value = values.get(name, default)
            if value is default:
                continue
            if type(value) is str and len(value) > _LONGEST_COPIED and (start := self._find(value)) >= 0:
                spans.append((name, start, start + len(value)))
            elif type(value) in _PLAIN or value in ((), {}):
                plain[name] = value
            else:
                rest.append((name, self.value(value)))
        return (type(item).__name__, plain, spans, rest)

    def _find(self, value: str) -> int:
        """Entries come in the file's order, so each is looked for just past the one before."""
        if self._content.endswith(value):
            return len(self._content) - len(value)
        start = self._content.find(value, self._start, self._start + 4 * len(value) + 65_536)
        self._start = max(self._start, start)
        return start

    def value(self, value: Any) -> Any:
        if isinstance(value, Enum):
            return (type(value).__name__, value.value)
        if isinstance(value, date):
            return (type(value).__name__, value.isoformat())
        if isinstance(value, tuple):
            return ("tuple", list(map(self.value, value)))
        if isinstance(value, dict):
            return ("dict", [(self.value(key), self.value(item)) for key, item in value.items()])
        return ("instance", self.instance(value)) if is_dataclass(value) else value


def _instance(encoded: tuple[Any, ...], content: str) -> Any:
    """A field that is left out has its default, which the class holds."""
    kind, values, spans, rest = encoded
    for name, start, end in spans:
        values[name] = content[start:end]
    for name, value in rest:
        values[name] = _simple(*value) if type(value[1]) is str else _decoded(value, content)
    item = object.__new__(_TYPES[kind])
    item.__dict__.update(values)
    return item


@lru_cache(maxsize=8192)
def _simple(kind: str, text: str) -> Any:
    return (
        _TYPES[kind](text) if kind in _TYPES else (date if kind == "date" else datetime).fromisoformat(text)
    )


def _decoded(value: Any, content: str = "") -> Any:
    if type(value) is not tuple:
        return value
    kind, inner = value
    if kind == "tuple":
        return tuple([_decoded(item, content) for item in inner])
    if kind == "dict":
        return {_decoded(key, content): _decoded(item, content) for key, item in inner}
    return _instance(inner, content) if kind == "instance" else _simple(kind, inner)


def recall_findings(root: Path, state: object) -> dict[str, list[Finding]]:
    """By finder, if the store is exactly as it was."""
    with suppress(ValueError, TypeError):
        stamp, found = cache_files.load(root, "findings")
        if stamp == _stamp(state):
            return {name: [_instance(item, "") for item in items] for name, items in found.items()}
    return {}


def save_findings(root: Path, state: object, found: Mapping[str, Sequence[Finding]]) -> None:
    encoded = {name: list(map(_Encoder("").instance, items)) for name, items in found.items()}
    cache_files.save(root, "findings", (_stamp(state), encoded))
