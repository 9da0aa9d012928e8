"""Keep private text out of the shared audit log, and warn before a change puts it into the repository."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from memtui.actions.engine.gates import blocked, warning
from memtui.actions.engine.staging import Staging
from memtui.frozen import frozen
from memtui.model.change import Check, Edit, shows_secret
from memtui.model.machine import is_outside
from memtui.model.paths import AUDIT, HELD, LOCAL
from memtui.model.proposal import ProposalKind
from memtui.snapshot.instructions import tool_settings_at
from memtui.text.display import folded, one_line

PUBLISHES = "private"
"""The name of the check that says that private text enters the repository."""
UNSHARES = "ignored"
"""The name of the check that says that shared text leaves the repository."""

_ANY_AUDIT_ENTRY = f"{AUDIT}/entry.md"
_SHORTEST_QUOTE = 10

_Reasons = Mapping[str, str]
"""For each private file, why it is private."""


@frozen
class Privacy:
    """Which files of an audited Change must stay out of the shared log."""

    paths: frozenset[str]
    """The private files. Not even their names are shared."""
    quoting_paths: frozenset[str]
    """The shared files that get private text. It can be deleted from them later, but never from the log."""
    is_whole: bool
    """Every file that the Change is about is private, so its whole entry is."""


def check_privacy(staging: Staging, edits: Sequence[Edit], is_audited: bool) -> Privacy | None:
    """Check a change for private text. If it has an audit entry, return what that must not share.

    Every plan passes through here, so no verb has a check of its own.
    """
    staged = staging.staged
    if not is_audited and not staged.quoted_paths:
        return None  # there is no entry, and it takes no text from a file
    paths = _paths_in_entry(staging, edits)
    unshared = staging.context.private_files({*paths, *staged.quoted_paths, _ANY_AUDIT_ENTRY})
    private = {path: unshared[path].reason for path in unshared}
    surely_private = {path: private[path] for path in unshared if unshared[path].is_certain}

    shared_edits = [edit for edit in edits if edit.path not in surely_private]
    moved_out = {
        old.path for old, new in staged.moves if old.path in private and new.path not in surely_private
    }
    quotes = _find_quotes(staging, edits, shared_edits, private.keys() - moved_out)
    staging.check(_publishing_checks(staging, shared_edits, private, moved_out | quotes.keys()))
    if not is_audited:
        return None
    staging.check(_unsharing_warnings(staging, shared_edits, surely_private))

    no_longer_private = _public_names(staging, moved_out & surely_private.keys())
    undone = staging.entry.undoes
    return Privacy(
        paths=frozenset(paths.intersection(private) - no_longer_private),
        quoting_paths=frozenset(path for targets in quotes.values() for path in targets),
        is_whole=bool(paths) and paths <= surely_private.keys() and not (undone and undone.is_shared),
    )


def _paths_in_entry(staging: Staging, edits: Sequence[Edit]) -> set[str]:
    entry = staging.entry
    paths = {edit.path for edit in (*edits, *entry.kept.values())}
    paths.update(old.path for old, _ in staging.staged.moves)
    for subject in entry.subjects + entry.attestations:
        paths.update([subject.path, subject.old_path])
    return paths - {""}


def _public_names(staging: Staging, moved_out: Collection[str]) -> set[str]:
    """Return the private files that the log may name: they are published whole, or it names them already."""
    paths = set()
    for old, _ in staging.staged.moves:
        is_whole_file = not old.is_entry and not old.is_fixed_in_place
        if old.path in moved_out and is_whole_file and not is_outside(old.path):
            paths.add(old.path)
    if staging.entry.undoes:
        paths.update(file.path for file in staging.entry.undoes.files if not file.private)
    return paths


def mark_private(staging: Staging, edits: Iterable[Edit], privacy: Privacy) -> list[Edit]:
    """Mark the edits whose diffs must not be shared. An undo keeps each file's mode and privacy."""
    undone = staging.entry.undoes
    undone_files = {file.path: file for file in undone.files} if undone else {}
    outside_paths = [path for path in privacy.paths if is_outside(path)]
    marked = []
    for edit in edits:
        earlier = undone_files.get(edit.path)
        is_private = (
            edit.path in privacy.paths
            or edit.path in privacy.quoting_paths
            or bool(earlier and earlier.private)
            or _mentions_any(edit, outside_paths)
            or shows_secret(edit)
            or _shows_private_setting(edit)
        )
        mode = earlier.mode if earlier else None
        if (edit.mode, edit.private) == (mode, is_private):
            marked.append(edit)  # a copy would have to work out its diff again
        else:
            marked.append(replace(edit, mode=mode, private=is_private))
    return marked


