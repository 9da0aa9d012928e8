"""Find the store that a folder belongs to."""

import os
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from memtui.curator.environment import display_path, now
from memtui.errors import NoStore, NothingLoads, UsageError
from memtui.layouts.locator import Locator
from memtui.layouts.registry import all_looked_for, cap_error, detect_layouts, possible_layouts, registrations
from memtui.model.audit import AuditLog
from memtui.model.config import Config
from memtui.model.finding import STRANDED_MEMORY
from memtui.model.paths import CONFIG_PATH, HOME, STATE
from memtui.model.snapshot import StoreContext
from memtui.store.audit.trust import DiskTrust
from memtui.store.config.loading import load_config
from memtui.store.disk import DiskFiles
from memtui.store.git.checkouts import checkout_of, is_checkout
from memtui.store.machine import describe_machine
from memtui.store.repositories import Repositories
from memtui.text.display import visible_line


def locate(start: Path) -> Path:
    """Return the store's root: `start`, or the nearest folder above it that holds memory."""
    if not start.exists():
        raise NoStore(f"There is no folder called {start}.")
    start = start.resolve()
    home = Path(os.path.expanduser("~")).resolve()
    folders = _folders_to_search(start, home)
    stores = (folder for folder in folders if folder.is_dir() and _is_store(folder))
    nearest = next(stores, None)
    if not nearest:
        return _repository_with_memory_below(folders)

    context = _bare_context(nearest)
    locators = [layout.locator for layout in possible_layouts(context)]
    root = nearest
    for locator in locators:
        root = Path(locator.other_root(context.machine) or root)
    top = _top_of_project(root, home, locators)
    return _outermost_owner(root, stores, top) if top else root


def folder_in_store(root: Path, here: Path, typed: str) -> str:
    """Return the store's name for a folder that is typed relative to `here`, or else to the store's root."""
    written = os.path.expanduser(typed)
    found = [base / written for base in (here, root) if os.path.exists(base / written)]
    if not found:
        raise UsageError(f"there is no folder called {typed}; name one inside {display_path(root)}")
    folder = found[0].resolve()
    if not folder.is_dir():
        raise UsageError(f"{typed} is a file; name the folder that holds it")
    if not folder.is_relative_to(root):
        raise UsageError(f"{typed} is outside this store; name a folder inside {display_path(root)}")
    return "" if folder == root else folder.relative_to(root).as_posix()


def stores_below(root: Path) -> list[Path]:
    """List the subfolders whose memory is a store of its own, and no part of the project around it."""
    project = DiskFiles(root).project()
    markers = [CONFIG_PATH, *(marker for entry in registrations().values() for marker in entry.markers)]
    folders = {root / path.removesuffix(marker) for marker in markers for path in project.find(marker)}
    return sorted(filter(_stands_alone, folders))


def _repository_with_memory_below(searched: Sequence[Path]) -> Path:
    """Return the root of a repository whose memory is all in subfolders, as in a monorepo."""
    top = searched[-1]
    if top != checkout_of(top):
        raise _no_store(searched[0], _nothing_found(searched, []))
    context = _bare_context(top)
    if any(layout.locator.nests and layout.detect(context) for layout in possible_layouts(context)):
        return top
    raise _no_store(top, _nothing_found(searched, stores_below(top)))


def _no_store(folder: Path, message: str) -> NoStore:
    """Return the error for a folder with no memory. If it has some that does not load, that says so."""
    from memtui.layouts.misloads.gathering import misloads_in  # late: a store needs it only for `check`

    misloads = misloads_in(_bare_context(folder)) if folder.is_dir() else []
    if not checkout_of(folder):  # its subfolders may be other projects
        misloads = [finding for finding in misloads if finding.rule == STRANDED_MEMORY]
    if not misloads:
        return NoStore(message)
    lines = [f"No memory found in {display_path(folder)} that an agent loads, but there is this:"]
    lines += [f"  {visible_line(str(finding))}" for finding in misloads]
    lines.append(f"To see the fix, run `memtui fix --rule {misloads[0].rule}`.")
    return NothingLoads("\n".join(lines), str(folder))


def _bare_context(folder: Path) -> StoreContext:
    """Return just enough to ask which layouts a folder has."""
    return StoreContext(
        files=DiskFiles(folder),
        history=Repositories(folder),
        config=Config(),
        audit=AuditLog(),
        now=now(),
        machine=describe_machine(folder),
        trust=DiskTrust(),
    )


def _folders_to_search(start: Path, home: Path) -> list[Path]:
    """List `start` and the folders above it, up to its repository's root and short of the home folder."""
    folders = []
    for folder in (start, *start.parents):
        # The home folder holds tools' own settings, which do not make every project below it one store.
        if folder == home and start != home and not _is_memory_of(home, start):
            break
        folders.append(folder)
        is_repository = is_checkout(folder) and not folder.match(STATE)
        if is_repository or folder == home:
            break
    return folders


def _is_memory_of(home: Path, start: Path) -> bool:
    """Tell whether `start` lies in one of the memory folders of a store that was set up in `home`."""
    context = _bare_context(home)
    if not context.files.exists(HOME):
        return False
    context = replace(context, config=load_config(context.files, cap_error).config)
    folders = [HOME]
    for layout in detect_layouts(context):
        folders += layout.folders
    return any(start.is_relative_to(home / folder) for folder in folders if folder)


def _is_store(folder: Path) -> bool:
    if _is_set_up(folder):  # this saves asking every layout
        return True
    return _has_memory(folder, lambda locator: True)


def _stands_alone(folder: Path) -> bool:
    """Tell whether the folder has memory that would not simply be part of a project around it."""
    return _has_memory(folder, lambda locator: not locator.nests)


def _opens_alone(folder: Path) -> bool:
    return _has_memory(folder, lambda locator: locator.opens_alone)


def _has_memory(folder: Path, counts: Callable[[Locator], bool]) -> bool:
    """Tell whether the folder has memory in any layout whose locator counts."""
    context = _bare_context(folder)
    layouts = (layout for layout in possible_layouts(context) if counts(layout.locator))
    return any(layout.makes_store(context) for layout in layouts)


def _is_set_up(folder: Path) -> bool:
    return os.path.exists(folder / HOME)


def _top_of_project(root: Path, home: Path, locators: Sequence[Locator]) -> Path | None:
    for locator in locators:
        if project := locator.project_around(root.as_posix(), home.as_posix()):
            return Path(project)
    return checkout_of(root)


def _outermost_owner(root: Path, stores_above: Iterator[Path], top: Path) -> Path:
    """Go up from a store that is only part of a project to the store that it belongs to."""
    while root != top and not _stands_alone(root):
        outer = next(stores_above, None)
        if not outer or not outer.is_relative_to(top):
            break
        if not _is_set_up(outer) and not _is_set_up(top) and _opens_alone(root):
            break
        root = outer
    return root


def _nothing_found(searched: Sequence[Path], below: Sequence[Path]) -> str:
    where = display_path(searched[0])
    if len(searched) > 1:
        where += f", or above it as far as {display_path(searched[-1])}"
    lines = [f"No memory found in {where}. memtui looked for {', '.join(all_looked_for())}."]
    if below:
        lines.append("These folders are stores of their own. To open one, run:")
        lines += [f"  memtui {shlex.quote(os.path.relpath(folder))}" for folder in below]
    lines += [
        "To open a project or a memory folder somewhere else, run `memtui PATH`.",
        f"If the notes are here under another name, point at their folder in {CONFIG_PATH}:",
        '  globs: {"notes/**/*.md": workstream}',
    ]
    return "\n".join(lines)
