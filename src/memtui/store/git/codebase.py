"""Ask git about the code of the repository that a store is in. Answers are cached by HEAD."""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from memtui.model.codebase import CodeHistory, Definitions, RemovedFile, RemovedName
from memtui.model.commit import Commit
from memtui.store.cache.values import recall_value, save_value
from memtui.store.git import log
from memtui.store.git.command import GitCommand, split_at_nul
from memtui.store.git.sharing import find_unshared
from memtui.text.content import Text
from memtui.text.regex import Regex

Answer = TypeVar("Answer")

_LIMIT = "--max-count=5000"
_SURE_SIMILARITY = 90
_RAW_DETAILS = Regex(r":(\d{6}) (\d{6}) ([0-9a-f]+) ([0-9a-f]+) [A-Z]\0")
_FILE_MODES = ("100644", "100755", "120000")
# The subjects that GitHub, Bitbucket and Azure DevOps give to a merge
_MERGE = Regex(r"^Merge pull request #(\d+)|^Merged PR (\d+):|\((?:pull request )?#(\d+)\)$")


class GitCodebase:
    def __init__(self, root: Path, top: Path, version: str) -> None:
        """Cached answers are used if they were saved with the same `version`."""
        self._version = version
        self.store_folder = "".join(f"{part}/" for part in root.relative_to(top).parts)
        self._root = root
        self._top = top
        self._git = GitCommand(top)
        self._answers: dict[str, Any] = {}

    def history(self) -> CodeHistory:
        return self._cached("code-history", CodeHistory, lambda: _read_history(self._git))

    def removed_names(self, definitions: Definitions) -> Mapping[str, RemovedName]:
        return self._cached(
            f"removed-{definitions.name}",
            dict[str, RemovedName],
            lambda: _read_removed_names(self._git, definitions),
        )

    def _cached(self, name: str, answer_type: type[Answer], read: Callable[[], Answer]) -> Answer:
        answer: Answer | None = self._answers.get(name)
        if answer is None:
            answer = recall_value(self._root, name, self._version, answer_type)
        if answer is None:
            answer = read()
            save_value(self._root, name, self._version, answer)
        self._answers[name] = answer
        return answer

    def new_files(self) -> Collection[str]:
        return split_at_nul(self._git.ask("ls-files", "-z", "--cached", "--others", "--exclude-standard"))

    def exists(self, path: str) -> bool:
        return os.path.lexists(self._top / path)

    def ignored(self, paths: Collection[str]) -> Collection[str]:
        # With a name after it, a folder that is gone matches a pattern such as "dist/".
        asked = {path + "file" if path.endswith("/") else path: path for path in paths}
        return {asked[path] for path in find_unshared(self._git, asked)}

    def content(self, path: str) -> str | None:
        file = self._top / path
        with suppress(OSError):
            if file.is_file():
                return Text.decode(file.read_bytes()).content
        return None


def _read_history(git: GitCommand) -> CodeHistory:
    selection = ("--no-relative", "--diff-filter=ADR")
    commits, has_contents = _readable_commits(git, ("--raw", "--find-renames"), selection)
    traced = dict(commits)
    has_trees = True
    if not has_contents:  # to find files that moved unchanged, git needs none of their contents
        commits, has_trees = log.commits_with_changes(git, _LIMIT, "--raw", "--find-renames=100%", *selection)
    removed: dict[str, RemovedFile] = {}
    for commit, changes in commits:
        for path, removal in _removals_in(commit, traced.get(commit, changes), is_traced=commit in traced):
            removed.setdefault(path, removal)
    return CodeHistory(
        files=frozenset(split_at_nul(git.ask("ls-tree", "-r", "-z", "--name-only", "HEAD"))),
        removed=removed,
        merges=_read_merges(git),
        is_shallow=git.ask("rev-parse", "--is-shallow-repository").strip() == "true",
        lacks_contents=not has_contents,
        lacks_most_contents=2 * len(traced) < len(commits),
        lacks_trees=not has_trees,
    )


