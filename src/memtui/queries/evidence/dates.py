"""When a memory or a block was written and last changed, by whom, and how that is known."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from datetime import date
from enum import StrEnum

from memtui.frozen import frozen
from memtui.model.memory import Memory
from memtui.model.origins import Blame, Origin
from memtui.model.snapshot import Snapshot
from memtui.queries.evidence.daily_notes import day_in_name, doubtful_dates
from memtui.text.content import split_lines
from memtui.text.dates import find_date

_CHANGE_KEYS = ("modified", "updated", "last_updated", "last-updated", "updated_at")
_SHALLOW = "this is a shallow clone; `git fetch --unshallow` gets the rest of its history"


class Source(StrEnum):
    GIT = "git"
    SHALLOW = "shallow"
    """The oldest commit that git can read in a shallow or a partial clone. The true day may be earlier."""
    HEADER = "header"
    FILE = "file"
    """The file's time on disk, which a copy or a checkout also sets."""


@frozen
class Stamp:
    day: date
    source: Source
    authors: tuple[str, ...] = ()
    commit: str = ""

    def __str__(self) -> str:
        if self.source is Source.SHALLOW:
            return f"{self.day} or earlier"
        labels = {
            Source.GIT: f"commit {self.commit[:7]}",
            Source.HEADER: "its own date",
            Source.FILE: "the file's time",
        }
        by = f" by {', '.join(self.authors)}" if self.authors else ""
        return f"{self.day}{by} ({labels[self.source]})"


@frozen
class Dates:
    written: Stamp | None = None
    changed: Stamp | None = None
    doubt: str = ""
    """Why the date in a daily note's name may be wrong."""
    gap: str = ""
    """What git could not tell, and why."""

    @property
    def facts(self) -> dict[str, str]:
        """The dates in words, each under its label. A date that the memory states is not repeated."""
        facts = {
            "changed": self.changed,
            "written": self.written,
            "doubtful date": self.doubt,
            "git": self.gap,
        }
        if self.written and (self.written == self.changed or self.written.source is Source.HEADER):
            del facts["written"]
        return {label: str(value) for label, value in facts.items() if value}


def dates_of(
    snapshot: Snapshot, memories: Collection[Memory], pause: Callable[[], None] = lambda: None
) -> dict[str, Dates]:
    """Date memories and blocks, and return the answers by `ref`. It runs git, so no key may wait for it.

    `pause` is called for each file and memory, and may block to let other work go first.
    """
    whole_files = [memory for memory in memories if not memory.is_entry]
    entries = [memory for memory in memories if memory.is_entry]
    dates = _date_whole_files(snapshot, whole_files, pause)
    files = dated_lines(snapshot, {entry.path for entry in entries}, pause)
    for entry in entries:
        pause()
        dates[entry.ref] = files[entry.path].dates_of(entry)
    return dates


def _date_whole_files(
    snapshot: Snapshot, memories: Sequence[Memory], pause: Callable[[], None]
) -> dict[str, Dates]:
    histories = snapshot.context.history.file_histories([memory.path for memory in memories])
    doubts = doubtful_dates(snapshot) if any(map(day_in_name, memories)) else {}
    dates = {}
    for memory in memories:
        pause()
        history = histories.get(memory.path)
        if not history:
            dates[memory.ref] = _without_git(snapshot, memory)
            continue
        last = None if history.has_uncommitted_changes else history.last
        found = _from_git(snapshot, memory, history.first, last, history.problem)
        if memory.path in doubts:
            found = replace(found, written=_stamp(history.first), doubt=doubts[memory.path])
        dates[memory.ref] = found
    return dates


