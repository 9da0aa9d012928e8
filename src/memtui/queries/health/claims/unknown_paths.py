"""Find the files that an instruction names, and of which git has no record at all."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from memtui.model.memory import Memory
from memtui.queries.health.claims.mentions import (
    Mention,
    StaleClaim,
    first_current,
    is_instruction,
    mentions_in,
)
from memtui.queries.health.claims.paths import PATH, bases_of, written_path
from memtui.queries.health.file_tree import FileTree, name_of
from memtui.text.regex import Regex

_FILE_IN_FOLDER = Regex(r"[^\[]+/[\w.-]+\.[a-z]{1,5}")
_PLACEHOLDER = Regex(
    r"(?i:(?<![a-z])(?:foo|bar|baz|my|your|some|new|example|sample|name|file|feature|x+)(?![a-z]))"
    r"|YYYY|NNN|\.\.\.|My[A-Z]|Name\b"
)
_STILL_TO_BE_MADE = Regex(
    r"\b(?:creat|track|stor|record|generat|writ|add|sav|output|produc|cop[yi]|will|would|should|optional|planned|if\b|when\b)",
    re.IGNORECASE,
)


def unknown_paths(tree: FileTree, memories: Iterable[Memory]) -> Iterator[tuple[Memory, StaleClaim]]:
    """Yield each file that is missing from a folder which is there. No history is needed to see that."""
    missing: list[tuple[Mention, str]] = []
    for memory in filter(is_instruction, memories):
        mentions = mentions_in(memory, PATH, lambda match: _is_unknown(tree, written_path(match)))
        for mention in first_current(mentions, lambda mention: written_path(mention.match)):
            path = _expected_place(tree, mention)
            if path:
                missing.append((mention, path))
    ignored = tree.codebase.ignored({path for _, path in missing})
    for mention, path in missing:
        if path not in ignored:
            evidence = f"is not there: {posixpath.dirname(path)}/ has no such file, and git knows of none"
            claim = StaleClaim(
                name=written_path(mention.match),
                line=mention.line,
                evidence=evidence,
                cause=f"{path} is not there",
                # With the whole history, a file that never existed is often one that some tool writes.
                is_weak=not tree.history.is_shallow,
            )
            yield mention.memory, claim


def _is_unknown(tree: FileTree, written: str) -> bool:
    if not _FILE_IN_FOLDER.fullmatch(written) or _PLACEHOLDER.search(written):
        return False
    return name_of(written) not in tree.present.by_name and name_of(written) not in tree.past.by_name


def _expected_place(tree: FileTree, mention: Mention) -> str:
    """Return the path that it means, or "" if that is in doubt or the file need not be there."""
    if not mention.is_in_code or mention.is_in_code_block:
        return ""
    if _STILL_TO_BE_MADE.search(" ".join([mention.passage.lead_in, *mention.sentence_around()])):
        return ""
    written = written_path(mention.match)
    paths = [posixpath.normpath(posixpath.join(base, written)) for base in bases_of(tree, mention.memory)]
    if any(path.startswith("../") or tree.has(path) for path in paths):
        return ""
    return next((path for path in paths if posixpath.dirname(path) in tree.present.folders), "")
