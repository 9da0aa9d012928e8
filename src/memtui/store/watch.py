"""Notice what others write."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from threading import Event

from memtui.model.paths import LOCAL, PRIVATE_MEMORY
from memtui.store.mounts import located
from memtui.store.writing.atomic import TEMPORARY_SUFFIX

_QUIET_MS = 40
_LONGEST_BURST_MS = 250
_TICK_MS = 400


def watch(
    root: Path, places: Callable[[], tuple[Sequence[str], Sequence[str]]], stop: Event
) -> Iterator[set[str] | None]:
    """Yields after each burst of changes, until `stop` is set. `places` gives folders, and single files.

    Only the memory's own folders are watched, since the project around them may be huge. The single files
    in it are polled.
    """
    import watchfiles

    def present() -> list[Path]:
        return [path for folder in places()[0] if os.path.isdir(path := located(root, folder))]

    stamps: list[tuple[int, int] | None] = []

    def files_changed() -> bool:
        before, stamps[:] = list(stamps), [_stamp(located(root, path)) for path in places()[1]]
        return before != stamps

    def matters(_: object, path: str) -> bool:
        local, *memory = (Path(path).is_relative_to(root / f) for f in (LOCAL, *PRIVATE_MEMORY))
        return (any(memory) or not local) and not path.endswith(TEMPORARY_SUFFIX)

    polling = False
    while not stop.is_set():
        watched, is_new = present(), True
        if not watched:
            if files_changed():
                yield None
            stop.wait(_TICK_MS / 1000)
            continue
        try:
            for changes in watchfiles.watch(
                *watched,
                watch_filter=matters,
                step=_QUIET_MS,
                debounce=_LONGEST_BURST_MS,
                rust_timeout=_TICK_MS,
                yield_on_timeout=True,
                stop_event=stop,
                force_polling=polling or None,
                ignore_permission_denied=True,
            ):
                # The first time, for what was written while the watch was being set.
                if files_changed() | is_new | any(not Path(path).is_relative_to(root) for _, path in changes):
                    yield None
                elif changes:
                    yield {Path(path).relative_to(root).as_posix() for _, path in changes}
                is_new = False
                if present() != watched:
                    break
        except (OSError, RuntimeError):  # out of inotify watches, or a folder went away
            polling = True
            stop.wait(_TICK_MS / 1000)


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
