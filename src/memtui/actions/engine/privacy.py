"""Keep private text out of the shared audit log, and say so before a change puts it into the repository."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from memtui.actions.engine.staging import Staging
from memtui.model.change import Check, Edit, Verdict, shows_secret
from memtui.model.machine import is_outside
from memtui.model.paths import AUDIT, HELD, LOCAL
from memtui.model.proposal import ProposalKind
from memtui.text.display import folded, one_line

PUBLISHES, UNSHARES = "private", "ignored"
"""The names of the two checks: private text enters the repository, or shared text leaves it."""

_AUDIT_ENTRY = f"{AUDIT}/entry.md"
_SHORTEST_QUOTE = 10


@dataclass(frozen=True)
class Privacy:
    edits: Sequence[Edit]
    kept: Sequence[Edit] = ()
    paths: frozenset[str] = frozenset()
    """Files whose very names stay out of the shared log."""


def with_privacy(staging: Staging, edits: Sequence[Edit], is_audited: bool) -> Privacy:
    """Check a change for private text, and mark the diffs that must stay on this machine.

    Every plan passes through here, so no verb has a check of its own.
    """
    if not is_audited and not staging.quoted:
        return Privacy(edits)  # there is no entry, and it takes no text from a file
    kept = list(staging.kept.values())
    paths = {edit.path for edit in (*edits, *kept)}
    paths.update(old.path for old, _ in staging.moves)
    for subject in staging.subjects + staging.attestations:
        paths.update(filter(None, [subject.path, subject.old_path]))
    unshared = staging.context.private_files({*paths, *staging.quoted, _AUDIT_ENTRY})
    reasons = {path: unshared[path].reason for path in unshared}
    safe = {path: reasons[path] for path in unshared if unshared[path].is_certain}

    shared_edits = [edit for edit in edits if edit.path not in safe]
    moved = {old.path for old, new in staging.moves if old.path in reasons and new.path not in safe}
    quotes = _quotes(staging, edits, shared_edits, {path: reasons[path] for path in reasons.keys() - moved})
    staging.check(_publishing_checks(staging, shared_edits, reasons, moved | quotes.keys()))
    if not is_audited:
        return Privacy(edits)
    staging.check(_unsharing_checks(staging, shared_edits, safe))

    moved_whole = {
        old.path
        for old, _ in staging.moves
        if old.path in moved
        and old.path in safe
        and not old.is_entry
        and not old.is_fixed_in_place
        and not is_outside(old.path)
    }
    undone = {file.path: file for file in staging.undoes.files} if staging.undoes else {}
    in_the_log_already = {path for path, file in undone.items() if not file.private}
    private = frozenset(paths.intersection(reasons) - moved_whole - in_the_log_already)
    # A quote can be deleted from its new file. It could never be deleted from the log.
    quoting = {path for targets in quotes.values() for path in targets}
    outside = [path for path in private if is_outside(path)]

    def marked(edit: Edit) -> Edit:
        earlier = undone.get(edit.path)
        is_private = edit.path in private or edit.path in quoting or bool(earlier and earlier.private)
        if outside and not is_private:
            text = edit.diff.unified()
            is_private = any(path in text for path in outside)
        is_private = is_private or shows_secret(edit)
        return replace(edit, mode=earlier.mode if earlier else None, private=is_private)

    return Privacy(list(map(marked, edits)), list(map(marked, kept)), private)


def _quotes(
    staging: Staging, edits: Sequence[Edit], shared_edits: Sequence[Edit], private: Mapping[str, str]
) -> dict[str, list[str]]:
    """Map each private file that the change takes text from to the shared files that get that text."""
    quotes = {path: [edit.path for edit in shared_edits] for path in staging.quoted if path in private}
    texts = {edit.path: _changed_lines(edit, added=False) for edit in edits if edit.path in private}
    for subject in staging.subjects:
        path = subject.old_path or subject.path
        memories = staging.base.by_path.get(path, ()) if path in private else ()
        for memory in memories:
            if memory.id in (subject.id, subject.old_id):
                texts.setdefault(path, []).extend(_words(line) for line in memory.body.splitlines())
    if texts:
        already_shared = {line for edit in shared_edits for line in _changed_lines(edit, added=False)}
        gains = {edit.path: "\n".join(_changed_lines(edit, added=True)) for edit in shared_edits}
        for path, lines in texts.items():
            own = [line for line in set(lines) - already_shared if len(line) >= _SHORTEST_QUOTE]
            targets = [target for target, gain in gains.items() if any(line in gain for line in own)]
            quotes.setdefault(path, targets)
    return {path: targets for path, targets in quotes.items() if targets}


def _changed_lines(edit: Edit, added: bool) -> list[str]:
    hunks = edit.diff.hunks or ()
    return [_words(line) for hunk in hunks for line in (hunk.added if added else hunk.removed)]


def _words(line: str) -> str:
    """Return a line without its list or heading marks, so that a copy matches in any shape."""
    return folded(one_line(line)).lstrip("#>-*+ ").removeprefix("[ ] ")


def _publishing_checks(
    staging: Staging, shared_edits: Sequence[Edit], reasons: Mapping[str, str], sources: set[str]
) -> Iterator[Check]:
    for path in sorted(sources):
        if path in staging.quoted or not _is_submission(staging, path):
            message = f"{reasons[path]}; this puts its text into the repository"
            if staging.actor.is_agent:
                yield Check(PUBLISHES, Verdict.BLOCKED, f"{message}, which only a person may do")
            else:
                yield Check(PUBLISHES, Verdict.WARNING, message)
    for subject in staging.subjects:
        if not is_outside(subject.path) or subject.path in sources:
            continue
        if any(edit.after and subject.id in edit.after.content for edit in shared_edits):
            message = f"{reasons[subject.path]}; this puts its name into the repository"
            yield Check(PUBLISHES, Verdict.WARNING, message)


def _is_submission(staging: Staging, path: str) -> bool:
    """Tell whether the file was written in order to be published, as one in an ignored inbox is."""
    parsed_file = staging.base.parsed_files.get(path)
    return parsed_file is None or any(one.kind is ProposalKind.SUBMISSION for one in parsed_file.proposals)


def _unsharing_checks(
    staging: Staging, shared_edits: Sequence[Edit], reasons: Mapping[str, str]
) -> Iterator[Check]:
    for old, new in staging.moves:
        if new.path in reasons and old.path not in reasons:
            yield Check(
                UNSHARES, Verdict.WARNING, f"{reasons[new.path]}, so the text would leave version control"
            )
    if _AUDIT_ENTRY in reasons and any(not edit.path.startswith((HELD, LOCAL)) for edit in shared_edits):
        yield Check(
            UNSHARES, Verdict.WARNING, f"git ignores {AUDIT}/, so other clones will not have this audit entry"
        )
