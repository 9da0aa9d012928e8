"""The things to do that come from what has changed: retired text that is back, lost rules, and the rest."""

from collections.abc import Iterator

from memtui.model.snapshot import Snapshot
from memtui.queries.governance.returned import returned_text
from memtui.queries.start.todo import MOST_EXAMPLES, Place, Rank, Todo
from memtui.text.display import counted


def returned_todos(snapshot: Snapshot) -> Iterator[Todo]:
    found = returned_text(snapshot)
    if found:
        yield Todo(
            kind="returned",
            rank=Rank.RETURNED,
            text=counted(len(found), "retired text is back", "retired texts are back"),
            gain="Agents read it again, though a person had retired it. Retire it again, or keep it.",
            count=len(found),
            examples=[(item.title, item.story) for item in found[:MOST_EXAMPLES]],
            command="memtui check --rule retired-returned",
            place=Place.HEALTH,
            target="retired-returned",
        )
