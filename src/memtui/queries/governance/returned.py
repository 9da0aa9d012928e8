"""Find text that a person had archived, superseded or rejected, and that is in use again."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from memtui.errors import NotFound
from memtui.model.audit import AuditEntry
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.text.content import text_sha256


@dataclass(frozen=True)
class ReturnedText:
    id: str
    """The name by which `RetireAgain` and `KeepReturned` take it."""
    path: str
    line: int
    title: str
    text: str
    memory: Memory | None
    """The memory or the block as it is now. None for a proposal that is no memory itself."""
    how: str
    """`archived`, `superseded` or `rejected`."""
    entry: AuditEntry
    is_reworded: bool = False

    @property
    def who(self) -> str:
        return self.entry.actor_name

    @property
    def when(self) -> datetime:
        return self.entry.time

    @property
    def why(self) -> str:
        return self.entry.reason

    @property
    def story(self) -> str:
        """Such as "Ann archived it on 2030-01-31: No longer true"."""
        story = f"{self.who} {self.how} it on {self.when:%Y-%m-%d}"
        return f"{story}: {self.why}" if self.why else story


def returned_text(snapshot: Snapshot) -> Sequence[ReturnedText]:
    """List the retired text that is in use again, and that no person has chosen to keep."""
    entries = (entry for entry in snapshot.context.audit.in_effect if entry.action == "archive")
    archived = {(s.old_path, s.text_sha256): entry for entry in entries for s in entry.subjects}
    kept = {s.text_sha256 for e in snapshot.context.audit.in_effect if e.action == "keep" for s in e.subjects}
    found = []
    for memory in snapshot.memories if archived else ():
        entry = archived.get((memory.path, memory.hash))
        if entry and memory.hash not in kept:
            name = text_sha256(memory.ref)[:10]
            found.append(
                ReturnedText(
                    name, memory.path, memory.line, memory.title, memory.text, memory, "archived", entry
                )
            )
    return found


def find_returned(snapshot: Snapshot, names: Sequence[str]) -> list[ReturnedText]:
    by_id = {item.id: item for item in returned_text(snapshot)}
    for name in names:
        if name not in by_id:
            raise NotFound(f"no retired text is back at {name}; `memtui check` lists what is")
    return [by_id[name] for name in names]
