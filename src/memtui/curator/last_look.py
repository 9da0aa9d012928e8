"""Work out what is new since a person's last look, or since a time that they type.

It may be used on any thread. The first look starts a week back, so that it has something to show.
"""

import secrets
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from memtui.curator.looks import BranchLook, find_look
from memtui.errors import WriteFailed
from memtui.model.audit import AuditEntry
from memtui.model.change import REDACTED, Actor, Edit
from memtui.model.earlier import Basis, Earlier
from memtui.model.paths import AUDIT
from memtui.model.snapshot import Snapshot
from memtui.queries.changes import seeing
from memtui.queries.changes.comparing import changed_texts, find_changes
from memtui.queries.changes.period import differs, earlier_at, with_known_texts
from memtui.queries.changes.rows import Changes
from memtui.queries.changes.texts import is_unreadable, text_of, watched_files, with_texts
from memtui.queries.period_start import start_of
from memtui.store.baseline import Baseline, Damaged, Look, Step, baseline_path, open_baseline
from memtui.store.repositories import Repositories
from memtui.text.content import Text
from memtui.text.secrets.detection import without_secrets

if TYPE_CHECKING:
    from memtui.actions.engine.plan import Plan

FIRST_PERIOD = timedelta(days=7)
_DAMAGED = "The record of your last look was damaged, so this list starts again."


