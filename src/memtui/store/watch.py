"""Notice what others write."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from threading import Event
from typing import NamedTuple

from memtui.model.paths import LOCAL, PRIVATE_AUDIT, PRIVATE_MEMORY
from memtui.store.atomic import TEMPORARY_SUFFIX
from memtui.store.mounts import path_on_disk

_QUIET_MS = 40
_LONGEST_BURST_MS = 250
_TICK_MS = 400
"""How often the single files are polled."""


class WatchedPaths(NamedTuple):
    """Where a store's memory lies. The project around it may be huge, so it is not watched as a whole."""

    folders: Sequence[str]
    files: Sequence[str]
    """Single files outside those folders. They are polled."""


def watch(root: Path, paths_to_watch: Callable[[], WatchedPaths], stop: Event) -> Iterator[set[str] | None]:
    """Yield the changed files after each burst of changes, or None if any may have. Set `stop` to end it.

    The first answer comes as soon as the watch is set up, and is always None.
    """
    watcher = _Watcher(root, paths_to_watch, stop)
    must_poll = False
    while not stop.is_set():
        folders = watcher.existing_folders()
        if not folders:
            if watcher.poll_files():
                yield None
            stop.wait(_TICK_MS / 1000)
            continue
        try:
            yield from watcher.watch_folders(folders, must_poll)
        except (OSError, RuntimeError):  # out of inotify watches, or a folder went away
            must_poll = True
            stop.wait(_TICK_MS / 1000)


class _Watcher:
    def __init__(self, root: Path, paths_to_watch: Callable[[], WatchedPaths], stop: Event) -> None:
        self._root = root
        self._paths_to_watch = paths_to_watch
        self._stop = stop
        self._stamps: list[tuple[int, int] | None] = []

    def existing_folders(self) -> list[Path]:
        folders = [path_on_disk(self._root, folder) for folder in self._paths_to_watch().folders]
        return [folder for folder in folders if os.path.isdir(folder)]

    def poll_files(self) -> bool:
        """Tell whether a single file has changed since the last call."""
        before = self._stamps
        self._stamps = [_stamp(path_on_disk(self._root, path)) for path in self._paths_to_watch().files]
        return self._stamps != before

    def watch_folders(self, folders: list[Path], must_poll: bool) -> Iterator[set[str] | None]:
        """Yield changes until it is stopped, or other folders need to be watched."""
        import watchfiles  # late: only the app watches

        bursts = watchfiles.watch(
            *folders,
            watch_filter=self._matters,
            step=_QUIET_MS,
            debounce=_LONGEST_BURST_MS,
            rust_timeout=_QUIET_MS,  # so that the first look comes at once
            yield_on_timeout=True,
            stop_event=self._stop,
            force_polling=must_poll or None,  # None leaves the choice to watchfiles
            ignore_permission_denied=True,
        )
        # Anything may have been written while the watch was being set up.
        is_first = True
        next_tick = 0.0
        for burst in bursts:
            if not burst and time.monotonic() < next_tick:
                continue
            next_tick = time.monotonic() + _TICK_MS / 1000
            paths = [Path(path) for _, path in burst]
            are_inside = all(path.is_relative_to(self._root) for path in paths)
            if self.poll_files() or is_first or not are_inside:
                yield None
            elif paths:
                yield {path.relative_to(self._root).as_posix() for path in paths}
            is_first = False
            if self.existing_folders() != folders:
                return

    def _matters(self, _change: object, name: str) -> bool:
        """Leave out memtui's own working files: temporary ones, and all in `local/` but memory and logs."""
        if name.endswith(TEMPORARY_SUFFIX):
            return False
        path = Path(name)
        if path.is_relative_to(self._root / LOCAL):
            watched = (*PRIVATE_MEMORY, PRIVATE_AUDIT)
            return any(path.is_relative_to(self._root / folder) for folder in watched)
        return True


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
