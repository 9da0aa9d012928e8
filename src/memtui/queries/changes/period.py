"""Work out what a store was at the start of a period, from git and from the times of its files."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import date, datetime

from memtui.layouts.registry import layouts_of
from memtui.model.earlier import Basis, Earlier
from memtui.model.paths import NOTES, STATE
from memtui.model.ports import Commit
from memtui.model.snapshot import Snapshot
from memtui.queries.changes.texts import is_unreadable, text_of, watched_files
from memtui.text.content import Text, text_sha256
from memtui.text.mentions import MARKDOWN_SUFFIXES
from memtui.text.put_back import without_lines

_NO_GIT = (
    "With no git history, only dates and file times show what is new, and nothing shows what was removed."
)


def earlier_at(snapshot: Snapshot, time: datetime, commit: Commit | None) -> Earlier:
    """Ask git about the files that it shares. For the others, go by their dates."""
    files = watched_files(snapshot)
    texts: dict[str, Text | None] = {}
    unknown = set(files)
    gap = _NO_GIT
    if commit:
        unknown = {path for path in files if path.startswith((f"{STATE}/", f"{NOTES}/"))}
        unknown.update(snapshot.context.private_files(files))
        paths = _changed_in_git(snapshot, commit, files) - unknown
        texts.update(snapshot.context.history.texts_at(commit, paths))
        gap = ""
        if paths - texts.keys():
            unknown |= (paths - texts.keys()) & files.keys()
            gap = "This clone lacks the earlier text of some files."
    touched = set()
    for path in unknown:
        if _has_new_memories(snapshot, path, time.date()):
            texts[path] = _without_new_memories(snapshot, path, files[path], time.date())
        elif _was_written_since(snapshot, path, files[path], time):
            touched.add(path)
    if commit and commit.time > time:
        gap = f"Git's history here starts on {commit.time:%Y-%m-%d}."
    return Earlier(
        time=time,
        basis=Basis.GIT if commit else Basis.DATES,
        commit=commit.sha if commit else "",
        texts={path: text for path, text in texts.items() if differs(text, text_of(snapshot, path))},
        touched=frozenset(touched),
        gap=gap,
    )


def differs(old: Text | None, new: Text | None) -> bool:
    return version_of(old) != version_of(new)


def version_of(text: Text | None) -> str:
    """Return a short name for a text, the same whatever its line ends are. No file has the name ""."""
    return text_sha256(text.content)[:20] if text else ""


def with_known_texts(period: Earlier, last_look: Earlier, private: Collection[str]) -> Earlier:
    """Fill in what the baseline knows of files that git does not have, if the period covers the last look."""
    if last_look.time < period.time:
        return period
    known = {path: text for path, text in last_look.texts.items() if path in private}
    known.update({path: text for path, text in period.texts.items() if text is None or path not in known})
    return replace(period, texts={**period.texts, **known})


def _changed_in_git(snapshot: Snapshot, commit: Commit, files: Mapping[str, Text]) -> set[str]:
    """Return the watched files that differ from the commit, and deleted ones that may have been memory."""
    layouts = layouts_of(snapshot)
    paths = set()
    for path in snapshot.context.history.changed_since(commit):
        may_be_memory = path.endswith(MARKDOWN_SUFFIXES) or any(layout.claims(path) for layout in layouts)
        if path in files or (may_be_memory and _has_left(snapshot, path)):
            paths.add(path)
    return paths


def _has_left(snapshot: Snapshot, path: str) -> bool:
    """Tell whether a file is deleted, or has been archived where it is."""
    if path in snapshot.by_path:
        return True
    return text_of(snapshot, path) is None and not is_unreadable(snapshot, path)


def _has_new_memories(snapshot: Snapshot, path: str, day: date) -> bool:
    return any(memory.created and memory.created >= day for memory in snapshot.by_path.get(path, ()))


def _without_new_memories(snapshot: Snapshot, path: str, text: Text, day: date) -> Text | None:
    content = text.content
    for memory in reversed(snapshot.by_path[path]):
        if memory.created and memory.created >= day:
            if memory.line_count is None:
                return None
            content = without_lines(content, range(memory.line - 1, memory.line - 1 + memory.line_count))
    return replace(text, content=content)


def _was_written_since(snapshot: Snapshot, path: str, text: Text, time: datetime) -> bool:
    if text.modified and text.modified >= time.date():
        return True
    records = filter(None, map(snapshot.record_of, snapshot.by_path.get(path, ())))
    entries = [entry for record in records for entry in record.entries if entry.time >= time]
    return any(file.path == path for entry in entries for file in entry.files)
