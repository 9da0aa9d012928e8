"""Find the text that audit entries name but do not hold: in the files, in other entries, or in git."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import field
from functools import cached_property, partial

from memtui.errors import Conflict
from memtui.frozen import frozen
from memtui.model.audit_entry import AuditEntry
from memtui.model.ports import Files, History, Unreadable
from memtui.text.content import Text, split_lines, text_sha256
from memtui.text.diff import FileDiff
from memtui.text.short_diff.filling import filled
from memtui.text.spans import Haystack, Span

_COMMITS_SEARCHED = 10


@frozen
class TextSources:
    """Where to look for a text that an entry names. Without them, only the entries are searched."""

    files: Files | None = None
    history: History | None = None
    kept: dict[str, str] = field(default_factory=dict)
    """The kept texts that were found before, by their hashes. It lasts from one read to the next."""


def stored_lines(diffs: Sequence[FileDiff]) -> list[str]:
    """Return the changed lines that these diffs hold in the shared log."""
    hunks = [hunk for diff in diffs if not diff.private for hunk in diff.hunks or ()]
    return [line for hunk in hunks for line in hunk.removed + hunk.added]


class LoggedTexts:
    def __init__(self, by_id: Mapping[str, AuditEntry], sources: TextSources) -> None:
        """`by_id` has the entries in their order."""
        self._by_id = by_id
        self._sources = sources
        self._current: dict[str, Haystack] = {}
        self._stored: dict[str, Haystack] = {}
        self._committed: dict[str, list[Haystack]] = {}
        self._blobs: dict[str, Haystack] = {}
        self._filled: dict[str, tuple[FileDiff, ...]] = {}
        # The walk back through the log goes only as far as it must, and any thread may continue it.
        self._walk_lock = threading.Lock()
        self._walk: Iterator[tuple[str, tuple[FileDiff, ...]]] | None = None
        self._walked: dict[str, tuple[FileDiff, ...]] = {}

    def chain(self, entry: AuditEntry) -> list[AuditEntry]:
        """List an entry, the one that it undoes or redoes, and so on back to the first change."""
        chain = {entry.id: entry}
        while entry.undoes in self._by_id and entry.undoes not in chain:
            entry = self._by_id[entry.undoes]
            chain[entry.id] = entry
        return list(chain.values())

    def diffs(self, entry: AuditEntry, asks_git: bool) -> tuple[FileDiff, ...]:
        if _are_whole(entry.files):
            return entry.files
        if entry.id not in self._filled:
            diffs = self._fill(entry, entry.files, {})
            if not _are_whole(diffs):
                diffs = self._as_walked(entry) or diffs
            self._filled[entry.id] = diffs
        diffs = self._filled[entry.id]
        if asks_git:
            return self._fill(entry, diffs, {}, asks_git=True)
        return diffs

    def whole_text(self, entry: AuditEntry, diff: FileDiff) -> str | None:
        """Return a text that the entry created, removed or kept, if it can be found."""
        if not diff.short:
            return diff.whole_text
        if not diff.kept:
            [alone] = self._fill(entry, [diff], {})  # the entry's other diffs may be of very long files
            if not alone.short:
                return alone.whole_text
            return self.diffs(entry, asks_git=False)[entry.files.index(diff)].whole_text
        sha256 = diff.after_sha256 or ""
        if sha256 not in self._sources.kept:
            [whole] = self._fill(entry, [diff], {}, asks_git=True)
            text = whole.whole_text
            if text is None or text_sha256(text) != sha256:
                return None
            self._sources.kept[sha256] = text
        return self._sources.kept[sha256]

    def _fill(
        self,
        entry: AuditEntry,
        diffs: Sequence[FileDiff],
        earlier: Mapping[str, Haystack],
        asks_git: bool = False,
    ) -> tuple[FileDiff, ...]:
        """Fill diffs of the entry. `earlier` has files as they were when it was written."""
        result = []
        for diff in diffs:
            if diff.short:
                search = partial(self._search, entry, diff.path, earlier, asks_git)
                diff = filled(diff, search, earlier.get(diff.path) or self._file(diff.path))
            result.append(diff)
        return tuple(result)

    def _search(
        self, entry: AuditEntry, own_path: str, earlier: Mapping[str, Haystack], asks_git: bool, span: Span
    ) -> Iterator[Haystack]:
        paths = [own_path]
        if span.place.path:
            paths.append(span.place.path)
        yield from (earlier[path] for path in paths if path in earlier)
        yield from map(self._file, paths)
        yield from map(self._stored_in, self.chain(entry))
        if asks_git:
            if span.place.blob:
                yield self._blob(entry, span.place.blob)
            for path in paths:
                yield from self._committed_versions(path)

    def _read(self, path: str) -> Text | None:
        with suppress(Unreadable):
            if self._sources.files:
                return self._sources.files.read(path)
        return None

    def _file(self, path: str) -> Haystack:
        if path not in self._current:
            self._current[path] = _haystack(self._read(path))
        return self._current[path]

    def _stored_in(self, entry: AuditEntry) -> Haystack:
        if entry.id not in self._stored:
            self._stored[entry.id] = Haystack(stored_lines(entry.files))
        return self._stored[entry.id]

    def _blob(self, entry: AuditEntry, blob: str) -> Haystack:
        """Return a git blob's lines. One call to git gets all the entry's blobs."""
        if blob not in self._blobs:
            spans = [span for diff in entry.kept for hunk in diff.short for span in hunk.spans]
            blobs = {blob, *(span.place.blob for span in spans if span.place.blob)}
            texts = self._sources.history.blob_texts(blobs) if self._sources.history else {}
            self._blobs.update({name: _haystack(texts.get(name)) for name in blobs})
        return self._blobs[blob]

    def _committed_versions(self, path: str) -> list[Haystack]:
        history = self._sources.history
        if history and path not in self._committed:
            commits = history.commits(path, _COMMITS_SEARCHED)
            self._committed[path] = [_haystack(history.text_at(commit, path)) for commit in commits]
        return self._committed.get(path, [])

    # Text that memtui has changed or moved again since

    def _as_walked(self, entry: AuditEntry) -> tuple[FileDiff, ...] | None:
        with self._walk_lock:
            if entry.id not in self._walked:
                # It is started late because it refers to this object, which is then not freed at once.
                self._walk = self._walk or self._walk_back()
                for entry_id, diffs in self._walk:
                    self._walked[entry_id] = diffs
                    if entry_id == entry.id:
                        break
            return self._walked.get(entry.id)

    @cached_property
    def _paths_with_spans(self) -> set[str]:
        paths: set[str] = set()
        for entry in self._by_id.values():
            for diff in entry.files:
                for hunk in diff.short:
                    paths.update(path for span in hunk.spans for path in (diff.path, span.place.path))
        return paths

    def _walk_back(self) -> Iterator[tuple[str, tuple[FileDiff, ...]]]:
        """Fill each entry, newest first, from the files as they are once the later ones are taken back."""
        texts: dict[str, Text | None] = {}
        earlier: dict[str, Haystack] = {}
        for entry in reversed(list(self._by_id.values())):
            if not any(diff.path in self._paths_with_spans for diff in entry.files):
                continue
            diffs = self._fill(entry, entry.files, earlier)
            yield entry.id, diffs
            for diff in diffs:
                if diff.path in self._paths_with_spans:
                    after = texts[diff.path] if diff.path in texts else self._read(diff.path)
                    texts[diff.path] = text_before(diff, after) or after
                    earlier[diff.path] = _haystack(texts[diff.path])


def text_before(diff: FileDiff, text_after: Text | None) -> Text | None:
    """Undo a diff. Return None if the file did not exist before it, or its text cannot be worked out."""
    from memtui.text.patch.apply import apply_diff  # late: most runs undo nothing

    if diff.hunks is None or diff.short or diff.verb == "created":
        return None
    if diff.verb == "removed":
        return Text(diff.whole_text or "")
    try:
        return apply_diff(diff.inverted(), text_after)
    except Conflict:
        return None


def _are_whole(diffs: Sequence[FileDiff]) -> bool:
    return not any(diff.short for diff in diffs)


def _haystack(text: Text | None) -> Haystack:
    return Haystack(split_lines(text.content) if text else [])
