"""What each file was found to hold, kept between runs in the user's cache folder.

It is only ever a short cut. An entry counts if the file's text is still the same, and a cache that is
damaged, or was written by other code, is as good as none. Long texts are kept as offsets, not as copies.
"""

import hashlib
import json
import os
import zlib
from contextlib import suppress
from dataclasses import fields, is_dataclass
from datetime import date, datetime
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any

from memtui.model import desk, memory
from memtui.model.snapshot import Reading, Snapshot
from memtui.model.text import Text
from memtui.store import atomic

_TYPES: dict[str, Any] = {
    name: kind
    for module in (memory, desk)
    for name, kind in vars(module).items()
    if isinstance(kind, type) and (is_dataclass(kind) or issubclass(kind, Enum))
}
_PARTS = ("memories", "proposals", "findings", "uses", "papers")
_LONGEST_COPIED = 200


def cache_path(root: Path) -> Path:
    from platformdirs import user_cache_path

    return (
        user_cache_path("memtui", appauthor=False)
        / f"{hashlib.sha256(os.fsencode(root)).hexdigest()[:24]}.json"
    )


@cache
def _code_stamp() -> str:
    package = Path(__file__).parents[1]
    sources = (
        file for part in ("model", "markdown", "layouts", "store") for file in (package / part).rglob("*.py")
    )
    return repr(sorted((file.name, (status := file.stat()).st_mtime_ns, status.st_size) for file in sources))


def _fingerprint(text: Text) -> str:
    data = text.content.encode("utf-8", "surrogatepass")
    return f"{hashlib.blake2b(data, digest_size=12).hexdigest()} {text.modified}"


class ReadingCache:
    def __init__(self, root: Path) -> None:
        self._path = cache_path(root)
        self._entries: dict[str, Any] | None = None
        self._used: set[str] = set()

    def _stamp(self, context: object) -> bytes:
        return hashlib.sha256(ascii((_code_stamp(), context)).encode()).hexdigest().encode()

    def _load(self, context: object) -> dict[str, Any]:
        with suppress(OSError, ValueError):
            stamp, checksum, data = self._path.read_bytes().split(b"\n", 2)
            if stamp == self._stamp(context) and int(checksum) == zlib.crc32(data):
                return dict(json.loads(data))
        return {}

    def recall(self, context: object, path: str, text: Text) -> Reading | None:
        if self._entries is None:
            self._entries = self._load(context)
        fingerprint, parts = self._entries.get(path, ("", None))
        if not parts or fingerprint != _fingerprint(text):
            return None
        self._used.add(path)
        return Reading(text, *(_decoded(part, text.content) for part in parts))

    def save(self, snapshot: Snapshot) -> None:
        known = self._entries or {}
        read = {path: reading for path, reading in snapshot.readings.items() if reading.source}
        if read.keys() == self._used == known.keys():
            return
        entries = {
            path: known[path] if path in self._used else _entry(reading) for path, reading in read.items()
        }
        data = json.dumps(entries, separators=(",", ":")).encode()
        with suppress(OSError):
            content = b"\n".join([self._stamp(snapshot.context), str(zlib.crc32(data)).encode(), data])
            os.replace(atomic.write_temporary(self._path, content, 0o600), self._path)


def _entry(reading: Reading) -> list[Any]:
    assert reading.source
    encoder = _Encoder(reading.source.content)
    return [_fingerprint(reading.source), [encoder.encode(getattr(reading, part)) for part in _PARTS]]


class _Encoder:
    """Anything but a plain JSON value becomes a list whose first item says what it is."""

    def __init__(self, content: str) -> None:
        self._content, self._start = content, 0

    def encode(self, value: Any) -> Any:
        if isinstance(value, Enum):
            return [type(value).__name__, value.value]
        if isinstance(value, str):
            return self._text(value) if len(value) > _LONGEST_COPIED else value
        if isinstance(value, tuple):
            return ["tuple", *map(self.encode, value)]
        if isinstance(value, dict):
            return ["dict", *([self.encode(key), self.encode(item)] for key, item in value.items())]
        if isinstance(value, date):
            return [type(value).__name__, value.isoformat()]
        if is_dataclass(value):
            own = ((field, getattr(value, field.name)) for field in fields(value))
            return [type(value).__name__, {f.name: self.encode(item) for f, item in own if item != f.default}]
        return value

    def _text(self, value: str) -> Any:
        """Entries come in the file's order, so each is looked for just past the one before."""
        start = self._content.find(value, self._start, self._start + 4 * len(value) + 65_536)
        if start < 0:
            return value
        self._start = start
        return ["span", start, start + len(value)]


def _decoded(value: Any, content: str) -> Any:
    if type(value) is not list:
        return value
    kind, *rest = value
    if kind == "tuple":
        return tuple([_decoded(item, content) for item in rest])
    if kind == "span":
        return content[rest[0] : rest[1]]
    if kind == "dict":
        return {_decoded(key, content): _decoded(item, content) for key, item in rest}
    if kind in ("date", "datetime"):
        return (date if kind == "date" else datetime).fromisoformat(rest[0])
    if type(rest[0]) is dict:
        return _TYPES[kind](**{name: _decoded(item, content) for name, item in rest[0].items()})
    return _TYPES[kind](rest[0])
