"""Take from the cache what the health checks found in the same files before."""

import hashlib
import marshal
from pathlib import Path

from memtui.model.paths import AUDIT
from memtui.model.snapshot import Snapshot
from memtui.queries.health.rules import cacheable_findings, known_findings
from memtui.store.cache.findings import recall_findings, save_findings
from memtui.store.disk import DiskFiles


class SavedFindings:
    """Loads the cached findings of a Snapshot that was read from `files`, so that `findings_of` uses them."""

    def __init__(self, root: Path, snapshot: Snapshot, files: DiskFiles) -> None:
        self._root = root
        self._snapshot = snapshot
        self._key = _cache_key(snapshot, files)
        self._recalled = {} if self._key is None else recall_findings(root, self._key)
        known_findings(snapshot).update(self._recalled)

    def save(self) -> None:
        """Save what has been found since, if anything."""
        found = cacheable_findings(self._snapshot)
        if self._key is not None and found.keys() - self._recalled.keys():
            save_findings(self._root, self._key, found)


def _cache_key(snapshot: Snapshot, files: DiskFiles) -> object | None:
    """Describe all that the findings depend on. Return None if a file was changed too recently."""
    settled = files.settled()
    signatures: list[object] = [files.signature(path) for path in files.walk(AUDIT)]
    for path, parsed_file in snapshot.parsed_files.items():
        seen = settled.get(path)
        if parsed_file.source is not (seen.text if seen else None):
            return None
        if seen:
            signatures.append((path, seen.signature))
    # Version 2 of marshal gives the same bytes for equal values; later versions do not.
    digest = hashlib.sha256(marshal.dumps(signatures, 2)).digest()
    profile_sizes = [(profile.name, profile.bytes) for profile in snapshot.profiles]
    # A private entry is not in that folder, but it is one of the heads.
    return digest, snapshot.context.audit.heads, snapshot.context.config, snapshot.cache_key, profile_sizes
