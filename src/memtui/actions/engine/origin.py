"""What a message or a memory gives to the incident, task or note that is made from it."""

from dataclasses import dataclass

from memtui.actions.engine.moving import body_less_title
from memtui.actions.engine.staging import Staging
from memtui.errors import UsageError
from memtui.model.inbox import Message, Priority, WorkItem
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.lookup import find_anything
from memtui.text.display import shorten

_TITLE_LENGTH = 90


@dataclass(frozen=True)
class Origin:
    title: str = ""
    body: str = ""
    sources: tuple[str, ...] = ()
    priority: Priority = Priority.NORMAL
    need: str = ""
    path: str = ""


def origin_of(snapshot: Snapshot, name: str) -> Origin:
    if not name:
        return Origin()
    item = find_anything(snapshot, name)
    if isinstance(item, Message):
        when = f" at {item.time.isoformat(' ', 'minutes')}" if item.time else ""
        details = [
            f"Need: {item.need}" * bool(item.need),
            f"Evidence: {', '.join(item.evidence)}" * bool(item.evidence),
        ]
        body = "\n\n".join(
            filter(None, [item.body, *details, f"Reported by {item.author or 'an unsigned line'}{when}."])
        )
        title = shorten(item.title, _TITLE_LENGTH)
        return Origin(title, body, (item.source,), priority=item.priority, need=item.need, path=item.path)
    if isinstance(item, WorkItem):
        return Origin(shorten(item.title, _TITLE_LENGTH), sources=(item.source,), path=item.path)
    memory = item.subject if isinstance(item, Proposal) else item
    if not memory:
        raise UsageError(f"{item.path} cannot be read, so nothing can be made from it")
    source = f"memory:{memory.id}" if memory.is_entry or not memory.own_provenance else f"file:{memory.path}"
    return Origin(shorten(memory.title, _TITLE_LENGTH), body_less_title(memory), (source,), path=memory.path)


def quote_origin(staging: Staging, name: str) -> Origin:
    """Find the origin, and note that the change takes text from its file."""
    origin = origin_of(staging.base, name)
    if origin.path:
        staging.quoted.add(origin.path)
    return origin
