"""Compare a store with what it was, and list the changes. Every list of changes comes from here."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from memtui.layouts.file_reader import is_generated_file
from memtui.layouts.registry import layouts_of
from memtui.model.approvals import TextKind, kind_of
from memtui.model.earlier import Earlier
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.changes.lost_rules import lost_rules, unreached_notes
from memtui.queries.changes.rows import ChangeRow, Changes, Happening, LostRule, in_order
from memtui.queries.changes.texts import texts_in, with_texts
from memtui.queries.governance.returned import returned_text
from memtui.queries.lifecycle.differences import Difference, Event, SeenMemory, differences
from memtui.queries.reach.effect import effect_between
from memtui.queries.reach.wording import without_link_targets
from memtui.queries.similarity.scores import most_alike

_SAME_FILE_SCORE = 70
_MOST_COMPARED = 250_000
"""With more pairs of removed and added files than this, a file that was renamed and edited is two rows."""


def find_changes(snapshot: Snapshot, earlier: Earlier, pause: Callable[[], None] = lambda: None) -> Changes:
    """List all that is new. The rows have no authors yet, since `with_authors` must ask git.

    `pause` is called between the steps, and may block to let other work go first.
    """
    pause()
    changes = changed_texts(snapshot, earlier)
    effects = effect_between(changes.before, snapshot, earlier.texts, pause=pause) if earlier.texts else []
    pause()
    rules = lost_rules(changes.before, snapshot, effects)
    rows = _with_returned_text(snapshot, _with_lost_rules(changes, rules))
    rows = in_order([row for row in rows if row.key not in earlier.kept])
    return replace(
        changes, rows=rows, unreached=unreached_notes(changes.before, snapshot, effects, earlier.texts)
    )


def changed_texts(snapshot: Snapshot, earlier: Earlier) -> Changes:
    """List the texts that were added, changed, moved or removed, but not the effect of that."""
    before = with_texts(snapshot, earlier.texts)
    old, new = texts_in(before, earlier.texts), texts_in(snapshot, earlier.texts)
    old_by_place = {(memory.path, memory.id): memory for memory in old}
    rows: list[ChangeRow] = []
    for difference in differences(snapshot, [SeenMemory.of(memory) for memory in old], new):
        was = old_by_place[difference.was.path, difference.was.id] if difference.was else None
        rows += _row_for(difference, was)
    rows = _with_renames(_once_for_each_file([row for row in rows if not _is_regenerated(snapshot, row)]))
    rows += _touched_rows(snapshot, earlier.touched - {row.path for row in rows})
    return Changes(earlier=earlier, before=before, after=snapshot, rows=rows)


def _row_for(difference: Difference, was: Memory | None) -> Iterator[ChangeRow]:
    memory = difference.memory
    if was and difference.event is Event.REMOVED:
        archived = memory if memory and memory.is_archived else None
        yield ChangeRow(
            happening=Happening.REMOVED, title=was.title, path=was.path, was=was, archived=archived
        )
        return
    assert memory
    if not was:
        happening = Happening.ADDED
    elif was.text.split() != memory.text.split():
        happening = Happening.CHANGED
    elif (was.path, was.layer) != (memory.path, memory.layer):
        happening = Happening.MOVED
    else:
        return
    yield ChangeRow(happening=happening, title=memory.title, path=memory.path, was=was, memory=memory)


def _is_regenerated(snapshot: Snapshot, row: ChangeRow) -> bool:
    """Tell whether a row is an index as memtui wrote it. That only repeats what the other rows say."""
    index = row.memory
    if not index or index.layer is not Layer.INDEX:
        return False
    if not is_generated_file(layouts_of(snapshot), index.path):
        return False
    entries = snapshot.context.audit.entries_with_text(index.hash)
    diffs = (diff for entry in entries for diff in entry.files)
    return any(diff.path == index.path and diff.after_sha256 == index.hash for diff in diffs)


def _once_for_each_file(rows: list[ChangeRow]) -> list[ChangeRow]:
    """Join the two rows of a file that is both a note and an instruction."""
    instructions = {row.path for row in rows if _is_instruction_file(row.memory or row.was)}
    both = instructions & {row.path for row in rows if _is_whole_note(row.memory or row.was)}
    return [
        replace(row, is_instruction=True) if row.path in both else row
        for row in rows
        if not (row.path in both and _is_instruction_file(row.memory or row.was))
    ]


def _is_instruction_file(memory: Memory | None) -> bool:
    return memory is not None and kind_of(memory) is TextKind.FILE


def _with_renames(rows: list[ChangeRow]) -> list[ChangeRow]:
    """Join a removed file and an added one that is much like it."""
    removed = [row for row in rows if row.happening is Happening.REMOVED and not row.archived]
    removed = [row for row in removed if _is_whole_note(row.was)]
    added = [row for row in rows if row.happening is Happening.ADDED and _is_whole_note(row.memory)]
    if len(removed) * len(added) > _MOST_COMPARED:
        return rows
    joined: dict[str, ChangeRow | None] = {}
    bodies = [row.memory.body for row in added if row.memory]
    for row in removed:
        match = most_alike(row.was.body, bodies, _SAME_FILE_SCORE) if row.was and bodies else None
        if match:
            del bodies[match[0]]
            new = added.pop(match[0])
            joined[row.key] = None
            joined[new.key] = replace(new, happening=Happening.CHANGED, was=row.was)
    return list(filter(None, (joined.get(row.key, row) for row in rows)))


def _is_whole_note(memory: Memory | None) -> bool:
    return memory is not None and not memory.is_entry and not kind_of(memory)


def _touched_rows(snapshot: Snapshot, paths: frozenset[str]) -> Iterator[ChangeRow]:
    """Yield a row for each file of which only the time shows that it was written."""
    for path in sorted(paths):
        memories = [memory for memory in snapshot.by_path.get(path, ()) if not memory.is_archived]
        if not memories:
            continue
        memory = memories[0]
        if memory.is_entry:
            content = snapshot.context.content(path) or ""
            memory = replace(memory, id=path, title=path, text=content, line=1, line_count=None, layout="")
        yield ChangeRow(happening=Happening.CHANGED, title=memory.title, path=path, memory=memory)


def _with_lost_rules(changes: Changes, rules: Sequence[LostRule]) -> list[ChangeRow]:
    """Give each lost rule a row. The rules of a note or a decision that went as a whole share one row."""
    by_old_ref = {row.was.ref: row for row in changes.rows if row.was}
    # A group of rules is under its memory's ref, and a single rule under its place.
    groups: dict[str | tuple[str, int, str], list[LostRule]] = {}
    for rule in rules:
        holder = rule.shift.memory
        own_row = by_old_ref.get(holder.ref) if holder else None
        is_edited = own_row is not None and own_row.happening is Happening.CHANGED
        if holder and holder.layer not in (Layer.POLICY, Layer.INDEX) and not is_edited:
            groups.setdefault(holder.ref, []).append(rule)
        else:
            groups[rule.shift.path, rule.shift.passage.start, rule.shift.passage.text] = [rule]

    rows = {row.key: row for row in changes.rows}
    for name, group in groups.items():
        shift = group[0].shift
        own_row = by_old_ref.get(shift.memory.ref) if shift.memory else None
        if own_row and own_row.happening is Happening.REMOVED and isinstance(name, str):
            rows[own_row.key] = replace(own_row, lost=tuple(group))
            continue
        memory = None
        if own_row:
            memory = own_row.memory
        elif shift.memory:
            memory = changes.after.by_ref.get(shift.memory.ref)
        row = ChangeRow(
            happening=Happening.LOST,
            title=without_link_targets(shift.sentence),
            path=shift.path,
            was=shift.memory,
            memory=memory,
            lost=tuple(group),
        )
        rows[row.key] = row
    return list(rows.values())


def _with_returned_text(snapshot: Snapshot, rows: Sequence[ChangeRow]) -> list[ChangeRow]:
    """Add the retired text that is back. It is not listed a second time as something new."""
    returned = [
        ChangeRow(
            happening=Happening.RETURNED, title=item.title, path=item.path, memory=item.memory, returned=item
        )
        for item in returned_text(snapshot)
    ]
    refs = {row.memory.ref for row in returned if row.memory}

    def is_listed(row: ChangeRow) -> bool:
        return row.happening is Happening.ADDED and row.memory is not None and row.memory.ref in refs

    return returned + [row for row in rows if not is_listed(row)]
