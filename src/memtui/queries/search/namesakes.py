"""Tell apart the memories that have the same title."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from memtui.model.memory import Memory


class Namesakes:
    """The memories of one list. Only the titles that are asked about are worked on."""

    def __init__(self, memories: Iterable[Memory]) -> None:
        self._by_title: dict[str, list[Memory]] = defaultdict(list)
        for memory in memories:
            self._by_title[memory.title.casefold()].append(memory)
        self._places: dict[str, str] = {}

    def place_of(self, memory: Memory) -> str:
        """Return a short place for a memory whose title another has too, or else an empty string."""
        namesakes = self._by_title.get(memory.title.casefold(), [])
        if len(namesakes) > 1 and memory.ref not in self._places:
            self._places.update(_places(namesakes))
        return self._places.get(memory.ref, "")


def _places(namesakes: Sequence[Memory]) -> dict[str, str]:
    count_by_path = Counter(memory.path for memory in namesakes)
    names = {path: _names_of(path) for path in count_by_path}
    count_by_name = Counter(name for of_path in names.values() for name in set(of_path))
    places = {}
    for memory in namesakes:
        name = next((name for name in names[memory.path] if count_by_name[name] == 1), memory.path)
        if len(count_by_path) == 1:
            name = f"line {memory.line}"
        elif count_by_path[memory.path] > 1:
            name = f"{name}:{memory.line}"
        places[memory.ref] = name
    return places


def _names_of(path: str) -> list[str]:
    """List what a file may be called, the best first: its name, then each folder from the nearest."""
    *folders, name = path.split("/")
    stem = posixpath.splitext(name)[0]
    return [stem, *reversed(folders), "/".join([*folders[-1:], stem])]