def _shows_private_setting(edit: Edit) -> bool:
    """Tell whether the diff of a tool's settings shows a value that may be a token of an unknown shape."""
    settings = tool_settings_at(edit.path)
    if not settings:
        return False
    texts = [text.content for text in (edit.before, edit.after) if text]
    values = [value for text in texts for value in settings.private_values(text)]
    return _mentions_any(edit, values)


def _mentions_any(edit: Edit, words: Sequence[str]) -> bool:
    if not words:
        return False
    diff = edit.diff.unified()
    return any(word in diff for word in words)


def _find_quotes(
    staging: Staging, edits: Sequence[Edit], shared_edits: Sequence[Edit], private: Collection[str]
) -> dict[str, list[str]]:
    """Map each private file that the change takes text from to the shared files that get that text."""
    shared_paths = [edit.path for edit in shared_edits]
    quotes = {path: shared_paths for path in staging.staged.quoted_paths if path in private}
    private_lines = _private_lines(staging, edits, private)
    if private_lines:
        already_shared = {line for edit in shared_edits for line in _removed_lines(edit)}
        added_texts = {edit.path: "\n".join(_added_lines(edit)) for edit in shared_edits}
        for path, lines in private_lines.items():
            long_lines = [line for line in set(lines) - already_shared if len(line) >= _SHORTEST_QUOTE]
            targets = [
                target for target, text in added_texts.items() if any(line in text for line in long_lines)
            ]
            quotes.setdefault(path, targets)
    return {path: targets for path, targets in quotes.items() if targets}


def _private_lines(staging: Staging, edits: Sequence[Edit], private: Collection[str]) -> dict[str, list[str]]:
    """Map each private file to the lines that the change removes from it, or that its subjects have."""
    lines = {edit.path: _removed_lines(edit) for edit in edits if edit.path in private}
    for subject in staging.entry.subjects:
        path = subject.old_path or subject.path
        if path not in private:
            continue
        for memory in staging.base.by_path.get(path, ()):
            if memory.id in (subject.id, subject.old_id):
                lines.setdefault(path, []).extend(_words(line) for line in memory.body.splitlines())
    return lines


def _added_lines(edit: Edit) -> list[str]:
    return [_words(line) for hunk in edit.diff.hunks or () for line in hunk.added]


def _removed_lines(edit: Edit) -> list[str]:
    return [_words(line) for hunk in edit.diff.hunks or () for line in hunk.removed]


def _words(line: str) -> str:
    """Return a line without its list or heading marks, so that a copy matches in any shape."""
    return folded(one_line(line)).lstrip("#>-*+ ").removeprefix("[ ] ")


def _publishing_checks(
    staging: Staging, shared_edits: Sequence[Edit], private: _Reasons, published_paths: set[str]
) -> Iterator[Check]:
    for path in sorted(published_paths):
        if path not in staging.staged.quoted_paths and _is_submission(staging, path):
            continue
        message = f"{private[path]}; this puts its text into the repository"
        if staging.actor.is_agent:
            yield blocked(PUBLISHES, f"{message}, which only a person may do")
        else:
            yield warning(PUBLISHES, message, cause=path.rpartition("/")[0])
    for subject in staging.entry.subjects:
        if not is_outside(subject.path) or subject.path in published_paths:
            continue
        if any(edit.after and subject.id in edit.after.content for edit in shared_edits):
            yield warning(PUBLISHES, f"{private[subject.path]}; this puts its name into the repository")


def _is_submission(staging: Staging, path: str) -> bool:
    """Tell whether the file was written in order to be published, as one in an ignored inbox is."""
    parsed_file = staging.base.parsed_files.get(path)
    if parsed_file is None:
        return True
    return any(proposal.kind is ProposalKind.SUBMISSION for proposal in parsed_file.proposals)


def _unsharing_warnings(staging: Staging, shared_edits: Sequence[Edit], private: _Reasons) -> Iterator[Check]:
    for old, new in staging.staged.moves:
        if new.path in private and old.path not in private:
            yield warning(UNSHARES, f"{private[new.path]}, so the text would leave version control")
    if _ANY_AUDIT_ENTRY in private and any(not edit.path.startswith((HELD, LOCAL)) for edit in shared_edits):
        yield warning(UNSHARES, f"git ignores {AUDIT}/, so other clones will not have this audit entry")
