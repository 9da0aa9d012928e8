"""A store's files in the user's cache folder."""

import hashlib
import marshal
import os
import sys
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any


def path_of(root: Path, name: str) -> Path:
    from platformdirs import user_cache_path

    return (
        user_cache_path("memtui", appauthor=False)
        / f"{hashlib.sha256(os.fsencode(root)).hexdigest()[:24]}.{name}"
    )


@cache
def _code_stamp() -> int:
    package, parts = Path(__file__).parents[2], ("text", "model", "layouts", "snapshot", "queries", "store")
    times = [
        os.stat(f"{folder}/{name}").st_mtime_ns
        for part in parts
        for folder, _, names in os.walk(package / part)
        for name in names
        if name.endswith(".py")
    ]
    return zlib.crc32(repr((sys.version, sorted(times))).encode())


def _checksum(data: bytes | memoryview) -> bytes:
    return zlib.crc32(data, _code_stamp()).to_bytes(4)


def load(root: Path, name: str) -> Any:
    """None if it is not there, is damaged, or was written by other code."""
    with suppress(OSError, ValueError, EOFError):
        data = memoryview(path_of(root, name).read_bytes())
        if data[:4] == _checksum(data[4:]):
            return marshal.loads(data[4:])
    return None


def save(root: Path, name: str, value: Any) -> None:
    """Only the user may read it. It is not synced, since the checksum catches a torn one."""
    data, path = marshal.dumps(value), path_of(root, name)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(
            os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | getattr(os, "O_BINARY", 0), 0o600), "wb"
        ) as file:
            file.writelines([_checksum(data), data])


def clear(root: Path) -> None:
    for path in path_of(root, "").parent.glob(path_of(root, "*").name):
        path.unlink(missing_ok=True)
