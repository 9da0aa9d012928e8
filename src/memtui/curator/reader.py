"""Keeps a store's Snapshot up with the disk, reading no more than has changed."""

import hashlib
import marshal
from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from memtui.layouts.registry import detect_layouts
from memtui.model.audit import AuditLog
from memtui.model.finding import Finding, outside_folder
from memtui.model.paths import AUDIT, CONFIG_PATH, HOME
from memtui.model.ports import OWN_REF, History
from memtui.model.snapshot import Snapshot, StoreContext
from memtui.queries.health.rules import findings_of, known_findings, lasting_findings
from memtui.snapshot.reading import Progress, read_named, read_store, with_external_files
from memtui.store.audit.files import AuditReader
from memtui.store.audit.trust import DiskTrust
from memtui.store.cache.parsed import ParseCache, recall_findings, save_findings
from memtui.store.config.loading import load_config
from memtui.store.disk import DiskFiles
from memtui.store.machine import describe_machine
from memtui.store.mounts import repository_to_ask_about
from memtui.store.writing import journal


class StoreReader:
    def __init__(self, root: Path, history: History, clock: Callable[[], datetime]) -> None:
        self._root, self._history, self._clock = root, history, clock
        self.snapshot: Snapshot | None = None
        self.is_stale = False
        self._audit = AuditReader()
        self._files: DiskFiles | None = None
        self._unsaved: Callable[[], None] | None = None
        self._places: tuple[Snapshot | None, tuple[list[str], list[str]]] = (None, ([], []))

    def read(
        self,
        findings: Sequence[Finding] = (),
        progress: Progress | None = None,
        changed: Collection[str] | None = None,
    ) -> Snapshot:
        """With `progress`, someone is waiting, so the cache is left for `save_cache`."""
        cache, earlier = None if self.snapshot else ParseCache(self._root), self._files
        if earlier and changed is not None and not self.is_stale and earlier.are_files(changed):
            files = earlier.after(changed)
        else:
            seen = earlier.seen if earlier else cache.seen if cache else {}
            changed, files = None, DiskFiles(self._root, seen)
        context = self._context(files, self._audit.read(files), (*findings, *journal.leftovers(self._root)))
        recall = cache.recall if cache else None
        self.snapshot = read_store(
            with_external_files(context), self.snapshot, progress, None, recall, changed
        )
        self._files, self.is_stale = files, False
        self._unsaved = partial(cache.save, self.snapshot, files) if cache else None
        if not progress:
            self.save_cache()
        return self.snapshot

    def save_cache(self) -> None:
        save, self._unsaved = self._unsaved, None
        if save:
            save()

    def _context(
        self, files: DiskFiles, audit: AuditLog, findings: tuple[Finding, ...] = (), for_append: bool = False
    ) -> StoreContext:
        loaded = load_config(files)
        findings += loaded.findings
        read_only = loaded.why_read_only(for_append)
        if folder := repository_to_ask_about(self._root):
            # Until it is answered, a note might be written to the wrong repository.
            question = outside_folder(CONFIG_PATH, "state.repo", folder.as_posix())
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
        )

    def distrust_times(self) -> None:
        """A rewrite within one tick of the clock leaves the same stat."""
        self._files = None

    def read_partial(self, names: Sequence[str] | None) -> Snapshot:
        """For an agent's append, whose cost must not grow with the store."""
        cache = ParseCache(self._root) if names is None else None
        files = DiskFiles(self._root, cache.seen if cache else {})
        context = self._context(files, AuditLog(), for_append=True)
        context = context if names == () else with_external_files(context)
        if not cache:
            return read_named(context, names or ())
        snapshot = read_store(context, recall=cache.recall)
        cache.save(snapshot, files)
        return snapshot

    def knows(self, paths: Collection[str]) -> bool:
        return self._files is not None and not self.is_stale and self._files.is_current(paths)

    def places(self) -> tuple[list[str], list[str]]:
        """The folders to watch, and the files outside them. It may be asked from any thread."""
        if (snapshot := self.snapshot) and snapshot is not self._places[0]:
            layouts = detect_layouts(snapshot.context)
            folders = sorted({HOME, *(folder for layout in layouts for folder in layout.folders)})
            inside = tuple(folder + "/" for folder in folders)
            files = {path for path in snapshot.parsed_files if not path.startswith(inside)}
            files.update([f".git/refs/notes/{OWN_REF}"], *(layout.single_files for layout in layouts))
            self._places = (snapshot, (folders, sorted(files)))
        return self._places[1]

    def findings(self, snapshot: Snapshot, rules: Collection[str], dismissed: bool) -> list[Finding]:
        """What was found in the same files before is taken from the cache."""
        files = self._files
        assert files
        settled = files.settled()
        if any(
            r.source is not settled.get(path, (None, None))[1] for path, r in snapshot.parsed_files.items()
        ):
            return findings_of(snapshot, rules, dismissed)
        paths = [path for path in (*snapshot.parsed_files, *files.walk(AUDIT)) if path in settled]
        signatures = hashlib.sha256(marshal.dumps([(path, settled[path][0]) for path in paths], 2)).digest()
        weights = [(profile.name, profile.bytes) for profile in snapshot.profiles]
        state = (signatures, snapshot.context.config, snapshot.cache_key, weights)
        known_findings(snapshot).update(recalled := recall_findings(self._root, state))
        found = findings_of(snapshot, rules, dismissed)
        if lasting_findings(snapshot).keys() - recalled.keys():
            save_findings(self._root, state, lasting_findings(snapshot))
        return found
