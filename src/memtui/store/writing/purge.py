"""Clear a secret from what memtui keeps for itself on this machine."""

from dataclasses import replace
from pathlib import Path

from memtui.model.paths import is_kept_after_redaction
from memtui.store import atomic
from memtui.store.cache import files as cache_files
from memtui.store.local_files import RESCUED_NAME, local_folders, store_path
from memtui.text.content import Text
from memtui.text.secrets.redaction import Redaction


def purge_local(root: Path, redaction: Redaction) -> None:
    """Delete the private diffs and old copies that hold the secret. From a memory, remove just the secret."""
    for path in sorted(path for folder in local_folders(root) for path in folder.rglob("*")):
        if not path.is_file() or path.is_symlink() or path.name == "lock":
            continue
        text = Text.decode(path.read_bytes())
        cleared = redaction.apply(text.content)
        if cleared == text.content:
            continue
        if is_kept_after_redaction(store_path(root, path)) or path.parent.name == RESCUED_NAME:
            atomic.replace(path, replace(text, content=cleared).encode())
        else:
            path.unlink()
    cache_files.clear(root)
    cache_files.clear(cache_files.NO_STORE)
    from memtui.store.baseline import purge_baselines  # late: an agent's append needs no database

    purge_baselines(root, redaction)
