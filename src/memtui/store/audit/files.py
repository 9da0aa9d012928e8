"""Where audit entries lie, and reading them all."""

import secrets
from datetime import UTC, datetime

from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.finding import Finding, Severity
from memtui.model.paths import AUDIT, LOCAL
from memtui.model.ports import Files, Unreadable
from memtui.store.audit.format import parse_entry
from memtui.text.content import Text

_PRIVATE = f"{LOCAL}/private"


def new_entry_name(now: datetime) -> tuple[str, str]:
    """An id, which holds no user's text, and its path."""
    utc = now.astimezone(UTC)
    name = f"{utc:%Y%m%dT%H%M%SZ}-{secrets.token_hex(4)}"
    return name, f"{AUDIT}/{utc:%Y-%m}/{name}.md"


def private_path(entry_path: str) -> str:
    return f"{_PRIVATE}/{entry_path.rpartition('/')[2]}"


class AuditReader:
    """Parses only the entries that are new or have changed since the last call."""

    def __init__(self) -> None:
        self._parsed: dict[str, tuple[Text, Text | None, AuditEntry]] = {}

    def read(self, files: Files) -> AuditLog:
        entries, unreadable = [], []
        private_files = set(files.walk(_PRIVATE))
        for path in files.walk(AUDIT):
            if not path.endswith(".md"):
                continue
            try:
                text = files.read(path) or Text("")
                private = files.read(private_path(path)) if private_path(path) in private_files else None
                known = self._parsed.get(path)
                if not known or known[0] is not text or known[1] is not private:
                    known = (
                        text,
                        private,
                        parse_entry(path, text.content, private.content if private else None),
                    )
                    self._parsed[path] = known
                entries.append(known[2])
            except (Unreadable, ValueError) as error:
                message = f"this is not a readable audit entry ({error}); restore it from version control"
                unreadable.append(Finding("audit-edited", path, 1, message, Severity.ERROR))
        return AuditLog(entries, unreadable)
