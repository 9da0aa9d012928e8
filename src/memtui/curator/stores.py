"""The stores on this machine that the agents' tools know of, and those in the current repository."""

import os
from contextlib import suppress
from pathlib import Path

from memtui.curator.curator import Curator
from memtui.curator.environment import display_path
from memtui.curator.locating import locate, stores_below
from memtui.errors import MemtuiError
from memtui.frozen import frozen
from memtui.layouts.registry import all_known_folders
from memtui.model.profile import Profile
from memtui.store.git.checkouts import checkout_of
from memtui.store.machine import DiskMachineFiles, describe_machine


@frozen
class KnownStore:
    root: Path
    name: str
    memories: int
    proposals: int
    heaviest: Profile | None
    """The profile with the most tokens."""


def known_stores(start: Path = Path()) -> list[KnownStore]:
    """List the stores, heaviest first. One that is gone, or holds no memory, is left out."""
    roots = []
    for folder in all_known_folders(describe_machine(Path.cwd()), DiskMachineFiles()):
        with suppress(MemtuiError, OSError, ValueError):
            roots.append(locate(Path(os.path.expanduser(folder))))
    with suppress(MemtuiError):
        roots.append(locate(start))
    project = checkout_of(start.resolve())
    roots += stores_below(project) if project else []
    stores = [_describe(root) for root in dict.fromkeys(roots)]
    return sorted(stores, key=lambda store: store.heaviest.tokens if store.heaviest else 0, reverse=True)


def _describe(root: Path) -> KnownStore:
    snapshot = Curator(root).snapshot
    return KnownStore(
        root=root,
        name=display_path(root),
        memories=len(snapshot.memories),
        proposals=len(snapshot.proposals),
        heaviest=next(iter(snapshot.profiles), None),
    )
