"""Name the audit log's files, and read them all."""

import secrets
from datetime import UTC, datetime
from typing import NamedTuple

from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.audit_texts import TextSources
from memtui.model.finding import Finding, Severity
from memtui.model.paths import AUDIT, LOCAL
from memtui.model.ports import Files, History, Unreadable
from memtui.store.audit.parsing import NewerFormat, parse_entry
from memtui.text.content import Text

_PRIVATE_FOLDER = f"{LOCAL}/private"
ATTRIBUTES = b"""\
# memtui writes these files. GitHub and GitLab fold them in a review; `memtui log` shows them.
*.md linguist-generated gitlab-generated
"""


def new_entry_name(now: datetime) -> tuple[str, str]:
    """Return an id for a new entry, and its path. The id holds no text of the user's."""
    utc = now.astimezone(UTC)
    entry_id = f"{utc:%Y%m%dT%H%M%SZ}-{secrets.token_hex(4)}"
    return entry_id, f"{AUDIT}/{utc:%Y-%m}/{entry_id}.md"


def private_path(entry_path: str) -> str:
    """Return the path of an entry's private part."""
    return f"{_PRIVATE_FOLDER}/{entry_path.rpartition('/')[2]}"


class _ParsedEntry(NamedTuple):
    text: Text
    private_text: Text | None
    entry: AuditEntry


class AuditReader:
    """Reads the audit log. It parses only the entries that are new or have changed since the last read."""

    def __init__(self) -> None:
        self._parsed: dict[str, _ParsedEntry] = {}
        self._kept_texts: dict[str, str] = {}

    def read(self, files: Files, history: History | None = None) -> AuditLog:
        entries = []
        unreadable = []
        private_paths = set(files.walk(_PRIVATE_FOLDER))
        for path in files.walk(AUDIT):
            if not path.endswith(".md"):
                continue
            try:
                entries.append(self._read_entry(files, path, private_path(path) in private_paths))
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
