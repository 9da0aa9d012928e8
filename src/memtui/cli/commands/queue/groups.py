"""What `--group` means to `approve` and `reject`."""

from collections.abc import Sequence

from memtui.actions.queue.checklist import group_of
from memtui.curator.curator import Curator
from memtui.queries.lookup import find_proposal


def whole_groups(curator: Curator, names: Sequence[str]) -> tuple[str, ...]:
    """Return the ids of the named proposals, and of the others in their groups."""
    items = curator.queue()
    ids = [find_proposal(curator.snapshot, name).id for name in names]
    return tuple(dict.fromkeys(member for each in ids for member in group_of(items, each)))
