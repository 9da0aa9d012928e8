"""Find the files and folders that a memory names, and that a commit has deleted or moved."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from typing import NamedTuple

from memtui.model.layer import Layer
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.origins import Blame
from memtui.queries.evidence.dates import blame_files, dates_of
from memtui.queries.health.check_context import CheckContext
from memtui.queries.health.claims.mentions import (
    FOREIGN_FOLDER,
    Mention,
    first_current,
    is_skill,
    mentions_in,
)
from memtui.queries.health.file_tree import FileTree, folders_above, name_of
from memtui.text.links import links_in
from memtui.text.regex import Regex

_PART = r"(?:[\w.@+-]|\[[\w.]+\]|(?<=/)\([\w-]+\))++"  # "src", "a.py", and a route's "[id]" or "(shop)"
PATH = Regex(
    r"(?<![\w/\\.:@~$+}>)\]-])(?<![^\s*]\*)"  # not the end of an address, a placeholder or a glob
    r"(?:(?<=\bcd )|(?=[\w@+\[\]-]*+(?:/|\.[\w./])))"  # after "cd", or with a "/" or a "." in it
    rf"{_PART}(?:/{_PART})*+/?+"
    r"(?![\\{<]|\*[^*]|\*\*/|\(\))"  # not the start of a placeholder, a glob or a call
)
_FILE_NAME = Regex(r"\w\.[A-Za-z]\w{0,7}$")
# Any project may have one, and many instructions are written for any project.
_COMMON_NAME = Regex(
    r"\.?(?:[A-Z]?[a-z0-9]+|[A-Z]+)(?:\.\w+)?/?|.*(?:lock|config|compose|instructions|requirements).*"
)
# Files pass through these, and git forgets a folder when it is empty.
_PASSING_FOLDER = Regex(r"(?:^|/)[._]?(?:inbox|outbox|te?mp|scratch|drafts|worktrees|changeset)(?:/|$)")
_SAYS_DELETED = Regex(r"\b(?:deleted|removed|gone)\b|削除|删除|移除|삭제", re.IGNORECASE)
_INNER_BRANCH = Regex(r"[\s│|]{2,}[├└|`+][─-]+\s*")
DISTINCT_NAME = Regex(r"\w[-_.]\w.*\.|[a-z][A-Z]")


class _Place(NamedTuple):
    """Where a file or a folder was."""

    path: str
    """From the top of the repository."""
    base: str | None
    """The folder from which it is written. None if only the end of the path is written."""
    has_lookalike: bool = False
    """Some path still ends in the same way, and a newer text would mean that one."""


class GonePath(NamedTuple):
    mention: Mention
    place: _Place

    @property
    def written(self) -> str:
        return written_path(self.mention.match)


_FindPlace = Callable[[str, tuple[str, ...]], _Place | None]


def gone_paths(check: CheckContext, tree: FileTree, memories: Iterable[Memory]) -> Iterator[GonePath]:
    if not tree.past.files:
        return
    find_place = cache(partial(_find_old_place, tree))  # many notes name the same paths
    gone = [path for memory in memories for path in _gone_paths_in(tree, memory, find_place)]
    paths = {found.place.path for found in gone}
    spellings = {path + "/" if path in tree.past.folders else path for path in paths}
    ignored = {path.rstrip("/") for path in tree.codebase.ignored(spellings)}
    gone = [found for found in gone if found.place.path not in ignored]
    blames = dict(blame_files(check.snapshot, {found.mention.memory.path for found in gone}))
    surely_stale = {found.mention.memory.ref for found in gone if not _is_doubtful(found)}
    for found in gone:
        if _was_written_with_removal(tree, found, blames):
            continue
        memory = found.mention.memory
        is_stale = not _is_doubtful(found) or _was_there_when_written(check, tree, found, blames)
        if is_stale is None:
            is_stale = not found.place.has_lookalike or memory.ref in surely_stale
        if is_stale:
            yield found


def _was_written_with_removal(tree: FileTree, gone: GonePath, blames: Mapping[str, Blame]) -> bool:
    """Tell whether the commit that removed a path wrote this text. Then it reports that, in any language."""
    memory = gone.mention.memory
    numbers = [gone.mention.line]
    if memory.layer is Layer.WORKSTREAM:  # a note is one story, and any of its lines may report it
        lines = enumerate(memory.text.split("\n"), start=memory.line)
        numbers = [number for number, line in lines if gone.written in line]
    origins = blames.get(memory.path, Blame()).lines
    removal = tree.fate_of(gone.place.path).removal.commit
    written_in = [origins[number - 1] for number in numbers if number <= len(origins)]
    return any(origin and origin.sha.startswith(removal.sha) for origin in written_in)


def _is_doubtful(gone: GonePath) -> bool:
    """Tell whether the text could mean some other file than the one that was removed."""
    memory = gone.mention.memory
    if gone.place.has_lookalike or _COMMON_NAME.fullmatch(gone.written):
        return True
    if gone.place.base is None and memory.layer is Layer.WORKSTREAM:
        return True
    if gone.written.endswith("/") and not _is_from_own_folder(gone):
        return True
    name = name_of(gone.written)
    is_own_name = (
        gone.place.base is not None and DISTINCT_NAME.search(name) and not _COMMON_NAME.fullmatch(name)
    )
    return is_skill(memory) and not is_own_name


def _is_from_own_folder(gone: GonePath) -> bool:
    """Tell whether the path starts where its memory applies. A package's text may be for its users."""
    if gone.place.base is None:
        return False
    path = gone.mention.memory.path
    if is_outside(path) or gone.mention.memory.layer is not Layer.POLICY:
        return True
    folder = posixpath.dirname(path)
    return not folder or folder.startswith(".") or bool(gone.place.base)


