"""Prove that a record in `local/` was written by this user, on this machine, for this store.

A journal can arrive in a clone like any other file, and memtui must not obey that one.
"""

import hmac
import os
import secrets
from contextlib import suppress
from pathlib import Path

from memtui.store import atomic
from memtui.store.state_folder import state_folder

_KEY_SIZE = 32
# Where no key can be saved, changes still work, but only this process trusts its own records.
_PROCESS_KEY = secrets.token_bytes(_KEY_SIZE)


def _key_path() -> Path:
    return state_folder() / "key"


def _signature(root: Path, data: bytes) -> str:
    key = b""
    with suppress(OSError):
        key = _key_path().read_bytes()
    if len(key) != _KEY_SIZE:
        key = _PROCESS_KEY
    return hmac.new(key, os.fsencode(root.resolve()) + b"\0" + data, "sha256").hexdigest()


def seal(root: Path, data: bytes) -> str:
    """Sign `data` for the store at `root`. The first call on a machine makes the key."""
    with suppress(OSError):  # the folder is read-only, or another process has just made the key
        if not _key_path().exists():
            atomic.create(_key_path(), secrets.token_bytes(_KEY_SIZE), 0o600)
    return _signature(root, data)


def is_sealed(root: Path, data: bytes, claimed: object) -> bool:
    """Tell whether `claimed` is what `seal` gave for this data and this store."""
    return _signature(root, data) == claimed
