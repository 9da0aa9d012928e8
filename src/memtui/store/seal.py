"""A journal can arrive in a clone like any other file. One that names the user's own files must be ours."""

import hmac
import os
import secrets
from pathlib import Path

from memtui.store import atomic


def _key_path() -> Path:
    from platformdirs import user_state_path

    return user_state_path("memtui", appauthor=False) / "key"


def seal(data: bytes) -> str:
    if not _key_path().exists():
        os.replace(atomic.write_temporary(_key_path(), secrets.token_bytes(32), 0o600), _key_path())
    return hmac.new(_key_path().read_bytes(), data, "sha256").hexdigest()


def is_sealed(data: bytes, claimed: object) -> bool:
    return _key_path().exists() and seal(data) == claimed
