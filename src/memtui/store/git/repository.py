"""A store's git repository. Without git, or outside a repository, each question has an empty answer."""

import getpass
import os
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

from memtui.errors import GitFailed
from memtui.model.change import Actor
from memtui.model.codebase import Codebase
from memtui.model.machine import is_outside
from memtui.model.paths import STATE
from memtui.model.ports import (
    OWN_REF,
    Commit,
    CommittedEdit,
    Files,
    Note,
    Presence,
    ProjectNames,
    Unshared,
)
from memtui.store.git import log
from memtui.store.git.checkouts import checkout_of, may_have_notes
from memtui.store.git.command import OFFLINE, GitCommand, parse_tree, split_at_nul
from memtui.store.git.sharing import find_unshared
from memtui.store.git.tree_files import LINK_MODE, Blobs, TreeFiles
from memtui.text.content import Text


class Git:
    """Most of the model's `History`, and commits. Paths are relative to the store, maybe a subfolder."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._git = GitCommand(root)
        self._blobs = Blobs(self._git)
        # Each key holds a commit's hash, so these never go stale.
        self._committed_edits: dict[tuple[str, str], list[CommittedEdit]] = {}
        self._codebases: dict[str, Codebase] = {}
        self._texts: dict[tuple[str, str], Text | None] = {}

    # The repository and its settings

    @cached_property
    def is_repository(self) -> bool:
        if not checkout_of(self._root):
            return False
        return self._git.ask("rev-parse", "--is-inside-work-tree").strip() == "true"

    def branch(self) -> str:
        if not self.is_repository:
            return ""
        return self._git.ask("branch", "--show-current").strip()

    def project_names(self) -> ProjectNames:
        if not self.is_repository:
            return ProjectNames()
        local = self._git.ask("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
        remote = self._git.ask("for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes")
        settings = split_at_nul(self._git.ask("config", "--null", "--get-regexp", r"^remote\..*\.url$"))
        return ProjectNames(
            branches=frozenset([*local.split(), *remote.split(), *self.branch().split()]),
            remotes=frozenset(setting.partition("\n")[2] for setting in settings),
        )

    def person(self) -> Actor:
        """Return the person that git's config names, or else the login name."""
        settings = {}
        for item in split_at_nul(self._git.ask("config", "--null", "--get-regexp", r"^user\.(name|email)$")):
            key, _, value = item.partition("\n")
            settings[key] = value
        return Actor(settings.get("user.name") or _login_name(), settings.get("user.email", ""))

    def signs_commits(self) -> bool:
        return self._git.ask("config", "--type=bool", "commit.gpgsign").strip() == "true"

    def signing_key(self) -> str:
        return self._git.ask("config", "user.signingkey").strip()

    # The work tree

    def unshared(self, paths: Collection[str]) -> dict[str, Unshared]:
        return find_unshared(self._git, paths)

    def is_tracked(self, path: str) -> bool:
        return self.is_repository and bool(self._git.ask("--literal-pathspecs", "ls-files", "--", path))

    def is_link(self, path: str) -> bool:
        if not self.is_repository or is_outside(path):
            return False
        rows = split_at_nul(self._git.ask("--literal-pathspecs", "ls-files", "--stage", "-z", "--", path))
        return any(row.startswith(LINK_MODE) and row.endswith(f"\t{path}") for row in rows)

    def is_untracked(self, path: str) -> bool:
        """Tell whether git says that it tracks nothing there. It is false if git cannot answer."""
        result = self._git.run("ls-files", "--", f":(literal,icase){path}")
        return result.status == 0 and not result.output

    def changed_since(self, commit: Commit) -> frozenset[str]:
        changed = self._git.ask("diff", "--name-only", "-z", "--no-renames", "--relative", commit.sha, "--")
        untracked = self._git.ask("ls-files", "-z", "--others", "--exclude-standard")
        return frozenset(split_at_nul(changed + untracked))

    def staged_since(self, commit: Commit) -> frozenset[str]:
        options = ("--cached", "--name-only", "-z", "--no-renames", "--relative")
        return frozenset(split_at_nul(self._git.ask("diff", *options, commit.sha, "--")))

    def committed(self, folder: str) -> set[str]:
        """Return the files that HEAD has below `folder`."""
        return set(split_at_nul(self._git.ask("ls-tree", "-r", "-z", "--name-only", "HEAD", "--", folder)))

    def uncommitted(self) -> dict[str, bool]:
        """Return each file that differs from HEAD, and whether git tracks it. Ignored files are left out."""
        prefix = self._git.ask("rev-parse", "--show-prefix").removesuffix("\n")
        options = ("--porcelain", "-z", "--untracked-files=all", "--no-renames")
        lines = split_at_nul(self._git.ask("status", *options, "--", "."))
        # A line is two letters, a space, and the path from the repository's root.
        return {line[3:].removeprefix(prefix): not line.startswith("?") for line in lines}

    # History

    def _log(self, *arguments: str) -> list[Commit]:
        if not self.is_repository:
            return []
        return log.list_commits(self._git, *arguments)

    def _newest(self, *arguments: str) -> Commit | None:
        commits = self._log("-1", *arguments)
        return commits[0] if commits else None

    def commits(self, path: str, limit: int) -> Sequence[Commit]:
        if is_outside(path) or not self.is_repository:
            return ()
        return log.list_commits(self._git, f"-{limit}", "--", path, env=OFFLINE)

    def added_in(self, path: str) -> Commit | None:
        return self._newest("--diff-filter=A", "--no-renames", "--", path)

    def is_unborn(self) -> bool:
        return self.is_repository and not self.resolve("HEAD")

    def timeline(self, paths: Collection[str]) -> Sequence[Commit]:
        inside = sorted(path or "." for path in paths if not is_outside(path))
        if not inside:
            return ()
        return self._log("--first-parent", "--", *inside)[::-1]

    def resolve(self, name: str) -> Commit | None:
        if not name or name.startswith("-") or "\0" in name or not self.is_repository:
            return None
        sha = self._git.ask("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}").strip()
        if not sha:
            return None
        commit = self._newest(sha, "--")
        return replace(commit, sha=sha[:12]) if commit else None

    def find_commits(self, names: Sequence[str]) -> dict[str, Presence]:
        if not self.is_repository:
            return dict.fromkeys(names, Presence.NO_ANSWER)
        questions = "".join(f"{name}^{{commit}}\n" for name in names)
        result = self._git.run("cat-file", "--batch-check", stdin=questions, env=OFFLINE)
        answers = result.output.splitlines()
        if len(answers) != len(names):
            return dict.fromkeys(names, Presence.NO_ANSWER)
        found = {name for name, answer in zip(names, answers, strict=True) if not answer.endswith(" missing")}
        is_shallow = self._git.ask("rev-parse", "--is-shallow-repository").strip() == "true"
        otherwise = Presence.SHALLOW if is_shallow else Presence.ABSENT
        return {name: Presence.FOUND if name in found else otherwise for name in names}

    def fork_point(self, commit: Commit) -> Commit:
        return self.resolve(self._git.ask("merge-base", commit.sha, "HEAD").strip()) or commit

    def last_before(self, moment: datetime) -> Commit | None:
        until = moment.isoformat(timespec="seconds")
        last = self._newest("--first-parent", f"--until={until}")
        return last or self._newest("--first-parent", "--max-parents=0")

    def commits_with_text(self, text: str) -> Sequence[Commit]:
        if "\0" in text:  # it cannot be an argument
            return ()
        return self._log("--all", f"-S{text}")

    def rewrites(self, folder: str) -> Sequence[CommittedEdit]:
        head = self._newest()
        if not head:
            return ()
        key = (head.sha, folder)
        if key not in self._committed_edits:
            self._committed_edits[key] = log.committed_edits(self._git, folder)
        return log.uncommitted_edits(self._git, folder, head) + self._committed_edits[key]

    def codebase(self) -> Codebase | None:
        from memtui.store.git.codebase import GitCodebase  # late: only the health checks need it

        top = checkout_of(self._root)
        if not top:
            return None
        # A shallow clone can get its history while HEAD stays the same.
        version = self._git.ask("rev-parse", "HEAD", "--is-shallow-repository")
        if not version:
            return None
        if version not in self._codebases:
            self._codebases = {version: GitCodebase(self._root, top, version)}
        return self._codebases[version]

    # Files as a commit has them

    def files_at(self, commit: Commit) -> TreeFiles:
        return TreeFiles(self._git.ask("ls-tree", "-r", "-z", commit.sha), self._blobs)

    def branch_files(self, branch: str) -> Files | None:
        commit = self.resolve(f"refs/heads/{branch}") or self.resolve(f"refs/remotes/origin/{branch}")
        if not commit:
            return None
        return TreeFiles(self._git.ask("ls-tree", "-r", "-z", "--full-tree", commit.sha), self._blobs)

    def text_at(self, commit: Commit, path: str) -> Text | None:
        key = (commit.sha, path)
        if key not in self._texts:
            result = self._git.run("cat-file", "blob", f"{commit.sha}:./{path}")
            self._texts[key] = None if result.status else Text.decode(os.fsencode(result.output))
        return self._texts[key]

    def committed_blobs(self, paths: Collection[str]) -> dict[str, str]:
        if not self.is_repository:
            return {}
        tops = sorted({path.partition("/")[0] for path in paths if not is_outside(path)})
        listing = self._git.ask("--literal-pathspecs", "ls-tree", "-r", "-z", "HEAD", "--", *tops)
        return {path: sha for path, _, _, sha in parse_tree(listing) if path in paths}

    def blob_texts(self, blobs: Collection[str]) -> dict[str, Text]:
        return self._blobs.texts(blobs) if self.is_repository else {}

    def texts_at(self, commit: Commit, paths: Collection[str]) -> dict[str, Text | None]:
        return self.files_at(commit).read_many(paths)

    def commits_after(self, sha: str) -> dict[str, list[Commit]]:
        return log.commits_by_file(self._git, f"{sha}..HEAD") if self.resolve(sha) else {}

    def notes(self, refs: Sequence[str]) -> Sequence[Note]:
        if not may_have_notes(self._root):
            return ()
        patterns = [f"refs/notes/{ref}" for ref in refs]
        notes = []
        for ref in self._git.ask("for-each-ref", "--format=%(refname)", *patterns).split():
            notes += self._notes_in(ref)
        return notes

    def _notes_in(self, ref: str) -> list[Note]:
        rows = [line.split() for line in self._git.ask("notes", f"--ref={ref}", "list").splitlines()]
        self._blobs.fetch(blob for blob, _ in rows)
        notes = []
        for blob, commit in rows:
            text = self._blobs.text(blob)
            if text:
                notes.append(Note(ref.removeprefix("refs/notes/"), commit[:12], text.content))
        return notes

    # Writing

    def add_note(self, commit: str, text: str, author: Actor) -> None:
        arguments = ("notes", f"--ref={OWN_REF}", "append", "--file=-", commit)
        result = self._git.run(*arguments, stdin=text, env=_author_env(author))
        if result.status:
            raise GitFailed(f"git notes failed:\n{result.errors.strip()}")

    def check_out_state(self, branch: str, author: Actor) -> None:
        """Check out the state branch as a worktree. A branch that is nowhere yet starts empty."""
        if not self.resolve(f"refs/heads/{branch}"):
            start = f"origin/{branch}"
            if not self.resolve(f"refs/remotes/{start}"):
                start = self._make_empty_commit(author) or start
            self._git.do("branch", branch, start)
        self._git.do("worktree", "add", "--quiet", STATE, branch)

    def _make_empty_commit(self, author: Actor) -> str:
        """Make a commit with no files and no parent, and return its hash."""
        tree = self._git.ask("mktree").strip()
        result = self._git.run("commit-tree", "-m", "Start the agents' state", tree, env=_author_env(author))
        return result.output.strip()

    def commit(self, files: Mapping[str, bool], message: str) -> str:
        """Commit only these files, each given with whether git tracks it. Return the commit's hash.

        What the person had staged stays staged. Hooks and signing run as they do for any commit.
        """
        untracked = [path for path, is_tracked in files.items() if not is_tracked]
        if untracked:
            self._git.do("add", "--intent-to-add", paths=untracked)  # `--only` takes no unknown file
        try:
            self._git.do("commit", "--only", "--quiet", f"--message={message}", paths=files)
        except GitFailed:
            if untracked:
                with suppress(GitFailed):  # leave the index as it was
                    self._git.do("rm", "--cached", "--force", "--quiet", paths=untracked)
            raise
        return self._git.ask("rev-parse", "HEAD").strip()

    def commit_sample(self, author: Actor, when: datetime, message: str) -> None:
        """Commit everything, for the demo. It uses none of the person's own git settings."""
        time = when.isoformat(timespec="seconds")
        env = {
            **_author_env(author),
            "GIT_AUTHOR_DATE": time,
            "GIT_COMMITTER_DATE": time,
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        self._git.do("init", "--quiet", "--initial-branch=main", env=env)
        self._git.do("add", "--all", env=env)
        self._git.do("commit", "--quiet", f"--message={message}", env=env)


def _author_env(author: Actor) -> dict[str, str]:
    email = author.email or "agent@localhost"
    return {
        "GIT_AUTHOR_NAME": author.name,
        "GIT_AUTHOR_EMAIL": email,
        "GIT_COMMITTER_NAME": author.name,
        "GIT_COMMITTER_EMAIL": email,
    }


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"
