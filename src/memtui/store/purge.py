"""Clear a secret from what memtui keeps for itself on this machine."""

from dataclasses import replace
from pathlib import Path

from memtui.model.config import LOCAL
from memtui.model.redaction import Redaction, keeps_rest
from memtui.model.text import Text
from memtui.store import atomic, cache_files


def purge_local(root: Path, redaction: Redaction) -> None:
    """Delete the private diffs and old copies that hold the secret. A memory loses just the secret."""
    for path in sorted((root / LOCAL).rglob("*")):
        if not path.is_file() or path.is_symlink() or path.name == "lock":
            continue
        text = Text.decode(path.read_bytes())
        cleared = redaction.apply(text.content)
        if cleared == text.content:
            continue
        if keeps_rest(path.relative_to(root).as_posix()):
            atomic.replace(path, replace(text, content=cleared).encode())
        else:
            path.unlink()
    cache_files.clear(root)
