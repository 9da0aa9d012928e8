"""Tell whether agents open a lesson so often that it has earned a place among the decisions."""

from memtui.model.layer import Layer, Status
from memtui.model.memory import Memory
from memtui.model.snapshot import StoreContext

_FEWEST_DAYS = 3
_LEAST_SHARE = 0.1


def opened_often(memory: Memory, context: StoreContext) -> str:
    """Return the evidence that a lesson is opened often, or "" if it is not.

    A session that edits a note must read it first, so it does not count. The evidence is private: it may be
    shown, but it is no source and no why, because a teammate could not check it.
    """
    if not _may_earn(memory):
        return ""
    use = context.sessions.use_of(memory)
    if not use:
        return ""
    days = use.reading_days
    needed = max(context.config.evidence.sessions, use.sessions * _LEAST_SHARE)
    if len(days) < needed or len(set(days)) < min(_FEWEST_DAYS, needed):
        return ""
    return f"{use} (on this machine; the count is not shared)"


def _may_earn(memory: Memory) -> bool:
    # In another tool's files, a note with no kind may be any document.
    is_lesson = memory.kind in ("lesson", "rule") or not (memory.kind or memory.own_provenance)
    is_sound = memory.status is Status.ACTIVE and not memory.doubted
    is_below_decisions = memory.layer in (Layer.SCRATCH, Layer.WORKSTREAM)
    return is_lesson and is_sound and is_below_decisions and not memory.is_entry
