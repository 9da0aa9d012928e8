"""Check that the commits and files which a memory cites as its sources exist."""

import re
from collections.abc import Iterator, Sequence

from memtui.model.memory import enforcement_path
from memtui.model.ports import Presence
from memtui.model.snapshot import Snapshot
from memtui.text.regex import Regex

# "commit:4be21c0" or "commit:v1.2". A link or "owner/name@4be21c0" names another repository, and is skipped.
_CITED_COMMIT = Regex(r"commit(?:: ?(?P<name>\w[\w.-]*)| (?P<hash>[0-9a-f]{7,40}))", re.IGNORECASE)
# A bare hash needs a letter, a digit and a usual length. Otherwise it may be a ticket, a word or a checksum.
_BARE_HASH = Regex(r"(?=.*\d)(?=.*[a-f])(?:[0-9a-f]{7,12}|[0-9a-f]{40})")
# "file:a.md:3-9", or a path with a folder and a suffix. "example.com/a.md" is a web address, and is skipped.
_CITED_FILE = Regex(
    r"(?:file: ?(?P<named>[^/~].*?)|(?P<bare>\.?[\w-]*(?<=.)/[\w./-]+\.[a-z]{1,5}))(?::\d+(?:-\d+)?|#.*)?"
)


def why_unchecked(snapshot: Snapshot, sources: Sequence[str]) -> str:
    """Say which cited commit git cannot answer for, and why, or return ""."""
    for commit, presence in _look_up(snapshot, _commits_in(sources)).items():
        if presence not in (Presence.FOUND, Presence.ABSENT):
            return f"commit {commit} could not be checked, because {presence}"
    return ""


def missing_sources(snapshot: Snapshot, sources: Sequence[str]) -> Iterator[str]:
    """Yield a message for each cited commit or file that does not exist."""
    for commit, presence in _look_up(snapshot, _commits_in(sources)).items():
        if presence is Presence.ABSENT:
            yield f"this repository has no commit {commit}; check the hash, or fetch its branch"
    for source in sources:
        cited = _CITED_FILE.fullmatch(source.strip())
        path = enforcement_path(cited["named"] or cited["bare"]) if cited else ""
        if path and not _has_file(snapshot, path):
            yield f"there is no {path} in the store; give its path from the store's root"


def _commits_in(sources: Sequence[str]) -> list[str]:
    commits = []
    for source in map(str.strip, sources):
        cited = _CITED_COMMIT.fullmatch(source)
        if cited:
            commits.append(cited["name"] or cited["hash"])
        elif _BARE_HASH.fullmatch(source):
            commits.append(source)
    return commits


def _look_up(snapshot: Snapshot, commits: Sequence[str]) -> dict[str, Presence]:
    """Ask git about these commits, and in the same call about all those that the queue cites."""
    known = snapshot.context.commit_answers
    if any(commit not in known for commit in commits):
        wanted = set(commits)
        for proposal in snapshot.proposals:
            own_sources = proposal.subject.sources if proposal.subject else ()
            wanted.update(_commits_in(own_sources + proposal.justification.sources))
        known.update(snapshot.context.history.find_commits(sorted(wanted - known.keys())))
    return {commit: known[commit] for commit in commits}


def _has_file(snapshot: Snapshot, path: str) -> bool:
    return path in snapshot.parsed_files or snapshot.context.files.exists(path)