class LastLook:
    def __init__(self, root: Path, actor: Actor, git: Repositories) -> None:
        self._root = root
        self._actor = actor
        self._git = git
        self._path = baseline_path(root, actor.email or actor.name)

    # What is new

    def changes(
        self, snapshot: Snapshot, since: str = "", pause: Callable[[], None] = lambda: None
    ) -> Changes:
        """List what is new since the last look, or since a typed date, time ago or git ref."""
        return find_changes(snapshot, self.earlier(snapshot, since), pause)

    def earlier(self, snapshot: Snapshot, since: str = "", unless_taken: timedelta | None = None) -> Earlier:
        """Return the state to compare with. A person's first call takes the baseline.

        With `unless_taken`, it takes none: if there is none yet, it goes that far back.
        """
        if since.strip():
            return self._period(snapshot, since)
        if self._actor.is_agent or (unless_taken and not self._path.exists()):
            return self._without_baseline(snapshot, unless_taken or FIRST_PERIOD)
        try:
            with self._open(snapshot) as seen:
                return self._compare(seen, snapshot)
        except Damaged:
            with suppress(Damaged, WriteFailed), self._open(snapshot) as seen:
                seen.look.gap = _DAMAGED
                return self._compare(seen, snapshot)
            gap = _DAMAGED
        except WriteFailed as error:
            gap = f"memtui {error}."
        return replace(self._without_baseline(snapshot, FIRST_PERIOD), gap=gap)

    def _period(self, snapshot: Snapshot, since: str) -> Earlier:
        period = earlier_at(snapshot, *start_of(snapshot, since))
        if self._actor.is_agent or not self._path.exists():
            return period
        last_look = self.earlier(snapshot)
        private = snapshot.context.private_files(last_look.texts) if period.commit else last_look.texts
        return with_known_texts(period, last_look, private)

    def _without_baseline(self, snapshot: Snapshot, period: timedelta) -> Earlier:
        """Go back to the person's last mark, which may be from another clone, or else by `period`."""
        marks = [entry.time for entry in self._own_entries(snapshot) if entry.action == seeing.MARK_READ]
        time = marks[-1] if marks else snapshot.context.now - period
        earlier = earlier_at(snapshot, time, self._git.last_before(time))
        return replace(earlier, is_last_look=True, is_assumed=not marks)

    def _first_period(self, snapshot: Snapshot) -> Earlier:
        """Go back a week. If that was a quiet one, show the last week in which memory was committed."""
        earlier = self._without_baseline(snapshot, FIRST_PERIOD)
        if earlier.touched or not earlier.is_assumed or self._changed_by_others(snapshot, earlier):
            return earlier
        histories = self._git.file_histories(watched_files(snapshot)).values()
        times = [each.last.time for each in histories if not each.last.is_cut_off]
        if not times:
            return earlier
        last_busy = self._without_baseline(snapshot, snapshot.context.now - max(times) + FIRST_PERIOD)
        return last_busy if last_busy.texts else earlier

    def _own_entries(self, snapshot: Snapshot, since: datetime | None = None) -> list[AuditEntry]:
        own = [entry for entry in snapshot.context.audit.in_effect if entry.actor == str(self._actor)]
        return [entry for entry in own if not since or entry.time >= since]

    def _changed_by_others(self, snapshot: Snapshot, earlier: Earlier) -> dict[str, Text | None]:
        """Return the earlier texts, except for the files that only the person has changed."""
        own = self._own_entries(snapshot, earlier.time)
        return {
            path: text
            for path, text in earlier.texts.items()
            if not (own and seeing.is_own_work(text, text_of(snapshot, path), path, own))
        }

    def _compare(self, seen: BranchLook, snapshot: Snapshot, only: Collection[str] | None = None) -> Earlier:
        look = seen.look
        paths = {*watched_files(snapshot), *look.versions} if only is None else only
        texts = {}
        for path in paths:
            text = text_of(snapshot, path)
            if not seen.has_seen(path, text) and (text or not is_unreadable(snapshot, path)):
                texts[path] = seen.text(path)
        return Earlier(
            time=look.time,
            basis=Basis.MARK,
            commit=look.commit,
            texts=dict(sorted(texts.items())),
            touched=frozenset(look.touched if only is None else look.touched & set(only)),
            kept=frozenset(look.kept),
            gap=look.gap,
            is_assumed=look.is_assumed,
            is_last_look=True,
            person=str(self._actor),
        )

    # The baseline

    @contextmanager
    def _open(self, snapshot: Snapshot) -> Iterator[BranchLook]:
        branch = self._git.branch() or str(self._root)
        head = self._git.resolve("HEAD")
        with open_baseline(self._path) as baseline:
            seen = find_look(baseline, branch, self._git) or self._first_look(baseline, branch, snapshot)
            seen.look.head = head.sha if head else ""
            yield seen

    def _first_look(self, baseline: Baseline, branch: str, snapshot: Snapshot) -> BranchLook:
        """Start the baseline. The store of a while ago counts as seen, and so does the person's own work."""
        earlier = self._first_period(snapshot)
        own = self._own_entries(snapshot, earlier.time)
        texts = {
            path: _without_redacted(text, text_of(snapshot, path))
            for path, text in self._changed_by_others(snapshot, earlier).items()
        }
        edits = {path: edit for path in texts if (edit := seeing.last_edit_by(snapshot, path, own))}
        before = with_texts(snapshot, {path: edit.before for path, edit in edits.items()})
        texts |= _with_edits(before, {path: texts[path] for path in edits}, edits)
        look = Look(earlier.time, earlier.commit, touched=set(earlier.touched), gap=earlier.gap)
        look.is_assumed = earlier.is_assumed
        seen = BranchLook(baseline, branch, look)
        seen.assume({**watched_files(snapshot), **texts})
        if own:
            changes = changed_texts(snapshot, replace(earlier, texts=texts))
            settled = seeing.rows_settled_by(own, changes.rows)
            if settled:
                seen.see("", seeing.seen_after_keeping(changes, settled))
        return seen

    # Keeping

    def keep(self, changes: Changes, keys: Collection[str], now: datetime) -> str:
        """Take rows off the list for good. Return the name by which `take_back` undoes that."""
        if not changes.earlier.is_last_look:
            chosen = {(row.happening.is_loss, row.path, row.title) for row in changes.rows if row.key in keys}
            changes = self.changes(changes.after)
            keys = [row.key for row in changes.rows if (row.happening.is_loss, row.path, row.title) in chosen]
        step = secrets.token_hex(8)
        try:
            with self._open(changes.after) as seen:
                # Another app, or an earlier key, may have kept more since the list was made.
                earlier = changes.earlier
                texts = {path: seen.text(path) for path in earlier.texts}
                current = replace(changes, earlier=replace(earlier, texts=texts))
                seen.see(step, seeing.seen_after_keeping(current, keys), now)
        except Damaged:
            raise WriteFailed("the record of your last look was damaged; look at the list again") from None
        return step

    def take_back(self, snapshot: Snapshot, step: str) -> None:
        with suppress(Damaged), self._open(snapshot) as seen:
            found = seen.step_named(step)
            if found:
                seen.take_back(found, seeing.Seen(seen.texts_before(found)))

    def _keep_all(self, shown: Snapshot, entry: AuditEntry) -> None:
        """Count all that `shown` has as seen. Undoing the audit entry takes that back."""
        with suppress(Damaged, WriteFailed), self._open(shown) as seen:
            earlier = self._compare(seen, shown)
            texts = {path: text_of(shown, path) for path in {*earlier.texts, *earlier.touched}}
            seen.see(entry.id, seeing.Seen(texts, is_all=True), entry.time)

    def note_own_change(self, before: Snapshot, plan: "Plan", entry: AuditEntry) -> None:
        """Count what the person has just written, approved or marked as seen."""
        from memtui.actions.changes.mark_read import MarkRead  # late: reading needs no planner
        from memtui.actions.changes.revert import RevertChanges

        intent, change = plan.intent, plan.change
        if isinstance(intent, MarkRead):
            self._keep_all(intent.shown, entry)
            return
        if not self._path.exists() or change.purges:
            return
        edits = {before.own_name(edit.path): edit for edit in change.edits}
        with suppress(Damaged, WriteFailed), self._open(before) as seen:
            undone = seen.step_named(change.undoes) if change.undoes else None
            if undone:
                seen.take_back(undone, _seen_after_undo(seen, undone, before, edits), entry.id)
                return
            if isinstance(intent, RevertChanges) and intent.is_back_to_last_look:
                seen.see(entry.id, seeing.Seen())
                return
            kept = self._kept_by(seen, before, entry)
            texts = dict(kept.texts)
            known = {}
            for path, edit in edits.items():
                if not path.startswith(AUDIT) and (path in seen.look.versions or not edit.before):
                    known[path] = texts.get(path, seen.text(path))
                elif path in texts or not edit.after or path not in before.parsed_files:
                    texts[path] = edit.after
            texts |= _with_edits(before, known, edits)
            keys = _kept_again(before, known, texts, edits, seen.look.kept | kept.kept)
            seen.see(entry.id, seeing.Seen(texts, kept.kept | keys))

    def _kept_by(self, seen: BranchLook, before: Snapshot, entry: AuditEntry) -> seeing.Seen:
        """Keep the changes to the memories that an entry names: the person has looked at those."""
        subjects = entry.subjects + entry.attestations
        paths = {path for subject in subjects for path in (subject.path, subject.old_path) if path}
        earlier = self._compare(seen, before, only=paths)
        if not earlier.texts and not earlier.touched:
            return seeing.Seen()
        changes = changed_texts(before, earlier)
        keys = seeing.rows_settled_by([entry], changes.rows) | seeing.rows_replaced_by(entry, changes.rows)
        return seeing.seen_after_keeping(changes, keys) if keys else seeing.Seen()


