"""Git, through GitPython's command wrapper alone. Everything but `commit` works without it."""

import getpass
import os
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from memtui.errors import GitFailed
from memtui.model.change import Actor
from memtui.model.machine import is_outside
from memtui.model.paths import STATE
from memtui.model.ports import OWN_REF, Commit, CommittedEdit, Files, Note, RemovedFile, Unshared
from memtui.store.git.checkouts import checkout_of, may_have_notes
from memtui.store.git.tree_files import TreeFiles
from memtui.text.content import Text

_MENDS = {
    "index.lock": "wait for the other git to finish",
    "partial commit": "finish what git has in progress",
}
_DEPARTURES_READ = 2000
_COMMIT = "%h %aI %an%n%s"


class Git:
    """Paths are relative to the store, which may lie below the repository's root."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._rewrites: dict[tuple[str, str], list[CommittedEdit]] = {}
        self._removed_files: dict[str, dict[str, RemovedFile]] = {}
        self._blobs: dict[str, Text] = {}
        self._texts: dict[tuple[str, str], Text | None] = {}

    def _run(
        self, *arguments: str, paths: Collection[str] = (), env: Mapping[str, str] = {}, end: bytes = b"\0"
    ) -> tuple[int, str, str]:
        """`paths` go to standard input, so that none can be taken for an option."""
        os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")  # or the import fails where there is no git
        import git

        with TemporaryFile() as listed:
            listed.write(b"".join(os.fsencode(path) + end for path in paths))
            listed.seek(0)
            try:
                status, output, errors = git.Git(self._root).execute(
                    ["git", *arguments],
                    istream=listed,
                    with_extended_output=True,
                    with_exceptions=False,
                    stdout_as_string=False,
                    strip_newline_in_stdout=False,
                    # Reads must not compete with agents for index.lock.
                    env={"GIT_OPTIONAL_LOCKS": "0", **env},
                )
            except (git.GitCommandNotFound, OSError):
                return 127, "", "git is not installed"
        return status, os.fsdecode(output), errors

    def _ask(self, *arguments: str, paths: Collection[str] = ()) -> str:
        status, output, _ = self._run(*arguments, paths=paths)
        return "" if status else output

    def _do(self, verb: str, paths: Collection[str], *options: str, env: Mapping[str, str] = {}) -> None:
        listed = ("--pathspec-from-file=-", "--pathspec-file-nul") if paths else ()
        status, output, errors = self._run(
            "--literal-pathspecs", verb, *options, *listed, paths=paths, env=env
        )
        if status:
            said = (errors or output).strip() or "(a hook refused it, and said nothing)"
            mend = next((mend for sign, mend in _MENDS.items() if sign in said), "mend that")
            raise GitFailed(
                f"git {verb} failed:\n{said}\nEvery change is still on disk; {mend}, then commit again."
            )

    @cached_property
    def is_repository(self) -> bool:
        has_folder = any(os.path.exists(folder / ".git") for folder in (self._root, *self._root.parents))
        return has_folder and self._ask("rev-parse", "--is-inside-work-tree").strip() == "true"

    def branch(self) -> str:
        return self._ask("branch", "--show-current").strip() if self.is_repository else ""

    def signs_commits(self) -> bool:
        return self._ask("config", "--type=bool", "commit.gpgsign").strip() == "true"

    def person(self) -> Actor:
        listed = self._ask("config", "--null", "--get-regexp", r"^user\.(name|email)$")
        values = {key: value for key, _, value in (item.partition("\n") for item in listed.split("\0"))}
        return Actor(values.get("user.name") or _login_name(), values.get("user.email", ""))

    def unshared(self, paths: Collection[str]) -> dict[str, Unshared]:
        reasons: dict[str, Unshared] = {}
        real_names: dict[str, str] = {}
        for path in paths:
            real = Path(os.path.realpath(self._root / path))
            if is_outside(path):
                reasons[path] = Unshared(f"{path} is your own, outside the project")
            elif not real.is_relative_to(self._root):
                reasons[path] = Unshared(f"{path} lies behind a link that leaves the store")
            else:
                real_names[path] = real.relative_to(self._root).as_posix()
        answers = self._ignored(sorted(set(real_names.values()))) if real_names else {}
        reasons.update({path: answers[name] for path, name in real_names.items() if name in answers})
        return reasons

    def _ignored(self, paths: Sequence[str]) -> dict[str, Unshared]:
        if checkout_of(self._root):
            return self._check_ignore(paths, {})
        # With no repository yet, an empty one tells what `git init` would go on to ignore.
        with TemporaryDirectory(prefix="memtui-") as folder:
            env = {"GIT_DIR": folder, "GIT_WORK_TREE": str(self._root)}
            self._run("init", "--quiet", "--template=", env=env)
            return self._check_ignore(paths, env)

    def _check_ignore(self, paths: Sequence[str], env: Mapping[str, str]) -> dict[str, Unshared]:
        def ask(names: Sequence[str]) -> tuple[int, str, str]:
            # The prefix keeps a leading colon from being read as pathspec magic.
            return self._run("check-ignore", "-z", "--stdin", paths=[f"./{name}" for name in names], env=env)

        status, listed, errors = ask(paths)
        if status in (0, 1):
            ignored = (name.removeprefix("./") for name in listed.split("\0") if name)
            return {name: Unshared(f"git ignores {name}") for name in ignored}
        is_git_working = ask([".gitignore"])[0] in (0, 1)
        if is_git_working and len(paths) > 1:  # one path, such as one in a submodule, fails them all
            half = len(paths) // 2
            return self._check_ignore(paths[:half], env) | self._check_ignore(paths[half:], env)
        cause = errors.strip().partition("\n")[0].removeprefix("fatal: ")
        return {
            path: Unshared(f"git cannot say whether it ignores {path} ({cause})", is_certain=False)
            for path in paths
        }

    def is_tracked(self, path: str) -> bool:
        return self.is_repository and bool(self._ask("--literal-pathspecs", "ls-files", "--", path))

    def is_untracked(self, path: str) -> bool:
        """Tell whether git says that it tracks nothing there. It is false if git cannot answer."""
        status, listed, _ = self._run("ls-files", "--", f":(literal,icase){path}")
        return status == 0 and not listed

    def _log(self, *arguments: str) -> list[Commit]:
        if not self.is_repository:
            return []
        log = self._ask(
            "--literal-pathspecs", "log", "-z", "--no-show-signature", f"--format={_COMMIT}", *arguments
        )
        return [_commit(record) for record in log.split("\0") if record]

    def commits(self, path: str, limit: int) -> Sequence[Commit]:
        return () if is_outside(path) else self._log(f"-{limit}", "--", path)

    def timeline(self, paths: Collection[str]) -> Sequence[Commit]:
        inside = sorted(path or "." for path in paths if not is_outside(path))
        return self._log("--first-parent", "--", *inside)[::-1] if inside else ()

    def files_at(self, commit: Commit) -> Files:
        return TreeFiles(self._ask("ls-tree", "-r", "-z", commit.sha), self._fetch)

    def resolve(self, name: str) -> Commit | None:
        is_name = name and not name.startswith("-") and "\0" not in name and self.is_repository
        sha = self._ask("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}").strip() if is_name else ""
        return (
            next((replace(commit, sha=sha[:12]) for commit in self._log("-1", sha, "--")), None)
            if sha
            else None
        )

    def fork_point(self, commit: Commit) -> Commit:
        return self.resolve(self._ask("merge-base", commit.sha, "HEAD").strip()) or commit

    def branch_files(self, branch: str) -> Files | None:
        commit = self.resolve(f"refs/heads/{branch}") or self.resolve(f"refs/remotes/origin/{branch}")
        return (
            TreeFiles(self._ask("ls-tree", "-r", "-z", "--full-tree", commit.sha), self._fetch)
            if commit
            else None
        )

    def notes(self) -> Sequence[Note]:
        """Ours, and Squad's agents'. Squad's own `refs/notes/squad` is a copy of its state, and no remark."""
        if not may_have_notes(self._root):
            return ()
        refs = self._ask(
            "for-each-ref", "--format=%(refname)", f"refs/notes/{OWN_REF}", "refs/notes/squad/"
        ).split()
        rows = [
            (ref, *line.split())
            for ref in refs
            for line in self._ask("notes", f"--ref={ref}", "list").splitlines()
        ]
        texts = self._fetch([blob for _, blob, _ in rows])
        return [
            Note(ref.removeprefix("refs/notes/"), sha[:12], texts[blob].content)
            for ref, blob, sha in rows
            if blob in texts
        ]

    def add_note(self, commit: str, text: str, author: Actor) -> None:
        arguments = ("notes", f"--ref={OWN_REF}", "append", "--file=-", commit)
        status, _, errors = self._run(*arguments, paths=[text], end=b"", env=_signed_by(author))
        if status:
            raise GitFailed(f"git notes failed:\n{errors.strip()}")

    def holding(self, text: str) -> Sequence[Commit]:
        return self._log("--all", f"-S{text}") if "\0" not in text else ()

    def check_out_state(self, branch: str, author: Actor) -> None:
        """As a worktree. A branch that is nowhere yet starts empty, with no parent."""
        if not self.resolve(f"refs/heads/{branch}"):
            start = self.resolve(f"refs/remotes/origin/{branch}")
            tree = self._ask("mktree").strip()
            empty = (
                self._run("commit-tree", "-m", "Start the agents' state", tree, env=_signed_by(author))[
                    1
                ].strip()
                if not start
                else ""
            )
            self._do("branch", (), branch, empty or f"origin/{branch}")
        self._do("worktree", (), "add", "--quiet", STATE, branch)

    def signing_key(self) -> str:
        return self._ask("config", "user.signingkey").strip()

    def _fetch(self, blobs: Collection[str]) -> Mapping[str, Text]:
        wanted = set(blobs) - self._blobs.keys()
        output = os.fsencode(self._run("cat-file", "--batch", paths=wanted, end=b"\n")[1]) if wanted else b""
        position = 0
        while (start := output.find(b"\n", position) + 1) > 0:
            name, *about = output[position:start].decode().split()
            position = start
            if len(about) == 2:  # otherwise it is missing, as in a partial clone
                position += int(about[1]) + 1
                self._blobs[name] = Text.decode(output[start : position - 1])
        return self._blobs

    def last_before(self, moment: datetime) -> Commit | None:
        found = self._log("-1", "--first-parent", f"--until={moment.isoformat(timespec='seconds')}")
        return next(iter(found or self._log("--first-parent", "--max-parents=0")), None)

    def changed_since(self, commit: Commit) -> frozenset[str]:
        changed = self._ask("diff", "--name-only", "-z", "--no-renames", "--relative", commit.sha, "--")
        new = self._ask("ls-files", "-z", "--others", "--exclude-standard")
        return frozenset((changed + new).split("\0")) - {""}

    def text_at(self, commit: Commit, path: str) -> Text | None:
        if (commit.sha, path) not in self._texts:
            status, output, _ = self._run("cat-file", "blob", f"{commit.sha}:./{path}")
            self._texts[commit.sha, path] = None if status else Text.decode(os.fsencode(output))
        return self._texts[commit.sha, path]

    def rewrites(self, folder: str) -> Sequence[CommittedEdit]:
        head = next(iter(self._log("-1")), None)
        if not head:
            return ()
        options = ("--numstat", "-z", "--no-renames", "--relative", "--diff-filter=MDT")
        if (head.sha, folder) not in self._rewrites:
            log = self._ask(
                "--literal-pathspecs",
                "log",
                *options,
                "--no-show-signature",
                f"--format=%x01{_COMMIT}",
                "--",
                folder,
            )
            records = (record.partition("\0") for record in log.split("\x01")[1:])
            self._rewrites[head.sha, folder] = [
                rewrite
                for commit, counts in ((_commit(header), counts) for header, _, counts in records)
                for rewrite in _rewrites(
                    counts, replace(commit, sha=f"{commit.sha}^"), f"{commit.author} in {commit.sha}"
                )
            ]
        counts = self._ask("--literal-pathspecs", "diff", *options, "HEAD", "--", folder)
        return [*_rewrites(counts, head, ""), *self._rewrites[head.sha, folder]]

    def removed_files(self) -> Mapping[str, RemovedFile]:
        head = next(iter(self._log("-1")), None)
        if head and head.sha not in self._removed_files:
            options = (
                "-z",
                "--name-status",
                "--find-renames",
                "--diff-filter=DR",
                "--relative",
                "--no-show-signature",
            )
            log = self._ask("log", f"-{_DEPARTURES_READ}", *options, f"--format=%x01{_COMMIT}")
            found: dict[str, RemovedFile] = {}
            for header, _, changes in (record.partition("\0") for record in log.split("\x01")[1:]):
                commit, words = _commit(header), iter(changes.lstrip("\n").split("\0"))
                for status, path in zip(words, words, strict=False):
                    found.setdefault(path, RemovedFile(commit, next(words) if status[0] == "R" else ""))
            self._removed_files = {head.sha: found}
        return self._removed_files[head.sha] if head else {}

    def committed(self, folder: str) -> set[str]:
        return set(self._ask("ls-tree", "-r", "-z", "--name-only", "HEAD", "--", folder).split("\0")) - {""}

    def uncommitted(self) -> dict[str, bool]:
        """Each file that differs from HEAD, and whether git tracks it. Ignored files are left out."""
        prefix = self._ask("rev-parse", "--show-prefix").removesuffix("\n")
        status = self._ask("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--", ".")
        return {line[3:].removeprefix(prefix): line[0] != "?" for line in status.split("\0") if line}

    def commit(self, tracked: Mapping[str, bool], message: str) -> str:
        """Only these paths; what the person had staged stays staged. Hooks and signing run as usual."""
        new = [path for path, is_tracked in tracked.items() if not is_tracked]
        if new:
            self._do("add", new, "--intent-to-add")
        try:
            self._do("commit", tracked, "--only", "--quiet", f"--message={message}")
        except GitFailed:
            with suppress(GitFailed):
                if new:
                    self._do("rm", new, "--cached", "--force", "--quiet")
            raise
        return self._ask("rev-parse", "HEAD").strip()

    def commit_sample(self, author: Actor, when: datetime, message: str) -> None:
        """For the demo: a commit of everything, which needs none of the person's own settings."""
        env = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        env |= _signed_by(author) | dict.fromkeys(
            ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), when.isoformat(timespec="seconds")
        )
        self._do("init", (), "--quiet", "--initial-branch=main", env=env)
        self._do("add", (), "--all", env=env)
        self._do("commit", (), "--quiet", f"--message={message}", env=env)


def _signed_by(author: Actor) -> dict[str, str]:
    values = {"NAME": author.name, "EMAIL": author.email or "agent@localhost"}
    return {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in values.items()}


def _commit(record: str) -> Commit:
    header, _, subject = record.partition("\n")
    sha, time, author = header.split(" ", 2)
    return Commit(sha, datetime.fromisoformat(time), author, subject)


def _rewrites(counts: str, base: Commit, by: str) -> list[CommittedEdit]:
    rows = (row.lstrip("\n").split("\t", 2) for row in counts.split("\0") if row.count("\t") >= 2)
    return [CommittedEdit(path, base, by, only_adds=removed == "0") for _, removed, path in rows]


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"
