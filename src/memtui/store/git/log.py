"""Read commits, and the files that they changed, from `git log`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime

from memtui.model.ports import Commit, CommittedEdit
from memtui.store.git.command import OFFLINE, GitCommand, split_at_nul
from memtui.text.regex import Regex

_FORMAT = "%h %aI %an%n%s"
_GLOB_LOG = ("log", "-z", "--no-show-signature")
_LOG = ("--literal-pathspecs", *_GLOB_LOG)
_COUNT_EDITED_LINES = ("--numstat", "--no-renames", "--relative", "--diff-filter=MDT")
_COMMIT_START = Regex(r"\x01(?=[0-9a-f]+ \d{4}-\d\d-\d\dT)")


def list_commits(git: GitCommand, *arguments: str, env: Mapping[str, str] = {}) -> list[Commit]:
    output = git.ask(*_LOG, f"--format={_FORMAT}", *arguments, env=env)
    return [_parse_commit(header) for header in split_at_nul(output)]


def committed_edits(git: GitCommand, folder: str) -> list[CommittedEdit]:
    """List each time that a commit changed or deleted a file below `folder`, newest first."""
    edits = []
    output = git.ask(*_LOG, f"--format=%x01{_FORMAT}", *_COUNT_EDITED_LINES, "--", folder)
    for commit, line_counts in _split_commits(output):
        parent = replace(commit, sha=f"{commit.sha}^")
        edits += _parse_edits(line_counts, parent, by=f"{commit.author} in {commit.sha}")
    return edits


def uncommitted_edits(git: GitCommand, folder: str, head: Commit) -> list[CommittedEdit]:
    """List the committed files below `folder` that have been changed or deleted since."""
    line_counts = git.ask("--literal-pathspecs", "diff", "-z", *_COUNT_EDITED_LINES, "HEAD", "--", folder)
    return _parse_edits(line_counts, head, by="")


def commits_by_file(git: GitCommand, commits: str) -> dict[str, list[Commit]]:
    """List, for each file below the folder, the commits in a range that changed it. A merge changes none."""
    found, _ = commits_with_changes(git, "--name-only", "--no-renames", "--relative", commits, "--", ".")
    by_file: dict[str, list[Commit]] = {}
    for commit, files in found:
        for path in split_at_nul(files.lstrip("\n")):
            by_file.setdefault(path, []).append(commit)
    return by_file


def commits_with_changes(
    git: GitCommand, *arguments: str, stdin: str = ""
) -> tuple[list[tuple[Commit, str]], bool]:
    """Return each commit with what git prints about its files, and whether git could read them all.

    Paths may be globs. Git stops at the first object that a partial clone lacks, and does not fetch it.
    """
    result = git.run(*_GLOB_LOG, f"--format=%x01{_FORMAT}", *arguments, stdin=stdin, env=OFFLINE)
    return list(_split_commits(result.output)), result.status == 0


def _split_commits(output: str) -> Iterator[tuple[Commit, str]]:
    # NUL separates the files, so the byte 1 marks where each commit starts.
    for record in _COMMIT_START.split(output)[1:]:
        header, _, files = record.partition("\0")
        yield _parse_commit(header), files


def _parse_commit(header: str) -> Commit:
    first_line, _, subject = header.partition("\n")
    sha, time, author = first_line.split(" ", 2)
    return Commit(sha, datetime.fromisoformat(time), author, subject)


def _parse_edits(line_counts: str, base: Commit, by: str) -> list[CommittedEdit]:
    """Read `--numstat`, which gives the lines added, the lines removed and the path."""
    edits = []
    for row in split_at_nul(line_counts):
        if row.count("\t") >= 2:
            _, removed, path = row.lstrip("\n").split("\t", 2)
            edits.append(CommittedEdit(path, base, by, only_adds=removed == "0"))
    return edits
