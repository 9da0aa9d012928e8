"""Each file's text and what was found in it, kept between runs.

It is only ever a short cut. An entry counts while its file's signature is the same, and a cache that cannot
be used is treated as an empty one.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from memtui.model.snapshot import ParsedFile, Snapshot
from memtui.store.cache import files as cache_files
from memtui.store.cache.codec import EncodedInstance, Encoder, decode_instance, decode_value
from memtui.store.signature import SeenFile, Signature
from memtui.text.content import Text

_NAME = "parsed"
_PARSED_FIELDS = ("memories", "proposals", "findings", "uses", "work_items")
_SAVE_AFTER_SHARE = 0.02
"""Saving writes the whole cache, so it waits until more than this share of the files has changed."""

_Entry = tuple[Signature, str, str, Any, list[tuple[str, list[EncodedInstance]]]]
"""A file's signature, content, encoding and date; and each field of its ParsedFile that is not empty."""


class ParseCache:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._key_digest = b""
        self._entries: dict[str, _Entry] = {}
        self._recalled_count = 0
        self.seen: dict[str, SeenFile] = {}
        """The texts, for `DiskFiles` to check against the disk."""
        saved = cache_files.load(root, _NAME)
        if saved:
            self._key_digest, self._entries = saved
        for path, (signature, content, encoding, modified, _) in self._entries.items():
            self.seen[path] = SeenFile(signature, Text(content, encoding, decode_value(modified)))

    def recall(self, cache_key: object) -> Mapping[str, ParsedFile]:
        """Return what was found in each text of `seen`, if the settings are the same. Call it once."""
        entries = self._entries
        self._entries = {}  # so that they are freed
        if self._key_digest != cache_files.key_digest(cache_key):
            return {}
        parsed_files = {}
        for path, (_, content, _, _, encoded_fields) in entries.items():
            parsed_file = object.__new__(ParsedFile)  # as in the codec, `__init__` is too slow
            parsed_file.__dict__["source"] = self.seen[path].text
            for name, items in encoded_fields:
                parsed_file.__dict__[name] = tuple([decode_instance(item, content) for item in items])
            parsed_files[path] = parsed_file
        self._recalled_count = len(parsed_files)
        return parsed_files

    def save(self, snapshot: Snapshot, settled: Mapping[str, SeenFile]) -> None:
        """Write the cache, if enough has changed. Only the `settled` files are safe to keep."""
        cacheable = {
            path: parsed_file
            for path, parsed_file in snapshot.parsed_files.items()
            if path in settled and parsed_file.source is settled[path].text
        }
        if self._recalled_count:
            changed = sum(self.seen.get(path) is not settled[path] for path in cacheable)
            removed = max(0, self._recalled_count - len(cacheable))
            is_worth_saving = changed + removed > _SAVE_AFTER_SHARE * len(cacheable)
        else:
            is_worth_saving = bool(cacheable)
        if is_worth_saving:
            entries = {path: _encode(settled[path], parsed_file) for path, parsed_file in cacheable.items()}
            cache_files.save(self._root, _NAME, (cache_files.key_digest(snapshot.cache_key), entries))


def _encode(seen: SeenFile, parsed_file: ParsedFile) -> _Entry:
    text = seen.text
    encoder = Encoder(text.content)
    encoded_fields = []
    for name in _PARSED_FIELDS:
        items = getattr(parsed_file, name)
        if items:
            encoded_fields.append((name, [encoder.instance(item) for item in items]))
    return seen.signature, text.content, text.encoding, encoder.value(text.modified), encoded_fields
