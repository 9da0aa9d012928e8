"""A folder of notes, and its index."""

from memtui.frozen import frozen

INDEX = "MEMORY.md"


@frozen
class MemoryFolder:
    """A folder of topic files, with a MEMORY.md as their index."""

    path: str
    """Empty if it is the store itself."""
    workstream: str
    subagent: str = ""
    start_folder: str = ""
    """The subfolder of the project whose `.claude/` holds it."""

    @property
    def index(self) -> str:
        return self.file(INDEX)

    def file(self, name: str) -> str:
        """Return the store path of a file in this folder."""
        return f"{self.path}/{name}" if self.path else name

    def within(self, path: str) -> str:
        """Return a store path as the index would write it."""
        return path.removeprefix(self.file(""))

    def holds(self, path: str) -> bool:
        prefix = self.file("")
        return path.startswith(prefix) and not path.startswith((".", "~/", "/"), len(prefix))
