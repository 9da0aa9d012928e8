"""Find who made each change, and when. It asks git, so no key may wait for it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from memtui.model.approvals import kind_of
from memtui.model.audit import AuditEntry
from memtui.model.memory import Memory
from memtui.model.ports import Commit
from memtui.queries.changes.rows import Authorship, ChangeRow, Changes, Happening, in_order
from memtui.queries.changes.seeing import FIT, is_own_work, leads_to
from memtui.queries.changes.texts import text_of
from memtui.queries.evidence.dates import Source, dates_of
from memtui.queries.lifecycle.differences import Attribution
from memtui.text.caching import cached_by_text
from memtui.text.content import Text, bare_lines, text_sha256
from memtui.text.passages import words_of

_MOST_SEARCHED = 12
"""How many of a file's latest commits are read, to find the one that made a change."""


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
        entries = changes.after.context.audit.entries
        self._own_entries = [entry for entry in entries if entry.actor == changes.earlier.person]
        self._own_paths = {diff.path for entry in self._own_entries for diff in entry.files}
        self._texts: dict[str, Mapping[str, Text | None]] = {}
        self._commits_by_others: dict[str, Sequence[Commit]] = {}

    def of(self, row: ChangeRow) -> Authorship:
        return replace(self._author_of(row), is_partly_moved=self._is_partly_moved(row))

    def _author_of(self, row: ChangeRow) -> Authorship:
        written = row.archived or (None if row.lost or row.returned else row.memory)
        entry = self._attribution.audit_entry_of(written)
        if written and entry and self._is_left_out(entry, written.path):
            entry = self._entry_before_own(written)
        if entry:
            return Authorship(entry.actor_name, entry.action, entry.time.date())
        found = self._from_git(row) or self._from_file(row)
        if row.happening is Happening.ADDED and row.memory and row.memory.author:
            return Authorship(row.memory.author, "", found.day or row.memory.created)
        return found

    # The audit log

    def _is_left_out(self, entry: AuditEntry, path: str) -> bool:
        """Tell whether it is the person's own edit. One that they made in another clone is in the row."""
        earlier = self._changes.earlier
        if entry.actor != earlier.person:
            return False
        return not is_own_work(
            earlier.texts.get(path), text_of(self._snapshot, path), path, self._own_entries
        )

    def _is_partly_moved(self, row: ChangeRow) -> bool:
        """Tell whether both sides of a row have a line, such as a pointer, that the person's fit wrote."""
        written = self._lines_from_fits.get(row.path)
        if not written or row.lost:
            return False
        return bool(written.intersection(bare_lines(row.before), bare_lines(row.after)))

    @cached_property
    def _lines_from_fits(self) -> dict[str, set[str]]:
        lines: dict[str, set[str]] = {}
        for entry in self._own_entries:
            if entry.action == FIT and entry.time >= self._changes.earlier.time:
                for diff in entry.files:
                    added = (line.rstrip() for hunk in diff.hunks or () for line in hunk.added)
                    lines.setdefault(diff.path, set()).update(filter(None, added))
        return lines

    def _entry_before_own(self, memory: Memory) -> AuditEntry | None:
        """Return another's recent entry for a memory, if only the person has changed its file since."""
        record, earlier = self._snapshot.record_of(memory), self._changes.earlier
        now = text_of(self._snapshot, memory.path)
        for entry in reversed(record.entries if record else ()):
            versions = [diff.after_sha256 for diff in entry.files if diff.path == memory.path]
            if versions and entry.actor != earlier.person and entry.time >= earlier.time:
                return entry if leads_to(versions[0], now, memory.path, self._own_entries) else None
        return None

    # Git

    def _from_git(self, row: ChangeRow) -> Authorship | None:
        path = self._cause_of(row)
        commits = self._commits_of(path)
        if not commits or not self._is_committed(row, path):
            return None
        if len(commits) == 1 and path not in self._own_paths:
            return _authorship_of(commits[0])
        if not row.lost and not any(side and side.is_entry for side in (row.was, row.memory)):
            return _authorship_of(commits[0])
        if row.memory and not row.lost and row.memory.ref in self._blamed:
            return self._blamed[row.memory.ref]
        added, removed = self._words_changed(row) if path == row.path else (set(), set())
        if added or removed:
            searched = commits[:_MOST_SEARCHED]
            commit = next((each for each in searched if self._has_change(each, path, added, removed)), None)
            if commit:
                return _authorship_of(commit)
            if len(searched) == len(commits):
                return Authorship()  # a merge did it, or it was never committed
        if len({commit.author for commit in commits}) == 1:
            return _authorship_of(commits[0], is_exact=len(commits) == 1)
        return Authorship("", f"one of {len(commits):,} commits", commits[0].time.date())

    def _commits_of(self, path: str) -> Sequence[Commit]:
        """List a file's commits in the period, except those that have only the person's own edits."""
        commits = self._commits.get(path, ())
        if path in self._own_paths and path not in self._commits_by_others:
            own = [each for each in commits[:_MOST_SEARCHED] if self._is_own_commit(each, path)]
            self._commits_by_others[path] = [commit for commit in commits if commit not in own]
        return self._commits_by_others.get(path, commits)

    def _is_own_commit(self, commit: Commit, path: str) -> bool:
        sides = self._sides_of(commit, path)
        return sides is not None and is_own_work(*sides, path, self._own_entries)

    def _words_changed(self, row: ChangeRow) -> tuple[set[str], set[str]]:
        """Return the lines or the rule that a row adds to its file, and those that it takes out."""
        if row.lost:
            rule = words_of(row.lost[0].shift.sentence)
            return set(), set() if rule in _words_in(text_of(self._snapshot, row.path)) else {rule}
        old, new = ({words_of(line) for line in text.splitlines()} - {""} for text in (row.before, row.after))
        return new - old, old - new

    def _has_change(self, commit: Commit, path: str, added: set[str], removed: set[str]) -> bool:
        sides = self._sides_of(commit, path)
        if not sides:
            return False
        old, new = map(_words_in, sides)
        return any(words in new and words not in old for words in added) or any(
            words in old and words not in new for words in removed
        )

    def _sides_of(self, commit: Commit, path: str) -> tuple[Text | None, Text | None] | None:
        """Return a file before and after a commit, or None if this clone lacks one of them."""
        old, new = self._texts_at(replace(commit, sha=f"{commit.sha}^")), self._texts_at(commit)
        return (old[path], new[path]) if path in old and path in new else None

    def _texts_at(self, commit: Commit) -> Mapping[str, Text | None]:
        """Read the changed files of a commit or of its parent together, since each call to git is slow."""
        if commit.sha not in self._texts:
            sha = commit.sha.removesuffix("^")
            paths = [
                path for path in self._changes.earlier.texts if _is_among(sha, self._commits.get(path, ()))
            ]
            self._texts[commit.sha] = self._history.texts_at(commit, paths)
        return self._texts[commit.sha]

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
            if stamp and stamp.source is Source.GIT and _is_among(stamp.commit, self._commits_of(entry.path)):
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
        committed = _words_in(text)
        if row.lost:
            return path == row.path and words_of(row.lost[0].shift.sentence) not in committed
        if row.memory:
            return words_of(row.after) in committed
        return words_of(row.before) not in committed

    # The file

    def _from_file(self, row: ChangeRow) -> Authorship:
        """Go by the time of the file, and by the session that wrote it, if a transcript shows that."""
        path = self._cause_of(row)
        text = text_of(self._snapshot, path)
        day = min(text.modified, self._snapshot.context.today) if text and text.modified else None
        if text and path in self._own_paths and self._was_last_written_by_person(path, text):
            day = None
        if row.happening is Happening.ADDED and row.memory:
            writer = self._snapshot.context.sessions.writer_of(row.memory)
            if writer and writer.client:
                return Authorship(writer.client, f"session {writer.session}", writer.day or day)
        return Authorship(day=day)

    def _was_last_written_by_person(self, path: str, text: Text) -> bool:
        entries = self._snapshot.context.audit.entries_with_text(text_sha256(text.content))
        return any(self._is_left_out(entry, path) for entry in entries[-1:])


def _words_in(text: Text | None) -> str:
    return _running_words(text.content) if text else ""


@cached_by_text(maxsize=4 * _MOST_SEARCHED)
def _running_words(content: str) -> str:
    return words_of(content)


def _authorship_of(commit: Commit, is_exact: bool = True) -> Authorship:
    how = f"commit {commit.sha}" if is_exact else f"commit {commit.sha} or an earlier one"
    return Authorship(commit.author, how, commit.time.date())


def _is_among(sha: str, commits: Sequence[Commit]) -> bool:
    return any(sha.startswith(commit.sha) for commit in commits)
