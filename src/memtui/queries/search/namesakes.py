"""Tell apart the memories that have the same title."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Sequence

from memtui.model.memory import Memory


def places_of_namesakes(memories: Iterable[Memory]) -> dict[str, str]:
    """Return a short place for each memory whose title another has too, by its `ref`."""
    by_title: dict[str, list[Memory]] = {}
    for memory in memories:
        by_title.setdefault(memory.title.casefold(), []).append(memory)
    places = {}
    for namesakes in by_title.values():
        if len(namesakes) > 1:
            places.update(_places(namesakes))
    return places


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