def _was_there_when_written(
    check: CheckContext, tree: FileTree, gone: GonePath, blames: Mapping[str, Blame]
) -> bool | None:
    """Return None if nothing tells."""
    mention = gone.mention
    memory = mention.memory
    origins = blames.get(memory.path, Blame()).lines
    origin = origins[mention.line - 1] if mention.line <= len(origins) else None
    removal = tree.fate_of(gone.place.path).removal.commit
    if origin:
        return origin.time <= removal.time
    if memory.created:
        return memory.created < removal.time.date()
    # A later time on the file says nothing, since a copy or any edit sets it.
    changed = dates_of(check.snapshot, [memory])[memory.ref].changed
    if changed and changed.day < removal.time.date():
        return True
    return None


def written_path(match: re.Match[str]) -> str:
    return match[0].rstrip(".").removeprefix("./")


def _gone_paths_in(tree: FileTree, memory: Memory, find_place: _FindPlace) -> Iterator[GonePath]:
    bases = bases_of(tree, memory)

    def is_gone(match: re.Match[str]) -> bool:
        return find_place(written_path(match), bases) is not None

    # Most notes name nothing that is gone, and their few words that could be paths show that quickly.
    words = {word for word in memory.text.split() if "/" in word or "." in word}
    if "cd " not in memory.text and not any(map(is_gone, PATH.finditer(" ".join(words)))):
        return
    mentions = list(filter(_is_path, mentions_in(memory, PATH, is_gone)))
    reported = _paths_said_to_be_gone(memory, mentions)
    # `broken-link` reports the links to Markdown files.
    links = [link for link in links_in(memory.body) if link.target.endswith(".md")]
    linked = {name.strip("`").removeprefix("./") for link in links for name in (link.target, link.label)}
    seen = set()
    for mention in first_current(mentions, lambda mention: written_path(mention.match)):
        written = written_path(mention.match)
        place = find_place(written, bases)
        is_reported = reported.intersection([written.rstrip("/"), *folders_above(written)])
        if not place or place.path in seen or written in linked or is_reported:
            continue
        # After "cd", or in a drawing of a tree, it may be written from another folder.
        has_other_base = "cd " in mention.passage.text or is_on_inner_branch(mention)
        if not (place.has_lookalike and has_other_base):
            seen.add(place.path)
            yield GonePath(mention, place)


def is_on_inner_branch(mention: Mention) -> bool:
    """Tell whether it is inside another folder, in a drawing of a tree."""
    before, _ = mention.sentence_around()
    return mention.is_in_code_block and bool(_INNER_BRANCH.fullmatch(before))


def _paths_said_to_be_gone(memory: Memory, mentions: Iterable[Mention]) -> set[str]:
    """Return the paths whose removal a note reports. Its other mentions of them are a part of that story."""
    if memory.layer is not Layer.WORKSTREAM:
        return set()
    return {
        written_path(mention.match).rstrip("/")
        for mention in mentions
        if _SAYS_DELETED.search(" ".join(_words_next_to(mention)))
    }


def _words_next_to(mention: Mention) -> list[str]:
    before, after = mention.sentence_around()
    return [*before.rstrip("`").split()[-2:], *after.lstrip("`").split()[:2]]


def _is_path(mention: Mention) -> bool:
    """Tell a path from words such as "and/or" and "Node.js"."""
    written = written_path(mention.match)
    if _PASSING_FOLDER.search(written):
        return False
    if mention.is_in_code:
        return True
    if "/" in written:
        return bool(_FILE_NAME.search(written)) or written.endswith("/")
    return bool(_FILE_NAME.search(written)) and written[0].islower()


def bases_of(tree: FileTree, memory: Memory) -> tuple[str, ...]:
    """List the folders from which a memory may write a path: its own, and those above it."""
    path = "index" if is_outside(memory.path) else memory.path
    return (*folders_above(tree.codebase.store_folder + path), "")


def _find_old_place(tree: FileTree, written: str, bases: tuple[str, ...]) -> _Place | None:
    """Return where a path was, or None if it is still there or never was."""
    tail = written.rstrip("/")
    if name_of(tail) not in tree.past.by_name:
        return None
    paths = {posixpath.normpath(posixpath.join(base, tail)): base for base in bases}
    paths = {path: base for path, base in paths.items() if not path.startswith("../")}
    if any(map(tree.has, paths)):
        return None
    has_lookalike = bool(tree.present.ending_with(tail))
    if has_lookalike and "/" not in written:
        return None
    for path, base in paths.items():
        if path in tree.past:
            return _Place(path, base, has_lookalike)
    # A part of a path is a loose way to name a file, and a file that has only moved is still easy to find.
    if name_of(tail) in tree.present.by_name:
        return None
    if "/" not in tail and not DISTINCT_NAME.search(tail):
        return None
    old_paths = tree.past.ending_with(tail)
    if not old_paths or any(map(tree.has, old_paths)):
        return None
    if any(_is_test_data(path, tail) for path in old_paths):
        return None
    newest = max(old_paths, key=lambda path: tree.fate_of(path).removal.commit.time)
    return _Place(newest, base=None)


def _is_test_data(path: str, tail: str) -> bool:
    """Tell whether a file was only a sample of the file that a text names."""
    unwritten = path.removesuffix(tail)
    is_among_tests = re.search(r"(?:^|/)_*tests?_*/", unwritten) and not re.search(r"(?i)test|spec", tail)
    return bool(is_among_tests or FOREIGN_FOLDER.search(unwritten))
