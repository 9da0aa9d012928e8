"""Find the one memory, block, proposal, work item or audit entry that a typed name means."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from memtui.errors import Ambiguous, NotFound
from memtui.model.audit import AuditEntry
from memtui.model.inbox import Incident, WorkItem
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.paths import STATE
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.block_lookup import find_blocks
from memtui.text.regex import Regex

Named = Memory | Proposal | WorkItem
Item = TypeVar("Item", bound=Named)
AnyWorkItem = TypeVar("AnyWorkItem", bound=WorkItem)

_LISTED_CANDIDATES = 8
_LEADING_STAMP = Regex(r"^(?:\d{4}-\d\d-\d\d|\d{6}Z)-")


def store_name(snapshot: Snapshot, name: str) -> str:
    """Turn an absolute path, as a shell completes it, into the store's own name for that file."""
    machine = snapshot.context.machine
    path = name.replace("\\", "/")
    if not is_outside(path):
        return name
    path = machine.locate(path)
    if machine.state_repository and path.startswith(machine.state_repository + "/"):
        return STATE + path.removeprefix(machine.state_repository)
    return machine.to_store_path(path)


def find_memory(snapshot: Snapshot, name: str) -> Memory:
    """Find a memory, or a block of one."""
    memories = find_all_named(snapshot, name)
    if len(memories) > 1:
        raise _ambiguous(name, [f"{memory.path}:{memory.line}  {memory.title}" for memory in memories])
    return memories[0]


def find_all_named(snapshot: Snapshot, name: str) -> list[Memory]:
    """Find what a name means. Only a range of lines can mean several memories or blocks."""
    if "#" in name and name in snapshot.by_ref:
        return [snapshot.by_ref[name]]
    name = store_name(snapshot, name)
    try:
        return [_find(snapshot.memories, name, "memory", "list")]
    except NotFound:
        blocks = find_blocks(snapshot, name)
        if not blocks:
            raise
        return blocks


def find_proposal(snapshot: Snapshot, name: str) -> Proposal:
    """Find a proposal by its own name, or by the name of the memory that it moves."""
    name = store_name(snapshot, name)
    try:
        return _find(snapshot.proposals_by_id.get(name, snapshot.proposals), name, "proposal", "queue")
    except NotFound:
        parts = [part for proposal in snapshot.proposals for part in proposal.parts]
        return _find(parts, name, "proposal", "queue")


def find_item(snapshot: Snapshot, name: str) -> Memory | Proposal:
    items: list[Memory | Proposal] = [*snapshot.memories, *snapshot.proposals]
    try:
        return _find(items, store_name(snapshot, name), "memory or proposal", "list")
    except NotFound:
        if not find_blocks(snapshot, store_name(snapshot, name)):
            raise
        return find_memory(snapshot, name)


def find_work_item(work_items: Sequence[AnyWorkItem], name: str, noun: str) -> AnyWorkItem:
    list_command = "inbox" if noun == "message" else f"{noun} list"
    return _find(work_items, name, noun, list_command)


def find_anything(snapshot: Snapshot, name: str) -> Named:
    """Find a memory or a proposal, or else a message, an incident or a task. A full id always wins."""
    for work_item in snapshot.work_items:
        if name in (work_item.id, work_item.source):
            return work_item
    try:
        return find_item(snapshot, name)
    except NotFound:
        name = store_name(snapshot, name)
        find_blocks(snapshot, name)  # for a line that names nothing, this raises a more exact error
        return _find(snapshot.work_items, name, "memory, proposal, message, incident or task", "list")


def find_incident_named(snapshot: Snapshot, name: str) -> Incident | None:
    """Return the incident with that name, or None if the name means anything else, or nothing."""
    try:
        item = find_anything(snapshot, name)
    except (NotFound, Ambiguous):
        return None
    return item if isinstance(item, Incident) else None


def find_entry(snapshot: Snapshot, name: str) -> AuditEntry:
    """Find an audit entry by its id, its path, the last part of its id, or the start of its id."""
    entries = snapshot.context.audit.entries
    matches = [entry for entry in entries if name in (entry.id, entry.path, entry.id.rpartition("-")[2])]
    if name and not matches:
        matches = [entry for entry in entries if entry.id.startswith(name)]
    if not matches:
        raise NotFound(f"no audit entry is called {name}; `memtui log` lists them")
    if len(matches) > 1:
        raise _ambiguous(name, [entry.id for entry in matches])
    return matches[0]


def _find(items: Sequence[Item], name: str, noun: str, list_command: str) -> Item:
    matches = _best_matches(items, name, by_subject=noun == "proposal")
    # What is in use wins over what is archived, and a memory over the request to load it.
    matches = [item for item in matches if _is_in_use(item)] or matches
    matches = [item for item in matches if isinstance(item, Memory)] or matches
    if not matches:
        raise NotFound(f"no {noun} is called {name}; `memtui {list_command}` lists them")
    if len(matches) == 1:
        return matches[0]
    ids = [item.id for item in matches]
    if len(set(ids)) == 1:  # only their paths tell them apart
        raise _ambiguous(name, [item.path for item in matches])
    raise _ambiguous(name, ids)


def _best_matches(items: Sequence[Item], name: str, by_subject: bool) -> list[Item]:
    """Return the items with that id, or else that path, that short name, or a name that starts so.

    With `by_subject`, a proposal also matches by the memory that it moves.
    """
    if not name:
        return []
    path = name.replace("\\", "/").removeprefix("./")
    tests: tuple[Callable[[Named], bool], ...] = (
        lambda item: item.id == name,
        lambda item: item.path == path or (isinstance(item, Memory) and f"{item.path}:{item.line}" == path),
        lambda item: name in _short_names(item),
        lambda item: any(item_name.startswith(name) for item_name in (item.id, *_short_names(item))),
    )
    for test in tests:
        matches = [item for item in items if test(item)]
        if by_subject and not matches:
            matches = [
                item for item in items if isinstance(item, Proposal) and item.subject and test(item.subject)
            ]
        if matches:
            return matches
    return []


def _is_in_use(item: Named) -> bool:
    return not (isinstance(item, Memory) and item.is_archived)


def _short_names(item: Named) -> Iterable[str]:
    file_name = item.path.rpartition("/")[2]
    yield file_name
    yield file_name.removesuffix(".md").removesuffix(".mdc")
    yield item.id.partition(":")[2] or item.id
    if isinstance(item, Memory):
        yield from item.aliases
    if isinstance(item, WorkItem):
        yield item.source
        yield _LEADING_STAMP.sub("", item.id)
    if (isinstance(item, Memory) and item.is_entry) or (isinstance(item, Proposal) and item.approved):
        yield item.id.rpartition("#")[2]


def _ambiguous(name: str, candidates: Sequence[str]) -> Ambiguous:
    listed = "".join(f"\n  {candidate}" for candidate in candidates[:_LISTED_CANDIDATES])
    more = "\n  …" if len(candidates) > _LISTED_CANDIDATES else ""
    return Ambiguous(f"{name} could be any of {len(candidates)}; give one of them in full:{listed}{more}")
