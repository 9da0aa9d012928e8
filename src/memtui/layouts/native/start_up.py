"""The memories that a native profile loads at start-up, in their order."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from memtui.layouts.importance import Importance
from memtui.layouts.native.index import Index, build_index, group_for_index
from memtui.layouts.native.memories import INDEX
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.model.profile import LoadedFile
from memtui.model.snapshot import StoreContext
from memtui.text.content import Text
from memtui.text.dates import find_date


def loaded(memory: Memory, today: date, importance: int = Importance.LESSON) -> LoadedFile:
    """Return a memory as an agent gets it: with a warning first, if it should be verified."""
    if warning := memory.reason_to_verify(today):
        text = f"({warning}: verify first)\n{memory.text}"
        return LoadedFile.of(memory.path, memory.layer, text, importance=importance)
    return LoadedFile(
        memory.path,
        memory.layer,
        bytes=Text(memory.text).size,
        tokens=memory.tokens,
        text=memory.text,
        importance=importance,
    )


class StartUp:
    """What all native profiles have in common, worked out once."""

    def __init__(self, context: StoreContext, memories: Sequence[Memory], max_index_lines: int) -> None:
        self._context = context
        self._max_index_lines = max_index_lines
        self.groups = group_for_index(context.config.folder, memories, context.today)
        self.workstreams = sorted({group.workstream for group in self.groups} - {""})

        always = Load.ALWAYS  # looked up once, as a store may have many thousands of memories
        candidates = [memory for memory in memories if memory.kind or memory.load is always]
        candidates.sort(key=lambda memory: -memory.layer.rank)
        self._always_loaded = [
            (memory.workstream, loaded(memory, context.today, _importance(memory)))
            for memory in candidates
            if memory.loads_at_start and memory.layer is not Layer.INDEX
        ]
        self._logs = [
            memory for memory in candidates if memory.kind == "log" and memory.load is Load.ON_DEMAND
        ]

    def index(self, workstream: str) -> Index:
        """Return the index for one workstream, or with "", for all of them."""
        groups = [group for group in self.groups if not workstream or group.workstream in ("", workstream)]
        return build_index(groups, self._max_index_lines)

    def files(self, index: Index, workstream: str) -> Iterator[LoadedFile]:
        """Yield the policies, the index, what else always loads, the state, and two days' logs."""
        files = [file for owner, file in self._always_loaded if owner in ("", workstream)]
        yield from (file for file in files if file.layer is Layer.POLICY)
        index_path = f"{self._context.config.folder}/{INDEX}"
        yield LoadedFile.of(index_path, Layer.INDEX, index.text, importance=Importance.INDEX)
        others = [file for file in files if file.layer is not Layer.POLICY]
        yield from sorted(others, key=lambda file: file.importance == Importance.STATE)
        today = self._context.today
        yield from self._logs_of(today, workstream, Importance.LOG)
        yield from self._logs_of(today - timedelta(days=1), workstream, Importance.OLD_LOG)

    def _logs_of(self, day: date, workstream: str, importance: Importance) -> Iterator[LoadedFile]:
        for log in self._logs:
            if log.workstream in ("", workstream) and (find_date(log.path) or log.created) == day:
                yield loaded(log, self._context.today, importance)


def _importance(memory: Memory) -> Importance:
    is_state = memory.kind == "state" and memory.layer is not Layer.POLICY
    return Importance.STATE if is_state else Importance.LESSON
