"""Run git.

GitPython takes longer to import than a hook takes to run, so it runs only the commands that change the
index, a branch or a worktree. Any other is a plain subprocess.
"""

import os
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from memtui.errors import GitFailed

OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
"""With these variables, git fails rather than download what a partial clone lacks."""

# Messages are matched in English, and reads must not compete with agents for index.lock.
_ENVIRONMENT = {"LANGUAGE": "C", "LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0"}
_ADVICE = {
    "index.lock": "wait for the other git to finish",
    "partial commit": "finish what git has in progress",
}
"""What to tell the person, by the words in git's error."""


class GitResult(NamedTuple):
    status: int
    output: str
    errors: str


_NO_GIT = GitResult(127, "", "git is not installed")


class GitCommand:
    """Runs git in one folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def run(self, *arguments: str, stdin: str = "", env: Mapping[str, str] = {}) -> GitResult:
        # Without this, Windows would run a git.exe in the current folder, which may be anyone's clone.
        os.environ.setdefault("NoDefaultCurrentDirectoryInExePath", "1")
        try:
            done = subprocess.run(
                ["git", *arguments],
                cwd=self.folder,
                env={**os.environ, **_ENVIRONMENT, **env},
                input=os.fsencode(stdin),
                capture_output=True,
            )
        except OSError:
            return _NO_GIT
        errors = os.fsdecode(done.stderr).removesuffix("\n")
        return GitResult(done.returncode, os.fsdecode(done.stdout), errors)

    def ask(self, *arguments: str, env: Mapping[str, str] = {}) -> str:
        """Return what git prints, or "" if it fails."""
        result = self.run(*arguments, env=env)
        return "" if result.status else result.output

    def do(self, verb: str, *options: str, paths: Iterable[str] = (), env: Mapping[str, str] = {}) -> None:
        """Run a command that changes the repository. Raise GitFailed if it fails."""
        # The paths go to standard input, so that none can be taken for an option.
        stdin = join_with_nul(paths)
        if stdin:
            options += ("--pathspec-from-file=-", "--pathspec-file-nul")
        result = self._change(["--literal-pathspecs", verb, *options], stdin, env)
        if result.status:
            message = (result.errors or result.output).strip() or "(a hook refused it, and said nothing)"
            raise GitFailed(
                f"git {verb} failed:\n{message}\n"
                f"Every change is still on disk; {_advice_for(message)}, then commit again."
            )

    def _change(self, arguments: list[str], stdin: str, env: Mapping[str, str]) -> GitResult:
        os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")  # or the import fails where there is no git
        import git

        with TemporaryFile() as input_file:
            input_file.write(os.fsencode(stdin))
            input_file.seek(0)
            try:
                status, output, errors = git.Git(self.folder).execute(
                    ["git", *arguments],
                    istream=input_file,
                    with_extended_output=True,
                    with_exceptions=False,
                    stdout_as_string=False,
                    env={**_ENVIRONMENT, **env},
                )
            except (git.GitCommandNotFound, OSError):
                return _NO_GIT
        return GitResult(status, os.fsdecode(output), errors)


def _advice_for(message: str) -> str:
    for words, advice in _ADVICE.items():
        if words in message:
            return advice
    return "fix that"


def join_with_nul(items: Iterable[str]) -> str:
    """Write a list as git reads it with `-z`."""
    return "".join(item + "\0" for item in items)


def split_at_nul(output: str) -> list[str]:
    """Read a list that git printed with `-z`."""
    return [item for item in output.split("\0") if item]


def parse_tree(listing: str) -> Iterator[tuple[str, str, str, str]]:
    """Yield the path, mode, type and hash of each row that `git ls-tree -z` printed."""
    for row in split_at_nul(listing):
        details, _, path = row.partition("\t")
        mode, kind, sha = details.split()
        yield path, mode, kind, sha
