"""Follow the `@path` imports of instruction files, by one client's rules."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from memtui.frozen import frozen
from memtui.model.machine import Machine


class ImportName(NamedTuple):
    """An import as it is written."""

    line: int
    name: str


class Skip(Enum):
    """Why a client does not follow an import."""

    MISSING = auto()
    TOO_DEEP = auto()
    OUTSIDE = auto()
    """The file lies outside the folder from which the client takes imports."""
    NOT_TEXT = auto()
    EXCLUDED = auto()
    """A setting tells the client to leave the file out."""


class SkippedImport(NamedTuple):
    importer: str
    written: ImportName
    path: str
    why: Skip


@frozen(kw_only=True)
class ImportRules:
    hops: int
    names_in: Callable[[str], Sequence[ImportName]]
    """Lists the imports in a file's text."""
    why_skipped: Callable[[str], Skip | None] = lambda _: None
    """Given the store path of a file that exists, says why the client will not import it."""
    written_beside: Callable[[str], str] = lambda path: path
    """Given a file, returns the one that its imports are relative to. For a link, that may be its target."""


class Imports(NamedTuple):
    files: list[str]
    """The files that exist, each followed by those that it imports. None is listed twice."""
    skipped: list[SkippedImport]


def follow_imports(
    paths: Sequence[str], rules: ImportRules, machine: Machine, read: Callable[[str], str | None]
) -> Imports:
    """Return what a client loads if it starts from these files, and the imports that it skips."""
    contents: dict[str, str] = {}
    skipped = []
    # A recursive closure would be a reference cycle, which keeps a plan's files in memory through `read`.
    stack = [(path, 0) for path in reversed(paths)]
    while stack:
        importer, depth = stack.pop()
        content = None if importer in contents else read(importer)
        if content is None:
            continue
        contents[importer] = content
        followed = []
        for written in rules.names_in(content):
            path = machine.to_store_path(machine.locate(written.name, beside=rules.written_beside(importer)))
            why = Skip.MISSING if read(path) is None else rules.why_skipped(path)
            if not why and depth >= rules.hops:
                why = Skip.TOO_DEEP
            if why:
                skipped.append(SkippedImport(importer, written, path, why))
            else:
                followed.append((path, depth + 1))
        stack += reversed(followed)
    return Imports(list(contents), [entry for entry in skipped if entry.path not in contents])
