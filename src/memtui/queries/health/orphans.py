"""Find topics that nothing links to."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from memtui.layouts.file_reader import is_readme
from memtui.layouts.loaded_lines import loaded_lines
from memtui.model.finding import Finding, Severity
from memtui.model.memory import Memory
from memtui.queries.health.check_context import CheckContext, finding_about
from memtui.queries.health.health_rule import HealthRule
from memtui.queries.reach.routes import reach_of
from memtui.text.name_patterns import is_named_by_pattern
from memtui.text.regex import Regex

_PUT_AWAY = Regex(r"/[_.]?(?:archived?s?|old|backups?|retired|deprecated)/|[-_/]archive\.md$", re.IGNORECASE)


def orphans(check: CheckContext) -> Iterator[Finding]:
    """Yield a finding for each topic that no index, policy or linked topic leads to."""
    topics: dict[str, Memory] = {}
    index_paths: dict[str, str] = {}
    for memory in check.in_use:
        index_path = check.layouts[memory.layout].index_of(memory)
        if index_path:
            topics[memory.path] = memory
            index_paths[memory.path] = index_path
    reachable = _reachable_paths(check, topics)
    private = check.context.surely_private_files(topics.keys() - reachable)
    unlisted = Counter(index_paths[path] for path in topics.keys() - reachable)
    for path, memory in topics.items():
        if path in reachable:
            continue
        index_path = index_paths[path]
        is_generated = check.layouts[memory.layout].is_generated(index_path)
        if is_generated and not check.context.files.exists(index_path):
            continue
        if is_generated and path in private:  # a generated index leaves it out on purpose
            continue
        if is_named_by_pattern(path, check.context.content(index_path) or ""):
            continue
        has_room = is_generated or check.has_room_for(index_path, unlisted[index_path])
        yield _orphan_finding(memory, index_path, is_generated, has_room)


def _orphan_finding(memory: Memory, index_path: str, is_generated: bool, has_room: bool) -> Finding:
    advice = "add a line there"
    if not has_room:
        advice = "that index is short of room, so link it from a related note, or archive it"
    return finding_about(
        memory,
        "orphan",
        f"nothing links to it from {index_path}; {advice}",
        severity=Severity.WARNING if has_room and not is_generated else Severity.NOTE,
        is_fixable=has_room,
        other=index_path,
        cause=f"notes that are missing from {'/'.join(index_path.split('/')[-2:])}",
        # Agents get a generated index fresh at each start. Only the copy on disk is behind.
        is_default=not is_generated and not _is_unlisted_on_purpose(memory.path, index_path),
    )


def _is_unlisted_on_purpose(path: str, index_path: str) -> bool:
    """Tell whether it explains its folder, or someone has put it away."""
    within = path.removeprefix(posixpath.dirname(index_path))
    return is_readme(posixpath.basename(path)) or _PUT_AWAY.search(within) is not None


def _reachable_paths(check: CheckContext, topics: Mapping[str, Memory]) -> Collection[str]:
    """Return the paths that an agent can get to from the policies and the whole of each index."""
    if not topics:
        return ()
    graph = reach_of(check.snapshot).graph
    starts = [*check.indexes, *check.snapshot.policies]
    texts = {memory.path: graph.content(memory.path) for memory in starts}
    for index in check.indexes:
        texts[index.path] = "".join(line for _, line in loaded_lines(index.text))
    return {*texts, *graph.reached_from(texts)}


RULES = [
    HealthRule(
        name="orphan",
        order=220,
        why="No agent will ever find it.",
        finder=orphans,
        fix_label="Add its line to the index",
    ),
]
