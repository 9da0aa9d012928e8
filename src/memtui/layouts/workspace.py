"""The store's files as a plan would leave them. Nothing reaches the disk from here."""

from collections.abc import Collection, Mapping, Sequence
from itertools import count

from memtui.errors import Refused
from memtui.model.change import Edit
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.paths import HOME
from memtui.model.ports import Files
from memtui.text.content import Text, line_end, split_lines
from memtui.text.outline import Outline
from memtui.text.splice import append_block


class Workspace:
    def __init__(self, base: Files) -> None:
        self._base = base
        self._pending: dict[str, Text | None] = {}
        self._new_folders: set[str] = set()
        self.moves: dict[str, str] = {}
        """The new path of each file that has moved."""

    def read(self, path: str) -> Text | None:
        if self._pending and (key := self._key(path)) in self._pending:
            return self._pending[key]
        return self._base.read(path)

    @property
    def touched(self) -> Collection[str]:
        return self._pending.keys()

    def _key(self, path: str) -> str:
        """A file that is written through a link is one edit, under its real name."""
        return path if path in self._pending else self._base.real(path)

    def real(self, path: str) -> str:
        return self._base.real(path)

    def other_names(self, path: str) -> int:
        return self._base.other_names(path)

    def find(self, name: str) -> Sequence[str]:
        return self._base.find(name)

    def walk(self, folder: str) -> Sequence[str]:
        real = self._base.real(folder) if self._pending and folder else folder
        touched = {
            folder + path[len(start) :]: text
            for path, text in self._pending.items()
            for start in (folder, real)
            if path.startswith(start + "/")
            or (not folder and not is_outside(path) and not path.startswith(HOME))
        }
        if not touched:
            return self._base.walk(folder)
        untouched = [path for path in self._base.walk(folder) if path not in touched]
        return sorted(untouched + [path for path in touched if touched[path]])

    def exists(self, path: str) -> bool:
        if self._pending and (key := self._key(path)) in self._pending:
            return self._pending[key] is not None
        return path in self._new_folders or self._base.exists(path)

    def skipped(self) -> Mapping[str, str]:
        return self._base.skipped()

    def content(self, path: str) -> str:
        text = self.read(path)
        return text.content if text else ""

    def put(self, path: str, text: Text | None) -> None:
        self._pending[self._key(path) if text else path] = text
        if text:
            self._new_folders.update(path[:end] for end, character in enumerate(path) if character == "/")

    def write(self, path: str, content: str) -> None:
        """In the encoding that the file already has."""
        existing = self.read(path)
        self.put(path, Text(content, existing.encoding) if existing else Text(content))

    def move(self, source: str, destination: str) -> None:
        self.put(destination, self.read(source))
        self.put(source, None)
        self.moves[source] = destination

    def append(self, path: str, block: str, opening: str = "") -> int:
        """Returns the line on which `block` starts. A file that is not there begins with `opening`."""
        content = self.content(path) if self.exists(path) else opening
        extended = append_block(content, block, line_end(content))
        self.write(path, extended)
        return extended.count("\n") - block.rstrip("\n").count("\n")

    def replace_lines(self, path: str, line: int, line_count: int, replacement: str) -> None:
        lines = split_lines(self.content(path))
        lines[line - 1 : line - 1 + line_count] = [replacement]
        self.write(path, "".join(lines))

    def line_of(self, memory: Memory) -> int:
        """Where an entry is now. An earlier step of the plan may have moved it up or down."""
        content = "\n" + self.content(memory.path) + "\n"
        lines, start = [], -1
        while (start := content.find("\n" + memory.text, start + 1)) >= 0:
            lines.append(content.count("\n", 0, start) + 1)
        if not lines:
            raise Refused(f"{memory.id} is changed twice by this; rule on it once")
        return min(lines, key=lambda line: abs(line - memory.line))

    def rewrite(self, memory: Memory, text: str) -> None:
        if memory.line_count is None:
            self.write(memory.path, text)
        elif text != memory.text:
            self.replace_lines(
                memory.path, self.line_of(memory), memory.line_count, text.removesuffix("\n") + "\n"
            )

    def remove(self, memory: Memory) -> None:
        if memory.line_count is None:
            self.put(memory.path, None)
            return
        outline = Outline(self.content(memory.path))
        start = self.line_of(memory) - 1
        end = outline.first_content(start + memory.line_count)
        if end is None:  # the last entry takes the gap above it, any other the gap below
            end = len(outline.lines)
            while start and not outline.lines[start - 1].strip():
                start -= 1
        elif start and outline.lines[start - 1].strip():  # it is an item of a list, and the gap is the list's
            end = start + memory.line_count
        self.replace_lines(memory.path, start + 1, end - start, "")

    def free_path(self, wanted: str) -> str:
        """`wanted`, or a numbered variant of it that is not taken."""
        stem, dot, suffix = wanted.rpartition(".") if "." in wanted.rpartition("/")[2] else (wanted, "", "")
        candidates = (wanted if n == 1 else f"{stem}-{n}{dot}{suffix}" for n in count(1))
        return next(path for path in candidates if not self.exists(path) and not self._base.exists(path))

    def edits(self) -> list[Edit]:
        edits = (Edit(path, self._base.read(path), after) for path, after in self._pending.items())
        return [edit for edit in edits if edit.before != edit.after]
