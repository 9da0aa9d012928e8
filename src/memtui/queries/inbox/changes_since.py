"""The memory that has changed since a person last marked the brief read, or since any moment."""

import json
from dataclasses import astuple, dataclass, replace
from datetime import datetime, timedelta

from memtui.layouts.registry import detect_layouts
from memtui.model.change import Actor
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.paths import BOOKMARKS
from memtui.model.ports import Unreadable
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.differences import Attribution, Difference, Event, SeenMemory, differences
from memtui.snapshot.reading import read_text
from memtui.text.content import text_sha256

READ = "brief"
_FIRST_LOOK = timedelta(hours=24)


@dataclass(frozen=True)
class RecentChange:
    difference: Difference
    who: str
    how: str


@dataclass(frozen=True)
class RecentChanges:
    since: datetime
    basis: str
    """`mark`, `git` or `dates`: what the store is compared with. Dates alone show only what was added."""
    items: tuple[RecentChange, ...]
    """Policy first, then by who."""


def watched(snapshot: Snapshot) -> list[Memory]:
    return [
        memory for memory in snapshot.memories if not memory.is_archived and memory.layer is not Layer.INDEX
    ]


def bookmark_path(actor: Actor) -> str:
    return f"{BOOKMARKS}/{text_sha256(actor.email or actor.name)[:16]}.jsonl"


def format_bookmark(snapshot: Snapshot, now: datetime) -> str:
    """The time, then a line to a memory. It stays in this clone: it is a copy of nearly the whole store."""
    seen = (
        replace(SeenMemory.of(m), text=None if m.layer is Layer.SCRATCH else m.text)
        for m in watched(snapshot)
    )
    return "".join(
        json.dumps(line) + "\n" for line in (now.isoformat(timespec="seconds"), *map(astuple, seen))
    )


def _bookmark(snapshot: Snapshot, actor: Actor, time: datetime) -> list[SeenMemory] | None:
    """None unless it is of the mark made at `time`, which may have been made in another clone."""
    try:
        text = snapshot.context.files.read(bookmark_path(actor))
        stamp, *lines = map(json.loads, text.content.splitlines() if text else ["null"])
        return [SeenMemory(*line) for line in lines] if stamp == time.isoformat(timespec="seconds") else None
    except (Unreadable, ValueError, TypeError):
        return None


def changes_since(snapshot: Snapshot, actor: Actor, since: datetime | None = None) -> RecentChanges:
    marks = (
        e for e in reversed(snapshot.context.audit.in_effect) if e.action == READ and e.actor == str(actor)
    )
    mark = None if since else next(marks, None)
    since = since or (mark.time if mark else snapshot.context.now - _FIRST_LOOK)
    if mark and (seen := _bookmark(snapshot, actor, since)) is not None:
        basis, found = "mark", list(differences(snapshot, seen, watched(snapshot)))
    else:
        basis, found = _from_records(snapshot, since)
    attribution = Attribution(snapshot, since)
    items = [RecentChange(d, *attribution.of(d)) for d in found if d.event is not Event.UNCHANGED]
    items.sort(key=lambda item: (-item.difference.layer.rank, item.who.casefold()))
    return RecentChanges(since, basis, tuple(items))


def _from_records(snapshot: Snapshot, since: datetime) -> tuple[str, list[Difference]]:
    """Git, for the files that it tracks. For the rest, and for the time before its first commit, dates."""
    history, members = snapshot.context.history, watched(snapshot)
    base = history.last_before(since)
    found: list[Difference] = []
    if base:
        layouts, paths = detect_layouts(snapshot.context), history.changed_since(base)
        claimed = sorted(path for path in paths if any(layout.claims(path) for layout in layouts))
        parsed_files = (read_text(layouts, path, history.text_at(base, path)) for path in claimed)
        seen = [
            SeenMemory.of(m)
            for r in parsed_files
            for m in r.memories
            if not m.is_archived and m.layer is not Layer.INDEX
        ]
        found = [
            d
            for d in differences(snapshot, seen, [m for m in members if m.path in paths])
            if d.event is not Event.UNCHANGED
        ]
    recent = [m for m in members if m.created and m.created >= since.date()]
    if base and base.time <= since:
        ignored = snapshot.context.private_files({memory.path for memory in recent})
        recent = [memory for memory in recent if memory.path in ignored]
    else:
        found += _audited(snapshot, since, {difference.id for difference in found})
    known = {difference.id for difference in found}
    found += [Difference(Event.ADDED, None, memory) for memory in recent if memory.id not in known]
    return "git" if base else "dates", found


def _audited(snapshot: Snapshot, since: datetime, known: set[str]) -> list[Difference]:
    found = []
    for memory in snapshot.memories:
        record = snapshot.record_of(memory)
        entries = [e for e in record.entries if e.time >= since] if record and memory.id not in known else []
        if any(file.path == memory.path for entry in entries for file in entry.files):
            is_new = entries[0].meaning.adds_memory
            event = Event.REMOVED if memory.is_archived else Event.ADDED if is_new else Event.CHANGED
            found.append(
                Difference(
                    event, None if event is Event.ADDED else replace(SeenMemory.of(memory), text=None), memory
                )
            )
    return found