def _seen_after_undo(
    seen: BranchLook, undone: Step, before: Snapshot, edits: Mapping[str, Edit]
) -> seeing.Seen:
    """Go back to what was seen then. A file that was seen since has the change in it, so that is edited."""
    known = {path: seen.text(path) for path in edits if path in undone.after}
    texts = seen.texts_before(undone)
    texts |= _with_edits(before, {path: known[path] for path in known.keys() - texts.keys()}, edits)
    return seeing.Seen(texts, _kept_again(before, known, texts, edits, seen.look.kept - undone.kept))


def _with_edits(
    before: Snapshot, seen: Mapping[str, Text | None], edits: Mapping[str, Edit]
) -> dict[str, Text | None]:
    """Make a person's edits in the texts that they have seen, and leave what others changed to review."""
    earlier = _earlier(before, seen)
    rows = find_changes(before, earlier).rows if earlier.texts else ()
    return {
        path: seeing.seen_after_edit(text, edits[path], [row for row in rows if row.path == path])
        for path, text in seen.items()
    }


def _kept_again(
    before: Snapshot,
    seen_before: Mapping[str, Text | None],
    seen_after: Mapping[str, Text | None],
    edits: Mapping[str, Edit],
    kept: Collection[str],
) -> frozenset[str]:
    """Return the new keys of the kept rows. A key goes by the row's text, so an edit changes it."""
    rows = changed_texts(before, _earlier(before, seen_before)).rows if kept else ()
    places = {(row.happening, row.path, row.id) for row in rows if row.key in kept}
    if not places:
        return frozenset()
    after = with_texts(before, {path: edits[path].after for path in seen_before})
    rows = changed_texts(after, _earlier(after, {path: seen_after[path] for path in seen_before})).rows
    return frozenset(row.key for row in rows if (row.happening, row.path, row.id) in places)


def _earlier(snapshot: Snapshot, seen: Mapping[str, Text | None]) -> Earlier:
    texts = {path: text for path, text in seen.items() if differs(text, text_of(snapshot, path))}
    return Earlier(time=snapshot.context.now, basis=Basis.MARK, texts=texts)


def _without_redacted(old: Text | None, now: Text | None) -> Text | None:
    """Mask a secret that has been redacted since. Git still has it, but the baseline must not."""
    if old and now and REDACTED in now.content and differs(old, now):
        return replace(old, content=without_secrets(old.content))
    return old
