"""Name the audit log's files, and read them all."""

import secrets
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.audit_texts import TextSources
from memtui.model.finding import Finding, Severity
from memtui.model.paths import AUDIT, LOCAL
from memtui.model.ports import Files, History, Unreadable
from memtui.store.audit.parsing import NewerFormat, parse_entry
from memtui.store.local_files import local_folder, local_folders, store_path
from memtui.text.content import Text

ATTRIBUTES = b"""\
# memtui writes these files. GitHub and GitLab fold them in a review; `memtui log` shows them.
*.md linguist-generated gitlab-generated
"""


def private_logs(root: Path) -> list[str]:
    """List the folders that hold the entries of changes to private files alone."""
    return [store_path(root, folder / "audit") for folder in local_folders(root)]


def new_entry_name(root: Path, now: datetime, is_private: bool) -> tuple[str, str]:
    """Return an id for a new entry, and its path. The id holds no text of the user's."""
    utc = now.astimezone(UTC)
    entry_id = f"{utc:%Y%m%dT%H%M%SZ}-{secrets.token_hex(4)}"
    if is_private:
        return entry_id, store_path(root, local_folder(root) / "audit" / f"{entry_id}.md")
    return entry_id, f"{AUDIT}/{utc:%Y-%m}/{entry_id}.md"


def private_path(entry_path: str) -> str:
    """Return the path of an entry's private part."""
    folder, _, name = entry_path.rpartition("/")
    return f"{_private_parts(folder)}/{name}"


def _private_parts(log_folder: str) -> str:
    local = LOCAL if log_folder.startswith(AUDIT) else log_folder.rpartition("/")[0]
    return f"{local}/private"


def _entry_paths(files: Files, folders: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """Yield each entry's path, and whether this clone has a private part for it."""
    for folder in folders:
        private_paths = set(files.walk(_private_parts(folder)))
        for path in files.walk(folder):
            if path.endswith(".md"):
                yield path, private_path(path) in private_paths


class _ParsedEntry(NamedTuple):
    text: Text
    private_text: Text | None
    entry: AuditEntry


class AuditReader:
    """Reads the audit log. It parses only the entries that are new or have changed since the last read."""

    def __init__(self, private_folders: Sequence[str] = ()) -> None:
        self._folders = (AUDIT, *private_folders)
        self._parsed: dict[str, _ParsedEntry] = {}
        self._kept_texts: dict[str, str] = {}

    def read(self, files: Files, history: History | None = None) -> AuditLog:
        entries = []
        unreadable = []
        for path, has_private_part in _entry_paths(files, self._folders):
            try:
                entries.append(self._read_entry(files, path, has_private_part))
            except NewerFormat as error:
                message = f"this audit entry cannot be read: {error}; upgrade memtui"
                unreadable.append(Finding("audit-edited", path, 1, message, Severity.ERROR))
            except (Unreadable, ValueError) as error:
                message = f"this is not a readable audit entry ({error}); restore it from version control"
                unreadable.append(Finding("audit-edited", path, 1, message, Severity.ERROR))
        return AuditLog(entries, unreadable, TextSources(files, history, self._kept_texts))

    def _read_entry(self, files: Files, path: str, has_private_part: bool) -> AuditEntry:
        text = files.read(path) or Text("")
        private_text = files.read(private_path(path)) if has_private_part else None
        # `Files` gives the same object for as long as a file is unchanged.
        earlier = self._parsed.get(path)
        if earlier and earlier.text is text and earlier.private_text is private_text:
            return earlier.entry
        entry = parse_entry(path, text.content, private_text.content if private_text else "")
        self._parsed[path] = _ParsedEntry(text, private_text, entry)
        return entry
