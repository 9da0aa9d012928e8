"""Weigh whether a project whose folder is gone is this one, under an earlier name or in an earlier place."""

import posixpath
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from memtui.layouts.claude.old_projects import OldProject, sessions_in
from memtui.layouts.claude.places import home_folder, project_name
from memtui.model.ports import ProjectNames
from memtui.model.snapshot import StoreContext
from memtui.text.display import counted
from memtui.text.regex import Regex

# "src/cart.py", or "cart.py" alone in a code span
_FILE = Regex(r"(?<![\w/.:@~-])((?:[\w.@-]+/)+[\w.-]+\.[a-z]\w{0,5})\b|`([\w-]+\.[a-z]\w{0,5})`")
_COMMIT = Regex(r"\b(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{7,40}\b")
# Any project may have a file or a branch of these names.
_COMMON_FILE = Regex(
    r"(?i)(?:.*\.config|__init__|agents|app|cargo|changelog|claude|ci|config|conftest|docker-compose|go|index"
    r"|layout|lib|main|manage|memory|mod|models|package|package-lock|page|pom|pyproject|readme|requirements"
    r"|server|settings|setup|skill|tsconfig|types|urls|utils|views)(?:\.local)?\.\w+"
)
_COMMON_BRANCHES = {"", "HEAD", "main", "master", "trunk", "dev", "develop", "development", "staging"}
_COMMITS_TRIED = 5
_FEWEST_FILES = 2
_CONVINCING_FILES = 3
_MANY_FILES = 10


class Evidence(NamedTuple):
    reasons: list[str]
    is_strong: bool
    """It rests on what the notes and the sessions say, and not only on where the folder was."""


class ThisProject:
    def __init__(self, context: StoreContext) -> None:
        self._context = context
        self._machine = context.machine
        self._folder = context.machine.repository

    def evidence_for(self, old: OldProject, notes: str) -> Evidence | None:
        """Say why the old project is this one. Return None if it is not, or if too little says so."""
        named_files = _files_named_in(notes, old)
        found_files = [name for name in named_files if self._has_file(name)]
        # Old notes name many files that have gone since, so a smaller share will do if it is many files.
        share_needed = 1 / 5 if len(found_files) >= _MANY_FILES else 1 / 2
        if len(found_files) < share_needed * len(named_files):
            return None
        signs = self._signs_in_git(old, notes)
        if len(found_files) >= _FEWEST_FILES:
            signs.append(f"this project has {counted(len(found_files), 'file')} that its notes name")
        place = self._sign_in_path(old)
        if signs and place:
            return Evidence([place, *signs], is_strong=True)
        if len(signs) > 1 or _files_are_convincing(found_files, named_files):
            return Evidence(signs, is_strong=True)
        if place and not self._has_doubts(old):
            return Evidence([place], is_strong=False)
        return None

    def _has_file(self, name: str) -> bool:
        """A note may name a file from a subfolder, so the end of a path is enough."""
        same_name = self._paths_by_name.get(posixpath.basename(name), ())
        return any(f"/{path}".endswith(f"/{name}") for path in same_name) or self._context.files.exists(name)

    @cached_property
    def _paths_by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in self._context.files.project().paths:
            by_name.setdefault(posixpath.basename(path), []).append(path)
        return by_name

    @cached_property
    def _names(self) -> ProjectNames:
        return self._context.history.project_names()

    def _signs_in_git(self, old: OldProject, notes: str) -> list[str]:
        signs = []
        branches = sorted(_own_branches(old) & self._names.branches)
        if branches:
            signs.append(f"it was worked on in this repository's branch {branches[0]}")
        old_name = posixpath.basename(old.folder)
        is_renamed = old_name != posixpath.basename(self._folder)
        if is_renamed and old_name in map(_clone_name, self._names.remotes):
            signs.append("it had the name that a clone of this repository gets")
        commits = list(dict.fromkeys(_COMMIT.findall(notes)))[:_COMMITS_TRIED]
        commit = next(filter(self._context.history.resolve, commits), "")
        if commit:
            signs.append(f"its notes name this repository's commit {commit[:12]}")
        return signs

    def _sign_in_path(self, old: OldProject) -> str:
        if posixpath.basename(old.folder) == posixpath.basename(self._folder):
            return "it had the same name"
        if posixpath.dirname(old.folder) == posixpath.dirname(self._folder):
            return "it lay in the same folder"
        return ""

    def _has_doubts(self, old: OldProject) -> bool:
        """Tell whether anything speaks against a guess that rests on the old folder's path alone."""
        if _own_branches(old):
            return True
        own_sessions = sessions_in(self._records_of(self._folder), self._machine.files)
        last_time = max((session.time for session in old.sessions), default="")
        if any("" < session.time < last_time for session in own_sessions):
            return True  # both folders were in use at once
        has_same_name = posixpath.basename(old.folder) == posixpath.basename(self._folder)
        return not has_same_name and self._has_other_candidate

    @cached_property
    def _has_other_candidate(self) -> bool:
        """Whether a project beside this one, in which Claude has never worked, could be the renamed one."""
        files = self._machine.files
        parent = posixpath.dirname(self._folder)
        markers = [*files.glob(parent, "*/.git"), *files.glob(parent, "*/CLAUDE.md")]
        others = {posixpath.dirname(marker) for marker in markers} - {self._folder}
        return any(not files.is_folder(self._records_of(folder)) for folder in others)

    def _records_of(self, folder: str) -> str:
        return f"{home_folder(self._machine)}/projects/{project_name(folder)}"


def _files_are_convincing(found: Sequence[str], named: Sequence[str]) -> bool:
    """Tell whether two in three of the named files are found, and several of them by a path with a folder."""
    with_folders = [name for name in found if "/" in name]
    return len(with_folders) >= _CONVINCING_FILES and len(found) * 3 >= len(named) * 2


def _files_named_in(notes: str, old: OldProject) -> list[str]:
    """List the project's files that the notes name, less those that any project may have."""
    matches = _FILE.finditer(notes.replace(old.folder + "/", " "))
    names = {(match[1] or match[2]).removeprefix("./") for match in matches}
    return sorted(name for name in names if _is_distinctive(name))


def _is_distinctive(name: str) -> bool:
    first_part, _, rest = name.partition("/")
    if not rest and name.endswith(".md"):
        return False  # it is probably another note
    is_address = bool(rest) and "." in first_part[1:]
    return not is_address and not _COMMON_FILE.fullmatch(posixpath.basename(name))


def _own_branches(old: OldProject) -> set[str]:
    return {session.branch for session in old.sessions} - _COMMON_BRANCHES


def _clone_name(remote: str) -> str:
    return posixpath.basename(remote.rstrip("/")).removesuffix(".git")
