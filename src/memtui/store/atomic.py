"""The few ways in which a file is ever written. After a crash, each leaves the old file or the new one."""

import os
import secrets
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

TEMPORARY_SUFFIX = ".memtui-tmp"
BINARY = getattr(os, "O_BINARY", 0)
"""The flag for `os.open` that keeps Windows from changing line ends."""


def read_bytes(path: Path) -> bytes | None:
    """Return the file's bytes, or None if it is not there."""
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def mode_of(path: Path) -> int | None:
    """Return the file's permission bits, or None if it is not there."""
    try:
        return path.stat().st_mode & 0o777
    except (FileNotFoundError, NotADirectoryError):
        return None


def create(path: Path, data: bytes | Iterator[bytes], mode: int | None = None) -> None:
    """Write a new file. Raise FileExistsError if there is one already."""
    put_new(write_temporary(path, data, mode), path)


def replace(path: Path, data: bytes) -> None:
    """Write a file over the old one, if there is one, and keep its permissions."""
    put_over(write_temporary(path, data, mode_of(path)), path)


def append(path: Path, data: bytes) -> None:
    """Append in place, so that another process's appends land whole before or after this one."""
    _write(path, data, os.O_APPEND)


def write_temporary(path: Path, data: bytes | Iterator[bytes], mode: int | None = None) -> Path:
    """Write `data` to a new file beside `path`. Its name starts with a dot, so agents' tools skip it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{secrets.token_hex(4)}{TEMPORARY_SUFFIX}")
    try:
        if mode is None:
            _write(temporary, data, os.O_EXCL)
        else:
            # Nobody else may read it until it has its own owner and mode.
            _write(temporary, data, os.O_EXCL, 0o600)
            _copy_owner(path, temporary)
            temporary.chmod(mode)
    except OSError:
        with suppress(OSError):
            temporary.unlink()
        raise
    return temporary


def put_new(temporary: Path, path: Path) -> None:
    """Move a temporary file into place. Raise FileExistsError rather than replace a file."""
    try:
        # A rename would silently replace a file that appeared meanwhile. A link fails.
        os.link(temporary, path)
    except FileExistsError:
        raise
    except OSError:  # no hard links on this file system
        if os.path.lexists(path):
            raise FileExistsError(path) from None
        os.rename(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)
    sync_folder(path.parent)


def put_over(temporary: Path, path: Path) -> None:
    """Move a temporary file into place, over the file that is there."""
    os.replace(temporary, path)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """Flush a folder's list of names to the disk, so that a rename outlasts a power cut."""
    with suppress(OSError):  # Windows cannot open a folder, and some file systems cannot sync one
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _write(path: Path, data: bytes | Iterator[bytes], flags: int, mode: int = 0o666) -> None:
    pieces = [data] if isinstance(data, bytes) else data
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | flags | BINARY, mode)
    try:
        for piece in pieces:
            unwritten = memoryview(piece)
            while unwritten:
                count = os.write(descriptor, unwritten)
                unwritten = unwritten[count:]
        os.fsync(descriptor)
    except OSError as error:
        error.filename = error.filename or str(path)  # an error on a descriptor names no file
        raise
    finally:
        os.close(descriptor)


def _copy_owner(original: Path, copy: Path) -> None:
    """Give the copy the original's group and owner. A file that a team shares must stay in its group."""
    with suppress(OSError, AttributeError):  # there is no original, no right to do it, or no such call
        status = original.stat()
        # Two calls, since a user may set the group but only root may set the owner.
        os.chown(copy, -1, status.st_gid)
        os.chown(copy, status.st_uid, -1)
