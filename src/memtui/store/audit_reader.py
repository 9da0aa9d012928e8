"""Read the audit log, and parse only the entries that are new or have changed."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.audit_texts import TextSources
from memtui.model.finding import Finding, Severity
from memtui.model.paths import AUDIT
from memtui.model.ports import Files, History, Unreadable
from memtui.store.audit.files import entry_paths, private_logs
from memtui.store.disk import DiskFiles
from memtui.text.content import Text

if TYPE_CHECKING:
    from memtui.store.cache.audit_log import Signatures

_MOST_UNSAVED = 20
"""Saving writes the whole cache, which takes longer than to parse this many entries again."""


def read_log(files: Files, private_folders: Sequence[str] = ()) -> AuditLog:
    """Parse every entry, and trust no cache."""
    results = [_read_entry(files, *paths) for paths in entry_paths(files, (AUDIT, *private_folders))]
    entries = [result for result in results if isinstance(result, AuditEntry)]
    unreadable = [result for result in results if isinstance(result, Finding)]
    return AuditLog(entries, unreadable, TextSources(files))


class AuditReader:
    """Reads one store's log again and again. An entry is parsed again if its file's signature differs."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._folders = (AUDIT, *private_logs(root))
        self._known: dict[str, tuple[Signatures, AuditEntry]] = {}
        self._log: AuditLog | None = None
        self._kept_texts: dict[str, str] = {}

    def read(self, files: DiskFiles, history: History) -> AuditLog:
        paths = list(entry_paths(files, self._folders))
        uses_cache = self._log is None and len(paths) > _MOST_UNSAVED
        earlier = self._recall() if uses_cache else self._known
        known = {}
        unreadable = []
        parsed_count = 0
        has_rewritten = False
        for path, private_part in paths:
            signatures = (files.signature(path), files.signature(private_part) if private_part else None)
            pair = earlier.get(path)
            if pair and pair[0] == signatures:
                known[path] = pair
                continue
            has_rewritten |= pair is not None
            result = _read_entry(files, path, private_part)
            if isinstance(result, Finding):
                unreadable.append(result)
            else:
                known[path] = (signatures, result)
                parsed_count += 1
        is_unchanged = not parsed_count and len(known) == len(self._known)
        self._known = known
        # An entry may have been rewritten to redact a secret, which must not stay in the cache.
        if uses_cache and (has_rewritten or parsed_count > _MOST_UNSAVED):
            self._save(files)
        sources = TextSources(files, history, self._kept_texts)
        if self._log and is_unchanged and self._log.unreadable == tuple(unreadable):
            log = self._log.with_sources(sources)
        else:
            log = AuditLog((entry for _, entry in known.values()), unreadable, sources)
            log.carry_on_from(self._log or AuditLog())
        self._log = log
        return log

    def _recall(self) -> dict[str, tuple["Signatures", AuditEntry]]:
        from memtui.store.cache.audit_log import recall_entries  # late: a short log has no cache

        return {entry.path: (signatures, entry) for signatures, entry in recall_entries(self._root)}

    def _save(self, files: DiskFiles) -> None:
        from memtui.store.cache.audit_log import save_entries

        settled = []
        for signatures, entry in self._known.values():
            if all(files.is_settled(signature) for signature in signatures if signature):
                settled.append((signatures, entry))
        save_entries(self._root, settled)


def _read_entry(files: Files, path: str, private_part: str) -> AuditEntry | Finding:
    """Return the entry, or the reason why it cannot be read."""
    from memtui.store.audit.parsing import NewerFormat, parse_entry  # late: the cache may have every entry

    try:
        text = files.read(path) or Text("")
        private_text = files.read(private_part) if private_part else None
        return parse_entry(path, text.content, private_text.content if private_text else "")
    except NewerFormat as error:
        message = f"this audit entry cannot be read: {error}; upgrade memtui"
    except (Unreadable, ValueError) as error:
        message = f"this is not a readable audit entry ({error}); restore it from version control"
    return Finding("audit-edited", path, 1, message, Severity.ERROR)
