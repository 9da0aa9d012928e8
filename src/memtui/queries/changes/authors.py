"""Find who made each change, and when. It asks git, so no key may wait for it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from memtui.model.approvals import kind_of
from memtui.model.ports import Commit
from memtui.queries.changes.rows import Authorship, ChangeRow, Changes, Happening, in_order
from memtui.queries.changes.seeing import is_own_work
from memtui.queries.changes.texts import text_of
from memtui.queries.evidence.dates import Source, dates_of
from memtui.queries.lifecycle.differences import Attribution
from memtui.text.content import Text
from memtui.text.passages import words_of


def with_authors(changes: Changes) -> Changes:
    authors = _Authors(changes)
    return replace(changes, rows=in_order([replace(row, by=authors.of(row)) for row in changes.rows]))


class _Authors:
    """The audit log is asked first, then a new memory's byline, then git. In doubt, nobody is named."""

    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self._snapshot = changes.after
        self._history = changes.after.context.history
        self._attribution = Attribution(changes.after, changes.earlier.time)
        commit = changes.earlier.commit
        self._commits = self._history.commits_after(commit) if commit and changes.rows else {}

    def of(self, row: ChangeRow) -> Authorship:
        written = row.archived or (None if row.lost else row.memory)
        entry = self._attribution.audit_entry_of(written)
        if entry and not row.returned:
            return Authorship(entry.actor_name, entry.action, entry.time.date())
        found = self._from_git(row) or self._from_file(row)
        if row.happening is Happening.ADDED and row.memory and row.memory.author:
            return Authorship(row.memory.author, "", found.day or row.memory.created)
        return found

    def _from_git(self, row: ChangeRow) -> Authorship | None:
        path = self._cause_of(row)
        commits = self._commits.get(path, ())
        if not commits or not self._is_committed(row, path):
            return None
        if len(commits) == 1:
            return _authorship_of(commits[0])
        if row.memory and not row.lost and row.memory.is_entry:
            return self._blamed.get(row.memory.ref)
        is_whole_file = not row.lost and not (row.was and row.was.is_entry)
        if is_whole_file or len({commit.author for commit in commits}) == 1:
            return _authorship_of(commits[0], is_exact=is_whole_file)
        return Authorship("", f"one of {len(commits):,} commits", commits[0].time.date())

    def _cause_of(self, row: ChangeRow) -> str:
        """Return the file whose change made the row. For a rule, that may be an index that led to it."""
        route = row.lost[0].route if row.lost else ()
        return next((path for path in reversed(route) if path in self._changes.earlier.texts), row.path)

    @cached_property
    def _blamed(self) -> dict[str, Authorship]:
        """The last commit of each entry, in the files that several commits have changed."""
        memories = [row.memory for row in self._changes.rows if row.memory and not row.lost]
        entries = [memory for memory in memories if memory.is_entry and not kind_of(memory)]
        entries = [entry for entry in entries if len(self._commits.get(entry.path, ())) > 1]
        found = {}
        dates = dates_of(self._snapshot, entries)
        for entry in entries:
            stamp = dates[entry.ref].changed
            # An entry that only lost lines still has the commits from before the period.
            if stamp and stamp.source is Source.GIT and _is_among(stamp.commit, self._commits[entry.path]):
                author = stamp.authors[0] if stamp.authors else ""
                found[entry.ref] = Authorship(author, f"commit {stamp.commit[:7]}", stamp.day)
        return found

    @cached_property
    def _committed_texts(self) -> dict[str, Text | None]:
        """What HEAD has of the files that have both commits in the period and changes since."""
        head = self._history.resolve("HEAD")
        if not head:
            return {}
        paths = self._history.changed_since(head) & self._commits.keys() & self._changes.earlier.texts.keys()
        return dict(self._history.texts_at(head, paths)) if paths else {}

    def _is_committed(self, row: ChangeRow, path: str) -> bool:
        if path not in self._committed_texts:
            return True
        text = self._committed_texts[path]
        if is_own_work(text, text_of(self._snapshot, path), path, self._snapshot.context.audit.entries):
            return True  # all that has happened since the commit is in the audit log
        committed = words_of(text.content) if text else ""
        if row.lost:
            return path == row.path and words_of(row.lost[0].shift.sentence) not in committed
        if row.memory:
            return words_of(row.after) in committed
        return words_of(row.before) not in committed

    def _from_file(self, row: ChangeRow) -> Authorship:
        """Go by the time of the file, and by the session that wrote it, if a transcript shows that."""
        text = text_of(self._snapshot, self._cause_of(row))
        day = min(text.modified, self._snapshot.context.today) if text and text.modified else None
        if row.happening is Happening.ADDED and row.memory:
            writer = self._snapshot.context.sessions.writer_of(row.memory)
            if writer and writer.client:
                return Authorship(writer.client, f"session {writer.session}", writer.day or day)
        return Authorship(day=day)


def _authorship_of(commit: Commit, is_exact: bool = True) -> Authorship:
    how = f"commit {commit.sha}" if is_exact else f"commit {commit.sha} or an earlier one"
    return Authorship(commit.author, how, commit.time.date())


def _is_among(sha: str, commits: Sequence[Commit]) -> bool:
    return any(sha.startswith(commit.sha) for commit in commits)
