"""Work out what a person has seen, once they keep some changes or make one themselves."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import field, replace

from memtui.errors import Conflict
from memtui.frozen import frozen
from memtui.layouts.registry import layouts_of
from memtui.model.approvals import WAS, kind_of
from memtui.model.audit import AuditEntry
from memtui.model.change import Edit
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.changes.own_edit import Unreviewed, with_own_edit
from memtui.queries.changes.period import differs
from memtui.queries.changes.rows import ChangeRow, Changes, Happening
from memtui.queries.changes.texts import text_of
from memtui.snapshot.reading import read_text
from memtui.text.content import Text, split_lines, text_sha256
from memtui.text.patch.apply import apply_diff
from memtui.text.put_back import with_entry, without_lines

REVERT = "revert"
MARK_READ = "brief"
FIT = "fit"
_APPROVING = ("accept", "approve")
_UNSEEN_EDITS = (REVERT, "fix", FIT, "tidy", "redact")
"""The audit actions that may name a memory whose text the person has not looked at."""


@frozen
class Seen:
    """What to add to a baseline."""

    texts: dict[str, Text | None] = field(default_factory=dict)
    kept: frozenset[str] = frozenset()
    """The keys of kept changes that are not in `texts`, since their files have other changes too."""
    is_all: bool = False
    """Nothing new is left."""


def seen_after_keeping(changes: Changes, keys: Collection[str]) -> Seen:
    """Move the kept changes into the earlier texts, and leave every other change of those files out."""
    earlier = changes.earlier
    chosen = [row for row in changes.rows if row.key in keys]
    left = [row for row in changes.rows if row.key not in keys and not row.returned]
    if not left:
        paths = {*earlier.texts, *earlier.touched}
        return Seen({path: text_of(changes.after, path) for path in paths}, is_all=True)
    still_new = {path for row in left for path in row.paths}
    # A lost rule is only known while the earlier text has it.
    with_lost_rules = {path for row in left if row.lost for path in row.paths}
    texts: dict[str, Text | None] = {}
    kept = set()
    for row in chosen:
        paths = row.paths & {*earlier.texts, *earlier.touched}
        if not paths & still_new:
            texts.update({path: text_of(changes.after, path) for path in paths})
        elif paths & with_lost_rules or not _is_about_entries(row):
            kept.add(row.key)
        else:
            for path in paths:
                texts[path] = _with_row(changes.after, row, path, texts.get(path, earlier.texts.get(path)))
    return Seen(texts, frozenset(kept))


def _is_about_entries(row: ChangeRow) -> bool:
    sides = [side for side in (row.was, row.memory) if side]
    is_plain = row.happening not in (Happening.LOST, Happening.RETURNED) and not row.lacks_earlier_text
    return is_plain and all(side.is_entry and not kind_of(side) for side in sides)


def _with_row(snapshot: Snapshot, row: ChangeRow, path: str, seen: Text | None) -> Text:
    """Make one entry's change in the text that was seen."""
    text = seen or Text("")
    entries = read_text(layouts_of(snapshot), path, text).memories
    old = next((entry for entry in entries if row.was and entry.hash == row.was.hash), None)
    new = row.memory if row.memory and row.memory.path == path else None
    if old and new:
        lines = split_lines(text.content)
        span = lines_of(old)
        lines[span.start : span.stop] = [new.text]
        return replace(text, content="".join(lines))
    if old:
        return replace(text, content=without_lines(text.content, lines_of(old)))
    if new and all(entry.hash != new.hash for entry in entries):
        content = snapshot.context.content(path) or ""
        spans = [lines_of(entry) for entry in entries]
        return replace(text, content=with_entry(content, lines_of(new), text.content, spans))
    return text


def lines_of(entry: Memory) -> range:
    return range(entry.line - 1, entry.line - 1 + (entry.line_count or 0))


def seen_after_edit(seen: Text | None, edit: Edit, rows: Sequence[ChangeRow]) -> Text | None:
    """Make the person's own edit in the text that they have seen. `rows` are what others changed in it."""
    if not edit.before or not edit.after or not differs(seen, edit.before):
        return edit.after
    if not seen:
        return None
    added = [row.memory for row in rows if row.happening in (Happening.ADDED, Happening.MOVED)]
    unreviewed = Unreviewed(
        lost_lines=[rule.shift.passage.start for row in rows for rule in row.lost],
        new_entries=[lines_of(memory) for memory in added if memory],
    )
    content = with_own_edit(seen.content, edit.before.content, edit.after.content, unreviewed)
    return replace(seen, content=content)


def last_edit_by(snapshot: Snapshot, path: str, entries: Sequence[AuditEntry]) -> Edit | None:
    """Return what these entries did to a file since anyone else wrote it, as far as the log can tell."""
    now = text = text_of(snapshot, path)
    for entry in reversed(entries):
        if not text or text_sha256(text.content) not in entry.text_hashes:
            continue
        for diff in snapshot.context.audit.diffs(entry):
            is_last = diff.path == path and text and diff.after_sha256 == text_sha256(text.content)
            if is_last and diff.verb == "changed" and diff.hunks:
                with suppress(Conflict):
                    text = apply_diff(diff.inverted(), text)
    return Edit(path, text, now) if differs(text, now) else None


def rows_settled_by(entries: Iterable[AuditEntry], rows: Sequence[ChangeRow]) -> set[str]:
    """Return the keys of the rows whose text a person approved, reviewed or wrote in these entries."""
    hashes: set[str] = set()
    removed: set[str] = set()
    for entry in entries:
        if entry.action in _UNSEEN_EDITS:
            continue
        subjects = entry.subjects + entry.attestations if entry.action in _APPROVING else entry.subjects
        for subject in subjects:
            hashes.add(subject.text_sha256)
            if not subject.text_sha256:
                removed.add(subject.marks.get(WAS, ""))
    keys = set()
    for row in rows:
        present = row.memory or row.archived
        if row.happening in (Happening.LOST, Happening.RETURNED):
            continue
        if (present and present.hash in hashes) or (not row.memory and row.was and row.was.hash in removed):
            keys.add(row.key)
    return keys


def rows_replaced_by(entry: AuditEntry, rows: Sequence[ChangeRow]) -> set[str]:
    """Return the keys of the rows whose memory a person has just edited, moved or archived."""
    if entry.action in _UNSEEN_EDITS:
        return set()
    places = {(subject.old_path or subject.path, subject.old_id or subject.id) for subject in entry.subjects}
    return {row.key for row in rows if row.memory and (row.memory.path, row.memory.id) in places}


def is_own_work(seen: Text | None, now: Text | None, path: str, entries: Iterable[AuditEntry]) -> bool:
    """Tell whether these entries alone lead from one text of a file to the other."""
    return leads_to(text_sha256(seen.content) if seen else None, now, path, entries)


def leads_to(version: str | None, now: Text | None, path: str, entries: Iterable[AuditEntry]) -> bool:
    """Tell the same of a text that is known only by its hash."""
    for entry in entries:
        if version and version not in entry.text_hashes:
            continue
        for diff in entry.files:
            if diff.path == path and diff.before_sha256 == version:
                version = diff.after_sha256
    return version == (text_sha256(now.content) if now else None)
