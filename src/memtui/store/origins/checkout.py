"""A work tree at its current commit, and the files of a store that lie in it."""

import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cache, cached_property
from pathlib import Path

from memtui.model.origins import Origin
from memtui.store.git.checkouts import checkout_of
from memtui.store.git.command import OFFLINE, GitCommand, GitResult, parse_tree, split_at_nul
from memtui.store.mounts import path_on_disk
from memtui.text.regex import Regex

LOG = ("log", "-z", "--no-show-signature", "--no-textconv", "--no-ext-diff", "--encoding=UTF-8")

_MOST_PATHSPECS = 40
_IGNORED_COMMITS_FILE = ".git-blame-ignore-revs"
_FULL_HASH = Regex(r"^[ \t]*([0-9a-f]{64}|[0-9a-f]{40})\b", re.MULTILINE)
_CO_AUTHOR = Regex(r"^\s*Co-authored-by: *([^<\n]*[^<\s])", re.MULTILINE | re.IGNORECASE)
# `git merge --squash` makes the person who merged the author, and lists the real ones in the message.
_SQUASHED_AUTHOR = Regex(r"^commit [0-9a-f]{40,}\nAuthor: *([^<\n]*[^<\s])", re.MULTILINE)


class Checkout:
    """Answers questions about one moment, so make a new one for each batch of files."""

    def __init__(self, top: Path) -> None:
        self.top = top
        self._git = GitCommand(top)
        self._is_ancestor: dict[str, bool] = {}

    def run(self, *arguments: str, stdin: str = "") -> GitResult:
        """Run git. In a partial clone it fails, rather than download what is missing."""
        return self._git.run("--literal-pathspecs", *arguments, stdin=stdin, env=OFFLINE)

    @cached_property
    def head(self) -> str:
        """The current commit's hash, or "" if there is none."""
        return self.run("rev-parse", "--verify", "--quiet", "HEAD").output.strip()

    def blobs(self, paths: Collection[str]) -> dict[str, str]:
        """Return the hash of each of these files that is committed."""
        if not self.head:
            return {}
        listing = self.run("ls-tree", "-r", "-z", self.head, "--", *covering(paths)).output
        blobs = {path: sha for path, _, _, sha in parse_tree(listing)}
        return {path: blobs[path] for path in paths if path in blobs}

    def has_in_history(self, sha: str) -> bool:
        """Tell whether the current commit is that one, or comes after it."""
        if sha == self.head:
            return True
        if sha not in self._is_ancestor:
            self._is_ancestor[sha] = self.run("merge-base", "--is-ancestor", sha, self.head).status == 0
        return self._is_ancestor[sha]

    @cached_property
    def cut_off_commits(self) -> list[str]:
        """The commits at which the history of a shallow clone stops."""
        return self._hashes_in(self.run("rev-parse", "--git-path", "shallow").output.strip())

    @cached_property
    def is_partial(self) -> bool:
        """Whether it was cloned with a filter, and so lacks old versions of its files."""
        return self.run("config", "--get-regexp", r"^remote\..*\.promisor$", "true").status == 0

    def latest_possible_origin(self, path: str = "") -> Origin | None:
        """Return the file's last commit, or else the current one, for a text that git cannot trace."""
        last = self.run("rev-list", "-1", self.head, "--", path).output.strip() if path else ""
        origin = self.origins([last or self.head]).get(last or self.head)
        return replace(origin, authors=(), is_cut_off=True) if origin else None

    @cached_property
    def ignored_commits(self) -> list[str]:
        """The commits that the project lists as changing only the format."""
        named_file = self.run("config", "--type=path", "blame.ignoreRevsFile").output.strip()
        return self._hashes_in(named_file or _IGNORED_COMMITS_FILE)

    def _hashes_in(self, path: str) -> list[str]:
        with suppress(OSError):
            if (self.top / path).is_file():
                return _FULL_HASH.findall((self.top / path).read_text("utf-8-sig", "replace"))
        return []

    def origins(self, hashes: Collection[str]) -> dict[str, Origin]:
        """Look up when, and by whom, each of these commits was written."""
        if not hashes:
            return {}
        options = ("--no-walk=unsorted", "--stdin", "--format=%H%n%P%n%aI%n%aN%n%B")
        origins = {}
        for record in split_at_nul(self.run(*LOG, *options, stdin="\n".join(hashes)).output):
            sha, parents, time, author, message = record.split("\n", 4)
            is_cut_off = sha in self.cut_off_commits
            is_merge = " " in parents
            authors = () if is_cut_off or is_merge else _authors(author, message)
            with suppress(ValueError):  # git accepts dates that no calendar has
                origins[sha] = Origin(sha, datetime.fromisoformat(time), authors, is_cut_off)
        return origins


def _authors(author: str, message: str) -> tuple[str, ...]:
    names = _SQUASHED_AUTHOR.findall(message) or [author]
    names += _CO_AUTHOR.findall(message)
    # A name in an old encoding has bytes that cannot be saved or shown.
    return tuple(dict.fromkeys(os.fsencode(name).decode(errors="replace") for name in names))


def covering(paths: Iterable[str]) -> list[str]:
    """Return a few files and folders that hold all these files. Git is slow with a long list."""
    names = set(paths)
    while len(names) > _MOST_PATHSPECS:
        depth = max(name.count("/") for name in names)
        if depth == 0:
            return ["."]
        names = {"/".join(name.split("/")[:depth]) for name in names}
    return sorted(names)


def group_by_checkout(root: Path, paths: Iterable[str]) -> list[tuple[Checkout, dict[str, str]]]:
    """Find the repository of each store path. A link or a memory folder may lead to another one.

    Each checkout comes with the name that each of its store paths has there.
    """

    @cache
    def locate_folder(folder: str) -> tuple[Path | None, str]:
        return _locate(path_on_disk(root, folder))

    groups: dict[Path, dict[str, str]] = {}
    for path in paths:
        folder, separator, name = path.rpartition("/")
        top, inner_folder = locate_folder(folder + separator)
        if top and os.path.islink(f"{top}/{inner_folder}/{name}"):
            top, inner_path = _locate(top / inner_folder / name)
        else:
            inner_path = f"{inner_folder}/{name}".removeprefix("./")
        if top:
            groups.setdefault(top, {})[path] = inner_path
    return [(Checkout(top), names) for top, names in groups.items()]


def _locate(path: Path) -> tuple[Path | None, str]:
    """Follow a path's links. Return the top of its work tree, and the path from there."""
    real = Path(os.path.realpath(path))
    top = checkout_of(real)
    return top, real.relative_to(top).as_posix() if top else ""
