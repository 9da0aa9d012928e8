"""Tell whether one reader gets two files for the same work."""

import re
from collections.abc import Mapping

from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.reach.routes import reach_of
from memtui.text.globs import matches
from memtui.text.regex import Regex

_FIRST_IN_BRACES = Regex(r"\{([^,{}]*)[^{}]*\}")


def scopes_by_reader(snapshot: Snapshot, path: str) -> Mapping[str, str]:
    """Return the profiles that load a file, each with its scope there. That is "" at start."""
    scopes = {}
    for name, routes in reach_of(snapshot).routes.items():
        if any(not source.is_derived for source in routes.at_start_by_path.get(path, ())):
            scopes[name] = ""
        elif path in routes.scoped:
            scopes[name] = routes.scoped[path]
    return scopes


def have_separate_readers(snapshot: Snapshot, first: Memory, second: Memory) -> bool:
    """Tell whether both are loaded, but never for one reader, as the histories of two agents are."""
    # memtui's own memory is for the agents of every tool.
    if first.own_provenance != second.own_provenance:
        return False
    first_readers, second_readers = (set(scopes_by_reader(snapshot, each.path)) for each in (first, second))
    return bool(first_readers and second_readers) and first_readers.isdisjoint(second_readers)


def are_read_together(snapshot: Snapshot, first: Memory, second: Memory) -> bool:
    """Tell whether some reader has both at once. Anyone may open a note that no tool loads."""
    first_scopes, second_scopes = (scopes_by_reader(snapshot, memory.path) for memory in (first, second))
    readers = first_scopes.keys() & second_scopes.keys()
    if not readers:
        return not have_separate_readers(snapshot, first, second)
    for reader in readers:
        scopes = {first_scopes[reader], second_scopes[reader]}
        if len(scopes) == 1 or "" in scopes:
            return True
    return _covers(first, second) or _covers(second, first)


def loads_whenever(snapshot: Snapshot, memory: Memory, other: Memory) -> bool:
    """Tell whether some reader that gets the other one has this one loaded already."""
    if memory.path == other.path:
        return True
    scopes, other_scopes = (scopes_by_reader(snapshot, each.path) for each in (memory, other))
    if not other_scopes:
        return "" in scopes.values()
    return any(scopes.get(reader) in ("", scope) for reader, scope in other_scopes.items())


def is_narrower(snapshot: Snapshot, memory: Memory, other: Memory) -> bool:
    """Tell whether it is a rule for some files or some task, while the other is for more."""
    scopes = set(scopes_by_reader(snapshot, memory.path).values())
    if memory.layer is not Layer.POLICY or not scopes or "" in scopes:
        return False
    return scopes.isdisjoint(scopes_by_reader(snapshot, other.path).values()) and not _covers(memory, other)


def _covers(wide: Memory, narrow: Memory) -> bool:
    """Tell whether one's globs match a file that the other's are for."""
    examples = [re.sub(r"\*+", "x", _FIRST_IN_BRACES.sub(r"\1", glob)) for glob in narrow.topics]
    return any(matches(glob, example) for glob in wide.topics for example in examples)
