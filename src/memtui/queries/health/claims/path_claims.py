"""Say what became of a path that is gone, how much that matters, and what to write in its place."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.queries.health.check_context import CheckContext
from memtui.queries.health.claims.mentions import StaleClaim, cite, is_skill, log_of
from memtui.queries.health.claims.paths import DISTINCT_NAME, GonePath, gone_paths, is_on_inner_branch
from memtui.queries.health.file_tree import Fate, FileTree, name_of
from memtui.queries.health.renames import can_follow_rename
from memtui.text.regex import Regex

_LARGEST_LOG_WORTH_CORRECTING = 60_000
"""In characters."""
_GIVES_A_RULE = Regex(r"\b(?:must|should)\b", re.IGNORECASE)


def stale_paths(
    check: CheckContext, tree: FileTree, memories: Iterable[Memory]
) -> Iterator[tuple[Memory, StaleClaim]]:
    for gone in gone_paths(check, tree, memories):
        yield gone.mention.memory, _claim(check, tree, gone)


def _claim(check: CheckContext, tree: FileTree, gone: GonePath) -> StaleClaim:
    fate = tree.fate_of(gone.place.path)
    is_weak = (
        gone.mention.is_in_work_report
        or _is_named_in_passing(gone)
        or _is_in_overgrown_log(check, gone)
        or _is_a_kind_of_folder(tree, gone, fate)
        or _has_moved_since_decision(tree, gone, fate)
    )
    return StaleClaim(
        name=gone.written,
        line=gone.mention.line,
        evidence=_evidence(tree, gone, fate),
        cause=f"{tree.outermost_gone(gone.place.path)} is gone",
        removed_in=fate.removal.commit,
        is_whole_path=gone.place.base is not None and gone.place.path in tree.past.files,
        is_weak=is_weak,
        new_name=_safe_new_name(check, gone, fate),
    )


def _is_named_in_passing(gone: GonePath) -> bool:
    """Tell whether it is a bare file name in a note, or a document's. Nobody is sent to open such a file."""
    written = gone.written
    if "/" in written or gone.place.base is not None:
        return False
    memory = gone.mention.memory
    is_note = memory.layer is Layer.WORKSTREAM and not is_skill(memory)
    return is_note or written.endswith((".md", ".mdc"))


def _is_in_overgrown_log(check: CheckContext, gone: GonePath) -> bool:
    """Tell whether it is in a log that needs slimming, not corrections. A rule there still counts."""
    memory = gone.mention.memory
    if not log_of(memory) or memory.layer is Layer.POLICY:
        return False
    is_overgrown = check.size_of_log(log_of(memory)) > _LARGEST_LOG_WORTH_CORRECTING
    return is_overgrown and not _GIVES_A_RULE.search(" ".join(gone.mention.sentence_around()))


def _is_a_kind_of_folder(tree: FileTree, gone: GonePath, fate: Fate) -> bool:
    """Tell whether it is one word that several folders still have as their name, such as "models/"."""
    name = gone.written.rstrip("/")
    return not fate.new_path and len(tree.present.by_name.get(name, ())) > 1


def _has_moved_since_decision(tree: FileTree, gone: GonePath, fate: Fate) -> bool:
    """Tell whether an entry in a log of decisions names a file that lives on. The decision still stands."""
    memory = gone.mention.memory
    if memory.layer is not Layer.DECISION or not log_of(memory):
        return False
    if _GIVES_A_RULE.search(" ".join(gone.mention.sentence_around())):
        return False
    return bool(fate.new_path or _likely_successor(tree, gone.place.path))


def _as_written(gone: GonePath, new_path: str) -> str:
    """Write a new path in the way of the old one: from the same folder, and with any "/" at its end."""
    written = gone.written
    if gone.place.base and (written.startswith("../") or new_path.startswith(gone.place.base + "/")):
        new_path = posixpath.relpath(f"/{new_path}", f"/{gone.place.base}")
    return new_path + "/" if written.endswith("/") else new_path


def _evidence(tree: FileTree, gone: GonePath, fate: Fate) -> str:
    commit = cite(fate.removal.commit)
    if fate.new_path:
        verb = "was renamed" if fate.is_exact else "was probably renamed"
        return f"{verb} to {_as_written(gone, fate.new_path)} in {commit}"
    if gone.place.path not in tree.past.files:
        return f"has been gone since {commit}"
    successor = _likely_successor(tree, gone.place.path)
    if successor:
        return f"was removed in {commit}, and may now be {successor}"
    if fate.removal.is_untraced:
        return f"was deleted or renamed in {commit}; this partial clone cannot tell which"
    return f"was deleted in {commit}"


def _likely_successor(tree: FileTree, path: str) -> str:
    """Name the folder into which a file was split, or else the files that have its path or its rare name."""
    folder = posixpath.splitext(path)[0]
    if folder in tree.present.folders:
        return folder + "/"
    # A file that was rewritten in another language keeps its name.
    rewritten = tree.present.by_stem.get(folder, [])
    if len(rewritten) == 1 and DISTINCT_NAME.search(name_of(path)):
        return rewritten[0]
    lookalikes = tree.present.ending_with(path)
    if "/" in path and 0 < len(lookalikes) <= 2:
        return " or ".join(lookalikes)
    namesakes = tree.present.by_name.get(name_of(path), [])
    if len(namesakes) == 1 and DISTINCT_NAME.search(name_of(path)):
        return namesakes[0]
    return ""


def _safe_new_name(check: CheckContext, gone: GonePath, fate: Fate) -> str:
    memory = gone.mention.memory
    if not fate.is_exact or gone.place.base is None or memory.layer is Layer.INDEX:
        return ""
    if is_on_inner_branch(gone.mention):
        return ""
    new_name = _as_written(gone, fate.new_path)
    if check.is_generated_line(memory.path, gone.mention.line):
        return ""
    return new_name if can_follow_rename(memory, gone.written, new_name) else ""
