"""Name and list the audit log's files."""

import secrets
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from memtui.model.paths import AUDIT, LOCAL
from memtui.model.ports import Files
from memtui.store.local_files import local_folder, local_folders, store_path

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


def entry_paths(files: Files, folders: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield each entry's path, with that of its private part if this clone has one."""
    for folder in folders:
        private_parts = set(files.walk(_private_parts(folder)))
        for path in files.walk(folder):
            if path.endswith(".md"):
                has_part = private_parts and private_path(path) in private_parts
                yield path, private_path(path) if has_part else ""
