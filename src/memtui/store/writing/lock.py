"""The lock that lets one memtui at a time change a store. Agents that only append do not take it."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from memtui.errors import WriteFailed
from memtui.store import atomic
from memtui.store.local_files import has_local_folder, stand_in_folder, store_path
from memtui.store.writing import journal, late_lines
from memtui.store.writing.targets import prepare_local_folder

_TIMEOUT_SECONDS = 15


@contextmanager
def locked(root: Path, is_private: bool = False) -> Iterator[None]:
    """Take the lock, and first deal with whatever an earlier write left behind.

    For a private change, `.memtui/local/` is not made.
    """
    # Late: they are slow to import, and an agent's append needs no lock.
    from filelock import FileLock, Timeout

    from memtui.store.writing import recovery

    with explain_os_errors(root), ExitStack() as locks:
        for folder in _folders_to_lock(root, is_private):
            try:
                locks.enter_context(FileLock(folder / "lock", timeout=_TIMEOUT_SECONDS))
            except Timeout:
                name = store_path(root, folder / "lock")
                raise WriteFailed(f"another memtui holds {name}; try again when it has finished") from None
        recovery.recover(root)
        late_lines.carry_over(root)
        yield


def _folders_to_lock(root: Path, is_private: bool) -> Iterator[Path]:
    """Each writer makes its own folder before it looks for the other, so any two have a lock in common."""
    stand_in = stand_in_folder(root)
    if is_private and not has_local_folder(root):
        with suppress(OSError):  # with a read-only home, the store's own folder has to do
            stand_in.mkdir(0o700, parents=True, exist_ok=True)
    if not is_private or not os.access(stand_in, os.W_OK):
        prepare_local_folder(root)
    if os.access(stand_in, os.W_OK):
        yield stand_in
    if has_local_folder(root):
        yield prepare_local_folder(root)


@contextmanager
def explain_os_errors(root: Path) -> Iterator[None]:
    """Turn an OSError into a WriteFailed that names the file, and says what became of the change."""
    try:
        yield
    except OSError as error:
        if journal.exists(root):
            outcome = "The next start will finish undoing the change"
        else:
            outcome = "Nothing was changed"
        raise WriteFailed(
            f"cannot write {_path_in(error, root)}: {error.strerror}. {outcome}; "
            "check the permissions and the free space, and try again"
        ) from error


def _path_in(error: OSError, root: Path) -> str:
    """Return the path that an error is about, as the person would know it."""
    path = Path(error.filename2 or error.filename or root)
    if path.name.endswith(atomic.TEMPORARY_SUFFIX):
        path = path.parent
    if path.is_relative_to(root):
        return path.relative_to(root).as_posix()
    return str(path)
