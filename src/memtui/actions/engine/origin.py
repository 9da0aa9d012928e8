"""What an incident, a task or a note takes from the message or the memory that it is made from."""

from memtui.actions.engine.staging import Staging
from memtui.errors import UsageError
from memtui.frozen import frozen
from memtui.model.inbox import Message, Priority, WorkItem
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.bodies import body_without_title
from memtui.queries.lookup import find_anything
from memtui.text.display import shorten

_TITLE_LENGTH = 90


@frozen
class Origin:
    title: str = ""
    body: str = ""
    sources: tuple[str, ...] = ()
    priority: Priority = Priority.NORMAL
    need: str = ""
    path: str = ""


def quote_origin(staging: Staging, name: str) -> Origin:
    """Find the origin, and note that the Change takes text from its file. With no name, it is empty."""
    if not name:
        return Origin()
    origin = _find_origin(staging.base, name)
    staging.note_quote(origin.path)
    return origin


def _find_origin(snapshot: Snapshot, name: str) -> Origin:
    item = find_anything(snapshot, name)
    if isinstance(item, Message):
        return _from_message(item)
    if isinstance(item, WorkItem):
        return Origin(shorten(item.title, _TITLE_LENGTH), sources=(item.source,), path=item.path)
    memory = item.subject if isinstance(item, Proposal) else item
    if not memory:
        raise UsageError(f"{item.path} cannot be read, so nothing can be made from it")
    cites_file = memory.own_provenance and not memory.is_entry
    return Origin(
        title=shorten(memory.title, _TITLE_LENGTH),
        body=body_without_title(memory),
        sources=(f"file:{memory.path}" if cites_file else f"memory:{memory.id}",),
        path=memory.path,
    )


def _from_message(message: Message) -> Origin:
    paragraphs = [message.body] if message.body else []
    if message.need:
        paragraphs.append(f"Need: {message.need}")
    if message.evidence:
        paragraphs.append(f"Evidence: {', '.join(message.evidence)}")
    when = f" at {message.time.isoformat(' ', 'minutes')}" if message.time else ""
    paragraphs.append(f"Reported by {message.author or 'an unsigned line'}{when}.")
    return Origin(
        title=shorten(message.title, _TITLE_LENGTH),
        body="\n\n".join(paragraphs),
        sources=(message.source,),
        priority=message.priority,
        need=message.need,
        path=message.path,
    )