def _readable_commits(
    git: GitCommand, options: Sequence[str], selection: Sequence[str]
) -> tuple[list[tuple[Commit, str]], bool]:
    """Return the selected commits whose files the clone has, and whether that is all of them."""
    commits, is_complete = log.commits_with_changes(git, _LIMIT, *options, *selection)
    if is_complete:
        return commits, True
    # Git stopped at the first file that it lacks. Ask again, about only the commits that lack none.
    objects = set(
        git.ask("cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)").split()
    )
    listed, _ = log.commits_with_changes(git, _LIMIT, "--raw", "--no-abbrev", "--no-renames", *selection)
    readable = [commit.sha for commit, raw in listed if objects.issuperset(_blobs_in(raw))]
    if not readable:
        return [], False
    only_these = ("--no-walk=unsorted", "--stdin")
    commits, _ = log.commits_with_changes(git, *only_these, *options, *selection, stdin="\n".join(readable))
    return commits, False


def _blobs_in(raw: str) -> Iterator[str]:
    for old_mode, new_mode, old_blob, new_blob in _RAW_DETAILS.findall(raw):
        if old_mode in _FILE_MODES:
            yield old_blob
        if new_mode in _FILE_MODES:
            yield new_blob


class _Change(NamedTuple):
    status: str
    """A for added, D for deleted, or R for renamed with the similarity in percent."""
    old_path: str
    new_path: str
    new_blob: str


def _parse_changes(raw: str) -> Iterator[_Change]:
    """Read `--raw`: two modes, two blobs and a status, then the path. A rename has two paths."""
    words = iter(split_at_nul(raw.lstrip("\n")))
    for details in words:
        *_, new_blob, status = details.split()
        old_path = "" if status == "A" else next(words, "")
        new_path = "" if status == "D" else next(words, "")
        yield _Change(status, old_path, new_path, new_blob)


def _removals_in(commit: Commit, raw: str, is_traced: bool) -> Iterator[tuple[str, RemovedFile]]:
    changes = list(_parse_changes(raw))
    adds_files = any(change.status == "A" for change in changes)
    blobs = Counter(change.new_blob for change in changes)
    names = Counter(os.path.basename(change.new_path) for change in changes)
    for change in changes:
        if change.status == "D":
            yield change.old_path, RemovedFile(commit, "", is_untraced=not is_traced and adds_files)
        elif change.status != "A":
            name = os.path.basename(change.new_path)
            keeps_name = name == os.path.basename(change.old_path) and names[name] == 1
            keeps_text = int(change.status[1:]) >= _SURE_SIMILARITY and blobs[change.new_blob] == 1
            yield change.old_path, RemovedFile(commit, change.new_path, is_exact=keeps_name or keeps_text)


def _read_merges(git: GitCommand) -> dict[int, Commit]:
    merges: dict[int, Commit] = {}
    repeated = set()
    for commit in log.list_commits(git, _LIMIT, "--grep=#[0-9]", "--grep=^Merged PR"):
        match = _MERGE.search(commit.subject)
        if match and match.lastindex:
            number = int(match[match.lastindex])
            if merges.setdefault(number, commit).subject != commit.subject:
                repeated.add(number)
    # Several commits have an issue's number, or one that a fork has used too.
    return {number: commit for number, commit in merges.items() if number not in repeated}


def _read_removed_names(git: GitCommand, definitions: Definitions) -> dict[str, RemovedName]:
    options = ("--patch", "--unified=0", "--no-renames", "--no-color", "--no-prefix")
    no_programs = ("--no-ext-diff", "--no-textconv")
    commits, _ = _readable_commits(
        git, (*options, *no_programs), ("--diff-filter=DM", "--", *definitions.globs)
    )
    removed_line = re.compile(rf"^--- (?P<path>[^\t\n]+)|^-(?:{definitions.pattern})", re.MULTILINE)
    removed: dict[str, RemovedName] = {}
    for commit, patch in commits:
        path = ""
        for match in removed_line.finditer(patch):
            if match["path"]:
                path = match["path"]
            elif match.lastindex:
                removed.setdefault(match[match.lastindex], RemovedName(commit, path))
    return removed
