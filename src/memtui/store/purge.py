"""Clear a secret from what memtui keeps for itself on this machine."""

import json
from collections.abc import Collection
from pathlib import Path

from memtui.model.config import BOOKMARKS, LOCAL, PRIVATE_HELD, PRIVATE_SHELF
from memtui.model.credentials import REDACTED
from memtui.model.text import escape
from memtui.store import atomic, cache_files
from memtui.store.journal import RESCUED

_HOLD_MEMORY = (PRIVATE_HELD, PRIVATE_SHELF, BOOKMARKS)


def purge_local(root: Path, secrets: Collection[str]) -> None:
    """Private diffs and old copies that have it are deleted. A memory loses just the secret."""
    spellings = {text for secret in secrets for text in (secret, escape(secret), json.dumps(secret)[1:-1])}
    patterns = {
        text.encode(codec, "replace"): REDACTED.encode(codec)
        for text in spellings
        for codec in ("utf-8", "utf-16-le")
    }
    for path in [
        path
        for path in (root / LOCAL).rglob("*")
        if path.is_file() and not path.is_symlink() and path.name != "lock"
    ]:
        data = original = path.read_bytes()
        for pattern, replacement in patterns.items():
            data = data.replace(pattern, replacement)
        if data != original:
            is_memory = path.relative_to(root).as_posix().startswith((*_HOLD_MEMORY, RESCUED))
            atomic.replace(path, data) if is_memory else path.unlink()
    cache_files.clear(root)
