"""Tell what can be done with a memory where it is now, and if something cannot, why not."""

from collections.abc import Sequence

from memtui.model.layer import LADDER, Layer, Load, Status
from memtui.model.memory import Memory


def why_no_move(memory: Memory, to: Layer, workstream: str = "", is_submission: bool = False) -> str:
    """Say why the memory cannot move to that layer at all, or return ""."""
    if memory.layer is Layer.INDEX or to is Layer.INDEX:
        return "the index is generated; move the memory that it points to"
    if memory.status.is_retired:
        return f"it is {memory.status}, and only a memory in use can move"
    if memory.is_fixed_in_place and to.rank <= memory.layer.rank:
        return f"its own tool needs {memory.path} where it is; edit it instead"
    changes_workstream = to is Layer.WORKSTREAM and workstream not in ("", memory.workstream)
    is_never_loaded = memory.is_entry and memory.load is Load.NEVER
    if to is memory.layer and not (changes_workstream or is_submission or is_never_loaded):
        return f"it is in the {to} layer already"
    return ""


def destinations(memories: Sequence[Memory], upward: bool) -> list[Layer]:
    """The layers to which all of them can move, nearest first."""
    return [
        layer
        for layer in (LADDER if upward else LADDER[::-1])
        if memories
        and all(
            layer is not memory.layer
            and (layer.rank > memory.layer.rank) == upward
            and not why_no_move(memory, layer)
            for memory in memories
        )
    ]


def why_unmovable(memories: Sequence[Memory], upward: bool) -> str:
    if destinations(memories, upward):
        return ""
    far_end = LADDER[-1 if upward else 0]
    reasons = (why_no_move(memory, far_end) for memory in memories if memory.layer is not far_end)
    return next(filter(None, reasons), f"there is no layer {'above' if upward else 'below'} this")


def why_not_in_use(memory: Memory) -> str:
    if memory.layer is Layer.INDEX:
        return "the index is generated; rule on the memory that it points to"
    return f"it is {memory.status}; restore it first" if memory.is_archived else ""


def why_not_archivable(memory: Memory) -> str:
    if memory.is_archived:
        return f"it is {memory.status} already"
    needed = (
        memory.is_essential and f"its own tool needs {memory.path} where it is; edit or shorten it instead"
    )
    return why_not_in_use(memory) or needed or ""


def why_not_restorable(memory: Memory) -> str:
    if memory.status is Status.EXPIRED:
        return "it has expired, and is not archived; extend it instead"
    return "" if memory.status.is_retired else "it is not archived"
