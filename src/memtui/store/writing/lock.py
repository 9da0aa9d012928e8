"""The lock that lets one memtui at a time change a store. Agents that only append do not take it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from memtui.errors import WriteFailed
from memtui.model.paths import LOCAL
from memtui.store import atomic
from memtui.store.writing import journal, late_lines, recovery
from memtui.store.writing.targets import prepare_local_folder

_TIMEOUT_SECONDS = 15


@contextmanager
def locked(root: Path) -> Iterator[None]:
    """Take the lock, and first deal with whatever an earlier write left behind."""
    from filelock import FileLock, Timeout  # late: it is slow to import, and an agent's append needs no lock

    with explain_os_errors(root):
        try:
            with FileLock(prepare_local_folder(root) / "lock", timeout=_TIMEOUT_SECONDS):
                recovery.recover(root)
                late_lines.carry_over(root)
                yield
        except Timeout:
            raise WriteFailed(f"another memtui holds {LOCAL}/lock; try again when it has finished") from None


@contextmanager
def explain_os_errors(root: Path) -> Iterator[None]:
    """Turn an OSError into a WriteFailed that names the file, and says what became of the change."""
    try:
        yield
    except OSError as error:
        if os.path.exists(root / journal.PATH):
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
