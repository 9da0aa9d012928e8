"""Notice what others write."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from threading import Event

from memtui.model.config import LOCAL, PRIVATE_HELD, PRIVATE_SHELF
from memtui.store.atomic import TEMPORARY_SUFFIX

_QUIET_MS = 40
_LONGEST_BURST_MS = 250
_TICK_MS = 400


def watch(root: Path, folders: Callable[[], Sequence[str]], stop: Event) -> Iterator[None]:
    """Yields after each burst of changes, until `stop` is set.

    Only the memory's own folders are watched, since the project around them may be huge.
    """
    import watchfiles

    def present() -> list[Path]:
        return [root / folder for folder in folders() if os.path.isdir(root / folder)]

    def matters(_: object, path: str) -> bool:
        local, *memory = (Path(path).is_relative_to(root / f) for f in (LOCAL, PRIVATE_HELD, PRIVATE_SHELF))
        return (any(memory) or not local) and not path.endswith(TEMPORARY_SUFFIX)

    polling = False
    while not stop.is_set():
        watched, is_new = present(), True
        if not watched:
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
                if changes or is_new:  # the first time, for what was written while the watch was being set
                    yield
                is_new = False
                if present() != watched:
                    break
        except (OSError, RuntimeError):  # out of inotify watches, or a folder went away
            polling = True
            stop.wait(_TICK_MS / 1000)
