"""The few ways in which a file is ever written."""

import os
import secrets
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from memtui.errors import Refused
from memtui.model.machine import is_outside
from memtui.model.paths import LOCAL, STATE_FOLDER
from memtui.store.mounts import located, state_root

TEMPORARY_SUFFIX = ".memtui-tmp"

_BINARY = getattr(os, "O_BINARY", 0)
_IGNORE_ALL = b"# What memtui keeps for this clone alone.\n*\n"


def writable_path(root: Path, path: str) -> Path:
    """The file behind `path`. A path outside the store is taken only from a plan, or with memtui's seal."""
    real = Path(os.path.realpath(located(root, path)))
    if is_outside(path):
        return real
    if f"{path}/".startswith(STATE_FOLDER + "/"):
        root = state_root(root)
    if not real.is_relative_to(root):
        raise Refused(f"{path} leads to {real}, outside the store, where memtui does not write")
    if ".git" in (part.lower() for part in real.relative_to(root).parts):
        raise Refused(f"{path} is inside .git, and memtui does not write there")
    return real


def local_folder(root: Path) -> Path:
    """Make `local/` ready. It ignores itself, so the project's own `.gitignore` needs no line for it."""
    folder = writable_path(root, LOCAL)
    folder.mkdir(parents=True, exist_ok=True)
    # A clone can bring links here, to send the lock, an old copy or private text somewhere else.
    for path in (root / LOCAL, *(root / LOCAL).iterdir()):
        if path.is_symlink():
            name = path.relative_to(root).as_posix()
            raise Refused(f"{name} is a link, which memtui did not make and will not follow; delete the link")
    if read_bytes(folder / ".gitignore") != _IGNORE_ALL:
        (folder / ".gitignore").write_bytes(_IGNORE_ALL)
    return folder


def local_files(root: Path, folder: str) -> list[Path]:
    """List the ordinary files in a folder of `local/`. No link is followed."""
    if os.path.islink(root / LOCAL) or os.path.islink(root / folder):
        return []
    try:
        with os.scandir(root / folder) as listing:
            return sorted(Path(entry.path) for entry in listing if entry.is_file(follow_symlinks=False))
    except OSError:  # it is not there, or not ours to read
        return []


def read_bytes(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def mode_of(path: Path) -> int | None:
    try:
        return path.stat().st_mode & 0o777
    except (FileNotFoundError, NotADirectoryError):
        return None


def _write(path: Path, data: bytes | Iterator[bytes], flags: int, mode: int = 0o666) -> None:
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | flags | _BINARY, mode)
    try:
        for piece in [data] if isinstance(data, bytes) else data:
            rest = memoryview(piece)
            while rest:
                rest = rest[os.write(descriptor, rest) :]
        os.fsync(descriptor)
    except OSError as error:
        error.filename = error.filename or str(path)
        raise
    finally:
        os.close(descriptor)


def append(path: Path, data: bytes) -> None:
    """In place, so that another process's appends land whole before or after it."""
    _write(path, data, os.O_APPEND)


def sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder, and some file systems cannot sync one
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_temporary(path: Path, data: bytes | Iterator[bytes], mode: int | None = None) -> Path:
    """A finished copy beside `path`. Its name starts with a dot, which agents' tools skip."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{secrets.token_hex(4)}{TEMPORARY_SUFFIX}")
    try:
        _write(temporary, data, os.O_EXCL, 0o666 if mode is None else 0o600)
        if mode is not None:
            _copy_owner(path, temporary)
            temporary.chmod(mode)
    except OSError:
        with suppress(OSError):
            temporary.unlink()
        raise
    return temporary


def _copy_owner(original: Path, copy: Path) -> None:
    """A file that a team shares through its group must stay in that group."""
    with suppress(OSError, AttributeError):  # there is no original, no right to, or no such call
        status = original.stat()
        os.chown(copy, -1, status.st_gid)
        os.chown(copy, status.st_uid, -1)


def put_new(temporary: Path, path: Path) -> None:
    """The file appears whole, or not at all. Raises FileExistsError rather than replace one."""
    try:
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
    os.replace(temporary, path)
    sync_folder(path.parent)


def create(path: Path, data: bytes | Iterator[bytes], mode: int | None = None) -> None:
    put_new(write_temporary(path, data, mode), path)


def replace(path: Path, data: bytes) -> None:
    put_over(write_temporary(path, data, mode_of(path)), path)
