"""Each file's text and what was found in it, kept between runs.

It is only ever a short cut. An entry counts while its file's signature is the same, and a cache that cannot
be used is treated as an empty one.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec import Raw, msgpack

from memtui.model.snapshot import ParsedFile, Snapshot
from memtui.store.cache import files as cache_files
from memtui.store.cache.entries import Entry, encode_entry
from memtui.store.signature import SeenFile

_NAME = "parsed"
_SAVE_AFTER_SHARE = 0.02
"""Saving writes the whole cache, so it waits until more than this share of the files has changed."""


class ParseCache:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._key_digest = b""
        self._entries: list[Entry] = []
        self._recalled_count = 0
        data = cache_files.load(root, _NAME)
        if data is not None:
            self._key_digest, self._entries = msgpack.decode(data, type=tuple[bytes, list[Entry]])
        self.seen = {entry.path: entry.seen_file() for entry in self._entries}
        """The texts, for `DiskFiles` to check against the disk."""

    def recall(self, cache_key: object) -> Mapping[str, ParsedFile]:
        """Return what was found in each text of `seen`, if the settings are the same. Call it once."""
        entries = self._entries
        self._entries = []  # so that they are freed
        if self._key_digest != cache_files.key_digest(cache_key):
            return {}
        self._recalled_count = len(entries)
        return {entry.path: entry.parsed_file(self.seen[entry.path].text) for entry in entries}

    def save(self, snapshot: Snapshot, settled: Mapping[str, SeenFile]) -> None:
        """Write the cache, if enough has changed. Only the `settled` files are safe to keep."""
        unchanged = []
        changed = []
        for path, parsed_file in snapshot.parsed_files.items():
            seen = settled.get(path)
            if not seen or parsed_file.source is not seen.text:
                continue
            if self._recalled_count and self.seen.get(path) is seen:
                unchanged.append(path)
            else:
                changed.append(path)
        # These are encoded first, so that a file which can never be cached does not count as a change.
        new_entries = _encode(changed, snapshot, settled)
        total = len(unchanged) + len(new_entries)
        removed = max(0, self._recalled_count - total)
        if len(new_entries) + removed > _SAVE_AFTER_SHARE * total:
            entries = _encode(unchanged, snapshot, settled) + new_entries
            digest = cache_files.key_digest(snapshot.cache_key)
            cache_files.save(self._root, _NAME, msgpack.encode((digest, entries)))


def _encode(paths: Iterable[str], snapshot: Snapshot, settled: Mapping[str, SeenFile]) -> list[Raw]:
    entries = [encode_entry(path, settled[path], snapshot.parsed_files[path]) for path in paths]
    return [entry for entry in entries if entry is not None]
