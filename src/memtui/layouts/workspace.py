"""The store's files as a plan would leave them. Nothing reaches the disk from here."""

from collections.abc import Mapping, Sequence
from itertools import count

from memtui.markdown.splice import append_block
from memtui.model.change import Edit
from memtui.model.errors import Refused
from memtui.model.memory import Memory
from memtui.model.ports import Files
from memtui.model.text import Text, line_end, split_lines


class Workspace:
    def __init__(self, base: Files) -> None:
        self._base = base
        self._pending: dict[str, Text | None] = {}
        self.moves: dict[str, str] = {}
        """The new path of each file that has moved."""

    def read(self, path: str) -> Text | None:
        return self._pending[path] if path in self._pending else self._base.read(path)

    def walk(self, folder: str) -> Sequence[str]:
        touched = {path for path in self._pending if path.startswith(folder + "/")}
        if not touched:
            return self._base.walk(folder)
        return sorted({*self._base.walk(folder)} - touched | {p for p in touched if self._pending[p]})

    def exists(self, path: str) -> bool:
        return self._pending[path] is not None if path in self._pending else self._base.exists(path)

    def skipped(self) -> Mapping[str, str]:
        return self._base.skipped()

    def content(self, path: str) -> str:
        text = self.read(path)
        return text.content if text else ""

    def put(self, path: str, text: Text | None) -> None:
        self._pending[path] = text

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

    def free_path(self, wanted: str) -> str:
        """`wanted`, or a numbered variant of it that is not taken."""
        stem, dot, suffix = wanted.rpartition(".") if "." in wanted.rpartition("/")[2] else (wanted, "", "")
        candidates = (wanted if n == 1 else f"{stem}-{n}{dot}{suffix}" for n in count(1))
        return next(path for path in candidates if not self.exists(path) and not self._base.exists(path))

    def edits(self) -> list[Edit]:
        edits = (Edit(path, self._base.read(path), after) for path, after in self._pending.items())
        return [edit for edit in edits if edit.before != edit.after]
