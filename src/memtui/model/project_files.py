"""All the files of the project around a store, in which layouts look for memory at any depth."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache

from memtui.model.machine import is_outside
from memtui.model.paths import CONFIG_PATH, HOME
from memtui.text.regex import Regex


class Listing:
    """Paths from git or from the disk. It is shared by every plan, so each name is searched for once."""

    def __init__(self, paths: Iterable[str], ignored_folders: Iterable[str] = ()) -> None:
        self.paths = sorted(filter(_is_project_path, paths))
        self._ignored_folders = list(filter(_is_project_path, ignored_folders))
        self._candidates: dict[str, set[str]] = {}
        self._by_name_pattern: dict[Regex, list[str]] = {}

    def with_name_like(self, pattern: Regex) -> list[str]:
        if pattern not in self._by_name_pattern:
            matching = [path for path in self.paths if pattern.fullmatch(path, path.rfind("/") + 1)]
            self._by_name_pattern[pattern] = matching
        return self._by_name_pattern[pattern]

    def candidates(self, name: str) -> set[str]:
        """Return the paths in subfolders at which there may be something of this name."""
        if name not in self._candidates:
            self._candidates[name] = {f"{folder}/{name}" for folder in self._folders_that_may_hold(name)}
        return self._candidates[name]

    def _folders_that_may_hold(self, name: str) -> set[str]:
        # Only the first part is searched for: git does not list what is in a link or an ignored folder.
        first_part = "/" + name.partition("/")[0]
        folders = set(self._ignored_folders)
        for path in (*self.paths, *self._ignored_folders):
            if first_part in path:
                folder, found, _ = f"{path}/".rpartition(first_part + "/")
                if found:
                    folders.add(folder)
        return folders


class ProjectFiles:
    def __init__(self, listing: Listing, exists: Callable[[str], bool], added: Iterable[str] = ()) -> None:
        self._listing = listing
        self._exists = exists
        self._added = _listing_of(frozenset(added))

    @cached_property
    def paths(self) -> Sequence[str]:
        """Every file, sorted. One that git tracks is listed even if it has been deleted since."""
        if not self._added.paths:
            return self._listing.paths
        return sorted({*self._listing.paths, *self._added.paths})

    def find(self, name: str) -> list[str]:
        """List the files or folders of this name in any subfolder. The name may have several parts."""
        candidates = self._listing.candidates(name) | self._added.candidates(name)
        return sorted(filter(self._exists, candidates))

    def with_name_like(self, pattern: Regex) -> list[str]:
        """List those of `paths` whose file name matches."""
        return sorted({*self._listing.with_name_like(pattern), *self._added.with_name_like(pattern)})

    def with_files(self, paths: Iterable[str], exists: Callable[[str], bool]) -> "ProjectFiles":
        """Return the project as it is after these files were written or deleted."""
        return ProjectFiles(self._listing, exists, added={*self._added.paths, *filter(exists, paths)})


@lru_cache(maxsize=16)  # a plan asks about the same written files again and again
def _listing_of(paths: frozenset[str]) -> Listing:
    return Listing(paths)


def _is_project_path(path: str) -> bool:
    """Reject a path outside the store, and memtui's own files apart from a nested store's config."""
    if is_outside(path + "/"):
        return False
    return f"/{HOME}/" not in f"/{path}/" or path.endswith("/" + CONFIG_PATH)
