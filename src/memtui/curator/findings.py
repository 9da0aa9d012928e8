"""Run the health checks, and take from the cache what they found in the same files before."""

import hashlib
import marshal
from collections.abc import Collection
from pathlib import Path

from memtui.model.finding import Finding
from memtui.model.paths import AUDIT
from memtui.model.snapshot import Snapshot
from memtui.queries.health.rules import cacheable_findings, findings_of, known_findings
from memtui.store.cache.findings import recall_findings, save_findings
from memtui.store.disk import DiskFiles


def cached_findings(
    root: Path, snapshot: Snapshot, files: DiskFiles, rules: Collection[str], dismissed: bool
) -> list[Finding]:
    """Return the findings of a Snapshot that was read from `files`."""
    key = _cache_key(snapshot, files)
    if key is None:
        return findings_of(snapshot, rules, dismissed)
    cached = recall_findings(root, key)
    known_findings(snapshot).update(cached)
    findings = findings_of(snapshot, rules, dismissed)
    if cacheable_findings(snapshot).keys() - cached.keys():
        save_findings(root, key, cacheable_findings(snapshot))
    return findings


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
