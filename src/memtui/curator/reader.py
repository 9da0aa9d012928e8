"""Keep a store's Snapshot up to date, reading no more than has changed."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from memtui.errors import MemtuiError
from memtui.layouts.registry import cap_error, layouts_of
from memtui.model.audit import AuditLog
from memtui.model.finding import Finding, Severity, outside_folder
from memtui.model.paths import CONFIG_PATH, HOME
from memtui.model.ports import OWN_REF, History
from memtui.model.sessions import Sessions
from memtui.model.snapshot import Snapshot, StoreContext
from memtui.snapshot.instructions import all_tool_settings
from memtui.snapshot.narrow_watch import NarrowWatch
from memtui.snapshot.parsing import Progress
from memtui.snapshot.reading import read_files, read_named, read_store, with_external_files
from memtui.store.audit.trust import DiskTrust
from memtui.store.audit_reader import AuditReader
from memtui.store.config.loading import load_config
from memtui.store.disk import DiskFiles
from memtui.store.machine import describe_machine
from memtui.store.mounts import repository_to_ask_about
from memtui.store.watch import WatchedPaths
from memtui.store.writing import journal
from memtui.store.writing.leftovers import leftover_findings, recover_if_needed

if TYPE_CHECKING:
    from memtui.store.cache.parsed import ParseCache


class StoreReader:
    def __init__(self, root: Path, history: History, clock: Callable[[], datetime]) -> None:
        self._root = root
        self._history = history
        self._clock = clock
        self._audit = AuditReader(root)
        self._narrow_watch = NarrowWatch()
        self._snapshot: Snapshot | None = None
        self._unsaved_cache: ParseCache | None = None
        self._watched_paths = WatchedPaths((), ())
        self._watched_snapshot: Snapshot | None = None
        self._files: DiskFiles | None = None
        self.sessions = Sessions()
        """What each Snapshot is told of the agents' sessions."""
        self.is_stale = False
        """Whether the store is known to have changed since the Snapshot was made."""
        self.is_watched = False
        """Whether a watcher reports the changes that others make."""

    @property
    def files(self) -> DiskFiles:
        """The files from which the current Snapshot was read."""
        assert self._files
        return self._files

    def current(self) -> Snapshot:
        """Return the Snapshot. The store is read only if there is none yet, or it is stale."""
        if self.is_stale or not self._snapshot:
            return self.refresh()
        return self._snapshot

    def refresh(self, progress: Progress | None = None, changed: Collection[str] | None = None) -> Snapshot:
        """Recover from an interrupted write, and then read. Under the lock, call `read` instead."""
        return self.read(self.recover(), progress, changed)

    def recover(self) -> Sequence[Finding]:
        """Recover from an interrupted write. A failure is only a finding, so that the store can be read."""
        try:
            recover_if_needed(self._root)
        except MemtuiError as error:
            return [Finding("interrupted", journal.path_of(self._root), 1, str(error), Severity.ERROR)]
        return ()

    def read(
        self,
        findings: Sequence[Finding] = (),
        progress: Progress | None = None,
        changed: Collection[str] | None = None,
    ) -> Snapshot:
        """Make a new Snapshot. With `progress` someone is waiting, so the cache is left for `save_cache`."""
        # Only the first read needs the cache: later ones have the previous Snapshot.
        cache = None if self._snapshot else self._load_cache()
        if self._files and changed is not None and not self.is_stale and self._files.are_plain_files(changed):
            files = self._files.after(changed)
        else:
            changed = None
            files = self._fresh_files(cache)
        log = self._audit.read(files, self._history)
        context = self._context(files, log, (*findings, *leftover_findings(self._root)))
        self._snapshot = read_store(
            self._narrow_watch.with_assumed(with_external_files(context)),
            previous=self._snapshot,
            progress=progress,
            recall=cache.recall if cache else None,
            changed=changed,
        )
        self._files = files
        self.is_stale = False
        self._unsaved_cache = cache
        if not progress:
            self.save_cache()
        return self._snapshot

    def _load_cache(self) -> "ParseCache":
        from memtui.store.cache.parsed import ParseCache  # late: an agent's append does not wait for msgspec

        return ParseCache(self._root)

    def _fresh_files(self, cache: "ParseCache | None") -> DiskFiles:
        """Start a look at every file. Texts from the last read, or from the cache, are used if unchanged."""
        if self._files:
            return DiskFiles(self._root, self._files.seen)
        return DiskFiles(self._root, cache.seen if cache else {})

    def save_cache(self) -> None:
        cache = self._unsaved_cache
        self._unsaved_cache = None
        if cache and self._snapshot and self._files:
            cache.save(self._snapshot, self._files.settled())

    def forget_files(self) -> None:
        """Make the next read open every file: a rewrite within one clock tick keeps the file's signature."""
        self._files = None

    def read_for_start_up(self) -> Snapshot:
        """Read all that an agent's start-up text depends on. That leaves out the derived proposals."""
        findings = (*self.recover(), *leftover_findings(self._root))
        cache = self._load_cache()
        files = DiskFiles(self._root, cache.seen)
        context = self._context(files, self._audit.read(files, self._history), findings)
        snapshot = read_files(with_external_files(context), recall=cache.recall).as_written()
        cache.save(snapshot, files.settled())
        return snapshot

    def read_partial(self, names: Sequence[str] | None) -> Snapshot:
        """Read only the named memories, or all if `names` is None, and not the audit log.

        It is for an agent's append, whose cost must not grow with the store.
        """
        if names is not None:
            context = self.bare_context()
            part = read_named(with_external_files(context) if names else context, names)
            if part:
                return part
        cache = self._load_cache()
        files = DiskFiles(self._root, cache.seen)
        context = self._context(files, AuditLog(), for_append=True)
        reading = read_files(with_external_files(context), recall=cache.recall)
        snapshot = reading.completed() if names is None else reading.as_written()
        cache.save(snapshot, files.settled())
        return snapshot

    def bare_context(self) -> StoreContext:
        """Return the files and the config, with no audit log. No memory is read."""
        return self._context(DiskFiles(self._root), AuditLog(), for_append=True)

    def _context(
        self, files: DiskFiles, audit: AuditLog, findings: tuple[Finding, ...] = (), for_append: bool = False
    ) -> StoreContext:
        loaded = load_config(files, cap_error)
        findings += loaded.findings
        read_only = loaded.why_read_only(for_append)
        repository = repository_to_ask_about(self._root)
        if repository:
            # Until it is answered, a note might be written to the wrong repository.
            question = outside_folder(CONFIG_PATH, "state.repo", repository.as_posix())
            findings += (question,)
            read_only = read_only or f"the store is read-only: {question}"
        return StoreContext(
            files=files,
            history=self._history,
            config=loaded.config,
            audit=audit,
            now=self._clock(),
            machine=describe_machine(self._root),
            trust=DiskTrust(),
            findings=findings,
            read_only=read_only,
            mcp_definitions=_mcp_definitions,
            sessions=self.sessions,
        )

    def knows(self, paths: Collection[str]) -> bool:
        """Tell whether the Snapshot has these files and folders as they are on disk."""
        return self._files is not None and not self.is_stale and self._files.is_current(paths)

    def paths_to_watch(self) -> WatchedPaths:
        """Return the paths that hold the current Snapshot's memory. Any thread may call it."""
        snapshot = self._snapshot
        if snapshot and snapshot is not self._watched_snapshot:
            self._watched_paths = _paths_to_watch(snapshot)
            self._watched_snapshot = snapshot
        return self._watched_paths


def _mcp_definitions() -> Sequence[Mapping[str, object]]:
    from memtui.agent_tools.tools import definitions  # late: only the budget of a connected store counts them

    return definitions()


def _paths_to_watch(snapshot: Snapshot) -> WatchedPaths:
    folders = {HOME}
    files = {f".git/refs/notes/{OWN_REF}"}
    for layout in layouts_of(snapshot):
        folders.update(layout.folders)
        files.update(layout.single_files)
        if layout.rule_places.skills_folder:
            folders.add(layout.rule_places.skills_folder)
    if snapshot.context.watch.is_watching:
        files.update(snapshot.instructions(), (settings.path for settings in all_tool_settings()))
    prefixes = tuple(folder + "/" for folder in folders)
    files.update(path for path in snapshot.parsed_files if not path.startswith(prefixes))
    return WatchedPaths(sorted(folders), sorted(files))
