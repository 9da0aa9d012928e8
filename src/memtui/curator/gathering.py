"""Gather the evidence that the app shows: dates from git, and use from transcripts.

A verb asks only the question that it needs.
"""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import field, replace

from memtui.curator.sessions import read_sessions
from memtui.frozen import frozen
from memtui.model.memory import Memory
from memtui.model.sessions import Sessions
from memtui.model.snapshot import Snapshot
from memtui.queries.evidence.dates import Dates, Source, dates_of
from memtui.snapshot.parsing import Progress

SECONDS_BETWEEN_GATHERINGS = 300
"""A commit or a session changes no file of the store, so the app also gathers this often."""
_SECONDS_THAT_SESSIONS_LAST = SECONDS_BETWEEN_GATHERINGS / 2


@frozen(kw_only=True)
class Evidence:
    """What has been gathered so far."""

    dates: Mapping[str, Dates] = field(default_factory=dict)
    """By each memory's `ref`."""
    sessions: Sessions = field(default_factory=Sessions)
    sessions_read_at: float = 0
    """By the monotonic clock."""
    snapshot: Snapshot | None = None
    """The store for which all of it was last gathered."""

    def dates_of(self, memory: Memory) -> Dates:
        return self.dates.get(memory.ref, Dates())


def gather(
    snapshot: Snapshot, evidence: Evidence, progress: Progress, pause: Callable[[], None]
) -> Iterator[Evidence]:
    """Bring `evidence` up to date, and yield it after each step. It may run on any thread.

    `progress` is told how far the reading of transcripts has come. `pause` is called between small steps,
    and may block to let other work go first.
    """
    undated = [memory for memory in snapshot.memories if _needs_dates(snapshot, memory, evidence)]
    files = [memory for memory in undated if not memory.is_entry]
    entries = [memory for memory in undated if memory.is_entry]
    # The quickest step comes first. Entries need a `git blame` for each of their files.
    evidence = _with_dates(snapshot, evidence, files, pause)
    yield evidence
    evidence = _with_dates(snapshot, evidence, [entry for entry in entries if not entry.is_archived], pause)
    yield evidence
    if _needs_sessions(snapshot, evidence):
        sessions = read_sessions(snapshot, progress)
        evidence = replace(evidence, sessions=sessions, sessions_read_at=time.monotonic())
        yield evidence
    evidence = _with_dates(snapshot, evidence, [entry for entry in entries if entry.is_archived], pause)
    yield replace(evidence, snapshot=snapshot)


def _with_dates(
    snapshot: Snapshot, evidence: Evidence, memories: Sequence[Memory], pause: Callable[[], None]
) -> Evidence:
    """Date these memories. If that tells nothing new, `dates` stays the same object."""
    dates = dates_of(snapshot, memories, pause)
    if dates.items() <= evidence.dates.items():
        return evidence
    return replace(evidence, dates={**evidence.dates, **dates})


def _needs_dates(snapshot: Snapshot, memory: Memory, evidence: Evidence) -> bool:
    """Git's answer holds while the file stays the same. Any other memory may have been committed since."""
    changed = evidence.dates_of(memory).changed
    if not evidence.snapshot or not changed or changed.source is not Source.GIT:
        return True
    return evidence.snapshot.parsed_files.get(memory.path) is not snapshot.parsed_files[memory.path]


def _needs_sessions(snapshot: Snapshot, evidence: Evidence) -> bool:
    before = evidence.snapshot
    if not before or before.context.config != snapshot.context.config:
        return True
    # Until a new note is dated, every earlier session would seem to have passed it over.
    has_new_notes = any(memory.path not in before.parsed_files for memory in snapshot.memories)
    return has_new_notes or time.monotonic() - evidence.sessions_read_at > _SECONDS_THAT_SESSIONS_LAST
