"""The part of a layout that finds and parses its files. The inbox has only this part."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import ClassVar, TypeVar

from memtui.model.snapshot import ParsedFile, StoreContext
from memtui.text.content import Text


class FileReader(ABC):
    """An instance lives for one reading of one store, and does no I/O except through `context`."""

    gives_way_to_links: ClassVar[bool] = False
    """If an earlier reader has a link to one of this reader's files, the file is known by the link's name."""

    def __init__(self, context: StoreContext) -> None:
        self.context = context

    @property
    @abstractmethod
    def folders(self) -> Sequence[str]:
        """The folders to scan and to watch."""

    @property
    def single_files(self) -> Sequence[str]:
        """The files outside `folders` to read, if they exist, and to watch."""
        return ()

    def paths(self) -> Iterable[str]:
        """List the files that may be this reader's. `claims` then decides."""
        files = self.context.files
        single_files = filter(files.exists, self.single_files)
        return chain(single_files, *map(files.walk, self.folders))

    @abstractmethod
    def likely_paths(self, name: str) -> Sequence[str]:
        """Guess which files hold the thing with this id, so that the store need not be scanned."""

    @abstractmethod
    def claims(self, path: str) -> bool:
        """Tell whether a file at this path would be this reader's. The file need not exist."""

    def gives_way(self, path: str) -> bool:
        """Tell whether a later reader that claims this file too should have it."""
        return False

    @abstractmethod
    def read(self, path: str, text: Text) -> ParsedFile:
        """Parse a claimed file. The result is cached, so it must not depend on any other file."""

    def is_generated(self, path: str) -> bool:
        """Tell whether memtui writes this file from other files."""
        return False


_Reader = TypeVar("_Reader", bound=FileReader)


def reader_of(readers: Iterable[_Reader], path: str) -> _Reader | None:
    """Return the first reader that claims the path, unless that one gives way to another."""
    chosen = None
    for reader in readers:
        if reader.claims(path):
            chosen = reader
            if not reader.gives_way(path):
                break
    return chosen


def is_readme(name: str) -> bool:
    """Tell whether a file of this name only explains its folder."""
    return name.lower().partition(".")[0] == "readme"


def is_hidden_or_backup(name: str) -> bool:
    """Tell whether a file of this name is hidden, or was left by an editor or a merge."""
    return name.startswith(".") or name.endswith(("~", ".swp", ".orig"))


def is_generated_file(readers: Iterable[FileReader], path: str) -> bool:
    """Tell whether any of these readers has memtui write this file from other files."""
    return any(reader.is_generated(path) for reader in readers)
