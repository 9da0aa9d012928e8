"""Read and write a store's files in the user's cache folder."""

import hashlib
import mmap
import os
import sys
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from memtui.store.atomic import BINARY

NO_STORE = Path()
"""Stands in for the root, for a file that any store may use."""

_CHECKSUM_SIZE = 4
_PACKAGES_THAT_SHAPE_THE_CACHE = ("text", "model", "layouts", "snapshot", "queries", "store")


def path_of(root: Path, name: str) -> Path:
    store_id = hashlib.sha256(os.fsencode(root)).hexdigest()[:24]
    return user_cache_path("memtui", appauthor=False) / f"{store_id}.{name}"


def load(root: Path, name: str) -> memoryview | None:
    """Return what was saved, or None if it is not there, is damaged, or was written by other code."""
    with suppress(OSError), path_of(root, name).open("rb") as file:
        # An anonymous map goes back to the system when it is freed. A `bytes` this large would make glibc
        # hold on to more free memory in every thread from then on.
        content = memoryview(mmap.mmap(-1, max(1, os.fstat(file.fileno()).st_size)))
        file.readinto(content)
        checksum, data = content[:_CHECKSUM_SIZE], content[_CHECKSUM_SIZE:]
        if checksum == _checksum(data):
            return data
    return None


def save(root: Path, name: str, data: bytes) -> None:
    """Save a file that only the user may read. The write is not atomic: the checksum catches a torn one."""
    path = path_of(root, name)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | BINARY, 0o600)
        with open(descriptor, "wb") as file:
            file.writelines([_checksum(data), data])


def clear(root: Path) -> None:
    """Delete all of a store's cache files."""
    pattern = path_of(root, "*")
    for path in pattern.parent.glob(pattern.name):
        path.unlink(missing_ok=True)


def _checksum(data: bytes | memoryview) -> bytes:
    return zlib.crc32(data, _code_version()).to_bytes(_CHECKSUM_SIZE)


@cache
def _code_version() -> int:
    """Return a number that changes with Python's version, and with any edit to the parsing code."""
    memtui = Path(__file__).parents[2]
    times = []
    for package in _PACKAGES_THAT_SHAPE_THE_CACHE:
        for folder, subfolders, names in os.walk(memtui / package):
            subfolders[:] = [name for name in subfolders if name != "__pycache__"]
            times += [os.stat(f"{folder}/{name}").st_mtime_ns for name in names if name.endswith(".py")]
    return zlib.crc32(repr((sys.version, sorted(times))).encode())


def key_digest(key: object) -> bytes:
    """Hash the settings on which a cache file depends, to be saved in it and compared later."""
    return hashlib.sha256(ascii(key).encode()).digest()