class DatedLines:
    """One file's lines with their origins. It dates any entry or block of the file without running git."""

    def __init__(self, snapshot: Snapshot, content: str, blame: Blame) -> None:
        self._snapshot = snapshot
        self._blame = blame
        lines = [line.strip() for line in split_lines(content)] if blame.lines else []
        counts = Counter(lines)
        # Git mixes up the lines that a file repeats, such as "---" or "**Status:** accepted".
        self._is_telling = [counts[line] == 1 and any(map(str.isalnum, line)) for line in lines]

    def dates_of(self, memory: Memory) -> Dates:
        origins = self._origins_of(memory)
        committed = [origin for origin in origins if origin]
        if not committed:
            return replace(_without_git(self._snapshot, memory), gap=self._blame.problem)
        committed.sort(key=lambda origin: (not origin.is_cut_off, origin.time))
        last = committed[-1] if len(committed) == len(origins) else None
        return _from_git(self._snapshot, memory, committed[0], last, self._blame.problem)

    def _origins_of(self, memory: Memory) -> list[Origin | None]:
        start = memory.line - 1
        numbers = range(len(self._is_telling))[start : start + (memory.line_count or 1)]
        telling = [number for number in numbers if self._is_telling[number]]
        return [self._blame.lines[number] for number in telling or numbers[:1]]


def dated_lines(
    snapshot: Snapshot, paths: Collection[str], pause: Callable[[], None] = lambda: None
) -> dict[str, DatedLines]:
    """Ask git about the lines of these files."""
    files = dict.fromkeys(paths, DatedLines(snapshot, "", Blame()))
    for path, blame in blame_files(snapshot, paths):
        files[path] = DatedLines(snapshot, _content(snapshot, path), blame)
        pause()
    return files


def blame_files(snapshot: Snapshot, paths: Iterable[str]) -> Iterable[tuple[str, Blame]]:
    """Yield the path of each committed file with the origins of its lines, as the Snapshot has them."""
    return snapshot.context.history.blame({path: _content(snapshot, path) for path in paths})


def _content(snapshot: Snapshot, path: str) -> str:
    parsed_file = snapshot.parsed_files.get(path)
    return parsed_file.source.content if parsed_file and parsed_file.source else ""


def _without_git(snapshot: Snapshot, memory: Memory) -> Dates:
    """Date a memory by what it says, or else by its file's time."""
    written = _stated_creation(memory)
    return Dates(written, changed=_stated_change(memory) or written or _file_time(snapshot, memory))


def _from_git(snapshot: Snapshot, memory: Memory, first: Origin, last: Origin | None, problem: str) -> Dates:
    """Date a text by its oldest and its newest commit. `last` is None if a change is not committed."""
    written = _stamp(first)
    stated = _stated_creation(memory)
    # A text can be committed long after it was written.
    if stated and (stated.day < written.day or first.is_cut_off):
        written = stated
    if last is None:
        changed = _file_time(snapshot, memory)
    elif last.is_cut_off:
        changed = _stated_change(memory) or stated or _stamp(last)
    else:
        changed = _stamp(last)
    if first.is_cut_off and not problem:
        problem = _SHALLOW
    return Dates(written, changed, gap=problem)


def _stamp(origin: Origin) -> Stamp:
    if origin.is_cut_off:
        return Stamp(origin.time.date(), Source.SHALLOW)
    return Stamp(origin.time.date(), Source.GIT, origin.authors, origin.sha)


def _stated_creation(memory: Memory) -> Stamp | None:
    if not memory.created:
        return None
    return Stamp(memory.created, Source.HEADER, (memory.author,) if memory.author else ())


def _stated_change(memory: Memory) -> Stamp | None:
    for key in _CHANGE_KEYS:
        day = find_date(memory.other_keys.get(key, ""))
        if day:
            return Stamp(day, Source.HEADER)
    return None


def _file_time(snapshot: Snapshot, memory: Memory) -> Stamp | None:
    parsed_file = snapshot.parsed_files.get(memory.path)
    if parsed_file and parsed_file.source and parsed_file.source.modified:
        return Stamp(min(parsed_file.source.modified, snapshot.context.today), Source.FILE)
    return None
