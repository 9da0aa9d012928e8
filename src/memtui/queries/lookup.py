"""From what a person typed to the one memory, proposal or audit entry that it names."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from memtui.errors import Ambiguous, NotFound
from memtui.model.audit import AuditEntry
from memtui.model.inbox import WorkItem
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.paths import STATE
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot

Named = Memory | Proposal | WorkItem
Item = TypeVar("Item", bound=Named)
AnyWorkItem = TypeVar("AnyWorkItem", bound=WorkItem)

_LISTED_CANDIDATES = 8
_LEADING_STAMP = re.compile(r"^(?:\d{4}-\d\d-\d\d|\d{6}Z)-")


def store_name(snapshot: Snapshot, name: str) -> str:
    """Turn an absolute path, as a shell completes it, into the store's own name for that file."""
    path, machine = name.replace("\\", "/"), snapshot.context.machine
    if not is_outside(path):
        return name
    path = machine.locate(path)
    if machine.state_repository and path.startswith(machine.state_repository + "/"):
        return STATE + path.removeprefix(machine.state_repository)
    return machine.to_store_path(path)


def find_memory(snapshot: Snapshot, name: str) -> Memory:
    if "#" in name and name in snapshot.by_ref:
        return snapshot.by_ref[name]
    return _find(snapshot.memories, store_name(snapshot, name), "memory", "list")


def find_proposal(snapshot: Snapshot, name: str) -> Proposal:
    """A proposal also answers to the names of the memory that it moves."""
    return _find(snapshot.proposals, store_name(snapshot, name), "proposal", "queue")


def find_item(snapshot: Snapshot, name: str) -> Memory | Proposal:
    items: list[Memory | Proposal] = [*snapshot.memories, *snapshot.proposals]
    return _find(items, store_name(snapshot, name), "memory or proposal", "list")


def find_work_item(work_items: Sequence[AnyWorkItem], name: str, noun: str) -> AnyWorkItem:
    return _find(work_items, name, noun, "inbox" if noun == "message" else f"{noun} list")


def find_anything(snapshot: Snapshot, name: str) -> Named:
    """A memory or a proposal; failing those, a message, an incident or a task."""
    try:
        return next(
            (work_item for work_item in snapshot.work_items if name in (work_item.id, work_item.source)), None
        ) or find_item(snapshot, name)
    except NotFound:
        name = store_name(snapshot, name)
        return _find(snapshot.work_items, name, "memory, proposal, message, incident or task", "list")


def find_entry(snapshot: Snapshot, name: str) -> AuditEntry:
    entries = snapshot.context.audit.entries
    found = [e for e in entries if name in (e.id, e.path, e.id.rpartition("-")[2])]
    found = found or [entry for entry in entries if name and entry.id.startswith(name)]
    if not found:
        raise NotFound(f"no audit entry is called {name}; `memtui log` lists them")
    if len(found) > 1:
        raise _ambiguous(name, [entry.id for entry in found])
    return found[0]


def _find(items: Sequence[Item], name: str, noun: str, verb: str) -> Item:
    path = name.replace("\\", "/").removeprefix("./")
    tests: tuple[Callable[[Named], bool], ...] = (
        lambda item: item.id == name,
        lambda item: item.path == path or (isinstance(item, Memory) and f"{item.path}:{item.line}" == path),
        lambda item: name in _short_names(item),
        lambda item: any(known.startswith(name) for known in (item.id, *_short_names(item))),
    )
    for test in tests if name else ():
        found = [item for item in items if test(item)]
        if not found and noun == "proposal":
            found = [i for i in items if isinstance(i, Proposal) and i.subject and test(i.subject)]
        # What is in use wins over what is archived, and a memory over the request to load it.
        for is_preferred in (_is_in_use, lambda item: isinstance(item, Memory)):
            found = [item for item in found if is_preferred(item)] or found
        if len(found) > 1:
            ids = [item.id for item in found]
            raise _ambiguous(name, ids if len(set(ids)) > 1 else [item.path for item in found])
        if found:
            return found[0]
    raise NotFound(f"no {noun} is called {name}; `memtui {verb}` lists them")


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
